"""A solved policy's networks on the deals of a batch, and their gradient, on NumPy alone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.policies.network import StreetLayers, StreetNetwork, by_street
from omaha_agents.policies.solved import rectify
from omaha_env import ActionMenu

LayerArrays = Mapping[str, np.ndarray]
"""As a `SolvedPolicy` has them, in float32."""


class CardInputs(NamedTuple):
    """A network's inputs on one street, with a row for each deal."""

    hands: np.ndarray
    boards: np.ndarray


class DealtNetwork(StreetNetwork):
    """One street's network, once it has seen the cards. It keeps what each layer was last given, for `gradients`."""

    def __init__(self, layers: StreetLayers, cards: CardInputs) -> None:
        super().__init__(layers, rectify)
        self._given = {"hand_in": cards.hands.reshape(-1, cards.hands.shape[2])[:, : len(self._layers["hand_in"][0])]}
        for_hand, self._for_line = self.board(cards.boards)
        traits = self.hand(self._given["hand_in"], for_hand.repeat(cards.hands.shape[1], axis=0))
        self.traits = traits.reshape(*cards.hands.shape[:2], -1).swapaxes(1, 2).copy()
        """By deal, trait and hand."""

    def lines(self, inputs: np.ndarray, deals: np.ndarray) -> np.ndarray:
        """By decision, action and trait."""
        self._given["line_in"], self._deals = inputs[:, : len(self._layers["line_in"][0])], deals
        return self.line(inputs, self._for_line[deals])

    def gradients(self, of_lines: np.ndarray, of_traits: np.ndarray) -> dict[str, np.ndarray]:
        """Of the layers, from those of the latest `lines` and of the `traits`."""
        deals, outputs = np.arange(len(of_traits)), dict[str, np.ndarray]()

        def back(name: str, of_outputs: np.ndarray) -> np.ndarray:
            outputs[name] = of_outputs
            of_inputs = of_outputs @ self._layers[name][0].T
            return np.multiply(of_inputs, self._given[name] > 0, out=of_inputs)

        if self._is_guarded:
            of_traits[:, -1] = of_lines[:, ActionMenu.FOLD, -1] = 0
        parts = {
            "hand": (of_traits.swapaxes(1, 2).reshape(-1, self._traits), deals.repeat(of_traits.shape[2])),
            "line": (of_lines.reshape(-1, self._layers["line_out"][0].shape[1]), self._deals),
        }
        for part, (of_outputs, owners) in parts.items():
            outputs[f"{part}_in"] = first = back(f"{part}_mid", back(f"{part}_out", of_outputs))
            by_deal = (deals[:, None] == owners).astype(np.float32) @ first
            outputs["board"] = outputs.get("board", 0) + back(f"board_for_{part}", by_deal)
        return {
            name: np.vstack([self._given[name].T @ each, np.ones(len(each), np.float32) @ each])
            for name, each in outputs.items()
        }

    def _through(self, name: str, inputs: np.ndarray) -> np.ndarray:
        self._given[name] = inputs
        return super()._through(name, inputs)


def dealt_networks(layers: LayerArrays, cards: Sequence[CardInputs]) -> list[DealtNetwork]:
    """By street."""
    return [DealtNetwork(own, inputs) for own, inputs in zip(by_street(layers), cards, strict=True)]
