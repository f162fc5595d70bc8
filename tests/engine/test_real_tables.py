"""Rake, posts, straddles, bomb pots, the small blind first, and several boards."""

import dataclasses
import pickle
import random
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from omaha_env import Hand, Layout, Rules, Tables, env, sample_actions
from tests.support import GAMES, play, play_out, random_move, real_table_rules

HOLES, BOARD = ["AsAhKsKh", "QsQhJdTd", "9c8c7d6d"], "Ac2d2h3s3c"


def forced(hand):
    return [(event.kind, event.seat, event.amount) for event in hand.events() if event.amount]


@pytest.mark.parametrize(
    ("changes", "actions", "payoffs", "rake"),
    [
        ({}, "r6 f", (-2, 2), 0),
        ({}, "r6 c r12 f", (5, -6), 1),  # the bet that nobody called is not raked
        ({}, "r6 c r12 c r36 c c c", (44, -54), 10),
        ({"rake_cap": 3}, "r6 c r12 c r36 c c c", (51, -54), 3),
        ({"stacks": 6}, "r6 c", (5, -6), 1),  # all-in before the flop, which is then dealt
        ({"stacks": 50, "betting": "no-limit", "rake": 0.29}, "r50 c", (21, -50), 29),
        ({"stacks": 15, "betting": "no-limit", "rake": 1 / 30}, "r15 c", (14, -15), 1),
    ],
)
def test_rake(changes, actions, payoffs, rake):
    hand = Hand(Rules(**{"rake": 0.1} | changes), seed=0, holes=HOLES[:2], board=BOARD)
    assert hand.rake == 0
    play(hand, actions)
    assert (hand.payoffs, hand.rake) == (payoffs, rake)
    assert (f"Rake: {rake}" in str(hand)) == bool(rake)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("scale", [1, 10**9 - 7])
def test_the_pots_pay_the_rake_in_proportion_and_the_main_pot_the_remainder(game, scale):
    rng = random.Random(game)
    for seed in range(25):
        stacks = [rng.randint(3, 900) * scale + rng.randrange(scale) for _ in range(4)]
        free = Rules(players=4, stacks=stacks, blinds=(scale, 2 * scale), **GAMES[game])
        raked = dataclasses.replace(free, rake=0.045, rake_cap=rng.choice([None, 20 * scale]))
        plain, hand = play_out(Hand(free, seed), rng), Hand(raked, seed)
        for move in plain.actions:
            hand.apply(move)
        pots = [pot.amount for pot in plain.pots]
        rake = min(sum(pots) * Fraction("0.045") // 1, raked.rake_cap or 10**15) * (len(plain.board) >= 3)
        parts = [rake * amount // sum(pots) for amount in pots]
        parts[0] += rake - sum(parts)
        assert hand.rake == rake == -sum(hand.payoffs)
        assert [pot.amount for pot in hand.pots] == [amount - part for amount, part in zip(pots, parts, strict=True)]


@pytest.mark.parametrize("all_in_ev", [False, True])
def test_the_rewards_of_tables_lack_the_rake(all_in_ev):
    tables = Tables(
        "plo", 300, seed=0, players=3, rake=0.05, rake_cap=6, reward="chips", all_in_ev=all_in_ev, auto_reset=False
    )
    step, rng, rewards = tables.reset(), np.random.default_rng(0), np.zeros(300)
    while len(rows := np.flatnonzero(tables.current().actor >= 0)):
        step = tables.step(sample_actions(tables.current().action_mask[rows], rng), rows)
        rewards[rows] += step.reward.sum(axis=1)
    rakes = [tables.hand_at(row).rake for row in range(300)]
    assert -rewards == pytest.approx(rakes, abs=1e-6) and {0, 1, 6} <= set(rakes)


def test_a_post_is_live_and_a_dead_one_counts_towards_no_call():
    hand = Hand(Rules(players=5, posts=[0, 0, 0, 2, 0], dead_posts=[0, 0, 0, 1, 0]), seed=0)
    assert forced(hand) == [("small blind", 0, 1), ("big blind", 1, 2), ("post", 3, 2), ("dead post", 3, 1)]
    assert (hand.actor, hand.raise_range, hand.bets, hand.invested) == (2, (4, 10), (1, 2, 0, 2, 0), (1, 2, 0, 3, 0))
    hand.check_or_call()
    assert (hand.actor, hand.to_call, hand.raise_range) == (3, 0, (4, 10))


def test_dead_chips_go_to_the_main_pot():
    rules = Rules(players=3, stacks=(2, 50, 50), dead_posts=[0, 0, 1])
    hand = play(Hand(rules, seed=0, holes=HOLES, board=BOARD), "r6 c c c c c c c c")
    assert [pot.amount for pot in hand.pots] == [7, 8] and hand.payoffs[0] == 5


def test_what_folded_players_posted_beyond_every_all_in_goes_to_the_last_pot():
    rules = Rules(players=4, blinds=(5, 10), straddle=20, posts=[0, 0, 0, 10], stacks=[100, 1, 1, 100])
    hand = play(Hand(rules, seed=0), "f f")
    assert [pot.amount for pot in hand.pots] == [12] and hand.payoffs == (-5, 11, -1, -5)


def test_no_chips_are_lost_among_forced_bets_that_few_stacks_cover():
    rng = random.Random(0)
    for seed in range(3000):
        posts, stacks = [0, 0, 0, *rng.choices([0, 10], k=2)], rng.choices([1, 3, 7, 12, 100], k=5)
        forced_bets = {"straddle": rng.choice([0, 20]), "ante": rng.choice([0, 1]), "posts": posts}
        hand = Hand(Rules(players=5, blinds=(5, 10), stacks=stacks, **forced_bets), seed)
        while not hand.is_over:
            hand.apply("f" if hand.to_call and rng.random() < 0.7 else "c")
        assert sum(hand.payoffs) == 0 and hand.events()[-1].stacks == hand.stacks and hand.events()[-1].pot == 0


def test_a_cash_drop_goes_to_the_main_pot_and_raises_the_pot_limit():
    hand = Hand(Rules(cash_drop=20), seed=0, holes=HOLES[:2], board=BOARD)
    assert hand.raise_range == (4, 26) and play(hand, "c c " * 4).payoffs == (22, -2)
    assert hand.events()[-1].stacks == hand.stacks and hand.events()[-1].pot == 0
    with pytest.raises(ValueError, match="for a single Hand"):
        env("plo", cash_drop=20)


def test_heads_up_either_blind_may_straddle_and_a_short_one_sets_the_price():
    hand = Hand(Rules(posts=[0, 4]), seed=0)
    assert forced(hand) == [("small blind", 1, 1), ("big blind", 0, 2), ("straddle", 1, 3)]
    assert (hand.actor, hand.to_call, hand.raise_range) == (0, 2, (8, 12))
    hand = Hand(Rules(players=4, posts=[8, 0, 0, 0], stacks=[5, 50, 50, 50]), seed=0)
    assert (hand.actor, hand.to_call, hand.raise_range) == (1, 3, (10, 15))


def test_posts_go_round_with_the_button():
    assert Hand(Rules(players=4, posts=[0, 0, 2, 0]), seed=0, button=1).bets == (2, 0, 1, 2)


@pytest.mark.parametrize(
    ("changes", "bets", "order", "first_range"),
    [
        ({"straddle": [4, 8]}, (1, 2, 4, 8, 0), [4, 0, 1, 2, 3], (16, 31)),
        ({"button_straddle": 4}, (1, 2, 0, 0, 4), [0, 1, 2, 3, 4], (8, 14)),
        ({"straddle": 4, "button_straddle": 10}, (1, 2, 4, 0, 10), [0, 1, 2, 3, 4], (20, 36)),
        ({"posts": [4, 0, 0, 0, 0]}, (4, 2, 0, 0, 0), [1, 2, 3, 4, 0], (8, 12)),
        ({"posts": [0, 4, 0, 0, 0]}, (1, 4, 0, 0, 0), [2, 3, 4, 0, 1], (8, 13)),
        ({"posts": [8, 0, 2, 4, 0]}, (8, 2, 2, 4, 0), [1, 2, 3, 4, 0], (16, 30)),
    ],
)
def test_straddles(changes, bets, order, first_range):
    hand = Hand(Rules(players=5, **changes), seed=0)
    assert (hand.bets, hand.raise_range) == (bets, first_range)
    play(hand, "c c c c c")
    assert [move.seat for move in hand.actions] == order
    assert (hand.street, hand.actor, hand.raise_range[0]) == ("flop", 0, 2)


def test_a_bomb_pot_begins_on_the_flop():
    hand = Hand(Rules(players=3, bomb_pot=True, ante=10, rake=0.1), seed=0)
    assert (hand.street, len(hand.board), hand.actor, hand.raise_range) == ("flop", 3, 0, (2, 30))
    assert forced(hand) == [("ante", seat, 10) for seat in range(3)]
    assert play(hand, "r30 f f").payoffs == (17, -10, -10)
    assert Hand(Rules(bomb_pot=True, ante=1, blinds=(5, 10)), seed=0).raise_range == (10, 10)
    short = Hand(Rules(bomb_pot=True, ante=10, stacks=(4, 50)), seed=0)
    assert short.is_over and len(short.board) == 5 and short.pots[0].amount == 8


def test_the_small_blind_may_be_first_in_every_round():
    hand = play(Hand(Rules(small_blind_first=True), seed=0), "c c c c")
    assert forced(hand)[:2] == [("small blind", 0, 1), ("big blind", 1, 2)]
    assert hand.button == 1 and [move.seat for move in hand.actions] == [0, 1, 0, 1]


@pytest.mark.parametrize("game", list(GAMES)[::3])
def test_sessions_keep_their_chips_and_nobody_pays_the_big_blind_twice(game):
    rng = random.Random(game)
    for seed in range(6):
        rules = real_table_rules(game, rng)
        table = env(rules, session_hands=25, rebuy=False)
        table.reset(seed=seed)
        for _ in table.agent_iter():
            seen, _, terminated, truncated, _ = table.last()
            table.step(None if terminated or truncated else rng.choice(seen["action_mask"].nonzero()[0]))
        hands = table.finished_hands
        assert sum(hands[-1].stacks) + sum(hand.rake for hand in hands) == sum(rules.seat_stacks)
        for hand, following in pairwise(hands):
            assert following.events()[-1].stacks == following.stacks
            if sum(map(bool, following.starting_stacks)) == 2:
                assert following._field("big_blind_seat") != hand._field("big_blind_seat")


@pytest.mark.parametrize("game", list(GAMES)[::3])
def test_an_observation_tells_the_same_hand(game):
    rng = random.Random(game)
    for seed in range(10):
        hand = Hand(real_table_rules(game, rng), seed)
        layout = Layout(hand.rules, features=False)
        while not hand.is_over:
            observation = layout.observe(hand)
            assert np.isfinite(observation).all() and layout.view(observation).key == hand.view().key
            assert hand.view().text
            random_move(hand, rng)


def all_in_on_the_turn(**changes):
    hand = Hand(Rules(stacks=18, **changes), seed=0, holes=["KsKh4d4c", "As6h7cTc"], board="Kd8c3s9h2d")
    return play(hand, "r6 c c c r12 c")


def test_each_board_pays_its_part_with_odd_chips_to_the_first():
    hand = all_in_on_the_turn(rake=0.03)
    hand.run_out(3, ["5d", "9d"])
    assert hand.boards == tuple(("Kd", "8c", "3s", "9h", river) for river in ("2d", "5d", "9d"))
    assert [pots[0].high for pots in hand.pots_by_board] == [{0: 13}, {1: 11}, {0: 11}]
    assert (hand.pots[0].high, hand.payoffs, hand.stacks, hand.rake) == ({0: 24, 1: 11}, (6, -7), (24, 11), 1)
    assert [(event.run, event.cards) for event in hand.events() if event.street == "river" and event.cards] == [
        *enumerate([("2d",), ("5d",), ("9d",)])
    ]
    assert hand.events()[-1].stacks == hand.stacks and "Board 2: Kd 8c 3s 9h 5d" in str(hand)
    assert pickle.loads(pickle.dumps(hand)).payoffs == hand.copy().payoffs == hand.view(0).payoffs == (6, -7)
    hand.run_out(1)
    assert hand.payoffs == (17, -18)


@pytest.mark.parametrize("game", GAMES)
def test_boards_come_from_one_deck_and_keep_the_chips(game):
    rng, run = random.Random(game), 0
    for seed in range(60):
        rules = real_table_rules(game, rng)
        hand = play_out(Hand(dataclasses.replace(rules, stacks=3 * rules.big_blind), seed), rng)
        if hand.street == "river" or not hand.showdown_order or rules.players > 6:
            continue
        hand.run_out(times := rng.choice([2, 3]))
        run, shared = run + 1, {"preflop": rules.courchevel, "flop": 3, "turn": 4}[hand.street]
        for each in (hand, hand.redeal(0, seed)):
            cards = {card for cards in (*each.holes, *each.boards) for card in cards}
            assert len(cards) == rules.players * rules.hole_cards + shared + times * (5 - shared)
            assert each.payoffs == hand.payoffs
        assert sum(hand.payoffs) == -hand.rake and hand.events()[-1].stacks == hand.stacks
    assert run


@pytest.mark.parametrize(
    ("times", "boards", "message"),
    [(41, (), "from 1 to 40"), (2, ["2d"], "2d"), (2, ["5d6d"], "only the other 1"), (2, "5d", "must be a list")],
)
def test_a_bad_run_out_changes_nothing(times, boards, message):
    hand = all_in_on_the_turn()
    with pytest.raises(ValueError, match=message):
        hand.run_out(times, boards)
    assert len(hand.boards) == 1
    for other in (Hand("plo", seed=0), play(Hand("plo", seed=0), "f"), play(Hand("plo", seed=0), "c c " * 4)):
        with pytest.raises(ValueError, match="only at a showdown"):
            other.run_out()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rake": 5}, "0.05 for 5%"),
        ({"rake": "5%"}, "0.05 for 5%"),
        ({"rake": float("nan")}, "0.05 for 5%"),
        ({"rake": 0.05, "rake_cap": 0}, "rake_cap"),
        ({"straddle": [4, 4]}, "larger than the last"),
        ({"straddle": [4, 8], "button_straddle": 16}, "leave seats for 2"),
        ({"button_straddle": 2}, "more than the big blind"),
        ({"posts": [2]}, "each of the 4 positions"),
        ({"posts": [4, 0, 0, 4]}, "no two of those may be alike"),
        ({"posts": [0, 0, 3, 0], "betting": "fixed-limit"}, "needs pot-limit or no-limit"),
        ({"dead_posts": [0, 0, 1, 2]}, "of one size"),
        ({"bomb_pot": True}, "needs an ante"),
        ({"bomb_pot": True, "ante": 4, "straddle": 4}, "takes no straddle"),
    ],
)
def test_bad_rules_name_the_cause(changes, message):
    with pytest.raises(ValueError, match=message):
        Rules(players=4, **changes)


def test_the_new_rules_are_stored_only_when_set():
    rules = Rules(players=5, rake=0.05, straddle=[4, 8], posts=[0, 0, 0, 0, 2])
    assert rules.to_dict().keys() - Rules().to_dict().keys() == {"rake", "posts"}
    assert Rules.from_dict(rules.to_dict()) == rules
    assert Rules(players=3, straddle=[4], posts=[0, 0, 0], rake=0) == Rules(players=3, straddle=4)
    assert Rules().differences(Rules(rake=0.05)) == {"rake": (0, 0.05)}
