"""The network of a solved policy: `logits = line(betting, board) @ hand(cards, board)`.

Each street has its own. The hand's part runs once for a hand and the line's once for a decision, so solving pays one
small product for each hand at each decision. The same code runs on NumPy arrays in play and on tensors in solving.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from omaha_agents.policies.inputs import BOARD_SIZE, CANNOT_LOSE, INPUT_SIZES, INPUTS
from omaha_env import ActionMenu
from omaha_env.game.moves import STREETS

Array: TypeAlias = Any
StreetLayers: TypeAlias = Mapping[str, tuple[Array, Array]]
"""The weights and the biases of each layer."""

_NEVER = -100  # as a logit


class Widths(NamedTuple):
    board: int
    hand: int
    hand_top: int
    line: int
    traits: int
    """The numbers by which a hand is known to the line."""


def layer_shapes(widths: Widths, actions: int, version: int = INPUTS) -> dict[str, tuple[int, int, int]]:
    """Streets by inputs by outputs. Each layer has one more input, whose weights are its biases."""
    hand_size, line_size = INPUT_SIZES[version]
    sizes = {
        "board": (BOARD_SIZE, widths.board),
        "board_for_hand": (widths.board, widths.hand),
        "board_for_line": (widths.board, widths.line),
        "hand_in": (hand_size, widths.hand),
        "hand_mid": (widths.hand, widths.hand_top),
        "hand_out": (widths.hand_top, widths.traits),
        "line_in": (line_size, widths.line),
        "line_mid": (widths.line, widths.line),
        "line_out": (widths.line, actions * widths.traits),
    }
    return {name: (len(STREETS), inputs + 1, outputs) for name, (inputs, outputs) in sizes.items()}


LAYERS = tuple(layer_shapes(Widths(1, 1, 1, 1, 1), 1))


def widths_of(layers: Mapping[str, Array]) -> Widths:
    return Widths(*(layers[name].shape[-1] for name in ("board", "hand_in", "hand_mid", "line_in", "hand_out")))


def version_of(layers: Mapping[str, Array]) -> int:
    """Of the inputs that they read."""
    return INPUTS if layers["hand_in"].shape[1] > CANNOT_LOSE + 1 else 1


class StreetNetwork:
    """`rectify` is a ReLU that may work in place.

    If its inputs tell whether a hand cannot lose, that is its last trait, and rules out a fold.
    """

    def __init__(self, layers: StreetLayers, rectify: Callable[[Array], Array]) -> None:
        self._layers, self._rectify = layers, rectify
        self._traits = layers["hand_out"][0].shape[1]
        self._is_guarded = len(layers["hand_in"][0]) > CANNOT_LOSE

    def board(self, inputs: Array) -> tuple[Array, Array]:
        """What each board adds to the first layer of the hand's part, and of the line's."""
        hidden = self._rectify(self._through("board", inputs))
        for_hand, for_line = self._through("board_for_hand", hidden), self._through("board_for_line", hidden)
        return for_hand + self._layers["hand_in"][1], for_line + self._layers["line_in"][1]

    def hand(self, inputs: Array, board: Array) -> Array:
        """The traits of each hand."""
        traits = self._tower("hand", inputs, board)
        if self._is_guarded:
            traits[..., -1] = inputs[..., CANNOT_LOSE]
        return traits

    def line(self, inputs: Array, board: Array) -> Array:
        """Decisions by actions by traits: what each trait counts towards each action."""
        outputs = self._tower("line", inputs, board)
        if self._is_guarded:
            outputs[:, (ActionMenu.FOLD + 1) * self._traits - 1] = _NEVER
        return outputs.reshape(len(outputs), outputs.shape[1] // self._traits, self._traits)

    def _tower(self, part: str, inputs: Array, board: Array) -> Array:
        weights = self._layers[f"{part}_in"][0]
        hidden = inputs[..., : len(weights)] @ weights
        hidden += board
        hidden = self._rectify(self._through(f"{part}_mid", self._rectify(hidden)))
        return self._through(f"{part}_out", hidden)

    def _through(self, name: str, inputs: Array) -> Array:
        weights, biases = self._layers[name]
        outputs = inputs @ weights
        outputs += biases
        return outputs


def by_street(layers: Mapping[str, Array]) -> list[StreetLayers]:
    """From layers in the shapes of `layer_shapes`."""
    streets = zip(*layers.values(), strict=True)
    return [{name: (each[:-1], each[-1]) for name, each in zip(layers, own, strict=True)} for own in streets]


def networks_of(layers: Mapping[str, Array], rectify: Callable[[Array], Array]) -> list[StreetNetwork]:
    return [StreetNetwork(own, rectify) for own in by_street(layers)]
