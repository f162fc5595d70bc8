"""From the text of a range to the hands in it."""

import math

import numpy as np

from omaha_env.cards import CARDS, RANKS, SUIT_NAMES
from omaha_env.engine.ranges.grid import PIECE, mark_hands
from omaha_env.ranges.grids import add_shape, every_hand, no_hand
from omaha_env.ranges.members import Members, keeps_recent
from omaha_env.ranges.ordering import add_percent
from omaha_env.ranges.parser import parse
from omaha_env.ranges.scanner import RangeError
from omaha_env.ranges.syntax import AnyOf, Exact, Expression, Filtered, Pattern, Percent, Slot

MAX_STEPS = 6 * 10**9
"""In finding the hands of one range. A step takes about a nanosecond."""
_CALL_STEPS, _WORD_STEPS, _HAND_STEPS = 20_000, 4, 5


@keeps_recent
def find_members(text: str, hole_cards: int, hi_lo: bool) -> Members:
    layers, longest, place = parse(text)
    if longest > hole_cards:
        raise RangeError(text, place, f"this has {longest} cards, and a hand has {hole_cards}")
    finder, seen = _Finder(text, hole_cards, hi_lo), no_hand(hole_cards)
    found = {weight: finder.new_pieces(layers[weight], seen) for weight in sorted(layers, reverse=True) if weight}
    weights = [weight for weight, pieces in found.items() if len(pieces)]
    if not weights:
        raise RangeError(
            text, *(finder.emptied if found else (text.rindex("@"), "every weight is 0, so the range is empty"))
        )
    for level, weight in enumerate(weights):
        found[weight]["level"] = level
    pieces = np.concatenate([found[weight].view("V16") for weight in weights]).view(PIECE)
    pieces = pieces.take(np.argsort(pieces["row"], kind="stable"))
    row_starts = np.r_[0, np.bincount(pieces["row"], minlength=len(seen)).cumsum()]
    return Members(hole_cards, pieces, row_starts, np.array(weights))


class _Finder:
    def __init__(self, text: str, hole_cards: int, hi_lo: bool) -> None:
        self._text, self._hole_cards, self._hi_lo = text, hole_cards, hi_lo
        self._steps = self._place = 0
        self.emptied = (0, "the range is empty")
        """The place to blame if no hand is found, and why."""

    def new_pieces(self, node: Expression, seen: np.ndarray) -> np.ndarray:
        """The node's hands that are not yet in `seen`, to which they are added."""
        pieces, others = self._add_whole_hands(node, seen)
        if not others:
            return pieces
        grid = self._grid_of(*others)
        grid &= ~seen
        seen |= grid
        cells = np.flatnonzero(grid)
        more = np.zeros(len(cells), PIECE)
        more["bits"], (more["row"], more["word"]) = grid.ravel()[cells], np.divmod(cells, grid.shape[1])
        return np.concatenate([pieces, more]) if len(pieces) else more

    def _add_whole_hands(self, node: Expression, grid: np.ndarray) -> tuple[np.ndarray, list[Expression]]:
        """Add those of the node's alternatives that are single hands. Returns their pieces, and the other ones."""
        hands, others, waiting = [], list[Expression](), [node]
        while waiting:
            part = waiting.pop()
            if isinstance(part, AnyOf):
                waiting += reversed(part.parts)
            elif isinstance(part, Exact) and part.cards.bit_count() == self._hole_cards:
                hands.append(part.cards)
            else:
                others.append(part)
        pieces = np.zeros(len(hands), PIECE)
        self._spend(_CALL_STEPS + _CALL_STEPS // 20 * len(hands))
        return pieces[: mark_hands(np.array(hands, np.int64), grid, pieces)], others

    def _grid_of(self, *nodes: Expression) -> np.ndarray:
        grid = no_hand(self._hole_cards)
        self._spend(_WORD_STEPS * grid.size)
        for part in self._add_whole_hands(AnyOf(nodes), grid)[1]:
            if isinstance(part, Filtered):
                grid |= self._filtered(part)
            elif isinstance(part, Percent):
                self._add_percent(part, grid)
            elif isinstance(part, Pattern | Exact):
                self._add_pattern(part if isinstance(part, Pattern) else _as_pattern(part), grid)
        return grid

    def _filtered(self, node: Filtered) -> np.ndarray:
        grid = self._grid_of(node.part)
        for part, keeps, place in node.filters:
            had_hands, other = grid.any(), self._grid_of(part)
            grid &= other if keeps else ~other
            if had_hands and not grid.any():
                self.emptied = (place, "no hand is left after this, so the range is empty")
        return grid

    def _add_percent(self, node: Percent, grid: np.ndarray) -> None:
        self._place = node.place
        if node.stop - node.start == 100:
            grid |= every_hand(self._hole_cards)
            self._spend(_WORD_STEPS * grid.size)
            return
        self._spend(_HAND_STEPS * math.comb(CARDS, self._hole_cards))
        add_percent(node.start, node.stop, self._hole_cards, self._hi_lo, grid)
        if not grid.any():
            self.emptied = (node.place, "this holds no hand, so the range is empty")

    def _add_pattern(self, node: Pattern, grid: np.ndarray) -> None:
        self._place, possible = node.place, False
        for shape in node.shapes:
            matched, steps = add_shape(shape, self._hole_cards, grid)
            possible |= matched
            self._spend(_CALL_STEPS + steps)
        if not possible:
            raise RangeError(self._text, node.place, "no hand can hold these cards")

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise RangeError(self._text, self._place, "by here the range is too much work: use fewer patterns")


def _as_pattern(node: Exact) -> Pattern:
    cards = (divmod(card, RANKS) for card in range(CARDS) if node.cards >> card & 1)
    return Pattern((tuple(Slot(1 << rank, suit=SUIT_NAMES[suit]) for suit, rank in cards),), node.place)
