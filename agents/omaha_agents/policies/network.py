"""The network of a solved policy: `logits = line(betting, board) @ hand(cards, board)`.

Each street has its own. The hand's part runs once for a hand and the line's once for a decision, so solving pays one
small product for each hand at each decision. The same code runs on NumPy arrays in play and on tensors in solving.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from omaha_agents.policies.inputs import BOARD_SIZE, HAND_SIZE, LINE_SIZE
from omaha_env.game.moves import STREETS

Array: TypeAlias = Any


class Widths(NamedTuple):
    board: int
    hand: int
    hand_top: int
    line: int
    traits: int
    """The numbers by which a hand is known to the line."""


def layer_shapes(widths: Widths, actions: int) -> dict[str, tuple[int, int, int]]:
    """Streets by inputs by outputs. Each layer has one more input, whose weights are its biases."""
    sizes = {
        "board": (BOARD_SIZE, widths.board),
        "board_for_hand": (widths.board, widths.hand),
        "board_for_line": (widths.board, widths.line),
        "hand_in": (HAND_SIZE, widths.hand),
        "hand_mid": (widths.hand, widths.hand_top),
        "hand_out": (widths.hand_top, widths.traits),
        "line_in": (LINE_SIZE, widths.line),
        "line_mid": (widths.line, widths.line),
        "line_out": (widths.line, actions * widths.traits),
    }
    return {name: (len(STREETS), inputs + 1, outputs) for name, (inputs, outputs) in sizes.items()}


LAYERS = tuple(layer_shapes(Widths(1, 1, 1, 1, 1), 1))


def widths_of(layers: Mapping[str, Array]) -> Widths:
    return Widths(*(layers[name].shape[-1] for name in ("board", "hand_in", "hand_mid", "line_in", "hand_out")))


class StreetNetwork:
    """`layers` holds the weights and the biases of each layer, and `rectify` is a ReLU that may work in place."""

    def __init__(self, layers: Mapping[str, tuple[Array, Array]], rectify: Callable[[Array], Array]) -> None:
        self._layers, self._rectify = layers, rectify
        self._traits = layers["hand_out"][0].shape[1]

    def board(self, inputs: Array) -> tuple[Array, Array]:
        """What each board adds to the first layer of the hand's part, and of the line's."""
        hidden = self._rectify(self._through("board", inputs))
        for_hand, for_line = self._through("board_for_hand", hidden), self._through("board_for_line", hidden)
        return for_hand + self._layers["hand_in"][1], for_line + self._layers["line_in"][1]

    def hand(self, inputs: Array, board: Array) -> Array:
        """The traits of each hand."""
        return self._tower("hand", inputs, board)

    def line(self, inputs: Array, board: Array) -> Array:
        """Decisions by actions by traits: what each trait counts towards each action."""
        outputs = self._tower("line", inputs, board)
        return outputs.reshape(len(outputs), outputs.shape[1] // self._traits, self._traits)

    def _tower(self, part: str, inputs: Array, board: Array) -> Array:
        hidden = inputs @ self._layers[f"{part}_in"][0]
        hidden += board
        hidden = self._rectify(self._through(f"{part}_mid", self._rectify(hidden)))
        return self._through(f"{part}_out", hidden)

    def _through(self, name: str, inputs: Array) -> Array:
        weights, biases = self._layers[name]
        outputs = inputs @ weights
        outputs += biases
        return outputs
