"""What a solved policy's networks are fed. Solving and play share this code, and observations decide it all."""

import numpy as np

from omaha_agents.policies.inputs.board import BOARD, write_boards
from omaha_agents.policies.inputs.hand import HAND, write_hands
from omaha_agents.policies.inputs.line import LINE, write_lines
from omaha_agents.policies.inputs.table import house_of
from omaha_env import Layout, Rules
from omaha_env.kernels import BOARD_CARDS, CARDS, layout_record, odds_for

HAND_SIZE, BOARD_SIZE, LINE_SIZE = (record.itemsize // 4 for record in (HAND, BOARD, LINE))
CANNOT_LOSE = HAND_SIZE - 1
"""Its place among a hand's inputs."""
INPUTS = 2
"""The version that policy files record. No number that `Inputs` gives ever changes, and a new version adds more."""
INPUT_SIZES = {1: (77, 87), INPUTS: (HAND_SIZE, LINE_SIZE)}
"""By version: how many of a hand's inputs a network reads, and of a line's."""


class Inputs:
    """Float32 numbers, mostly from -3 to 3. Cards are bit sets, and a board is the sets of its flop, turn and river."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.layout = rules, Layout(rules, plain=True)
        self._house = house_of(rules)

    def cards(self, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The hole and the board of each observation."""
        fields = [observations[:, self.layout.slices[name]] > 0 for name in ("hole", "flop", "turn", "river")]
        bits = np.zeros((len(observations), len(fields), 64), bool)
        bits[..., :CARDS] = np.stack(fields, axis=1)
        sets = np.packbits(bits, bitorder="little").view("<i8").reshape(len(observations), len(fields))
        held, shown = (np.count_nonzero(part, axis=(1, 2)) for part in (bits[:, :1], bits[:, 1:]))
        wrong = (
            ~np.isin(held, (0, self.rules.hole_cards))
            | (shown > BOARD_CARDS)
            | (sets.sum(axis=1) != np.bitwise_or.reduce(sets, axis=1))
        )
        if wrong.any():  # compiled code would read past its tables
            raise ValueError(f"row {wrong.argmax()} is no observation of {self.rules.name}: its cards make no hand")
        return sets[:, 0].copy(), sets[:, 1:].copy()

    def hands(self, holes: np.ndarray, boards: np.ndarray) -> np.ndarray:
        """For a row of holes on each board."""
        inputs = np.zeros((*holes.shape, HAND_SIZE), np.float32)
        write_hands(odds_for(self.rules.hole_cards, self.rules.hi_lo), holes, boards, inputs.view(HAND)[..., 0])
        return inputs

    def boards(self, boards: np.ndarray) -> np.ndarray:
        inputs = np.zeros((len(boards), BOARD_SIZE), np.float32)
        write_boards(boards, self.rules.hi_lo, inputs.view(BOARD)[:, 0])
        return inputs

    def lines(self, observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The betting's inputs, and the logits to which the network's are added."""
        inputs, starts = np.zeros((len(masks), LINE_SIZE), np.float32), np.empty(masks.shape, np.float32)
        table = layout_record(self.layout), self.rules.players, self.rules.betting == "fixed-limit"
        write_lines(*table, self._house, observations, masks, inputs.view(LINE)[:, 0], starts)
        return inputs, starts
