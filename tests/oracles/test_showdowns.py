"""`evaluate` against phevaluator, and exact `equity` against poker-equity."""

import random
from itertools import combinations

import poker_equity
import pytest
from phevaluator import evaluate_cards, evaluate_omaha_cards

from omaha_env import equity, evaluate
from omaha_env.game.cards import CARD_NAMES

RANKS = 7463  # phevaluator counts down from the best hand, and we count up to it

DECKS = {
    "full": CARD_NAMES,
    "two suits": [card for card in CARD_NAMES if card[1] in "hs"],
    "low cards": [card for card in CARD_NAMES if card[0] in "A23456"],
}
"""The short decks make flushes, straights, full houses and quads common."""


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("hole_cards", [4, 5, 6])
def test_river_hands_rank_as_in_phevaluator(deck, hole_cards):
    rng = random.Random(f"{deck} {hole_cards}")
    for _ in range(3000):
        cards = rng.sample(DECKS[deck], 5 + hole_cards)
        board, hole = cards[:5], cards[5:]
        # Its wheels rank four hole cards only. Any two of a larger hand lie within some four.
        theirs = min(evaluate_omaha_cards(*board, *four) for four in combinations(hole, 4))
        assert evaluate(hole, board).high == RANKS - theirs, (hole, board)


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("board_cards", [3, 4])
def test_flop_and_turn_hands_rank_as_in_phevaluator(deck, board_cards):
    rng = random.Random(f"{deck} {board_cards}")
    for _ in range(500):
        cards = rng.sample(DECKS[deck], board_cards + rng.choice([4, 5, 6]))
        board, hole = cards[:board_cards], cards[board_cards:]
        theirs = min(evaluate_cards(*two, *three) for two in combinations(hole, 2) for three in combinations(board, 3))
        value = evaluate(hole, board)
        assert value.high == RANKS - theirs == RANKS - evaluate_cards(*value.high_cards), (hole, board)


@pytest.mark.parametrize(
    ("variant", "hole_cards"),
    [("omaha", 4), ("omaha_five", 5), ("omaha_six", 6), ("omaha_hi_lo", 4), ("omaha_five_hi_lo", 5)],
)
def test_exact_equity_is_that_of_poker_equity(variant, hole_cards):
    rng = random.Random(variant)
    for board_cards in [0] + [3, 4, 5] * 25:
        players = rng.randint(2, 6) if board_cards else 2
        deck = iter(rng.sample(CARD_NAMES, len(CARD_NAMES)))
        *hands, board, dead = (
            "".join(next(deck) for _ in range(count))
            for count in [hole_cards] * players + [board_cards, rng.choice([0, 3]) if board_cards else 16]
        )
        ours = equity(hands, board, hi_lo=variant.endswith("hi_lo"), samples=None, dead=dead)
        theirs = poker_equity.exact_from_text(variant, hands, board, dead)
        assert ours.samples == theirs["samples"]
        for figures, name in ((ours.shares, "equity"), (ours.low, "low_equity"), (ours.scoop, "scoop")):
            assert figures == pytest.approx([seat[name] for seat in theirs["players"]], abs=1e-9), (hands, board, dead)


def test_six_card_hi_lo_showdowns_are_those_of_poker_equity_on_the_cards_that_play():
    """It has no six-card hi-lo. But high and low use at most four hole cards, and those must win the same shares."""
    rng = random.Random(0)
    for _ in range(500):
        cards = rng.sample(CARD_NAMES, 23)
        board, holes = cards[:5], [cards[5:11], cards[11:17], cards[17:]]
        fours = ["".join(max(combinations(hole, 4), key=lambda four: _worth(four, board))) for hole in holes]
        theirs = poker_equity.exact_from_text("omaha_hi_lo", fours, "".join(board))
        assert equity(holes, board, hi_lo=True).shares == pytest.approx([seat["equity"] for seat in theirs["players"]])


def _worth(four, board):
    value = evaluate(four, board)
    return value.high, [-rank for rank in value.low or (9,)]
