"""What many hands have made, and draw to, on one board of three or more cards: finer kinds than those of `kinds`."""

import numpy as np

from omaha_agents.baselines.starting_hands import STRAIGHTS
from omaha_agents.belief.cards import card_flags
from omaha_agents.belief.kinds import Kinds, Strengths, first_match
from omaha_env import Rules
from omaha_env.cards import RANK_NAMES, RANKS, SUITS
from omaha_env.kernels import BOARD_CARDS

_PAIR, _TWO_PAIR, _TRIPS, _STRAIGHT, _FLUSH, _FULL_HOUSE = range(1, 7)
_LOW_RANKS = [RANK_NAMES.index(rank) for rank in "A2345678"]
_WRAP, _OPEN_ENDED = 9, 5  # the fewest outs


class HandsOnBoard:
    """`holes` and `board` are sets of cards. In each sorting, a hand goes to the first kind that fits it."""

    def __init__(self, rules: Rules, holes: np.ndarray, board: int) -> None:
        self._strengths = Strengths.of(rules, holes, np.full(len(holes), board))
        self._holes = card_flags(holes).reshape(-1, SUITS, RANKS).view(np.int8)
        self._board = card_flags(np.array([board])).reshape(SUITS, RANKS).view(np.int8)
        self._copies, self._board_copies = self._holes.sum(axis=1, dtype=np.int8), self._board.sum(axis=0)
        self._held, self._on_board = (self._copies > 0).astype(np.float32), self._board_copies > 0
        self.is_river = board.bit_count() == BOARD_CARDS

    def by_made_hand(self) -> Kinds:
        category, is_paired = self._strengths.category, self._board_copies.max() > 1
        *_, second, top = np.flatnonzero(self._on_board).tolist() * 2
        has_top, has_overpair = self._copies[:, top] > 0, (self._copies[:, top + 1 :] > 1).any(axis=1)
        possible = np.flatnonzero(self._on_board @ STRAIGHTS >= 3)
        has_best_straight = self._straights(self._on_board)[:, possible[-1:]].any(axis=1)
        kinds = {
            "quads or better": category > _FULL_HOUSE,
            "full house": category == _FULL_HOUSE,
            "nut flush": (category == _FLUSH) & self._suited(self._board.sum(axis=1) >= 3)[1],
            "lower flush": category == _FLUSH,
            "top straight": (category == _STRAIGHT) & has_best_straight,
            "lower straight": category == _STRAIGHT,
        }
        if is_paired:
            kinds |= {"trips": category == _TRIPS, "overpair": has_overpair, "two pair": category == _TWO_PAIR}
            return first_match(kinds, "the board's pair")
        kinds |= {
            "top set": (category == _TRIPS) & (self._copies[:, top] > 1),
            "lower set": category == _TRIPS,
            "top two pair": (category == _TWO_PAIR) & has_top & (self._copies[:, second] > 0),
            "lower two pair": category == _TWO_PAIR,
            "overpair": has_overpair,
            "top pair": has_top,
            "lower pair": category == _PAIR,
        }
        return first_match(kinds, "no pair")

    def by_draw(self) -> Kinds:
        """To a flush or a straight with the next card, for a hand that has less."""
        category = self._strengths.category
        flush, nut_flush = (each & (category < _FLUSH) for each in self._suited(self._board.sum(axis=1) == 2))
        outs = np.zeros(len(category), np.int64)
        for rank in np.flatnonzero(~self._on_board):
            makes_one = self._straights(self._on_board | (np.arange(RANKS) == rank)).any(axis=1)
            outs += makes_one * (SUITS - self._copies[:, rank]) * (category < _STRAIGHT)
        kinds = {
            "flush and straight draw": flush & (outs >= _OPEN_ENDED),
            "nut flush draw": nut_flush,
            "lower flush draw": flush,
            "wrap, 9+ outs": outs >= _WRAP,
            "straight draw, 5-8 outs": outs >= _OPEN_ENDED,
            "gutshot, 1-4 outs": outs > 0,
        }
        return first_match(kinds, "no draw")

    def by_low(self) -> Kinds:
        held, on_board = self._held[:, _LOW_RANKS] > 0, self._on_board[_LOW_RANKS]
        has_two, ranks = held.sum(axis=1) >= 2, (held | on_board).sum(axis=1)
        draws = has_two & (ranks >= 4) & (on_board.sum() >= 2) & (not self.is_river)
        kinds = {
            "nut low": self._strengths.nut_low,
            "other low": has_two & (ranks >= 5) & (on_board.sum() >= 3),
            "nut low draw": draws & held[:, np.flatnonzero(~on_board)[:2]].all(axis=1),
            "other low draw": draws,
        }
        return first_match(kinds, "no low")

    def _straights(self, on_board: np.ndarray) -> np.ndarray:
        """By hand and straight: whether two of its ranks and three of these make that one."""
        from_board, lacking = on_board @ STRAIGHTS, STRAIGHTS * ~on_board[:, None]
        return (from_board >= 3) & (self._held @ STRAIGHTS >= 2) & (self._held @ lacking == 5 - from_board)

    def _suited(self, suits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which hands have two cards of one of these suits, and which have its best card among them."""
        best = RANKS - 1 - self._board[:, ::-1].argmin(axis=1)
        has_two = (self._holes.sum(axis=2) >= 2) & suits
        return has_two.any(axis=1), (has_two & (self._holes[:, np.arange(SUITS), best] > 0)).any(axis=1)
