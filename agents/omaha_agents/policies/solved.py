"""A policy that `solve` made."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from omaha_agents.policies.inputs import INPUTS, Inputs
from omaha_agents.policies.network import Array, StreetNetwork, layer_shapes, networks_of, version_of, widths_of
from omaha_agents.policies.stored import Player, StoredPolicy
from omaha_env import ActionMenu, Rules
from omaha_env.checks import whole_number
from omaha_env.forks import cached_property

TINY_PRICE = 0.05  # of the pot after a call
_LIVE_EQUITY = 5  # against a random hand, as a multiple of that price
_ROWS_AT_ONCE = 4096  # keeps the layers' outputs in the processor's cache


@dataclasses.dataclass(frozen=True, eq=False)
class SolvedPolicy(StoredPolicy):
    """It plays tables of `least_players` up to those of its `rules`."""

    KIND: ClassVar = "solved policy"
    FORMAT: ClassVar = 2

    layers: Mapping[str, np.ndarray] = dataclasses.field(repr=False)
    """float16, in the shapes of `layer_shapes`."""
    least_players: int

    @property
    def seats(self) -> range:
        return range(self.least_players, self.rules.players + 1)

    def player(self, rules: Rules) -> Player:
        return partial(self._probabilities, Inputs(rules))

    def adapted(self, rules: Rules, menu: ActionMenu) -> "SolvedPolicy":
        """For another game, where the inputs mean the same. Each raise size takes after the nearest that this has."""
        layers = dict(self.layers)
        if menu != self.menu:
            distances = np.abs(np.log(_sizes(rules, menu)[:, None] / _sizes(self.rules, self.menu)))
            nearest = [*range(ActionMenu.LEAST), *(ActionMenu.LEAST + distances.argmin(axis=1)).tolist()]
            by_action = np.split(layers["line_out"], self.menu.size, axis=2)
            layers["line_out"] = np.concatenate([by_action[action] for action in nearest], axis=2)
        return SolvedPolicy(rules, menu, layers, rules.players)

    def _probabilities(self, inputs: Inputs, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        if (masks := np.asarray(masks)).shape != (len(observations), self.menu.size) or np.ndim(observations) != 2:
            raise ValueError(
                f"each row of observations needs a mask of {self.menu.size} actions, not shape {masks.shape}"
            )
        logits = np.zeros(masks.shape)
        for rows, found in decision_logits(self.networks, inputs, observations, masks):
            logits[rows] = found
        layout, seen = inputs.layout, np.asarray(observations)
        prices = seen[:, layout.slices["pot_odds"].start]
        return played(logits, masks, prices, lambda rows: layout.named_features(seen[rows])["equity"][:, 0])

    @cached_property
    def float_layers(self) -> dict[str, np.ndarray]:
        return {name: layer.astype(np.float32) for name, layer in self.layers.items()}

    @cached_property
    def networks(self) -> list[StreetNetwork]:
        return networks_of(self.float_layers, rectify)

    def _header(self) -> dict[str, Any]:
        return {"inputs": version_of(self.layers), "least_players": self.least_players}

    def arrays(self) -> Mapping[str, np.ndarray]:
        return self.layers

    @classmethod
    def _restored(
        cls, rules: Rules, menu: ActionMenu, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
    ) -> Self:
        for name, layer in arrays.items():
            if layer.ndim != 3 or not layer.size or layer.dtype != np.float16 or not np.isfinite(layer).all():
                raise ValueError(f"layer {name} is not a stack of matrices of finite float16 numbers")
        shapes = layer_shapes(widths_of(arrays), menu.size, whole_number("inputs", header["inputs"], 1, INPUTS))
        for name in shapes | dict(arrays):
            if arrays[name].shape != shapes.get(name):
                raise ValueError(f"layer {name} has shape {arrays[name].shape}, not {shapes.get(name)}")
        least_players = whole_number("least_players", header["least_players"], 2, rules.players)
        return cls(
            rules, menu, {name: arrays[name] for name in shapes}, least_players, training=dict(header["training"])
        )


def decision_logits(
    networks: Sequence[StreetNetwork],
    inputs: Inputs,
    observations: np.ndarray,
    masks: np.ndarray,
    convert: Callable[[np.ndarray], Array] = np.asarray,
) -> Iterator[tuple[np.ndarray, Array]]:
    """The rows of a batch in groups, each with its logits. `convert` makes the kind of array that `networks` take."""
    observations = np.require(inputs.layout.without_features(observations), requirements=["C", "W"])
    holes, boards = inputs.cards(observations)
    lines, starts = inputs.lines(observations, np.ascontiguousarray(masks != 0).view(np.int8))
    streets = observations[:, inputs.layout.slices["street"]].argmax(axis=1)
    for street, network in enumerate(networks):
        on_street = np.flatnonzero(streets == street)
        for first in range(0, len(on_street), _ROWS_AT_ONCE):
            rows = on_street[first : first + _ROWS_AT_ONCE]
            for_hand, for_line = network.board(convert(inputs.boards(boards[rows])))
            traits = network.hand(convert(inputs.hands(holes[rows, None], boards[rows])[:, 0]), for_hand)
            worths = network.line(convert(lines[rows]), for_line)
            yield rows, convert(starts[rows]) + (worths @ traits[..., None])[..., 0]


def played(
    logits: np.ndarray, masks: np.ndarray, prices: np.ndarray, equities: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """The probabilities for these logits. `equities` gives those of some rows' hands against a random one."""
    logits[masks == 0] = np.finfo(np.float32).min
    odds = np.exp(logits - logits.max(axis=1, keepdims=True)) * (masks != 0)
    keep_live_hands(odds, prices, equities)
    return odds / np.maximum(odds.sum(axis=1, keepdims=True), 1)


def keep_live_hands(odds: np.ndarray, prices: np.ndarray, equities: Callable[[np.ndarray], np.ndarray]) -> None:
    """A live hand never folds to a tiny bet. Self-play seldom gets there, and a wrong fold costs many calls."""
    if len(rows := np.flatnonzero((prices > 0) & (prices <= TINY_PRICE))):
        rows = rows[equities(rows) > _LIVE_EQUITY * prices[rows]]
        odds[rows, ActionMenu.CALL] += odds[rows, ActionMenu.FOLD]
        odds[rows, ActionMenu.FOLD] = 0


def _sizes(rules: Rules, menu: ActionMenu) -> np.ndarray:
    """About what share of the pot each raise is."""
    if rules.betting == "fixed-limit":
        return np.array([0.3])
    return np.array([0.1, *menu.pot_fractions, 1 if rules.betting == "pot-limit" else 5])


def rectify(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0, out=values)
