"""What must hold in every hand of all 24 games. CI also runs this file with Numba's bounds checks on."""

import random

import numpy as np
import pytest

from omaha_env import ActionMenu, Hand, Layout, Tables, env, equity, sample_actions
from tests.support import GAMES, play_out, random_move, random_rules, real_table_rules

every_game = pytest.mark.parametrize("game", GAMES)
every_table = pytest.mark.parametrize("random_rules", [random_rules, real_table_rules], ids=["plain", "real"])


@every_game
@every_table
def test_chips_are_conserved_and_every_hand_ends(game, random_rules):
    rng = random.Random(game)
    for seed in range(120):
        rules = random_rules(game, rng)
        hand = play_out(Hand(rules, seed, button=rng.randrange(rules.players)), rng)
        payoffs, invested = hand.payoffs, hand.invested
        assert sum(payoffs) == -hand.rake and (rules.rake or not hand.rake)
        assert min(hand.stacks) >= 0
        assert hand.starting_stacks == rules.seat_stacks
        assert all(payoffs[seat] == -invested[seat] for seat in range(rules.players) if seat not in hand.live)
        assert all(sum(pot.high.values()) + sum(pot.low.values()) == pot.amount for pot in hand.pots)
        won = [sum(pot.high.get(seat, 0) + pot.low.get(seat, 0) for pot in hand.pots) for seat in range(rules.players)]
        returned = [payoff + chips - prize for payoff, chips, prize in zip(payoffs, invested, won, strict=True)]
        assert sorted(returned)[:-1] == [0] * (rules.players - 1)
        cards = [card for hole in hand.holes for card in hole] + list(hand.board)
        assert len(set(cards)) == rules.players * rules.hole_cards + len(hand.board)


@every_game
@every_table
def test_every_unmasked_action_steps_and_moves_a_different_amount(game, random_rules):
    rng = random.Random(game)
    for seed in range(12):
        rules = random_rules(game, rng)
        hand, menu, exact = Hand(rules, seed), ActionMenu(rules), ActionMenu(rules, exact=True)
        while not hand.is_over:
            moves, span = menu.legal_moves(hand), hand.raise_range
            assert (0 in moves, 1 in moves) == (hand.to_call > 0, True)
            amounts = [move.amount for action, move in moves.items() if action > 1]
            assert amounts == sorted(set(amounts))
            assert ((amounts[0], amounts[-1]) if amounts else None) == span
            legal = range(span[0], span[1] + 1) if span else ()
            assert (np.flatnonzero(exact.mask(hand)[2:]) + 1).tolist() == list(legal)
            for action, move in moves.items():
                trial = hand.copy()
                menu.play(trial, action)
                assert trial.actions[-1] == move
            random_move(hand, rng)


@every_game
@pytest.mark.parametrize("features", [False, True])
def test_nothing_hidden_reaches_an_observation_or_mask(game, features):
    rng = random.Random(game)
    for seed in range(4):
        rules = random_rules(game, rng)
        hand, layout, menu = Hand(rules, seed), Layout(rules, features), ActionMenu(rules)
        while not hand.is_over:
            for seat in range(rules.players):
                twin = hand.redeal(seat, rng.getrandbits(32))
                assert twin.holes != hand.holes
                assert np.array_equal(layout.observe(twin, seat), layout.observe(hand, seat))
                assert np.array_equal(menu.mask(twin), menu.mask(hand))
            random_move(hand, rng)


@every_game
@every_table
def test_the_decoder_gives_back_the_hand(game, random_rules):
    rng = random.Random(game)
    for seed in range(6):
        rules = random_rules(game, rng)
        hand, layout = Hand(rules, seed, button=0), Layout(rules)
        while not hand.is_over:
            seat, seen = hand.actor, layout.decode(layout.observe(hand))
            for name in ("stacks", "bets", "invested"):
                assert tuple(seen[name]) == getattr(hand, name)[seat:] + getattr(hand, name)[:seat]
            for name in ("live", "all_in"):
                assert {(place + seat) % rules.players for place in seen[name]} == set(getattr(hand, name))
            assert (seen["pot"], seen["to_call"], seen["street"]) == (hand.pot, hand.to_call, hand.street)
            assert (seen["least_raise"], seen["most_raise"]) == (hand.raise_range or (0, 0))
            assert (seen["hole"], seen["actor"], seen["button"]) == (hand.holes[seat], 0, -seat % rules.players)
            board = hand.board
            assert (set(seen["flop"]), seen["turn"], seen["river"]) == (set(board[:3]), board[3:4], board[4:])
            random_move(hand, rng)


@every_game
def test_tables_stay_in_bounds_and_pay_zero_sum(game):
    rules = random_rules(game, random.Random(game))
    tables = Tables(rules, 130, seed=0, threads=2, all_in_ev=True, runouts=50, stack_range=(1, 300))
    step, rng, finished = tables.reset(), np.random.default_rng(0), np.zeros(130)
    low, high = tables.layout.bounds
    for _ in range(100):
        assert ((step.observation >= low) & (step.observation <= high)).all()
        assert (step.action_mask[:, 1] == 1).all()
        step = tables.step(sample_actions(step.action_mask, rng))
        assert np.abs(step.reward.sum(axis=1)).max() < 1e-9
        assert not step.reward[~step.done].any()
        finished += step.done
    assert finished.min() > 0


@every_game
@every_table
def test_hand_tables_and_the_environment_are_one_engine(game, random_rules):
    rules = random_rules(game, random.Random(game))
    tables, table, rng = Tables(rules, 3, seed=5), env(rules), np.random.default_rng(0)
    step = tables.reset()
    for number in range(8):
        table.reset(seed=None if number else 5)
        hand = tables.deal_at(0) if number else Hand(rules, seed=5, button=table.hand.button)
        while not hand.is_over:
            seen = table.last()[0]
            assert step.actor[0] == hand.actor == table.possible_agents.index(table.agent_selection)
            assert np.array_equal(seen["observation"], step.observation[0])
            assert np.array_equal(seen["observation"], tables.layout.observe(hand))
            assert np.array_equal(seen["action_mask"], step.action_mask[0])
            actions = sample_actions(step.action_mask, rng)
            step = tables.step(actions)
            table.step(actions[0])
            tables.menu.play(hand, actions[0])
        assert step.done[0]
        assert step.reward[0].tolist() == list(table.rewards.values())
        assert step.reward[0].tolist() == [payoff / rules.big_blind for payoff in hand.payoffs]


@every_game
def test_equity_shares_make_one_pot(game):
    rng = random.Random(game)
    rules = random_rules(game, rng)
    holes = Hand(rules, seed=0).holes
    for hands, samples in (([None, *holes[1:]], 5000), (holes, None if rules.players > 4 else 100)):
        assert sum(equity(hands, hi_lo=rules.hi_lo, samples=samples, threads=2).shares) == pytest.approx(1)


def test_a_step_of_no_tables_reads_no_row():
    tables = Tables("plo", 4, seed=0)
    tables.reset()
    assert tables.step([], indices=[]).observation.shape == (0, tables.layout.size)
