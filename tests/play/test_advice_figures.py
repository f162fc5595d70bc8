"""The equity against ranges and the values of moves, beside answers that were found in other ways."""

import itertools
import time

import numpy as np
import pytest

from omaha_agents import Agent, advise, solve
from omaha_env import Hand, Rules, equity

FLOP = {"hole": "KsKhQdJd", "board": "Ts9s3h"}


class RaisesAces(Agent):
    """Before the flop it raises the pot first in with two aces or more. It calls with all else."""

    plain = True

    def probabilities(self, observations, masks):
        seen = {name: observations[:, place] for name, place in self.layout.slices.items()}
        opens = (seen["hole"][:, 12::13].sum(axis=1) > 1) & (seen["street"][:, 0] > 0)
        return np.eye(self.menu.size)[np.where(opens, masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1), 1)]


def values(advice):
    return {str(choice.move): (choice.value, choice.value_standard_error) for choice in advice.choices}


def assert_near(estimate, truth):
    value, error = estimate
    assert value == pytest.approx(truth, abs=4 * error + 0.02)


@pytest.mark.parametrize(("game", "open_to"), [("plo", 6), ("plo8", 6), ("plo", 5)])
def test_a_raise_from_a_bot_that_raises_only_aces_means_aces(game, open_to):
    advice = advise(RaisesAces, game, **FLOP, actions=f"r{open_to} c")
    truth = equity([FLOP["hole"], "AA"], FLOP["board"], game == "plo8", 400_000).shares[0]
    assert advice.equity == pytest.approx(truth, abs=0.02) and advice.equity < advice.equity_against_random - 0.1
    assert (advice.ranges_of, len(advice.notes)) == ("RaisesAces", open_to != 6)
    # It calls everything after the flop, so a bet of b wins that share of the pot and of two bets.
    for choice in advice.choices:
        bet = choice.move.amount
        assert choice.value == pytest.approx(advice.equity * (advice.pot + 2 * bet) - bet, abs=1e-6)


def test_three_handed_the_caller_has_no_aces():
    advice = advise(RaisesAces, Rules(players=3), **FLOP, actions="pot c c")
    assert advice.equity == pytest.approx(equity([FLOP["hole"], "AA", "*!AA"], FLOP["board"]).shares[0], abs=0.02)


def test_the_error_covers_the_sample_of_the_range():
    advices = [advise(RaisesAces, **FLOP, actions="r6 c", samples=1500, seed=seed) for seed in range(25)]
    spread = np.std([advice.equity for advice in advices])
    assert 0.6 < spread / np.mean([advice.equity_standard_error for advice in advices]) < 1.6


def test_a_line_that_it_never_plays_leaves_the_range_as_it_was_and_is_named():
    advice = advise("call", **FLOP, actions="c x / pot", samples=20_000)
    assert advice.equity == pytest.approx(advice.equity_against_random, abs=0.025)
    assert "hardly ever plays this line (big blind, flop: bet 4)" in advice.notes[0]


def test_the_moves_that_a_solution_mixes_are_worth_the_same(tmp_path):
    run = solve("river-textbook", tmp_path, target=0.005)
    catcher = advise(run, hole="QsQhJdTd", actions="x pot")
    assert catcher.equity == pytest.approx(1 / 3, abs=0.01) == catcher.pot_odds
    assert values(catcher)["fold"] == (0, 0)
    assert_near(values(catcher)["call 12 (all-in)"], 0)
    for hole, check, bet in (("JcTc8d7d", 0, 0), ("KsKh8c7c", 12, 18)):
        found = values(advise(run, hole=hole, actions="x"))
        assert_near(found["check"], check)
        assert_near(found["bet 12 (all-in)"], bet)


def enumerated(agent, hand, seat):
    """The seat's mean result, over every move that the agent may make."""
    if hand.is_over:
        return hand.payoffs[seat]
    choices = advise(agent, hand=hand, samples=1, seconds=0).choices
    return sum(
        each.probability * enumerated(agent, hand.after(each.move), seat) for each in choices if each.probability
    )


class Loose:
    def decide(self, view):
        eager = 0.7 if "Ah" in view.hole else 0.2
        if view.to_call:
            return {"call": eager, "fold": 1 - eager}
        return {"pot": eager, "check": 1 - eager} if view.raise_range else "check"


def test_three_seats_with_blockers_a_side_pot_and_rake_by_enumeration():
    firsts, seconds, own = ["Ah2h9c9d", "KdKcQsJs", "As2sTdTc"], ["Ah3c4cJd", "QhQd6c6d"], "Ac2cKs8s"
    start = {
        "board": "Kh7h5d3s8d",
        "actions": "c c x / x x x / x x x",
        "ranges": [",".join(firsts), ",".join(seconds), own],
    }
    rules, total, weight = Rules(players=3, hi_lo=True, stacks=[30, 5, 30], rake=0.1, start=start), np.zeros(2), 0
    for first, second in itertools.product(firsts, seconds):
        if not ("Ah" in first and "Ah" in second):
            hand = Hand(rules, seed=0, holes=[first, second, own]).after("check", "check")
            chance = np.prod([0.3 if "Ah" in hole else 0.8 for hole in (first, second)])
            total += chance * np.array([enumerated(Loose, hand.after(move), 2) + 2 for move in ("check", "pot")])
            weight += chance
    found = values(advise(Loose, rules, hole=own, actions="x x", samples=1500))
    assert_near(found["check"], total[0] / weight)
    assert_near(found["bet 6"], total[1] / weight)
    assert found["bet 6"][1] < 0.2


def test_a_bot_with_memory_is_not_asked_about_other_hands():
    advice = advise("adaptive", **FLOP, actions="r6 c", samples=100)
    assert advice.equity == advice.equity_against_random and advice.ranges_of is None
    assert {choice.value for choice in advice.choices} == {None}
    assert "against a random hand" in str(advice) and "has memory" in str(advice)


@pytest.mark.parametrize(("pace", "seconds", "has_values"), [(0.01, 40, True), (3, 20, False), (0, 0, False)])
def test_a_slow_bot_gets_as_many_questions_as_there_is_time_for(pace, seconds, has_values, monkeypatch):
    asked = []
    monkeypatch.setattr(time, "perf_counter", lambda: pace * len(asked))
    advice = advise(lambda _: asked.append(1) or 1, **FLOP, actions="c x / pot", seconds=seconds)
    assert (advice.likeliest.value is not None) == has_values
    assert pace * len(asked) <= seconds and (seconds or len(asked) == 1)


def test_a_bot_that_fails_later_in_the_hand_still_gives_its_answer():
    class FlopOnly:
        def decide(self, view):
            return {"preflop": "call", "flop": "call"}[view.street]

    advice = advise(FlopOnly, **FLOP, actions="c x", samples=100)
    assert advice.likeliest.value is None and "KeyError: 'turn'" in advice.notes[0]


def test_the_board_brings_only_cards_to_come_that_nobody_holds():
    own, others, to_come = "KsKhQdJd", ["AsAh2c2d", "8c7c4d4h"], ["As", "Ah", "Kd", "6h", "5c"]
    start = {"board": "Ts9s3h", "actions": "r6 c", "ranges": [own, ",".join(others)], "to_come": "".join(to_come)}
    shares, weights = [], []
    for other in others:
        free = [card for card in to_come if card not in other]
        rivers = [card for card in free if card != "5c"]
        shares.append(np.mean([equity([own, other], f"Ts9s3h5c{river}").shares[0] for river in rivers]))
        weights.append(1 / len(free))  # the chance of that turn
    truth = np.average(shares, weights=weights)
    advice = advise("call", Rules(start=start), hole=own, board="Ts9s3h5c", actions="x x")
    assert_near((advice.equity, advice.equity_standard_error), truth)
    assert advice.choices[-1].value == pytest.approx(truth * 36 - 12, abs=0.4)
