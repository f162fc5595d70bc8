"""What a hand is worth on a board, in numbers, cards and words."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from omaha_env.cards import CARD_NAMES, RANK_NAMES, SUIT_NAMES, Cards, card_set, check_distinct, parse_cards
from omaha_env.engine.lookup import CATEGORIES, CATEGORY_STARTS, HAND_RANKS, LOW_SETS
from omaha_env.engine.ranking import rank_hand

_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace")
_PLURALS = tuple("sixes" if word == "six" else f"{word}s" for word in _WORDS)
# Indices are places in the hand's five ranks.
_DESCRIPTIONS = (
    "{one[0]} high",
    "a pair of {many[0]}",
    "two pair, {many[0]} and {many[2]}",
    "three of a kind, {many[0]}",
    "a straight, {one[0]} high",
    "a flush, {one[0]} high",
    "a full house, {many[0]} full of {many[3]}",
    "four of a kind, {many[0]}",
    "a straight flush, {one[0]} high",
)
_STARTS = CATEGORY_STARTS.tolist()


@dataclass(frozen=True, repr=False)
class HandValue:
    """The best high and low hands from exactly two hole cards and three board cards."""

    high: int
    """From 1 to 7,462. Larger wins."""
    low: tuple[int, ...] | None
    """Five ranks from the highest down, ace = 1, so the smaller tuple wins. None without a qualifying low."""
    _hole: tuple[int, ...]
    _board: tuple[int, ...]

    @property
    def category(self) -> str:
        return CATEGORIES[bisect_right(_STARTS, self.high) - 1]

    @property
    def description(self) -> str:
        return _description(self.high)

    def description_beside(self, rivals: "Iterable[HandValue]") -> str:
        """With as many kickers as it takes to tell it from these hands.

        >>> value, rival = (evaluate(hole, "AsQd8c5h2s") for hole in ("AhKh7d7c", "AdJd7h7s"))
        >>> value.description_beside([rival])
        'a pair of aces, king kicker'
        """
        ours, words = HAND_RANKS[self.high], self.description
        alike = [HAND_RANKS[each.high] for each in rivals if each.description == words and each.high != self.high]
        if not alike:
            return words
        deciding = ours[: 1 + max(int((theirs != ours).argmax()) for theirs in alike)].tolist()
        kickers = [_WORDS[rank] for rank in deciding if deciding.count(rank) == 1]
        if words.endswith(" high"):
            return words.replace(kickers[0], "-".join(kickers))
        return f"{words}, {'-'.join(kickers)} kicker{'s' * (len(kickers) > 1)}"

    @property
    def low_description(self) -> str:
        return f"a low of {'-'.join(map(str, self.low)).replace('1', 'A')}" if self.low else "no low"

    @property
    def high_cards(self) -> tuple[str, ...]:
        """The five cards of the high hand, the most important first."""
        return self._five(_ranks(self.high), self._flush_suit() if self.category.endswith("flush") else SUIT_NAMES)

    @property
    def low_cards(self) -> tuple[str, ...]:
        """The five cards of the low, highest first. Empty without one."""
        order = "".join("A2345678"[rank - 1] for rank in self.low or ())
        return self._five(order) if order else ()

    @property
    def high_hole(self) -> tuple[str, ...]:
        """The two hole cards that play for high."""
        return self._from_hole(self.high_cards)

    @property
    def low_hole(self) -> tuple[str, ...]:
        return self._from_hole(self.low_cards)

    def __repr__(self) -> str:
        return f"<HandValue {self.high}: {self.description}; {self.low_description}>"

    def _from_hole(self, cards: tuple[str, ...]) -> tuple[str, ...]:
        hole = [CARD_NAMES[card] for card in self._hole]
        return tuple([card for card in cards if card in hole])

    def _flush_suit(self) -> str:
        suits = [CARD_NAMES[card][1] for card in self._board]
        return max(suits, key=suits.count)

    def _five(self, ranks: str, suits: str = SUIT_NAMES) -> tuple[str, ...]:
        """The first two hole cards and three board cards that have these ranks, in their order."""
        board = [name for card in self._board if (name := CARD_NAMES[card])[0] in ranks and name[1] in suits]
        hole = [name for card in self._hole if (name := CARD_NAMES[card])[0] in ranks and name[1] in suits]
        for two in combinations(hole, 2):
            five = [*ranks]  # each rank gives way to its card
            for card in (*two, *board):
                if card[0] in five:
                    five[five.index(card[0])] = card
            if len("".join(five)) == 2 * len(five) and two[1] in five:
                return tuple(five)
        raise AssertionError("a hand is made of its cards")


@cache
def _ranks(high: int) -> str:
    return "".join(RANK_NAMES[rank] for rank in HAND_RANKS[high])


@cache
def _low_ranks(low: int) -> tuple[int, ...] | None:
    return tuple(rank for rank in range(8, 0, -1) if (LOW_SETS - low) >> (rank - 1) & 1) if low else None


@cache
def _description(high: int) -> str:
    ranks, template = HAND_RANKS[high], _DESCRIPTIONS[bisect_right(_STARTS, high) - 1]
    return template.format(one=[_WORDS[rank] for rank in ranks], many=[_PLURALS[rank] for rank in ranks])


def evaluate(hole: Cards, board: Cards) -> HandValue:
    """The value of four to six hole cards on a board of three to five.

    >>> value = evaluate("As2h4h5c", "Ks9sQsQh5s")
    >>> value.description, value.high_cards
    ('two pair, queens and fives', ('Qs', 'Qh', '5c', '5s', 'As'))
    """
    hole_cards, board_cards = parse_cards(hole), parse_cards(board)
    if not 4 <= len(hole_cards) <= 6:
        raise ValueError(f"a hand has 4, 5 or 6 hole cards, not {len(hole_cards)}")
    if not 3 <= len(board_cards) <= 5:
        raise ValueError(f"a hand is ranked on 3, 4 or 5 board cards, not {len(board_cards)}")
    if (hole_set := card_set(hole_cards)) & (board_set := card_set(board_cards)):
        check_distinct(hole_cards, board_cards)
    high, low = rank_hand(hole_set, board_set)
    return HandValue(high, _low_ranks(low), tuple(hole_cards), tuple(board_cards))
