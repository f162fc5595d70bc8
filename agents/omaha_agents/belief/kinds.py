"""Sorting hands into the kinds that players speak of. Cards come as sets of bits, one for each hand."""

from typing import NamedTuple, Self

import numpy as np

from omaha_agents.baselines.starting_hands import STRAIGHTS
from omaha_agents.belief.cards import card_flags
from omaha_agents.belief.ranges import RankedRange
from omaha_env import Layout, Range, Rules, evaluate
from omaha_env.cards import RANK_NAMES, RANKS, SUITS, names_in

Kinds = dict[str, np.ndarray]
"""For each name, which hands belong to it."""

PREMIUM = "top 5%"
NUTS, NUT_HIGH, NUT_LOW = "the nuts", "nut high", "nut low"
_BANDS = {PREMIUM: 5, "5 to 15%": 15, "15 to 30%": 30, "30 to 50%": 50, "50 to 75%": 75}
_MADE_HANDS = ("no pair", "one pair", "two pair", "set or trips", "straight", "flush", "full house or better")
_STRONG, _GOOD, _MEDIUM = 0.85, 0.65, 0.35  # shares of random hands that are beaten
_WEAK_EQUITY, _MIDDLING_EQUITY, _STRONG_EQUITY = 0.5, 0.7, 0.85  # against a random hand
_DRAW, _LOW_DRAW = 0.3, 0.2  # chances of getting there, with one card to come about 13 and 9 outs
_HANDS_AT_ONCE = 8192


class Strengths(NamedTuple):
    """Of hands from the flop on, against one random hand."""

    high: np.ndarray
    """The share of hands that its high beats now."""
    low: np.ndarray
    """Likewise for its low, by the river. 0 if it has none yet."""
    equity: np.ndarray
    nut_high: np.ndarray
    nut_low: np.ndarray
    nuts: np.ndarray
    """The best hand for all of the pot: in hi-lo both ways, unless the board allows no low."""
    draws: np.ndarray
    category: np.ndarray

    @classmethod
    def of(cls, rules: Rules, holes: np.ndarray, boards: np.ndarray) -> Self:
        layout, parts = Layout(rules, plain=True), []
        for first in range(0, max(len(holes), 1), _HANDS_AT_ONCE):
            some = slice(first, first + _HANDS_AT_ONCE)
            seen = np.zeros((len(holes[some]), layout.size), np.float32)
            seen[:, layout.slices["hole"]] = card_flags(holes[some])
            seen[:, layout.slices["flop"]] = card_flags(boards[some])
            parts.append(layout.named_features(seen))
        hand = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        category, has_low = hand["category"].argmax(axis=1), hand["has_low"] > 0
        nut_high, nut_low = hand["nuts"] > 0, hand["nut_low"] > 0
        no_low = (_ranks_held(_copies(boards), "A2345678") < 3) | (not rules.hi_lo)
        made = _MADE_HANDS.index
        outs = hand["straight_chance"] * (category < made("straight"))
        outs += (hand["flush_chance"] + hand["nut_flush_chance"]) * (category < made("flush")) * 0.8
        draws = (outs >= _DRAW) | (rules.hi_lo & ~has_low & (hand["nut_low_chance"] >= _LOW_DRAW))
        low, nuts = 2 * hand["low_equity"] * has_low, nut_high & (nut_low | no_low)
        return cls(hand["strength"], low, hand["equity"][:, 0], nut_high, nut_low, nuts, draws, category)

    @property
    def better_half(self) -> np.ndarray:
        return np.maximum(self.high, self.low)


def by_strength(hands: Strengths, hi_lo: bool) -> Kinds:
    best = {"strong": hands.high >= _STRONG, "good": hands.high >= _GOOD}
    if hi_lo:
        high, low = hands.high >= _GOOD, hands.low >= _GOOD
        best = {NUT_HIGH: hands.nut_high, NUT_LOW: hands.nut_low, "good both ways": high & low}
        best |= {"good high": high, "good low": low}
    rest = {"draw": hands.draws, "medium": hands.better_half >= _MEDIUM}
    return first_match({NUTS: hands.nuts} | best | rest, "weak")


def by_made_hand(hands: Strengths) -> Kinds:
    category = np.minimum(hands.category, len(_MADE_HANDS) - 1)
    return {name: category == place for place, name in reversed(list(enumerate(_MADE_HANDS)))}


def by_showdown(hands: RankedRange, board: tuple[str, ...]) -> Kinds:
    """The category that each hand shows down, with or without a low, from the strongest down."""
    _, examples, places = np.unique(-(hands.high << 1 | (hands.low > 0)), return_index=True, return_inverse=True)
    names = [
        evaluate(names_in(int(hands.holdings[example])), board).category + " with a low" * bool(hands.low[example])
        for example in examples
    ]
    return {name: (np.array(names) == name)[places] for name in dict.fromkeys(names)}


def by_equity(equities: np.ndarray, medians: np.ndarray) -> Kinds:
    """The ends of a range. A middling hand is weak too if it is in the lower half."""
    return {"strong": equities > _STRONG_EQUITY, "weak": equities < medians.clip(_WEAK_EQUITY, _MIDDLING_EQUITY)}


def by_rank(rules: Rules, holes: np.ndarray) -> Kinds:
    """Starting hands in the order that the ranges' percentages follow."""
    tops = {name: Range(f"{top}%", rules.hole_cards, rules.hi_lo) for name, top in _BANDS.items()}
    return first_match({name: hands.weights_of(holes) > 0 for name, hands in tops.items()}, "bottom 25%")


def by_shape(rules: Rules, holes: np.ndarray) -> Kinds:
    copies, suits = _copies(holes), card_flags(holes).reshape(-1, SUITS, RANKS)
    suited, pairs = suits.sum(axis=2) >= 2, copies >= 2
    aces, ace = pairs[:, -1], copies[:, -1] > 0
    if rules.hi_lo:
        shapes = {
            "A-A": aces,
            "A-2": _ranks_held(copies, "A2") == 2,
            "A-3": _ranks_held(copies, "A3") == 2,
            "A-4 or A-5": ace & (_ranks_held(copies, "45") > 0),
            "2-3": _ranks_held(copies, "23") == 2,
            "four high cards": copies[:, RANK_NAMES.index("T") :].sum(axis=1) >= 4,
            "other ace": ace,
            "two wheel cards": _ranks_held(copies, "2345") >= 2,
        }
    else:
        shapes = {
            "A-A": aces,
            "trips": (copies > 2).any(axis=1),
            "K-K or Q-Q": pairs[:, -3:-1].any(axis=1),
            "two pairs": pairs.sum(axis=1) >= 2,
            "rundown": ((copies > 0) @ STRAIGHTS[:, 1:]).max(axis=1) >= 4,
            "suited ace": (suited & (suits[:, :, -1] > 0)).any(axis=1),
            "double-suited": suited.sum(axis=1) >= 2,
            "other pair": pairs.any(axis=1),
        }
    return first_match(shapes, "the rest")


def first_match(tests: Kinds, otherwise: str) -> Kinds:
    """Each hand goes to the first test that it passes."""
    places = np.select(list(tests.values()), range(len(tests)), len(tests))
    return {name: places == place for place, name in enumerate([*tests, otherwise])}


def _copies(cards: np.ndarray) -> np.ndarray:
    return card_flags(cards).reshape(-1, SUITS, RANKS).sum(axis=1, dtype=np.int8)


def _ranks_held(copies: np.ndarray, ranks: str) -> np.ndarray:
    return np.count_nonzero(copies[:, [RANK_NAMES.index(rank) for rank in ranks]], axis=1)
