"""Exact best responses and CFR, beside the closed form, plain enumeration and OpenSpiel."""

import json
from functools import partial

import numpy as np
import pytest
from open_spiel.python.algorithms import discounted_cfr, expected_game_score, exploitability

from omaha_agents import AgentError, advise, exploit, load, match, solve
from omaha_agents.belief.spots import spot_showdowns
from omaha_agents.belief.states import PublicStates
from omaha_agents.belief.tree import BettingTree
from omaha_agents.search.cfr import Cfr
from omaha_env import ActionMenu, Hand, Rules
from omaha_env.cards import names_in
from tests.bots.support import OddRaiser
from tests.spots.openspiel import as_openspiel, spiel_table
from tests.spots.support import (
    SMALL,
    after,
    best_response,
    spot,
)
from tests.support import omaha, omaha_here


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize("bot", ["random", "equity", OddRaiser])
def test_the_best_response_is_that_of_plain_enumeration(name, bot):
    rules = SMALL[name]
    agent = load(bot, rules, menu=ActionMenu(rules, [0.5]))
    result = exploit(agent, rules, exact=True)
    wanted = {
        position: 50 * best_response(agent, rules, seat, result.menu) for seat, position in enumerate(("BB", "BTN"))
    }
    assert result.positions == pytest.approx(wanted, abs=1e-6)


def test_a_bot_that_thinks_in_moves_faces_every_amount():
    class Superstitious:
        def decide(self, view):
            return "fold" if view.to_call == 5 else "call"

    result = exploit(Superstitious, "river-textbook", exact=True)
    assert (result.sizes, result.positions) == ("every amount", pytest.approx({"BTN": 600, "BB": 300}))


@pytest.mark.parametrize("hi_lo", [False, True])
def test_merging_equal_cards_changes_no_value(hi_lo):
    rules = spot("Kh8h5c2d4h", "AA3,KKQ@30,A76h", "A32,QQJ,AsKQ", hi_lo=hi_lo)
    each, merged = spot_showdowns(rules), spot_showdowns(rules, merge=True)
    assert len(merged.weights[0]) < len(each.weights[0]) / 3 and merged.deals == pytest.approx(each.deals)
    hand = after(after(Hand(rules, seed=0), "bet 3"), "call")
    for seat in range(2):
        payoffs = each.payoffs(PublicStates.of(hand))[seat]
        whole, part = (one.values(seat, [one.weights[1 - seat][None]], payoffs)[0] for one in (each, merged))
        assert merged.weights[seat] @ part == pytest.approx(each.weights[seat] @ whole)
        assert part == pytest.approx(whole[each.ranges[seat].holdings.searchsorted(merged.ranges[seat].holdings)])
    ours, theirs = each.ranges[1].holdings[7], each.ranges[0]
    met = [(other, weight) for other, weight in zip(*theirs[:2], strict=True) if not other & ours]
    ends = (
        after(after(Hand(rules, seed=0, holes=[names_in(int(other)), names_in(int(ours))]), "bet 3"), "call")
        for other, _ in met
    )
    assert whole[7] == pytest.approx(sum(end.payoffs[1] * weight for end, (_, weight) in zip(ends, met, strict=True)))


def test_the_textbook_river_has_its_closed_form(tmp_path):
    run = solve("river-textbook", tmp_path, target=0.005)
    assert exploit(run, exact=True).positions == pytest.approx({"BTN": 150, "BB": -150}, abs=0.06)

    def chance(hole, actions, move):
        return {
            str(each.move): each.probability for each in advise(run, hole=hole, actions=actions, samples=1).choices
        }[move]

    assert chance("KsKh8c7c", "x", "bet 12 (all-in)") == pytest.approx(1, abs=0.01)
    assert chance("JcTc8d7d", "x", "bet 12 (all-in)") == pytest.approx(0.5, abs=0.01)
    assert chance("QsQhJdTd", "x pot", "call 12 (all-in)") == pytest.approx(0.5, abs=0.01)
    # Against a caller the button bets only its sets and wins 6 chips, and the big blind just checks down.
    assert exploit("call", "river-textbook", exact=True).positions == pytest.approx({"BTN": 300, "BB": 0})


@pytest.mark.parametrize("name", ["high", "odd chips"])
def test_openspiel_agrees_on_exploitability_and_on_cfr(name, tmp_path):
    rules, menu = SMALL[name], ActionMenu(SMALL[name], [0.5])
    game, hands = as_openspiel(rules, menu)
    solved = load(solve(rules, tmp_path, pot_fractions=[0.5], target=0.02), rules)
    for agent in (load("random", rules, menu=menu), load("equity", rules, menu=menu), solved):
        theirs = exploitability.nash_conv(game, spiel_table(game, hands, agent)) / 2
        assert exploit(agent, rules, exact=True).bb_per_100 == pytest.approx(50 * theirs, abs=1e-4)

    solver, showdowns = discounted_cfr.DCFRSolver(game), spot_showdowns(rules)
    ours = Cfr(BettingTree.of_menu(Hand(rules, seed=0), menu), showdowns)
    ours.iterate(40)
    for _ in range(40):
        solver.evaluate_and_update_policy()
    theirs = exploitability.nash_conv(game, solver.average_policy())
    assert (ours.best_response(0) + ours.best_response(1)) / showdowns.deals == pytest.approx(theirs, rel=0.5)
    values = [
        expected_game_score.policy_value(game.new_initial_state(), [each] * 2)[0]
        for each in (solver.average_policy(), spiel_table(game, hands, solved))
    ]
    assert values[0] == pytest.approx(values[1], abs=theirs)


def test_two_full_ranges_are_solved(tmp_path):
    run = solve(spot("Kd8c3s9h2d", "*", "*", bet_cap=1), tmp_path, pot_fractions=[])
    result = exploit(run, exact=True)  # which merges no hands
    assert result.bb_per_100 == pytest.approx(run.exploitability[-1].bb_per_100, abs=1e-3)
    assert 0 < result.percent_of_pot < 0.1


def test_a_solve_resumes_to_the_same_policy_and_to_a_lower_target(tmp_path):
    whole = solve("river-hi-lo", tmp_path / "whole")
    assert solve("river-hi-lo", tmp_path / "parts", steps=30).nearness < 1
    parts = solve(tmp_path / "parts", resume=True, steps=10_000)
    assert parts.exploitability == whole.exploitability
    assert solve(tmp_path / "parts", resume=True).steps == whole.steps
    assert exploit(solve(tmp_path / "parts", resume=True, target=0.01), exact=True).percent_of_pot < 0.01


def test_a_solved_spot_plays_other_sizes_and_hands_and_refuses_other_games(tmp_path):
    run = solve("river-flush", tmp_path)
    assert match([run, OddRaiser], hands=200).agents[0].bb_per_100 > 0
    assert advise(run, hole="3c3d4c4d", actions="x b23", samples=1).likeliest.move.kind == "fold"
    assert advise(run, hole="QhTh4c4d", actions="x b23", samples=1).likeliest.move.kind == "raise"
    for game in ("plo", "river-textbook"):
        with pytest.raises(ValueError, match=r"plays one spot of .* it starts elsewhere"):
            load(run, game)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("plo", "this game is no spot"),
        (spot("", actions="r6"), "can end in 51,979,200 ways"),
        (spot("Kd8c3s9h", actions="r6 c / x x"), "hands on its 48 boards"),
        (spot("Kd8c3s9h2d", actions="c c x/x x x/x x x", players=3), "deals, and exact answers take up to"),
        (spot("Kd8c3s", "AAKK", "QQJJ", actions="r6 c", bet_cap=1, stacks=60), "fewer cards to_come"),
        (spot("Kd8c3s9h2d", "AAKK", "QQJJ", stacks=200), "give the spot a bet_cap"),
    ],
)
def test_what_has_no_exact_answer_says_why(game, message, tmp_path, monkeypatch):
    monkeypatch.setattr("omaha_agents.belief.tree.MAX_NODES", 2000)
    for work in (partial(exploit, "call", game), partial(solve, game, tmp_path)):
        with pytest.raises(ValueError, match=message):
            work(exact=True)
    assert not list(tmp_path.iterdir())


def test_a_bot_that_draws_its_own_moves_or_remembers_is_refused():
    rng = np.random.default_rng(0)
    with pytest.raises(AgentError, match="answers one decision in different ways"):
        exploit(lambda seen: rng.choice(np.flatnonzero(seen["action_mask"])), "river-textbook", exact=True)
    with pytest.raises(ValueError, match="has memory"):
        exploit("adaptive", "river-textbook", exact=True)


def test_the_commands(tmp_path):
    shown = omaha("solve", "river-textbook", "--out", "solved", "--pot-fractions", "none", cwd=tmp_path)
    rows = [line.split() for line in shown.stdout.splitlines()]
    assert ["high", "card", "50.0%", "50%", "50%"] in rows and "% of the pot" in shown.stdout, (
        shown.stdout + shown.stderr
    )
    result = json.loads(omaha_here("exploit", "solved", "--exact", "--json", cwd=tmp_path).stdout)
    assert 0 <= result["bb_per_100"] < 0.6 and Rules.from_dict(result["settings"]["rules"]) == Rules.preset(
        "river-textbook"
    )
    again = json.loads(omaha_here("solve", "solved", "--resume", "--json", cwd=tmp_path).stdout)
    assert again["strategy"][1]["line"] == ["check"] and again["percent_of_pot"] < 0.1
