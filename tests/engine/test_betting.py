"""Worked examples of the rules. The expectations in cases/ are model-written."""

import json
from pathlib import Path

import pytest

from omaha_env import Hand, Pot, Rules
from tests.support import play

CASES = json.loads((Path(__file__).parent / "cases" / "betting.json").read_text())
FIXED = {"betting": "fixed-limit", "blinds": (5, 10)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_rule_case(case):
    hand = play(Hand(Rules(**case["rules"]), seed=0, holes=case.get("holes"), board=case.get("board")), case["actions"])
    for name, expected in case["expect"].items():
        actual = len(hand.board) if name == "board_cards" else getattr(hand, name)
        assert actual == (tuple(expected) if isinstance(expected, list) else expected), name


def test_the_last_player_with_chips_matches_only_the_real_bet():
    hand = Hand(Rules(blinds=(5, 10), stacks=(7, 200)), seed=0)
    assert (hand.actor, hand.to_call, hand.raise_range) == (1, 2, None)


def test_the_blinds_alone_can_finish_a_hand():
    hand = Hand(Rules(blinds=(5, 10), stacks=(3, 200)), seed=0, holes=["AsAh7c2d", "KsKh7d2h"], board="AdKd9c5h3s")
    assert hand.is_over
    assert hand.payoffs == (3, -3)


def test_the_last_player_with_chips_gets_no_turn_with_nothing_to_answer():
    assert play(Hand(Rules(players=3, stacks=(200, 200, 2)), seed=0), "c f").is_over


def test_a_short_straddle_leaves_the_price_and_the_pot_limit_alone():
    hand = Hand(Rules(players=4, straddle=4, stacks=(200, 200, 3, 200)), seed=0)
    assert (hand.actor, hand.to_call, hand.raise_range) == (3, 4, (8, 15))


def test_a_short_ante_wins_only_that_much_from_each_player():
    rules = Rules(players=3, ante=5, stacks=(200, 200, 2))
    hand = Hand(rules, seed=0, holes=["KsKh7d2h", "QsQh7h2s", "AsAh7c2d"], board="AdKd9c5h3s")
    assert play(hand, "c c c c c c c c").payoffs == (3, -7, 4)


def test_short_all_ins_reopen_for_each_player_from_that_players_own_bet():
    rules = Rules(players=5, betting="no-limit", blinds=(5, 10), stacks=(2010, 170, 2010, 220, 2010))
    hand = play(Hand(rules, seed=0), "c c c c c r100 r160 c r210 c")
    assert (hand.actor, hand.raise_range) == (0, (310, 2000))
    assert (play(hand, "c").actor, hand.raise_range) == (2, None)


def test_a_fixed_limit_half_bet_counts_towards_the_cap_and_less_does_not():
    assert (
        play(Hand(Rules(players=3, stacks=(200, 25, 200), **FIXED), seed=0), "c c c r10 r15 r25 r35").raise_range
        is None
    )
    assert play(
        Hand(Rules(players=3, stacks=(200, 24, 200), **FIXED), seed=0), "c c c r10 r14 r20 r30"
    ).raise_range == (40, 40)


def test_without_a_cap_raising_goes_on():
    hand = Hand(Rules(stacks=10_000, bet_cap=None, **FIXED), seed=0)
    for _ in range(600):
        hand.raise_to(hand.raise_range[0])
    assert hand.raise_range == (6020, 6020)


def test_a_dead_small_blind_puts_the_big_blind_left_of_the_button():
    hand = Hand(Rules(players=4, dead_small_blind=True), seed=0)
    assert (hand.bets, hand.actor, hand.raise_range) == ((2, 0, 0, 0), 1, (4, 6))


def test_the_aggressor_of_an_all_in_round_shows_first():
    assert play(Hand(Rules(players=3, betting="no-limit"), seed=0), "c c c c r198 c c").showdown_order == (1, 2, 0)


def test_pots_name_their_winners():
    rules = Rules(players=4, stacks=(50, 100, 20, 100), hi_lo=True, betting="no-limit")
    hand = Hand(rules, seed=0, holes=["KsKdQsQd", "JsJdTsTd", "As2s9h9c", "QhQcTh9d"], board="3c4d8hKcJh")
    assert play(hand, "r20 r100 c c").pots == (
        Pot(80, (0, 1, 2, 3), {0: 40}, {2: 40}),
        Pot(90, (0, 1, 3), {0: 90}, {}),
        Pot(100, (1, 3), {1: 100}, {}),
    )


def test_the_largest_stacks_do_not_overflow():
    hand = Hand(Rules(players=10, betting="no-limit", stacks=10**12), seed=3)
    play(hand, f"r{10**12}" + " c" * 9)
    assert hand.pot == sum(hand.stacks) == 10**13
    assert min(hand.payoffs) == -(10**12)
