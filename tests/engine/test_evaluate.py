import json
import math
import random
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, combinations_with_replacement, pairwise, product
from pathlib import Path

import numba
import numpy as np
import pytest

from omaha_env import evaluate
from omaha_env.engine.lookup import CATEGORIES, CATEGORY_STARTS
from omaha_env.engine.ranking import best_high, flush_suit, rank_hand, rank_row
from omaha_env.game.cards import CARD_NAMES
from tests.engine import brute_force

CASES = json.loads((Path(__file__).parent / "cases" / "hands.json").read_text())
# Deals of four hole cards and a board, by best high hand (gamblingplanet.eu/news/Omaha-Odds).
PUBLISHED_DEALS = {
    "high card": 13_851_662_832,
    "pair": 122_655_542_152,
    "two pair": 170_775_844_104,
    "three of a kind": 40_712_657_408,
    "straight": 52_289_648_688,
    "flush": 31_216_782_384,
    "full house": 29_424_798_576,
    "four of a kind": 2_225_270_496,
    "straight flush": 411_293_760,
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['hole']}-{case['board']}")
def test_hand_case(case):
    value = evaluate(case["hole"], case["board"])
    assert (value.category, value.low) == (case["category"], case["low"] and tuple(case["low"]))


@pytest.mark.parametrize("hole_cards", [4, 5, 6])
def test_agrees_with_brute_force(hole_cards):
    rng, strengths = random.Random(hole_cards), {}
    # The narrow decks make quads and straight flushes common.
    decks = [CARD_NAMES, CARD_NAMES[:18], [card for card in CARD_NAMES if card[0] in "A2345"]]
    for _ in range(1200):
        cards = rng.sample(rng.choice(decks), hole_cards + rng.randint(3, 5))
        hole, board = cards[:hole_cards], cards[hole_cards:]
        value, (high, low) = evaluate(hole, board), brute_force.best(hole, board)
        assert (value.category, value.low) == (CATEGORIES[high[0]], low)
        assert strengths.setdefault(high, value.high) == value.high
        assert brute_force.high_key(value.high_cards) == high
        assert brute_force.low_key(value.low_cards) == low
        assert (len(value.high_hole), len(value.low_hole)) == (2, 2 if low else 0)
    assert all(strengths[weaker] < strengths[stronger] for weaker, stronger in pairwise(sorted(strengths)))


def test_all_7462_strengths_are_in_order_and_there_are_56_lows():
    hands = [[rank + "c" for rank in ranks] for ranks in combinations(brute_force.RANKS, 5)]
    for ranks in combinations_with_replacement(brute_force.RANKS, 5):
        if len(set(ranks)) > 1:
            hands.append([rank + suit for rank, suit in zip(ranks, "cdhsc", strict=True)])
    hands.sort(key=brute_force.high_key)
    values = [rank_hand(_bits(five[:2]), _bits(five[2:])) for five in hands]
    assert [high for high, _ in values] == list(range(1, 7463))
    assert len({low for _, low in values if low}) == 56


@pytest.mark.parametrize(("hole_cards", "percent"), [(4, 34.812), (5, 43.034), (6, 48.910)])
def test_published_share_of_deals_with_a_low(hole_cards, percent):
    # Only the ranks up to eight matter, so each side is a multiset of those and of one rank that stands for the rest.
    def multisets(count):
        drawn = [Counter(ranks) for ranks in combinations_with_replacement("A2345678K", count)]
        counts = np.array([[each[rank] for rank in "A2345678K"] for each in drawn])
        return counts, [_bits(rank + "c" for rank in each) for each in drawn]

    supply = np.array([4] * 8 + [20])
    choose = np.array([[math.comb(top, count) for count in range(7)] for top in range(21)])
    holes, hole_sets = multisets(hole_cards)
    makes_low = {}
    lows = boards_with_low = 0
    for board, board_set in zip(*multisets(5), strict=True):
        board_ways = choose[supply, board].prod()
        if board_ways and np.count_nonzero(board[:8]) >= 3:
            if board_set not in makes_low:
                makes_low[board_set] = np.array([rank_hand(hole, board_set)[1] > 0 for hole in hole_sets])
            lows += board_ways * choose[supply - board, holes].prod(axis=1)[makes_low[board_set]].sum()
            boards_with_low += board_ways * makes_low[board_set].any()
    assert boards_with_low == 1_561_728
    assert round(100 * lows / math.comb(52, 5) / math.comb(47, hole_cards), 3) == percent


def test_published_counts_of_all_deals_by_category():
    by_category = np.add.reduceat(_count_deals(*_boards_by_class()), CATEGORY_STARTS[:-1])
    assert dict(zip(CATEGORIES, by_category.tolist(), strict=True)) == PUBLISHED_DEALS


def _boards_by_class():
    """One board for each multiset of ranks and set of ranks in a flush suit, with how many boards are like it."""
    boards, weights = [], []
    for ranks in combinations_with_replacement(range(13), 5):
        copies = Counter(ranks)
        for alike in _suitings(tuple(copies.values())):
            boards.append(
                sum(1 << 13 * suit + rank for rank, each in zip(copies, alike[0], strict=True) for suit in each)
            )
            weights.append(len(alike))
    return np.array(boards), np.array(weights)


@cache
def _suitings(copies):
    """The ways to give suits to ranks with so many copies each, grouped by which of them are in a flush suit."""
    groups = defaultdict(list)
    for suits in product(*(combinations(range(4), count) for count in copies)):
        most = max((tuple(suit in each for each in suits) for suit in range(4)), key=sum)
        groups[most if sum(most) >= 3 else None].append(suits)
    return list(groups.values())


@numba.njit
def _count_deals(boards, weights):
    """Rank every hole on each board. Cards of one rank outside the flush suit are alike, so one stands for all."""
    counts = np.zeros(7463, np.int64)
    for index in range(len(boards)):
        board = boards[index]
        row, suit = rank_row(board), flush_suit(board)
        # Taking the cards of a rank in order, each is followed by the next that is like it.
        cards, left, used = np.zeros(52, np.int64), np.zeros(52, np.int64), np.zeros(52, np.int64)
        kinds = 0
        for rank in range(13):
            alike = [13 * other + rank for other in range(4) if other != suit and not board >> 13 * other + rank & 1]
            for position, card in enumerate(alike):
                cards[kinds], left[kinds], used[kinds] = 1 << card, len(alike) - position, position
                kinds += 1
            if suit >= 0 and not board >> 13 * suit + rank & 1:
                cards[kinds], left[kinds] = 1 << 13 * suit + rank, 1
                kinds += 1
        for a in range(kinds):
            for b in range(a + 1, kinds if used[a] == 0 else 0):
                for c in range(b + 1, kinds if used[b] == 0 or b == a + 1 else 0):
                    three = left[a] * left[b] * left[c] // ((used[b] + 1) * (used[c] + 1))
                    for d in range(c + 1, kinds if used[c] == 0 or c == b + 1 else 0):
                        if used[d] == 0 or d == c + 1:
                            ways = three * left[d] // (used[d] + 1) if used[d] else three * left[d]
                            hole = cards[a] | cards[b] | cards[c] | cards[d]
                            counts[best_high(hole, board, row, suit)] += ways * weights[index]
    return counts


def _bits(cards):
    return sum(1 << CARD_NAMES.index(card) for card in cards)


@pytest.mark.parametrize(
    ("hole", "board", "description", "cards"),
    [
        ("As2h4h5c", "Ks9sQsQh5s", "two pair, queens and fives", "Qs Qh 5c 5s As"),
        ("Ac2dKhKs", "3c4d5hJs9s", "a straight, five high", "5h 4d 3c 2d Ac"),
        ("6c6d9hJs", "6s7h7d", "a full house, sixes full of sevens", "6c 6d 6s 7h 7d"),
    ],
)
def test_description_and_cards(hole, board, description, cards):
    value = evaluate(hole, board)
    assert (value.description, " ".join(value.high_cards)) == (description, cards)


@pytest.mark.parametrize("hole", ["AsTs2h3c", "as ts 2h 3c", "A♠ 10♠ 2♥️ 3♣", "AS,10S,2H,3C", ["As", "10s", "2h", "3c"]])
def test_cards_as_people_write_them(hole):
    assert evaluate(hole, "KsQsJs").high_cards == ("As", "Ks", "Qs", "Js", "Ts")


@pytest.mark.parametrize(
    ("hole", "board", "cause"),
    [
        ("AsAs2h3c", "KsQsJs", "As is repeated"),
        ("AsKs2h3c", "KsQsJs", "Ks is repeated"),
        ("As2h3c", "KsQsJs", "4, 5 or 6 hole cards"),
        ("AsTs2h3c", "KsQs", "3, 4 or 5 board cards"),
        ("AsTs2h3x", "KsQsJs", "'3x' .* is not a card"),
        ("AsTs2h??", "KsQsJs", "is not a card"),
        ([1, 2, 3, 4], "KsQsJs", "must be text"),
    ],
)
def test_bad_cards_are_refused(hole, board, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(hole, board)
