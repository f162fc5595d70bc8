"""The ways in which a spot's board can end.

A betting tree has no cards, so they go into its arrays: a *column* is a run-out and a hand, with each run-out's hands
together. Until the cards differ, the columns of one hand must play alike, and `Runouts.pool` sees to that.
"""

import itertools
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from omaha_agents.belief.cards import card_sets
from omaha_agents.belief.ranges import RankedRange
from omaha_env import Rules
from omaha_env.cards import UNKNOWN, card_set
from omaha_env.game.moves import board_sizes
from omaha_env.game.opening import opening_of
from omaha_env.kernels import BOARD_CARDS, CARDS, STREETS

MAX_RUNOUTS = 2500
"""That admits every turn and river after a flop."""


class Runouts:
    """Those that show the same cards on a street lie together. A known river has one.

    >>> runouts = runouts_of(Rules.preset("small-flop"))
    >>> len(runouts), runouts.alike
    (6, [6, 6, 2, 1])
    """

    def __init__(self, rules: Rules) -> None:
        opening, self._hi_lo = opening_of(rules), rules.hi_lo
        self.to_come = opening.to_come
        board = np.array(opening.board + [UNKNOWN] * (BOARD_CARDS - len(opening.board)))
        self._streets = [slice(*ends) for ends in itertools.pairwise((0, *board_sizes(rules.courchevel)))]
        self._missing = [int((board[street] == UNKNOWN).sum()) for street in self._streets]
        cards = [card for card in range(CARDS) if self.to_come >> card & 1]
        if (count := self.count_among(len(cards))) > MAX_RUNOUTS:
            raise ValueError(
                f"this spot's board can end in {count:,} ways, and exact answers take up to {MAX_RUNOUTS:,}: "
                "give [start] more of the board, or a few cards to_come"
            )
        endings = [tuple[int, ...]()]
        for missing in self._missing:
            left = ((ending, [card for card in cards if card not in ending]) for ending in endings)
            endings = [ending + new for ending, rest in left for new in itertools.combinations(rest, missing)]
        self.boards = np.tile(board, (count, 1))
        self.boards[:, board == UNKNOWN] = endings
        self.sets = card_sets(self.boards)
        self.shown = [card_sets(self.boards[:, : street.stop]) for street in self._streets]
        """By street and run-out: the set of the face-up cards."""
        self.alike = [count // self.count_among(len(cards), street + 1) for street in range(STREETS)]
        """By street: how many run-outs in a row show the same cards."""
        self._firsts = {
            self._key(self.boards[row, : street.stop].tolist()): row
            for street, alike in zip(self._streets, self.alike, strict=True)
            for row in range(0, count, alike)
        }

    def __len__(self) -> int:
        return len(self.boards)

    def count_among(self, cards: int, streets: int = STREETS) -> int:
        """In how many ways so many cards can fill the first `streets`."""
        count = 1
        for missing in self._missing[:streets]:
            count, cards = count * math.comb(max(cards, 0), missing), cards - missing
        return count

    def first_with(self, board: Sequence[int]) -> int | None:
        """The first run-out that shows these cards."""
        return self._firsts.get(self._key(board))

    def ranked(self, holdings: np.ndarray, weights: np.ndarray) -> RankedRange:
        """A range by column. A hand that has a card of the board is worth 0 there."""
        high, low = np.zeros((2, len(self), len(holdings)), np.int64)
        for row, board in enumerate(self.sets.tolist()):
            fits = holdings & board == 0
            high[row, fits], low[row, fits] = RankedRange.of(holdings[fits], board, self._hi_lo)[2:]
        return RankedRange(np.tile(holdings, len(self)), np.tile(weights, len(self)), high.ravel(), low.ravel())

    def pool(self, street: int, array: np.ndarray, rows: np.ndarray) -> None:
        """Average these rows of an array by column over the run-outs that look alike on a street."""
        pool_runouts(array, rows, len(self), self.alike[street])

    def _key(self, board: Sequence[int]) -> tuple[int, ...]:
        return tuple(card_set(board[street]) & self.to_come for street in self._streets)


def pool_runouts(array: np.ndarray, rows: np.ndarray, runouts: int, alike: int) -> None:
    if alike > 1:
        grouped = array.reshape(len(array), runouts // alike, alike, -1)
        grouped[rows] = grouped[rows].mean(axis=2, keepdims=True)


@lru_cache(8)
def runouts_of(rules: Rules) -> Runouts:
    if not rules.start:
        raise ValueError("exact answers are for spots, such as small-turn, and this game is no spot")
    return Runouts(rules)
