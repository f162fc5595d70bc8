"""Exact answers before the river and for three seats, beside OpenSpiel and matches."""

import json

import numpy as np
import pytest

from omaha_agents import advise, exploit, load, match, solve
from omaha_agents.belief.readers import reader_for
from omaha_agents.belief.responses import AgainstAgent
from omaha_agents.belief.spots import spot_showdowns
from omaha_agents.belief.states import PublicStates
from omaha_agents.solving import SolveConfig
from omaha_env import ActionMenu, Hand, Rules
from tests.bots.support import OddRaiser
from tests.spots.openspiel import as_openspiel, nash_conv
from tests.spots.support import spot
from tests.spots.test_to_come import SPOT as OVERLAPPING
from tests.support import omaha_here

TURN = {"actions": "r6 c / x x", "bet_cap": 1}


def shrunk(name, hands, **changes):
    """With some of its hands, and three cards to come."""
    start = Rules.preset(name).start.to_dict()
    ranges = [",".join(text.split(",")[hands]) for text in start["ranges"]]
    return Rules.preset(name, start=start | {"ranges": ranges, "to_come": start["to_come"][:6]}, **changes)


GAMES = {
    "turn": shrunk("small-turn", slice(2, None, 4), stacks=20),
    "flop": shrunk("small-flop", slice(2, None, 4), stacks=9),
    "hi-lo, raked": shrunk("small-hi-lo", slice(0, None, 4), stacks=(15, 20), rake=0.1),
    "three, side pots": shrunk("small-three", slice(1, 3), stacks=(8, 12, 10)),
    "ranges that hold cards to come": Rules.preset(OVERLAPPING, stacks=8),
    "whole turn": spot("Qh7h2c9s", "AhKh3d3c,QsQd5c4c", "JsTs6d6c", stacks=8, **TURN),
}


@pytest.mark.parametrize("name", GAMES)
def test_openspiel_agrees_on_nash_conv(name, tmp_path):
    rules, menu = GAMES[name], ActionMenu(GAMES[name], [])
    game, hands = as_openspiel(rules, menu)
    run = solve(rules, tmp_path, pot_fractions=[], steps=20)
    for agent in (load("equity", rules, menu=menu), load(run, rules)):
        result = exploit(agent, rules, exact=True)
        assert result.nash_conv == pytest.approx(nash_conv(game, hands, agent), abs=1e-3)
    assert result.bb_per_100 == pytest.approx(run.exploitability[-1].bb_per_100, abs=1e-3)
    assert result.bb_per_100 == pytest.approx(result.nash_conv / rules.players)


@pytest.mark.parametrize("name", ["hi-lo, raked", "ranges that hold cards to come"])
def test_sweeps_and_cut_trees_give_the_same(name, monkeypatch):
    listed = exploit(OddRaiser, GAMES[name], exact=True).positions
    monkeypatch.setattr("omaha_agents.belief.spots._FEW_PAIRS", 0)
    monkeypatch.setattr("omaha_agents.belief.responses.MOST_CELLS", 2000)
    assert exploit(OddRaiser, GAMES[name], exact=True).positions == pytest.approx(listed)


def test_a_random_card_of_the_board_is_one_of_those_to_come():
    ranges = Rules.preset("small-turn").start.ranges
    games = [
        spot(f"Qh7h2c9s{card}", *ranges, bet_cap=1, to_come="4h8d" * (card == "??")) for card in ("??", "4h", "8d")
    ]
    either, *each = (exploit("equity", game, exact=True).bb_per_100 for game in games)
    assert either == pytest.approx(np.mean(each))


def test_matches_agree_with_the_exact_values():
    """The luck terms and the reruns must keep to the cards to come, and to their chances."""
    agent, showdowns = load("equity", OVERLAPPING), spot_showdowns(OVERLAPPING)
    against = AgainstAgent(reader_for(agent).moves, showdowns)
    other, button = 50 * against.self_play(PublicStates.of(Hand(OVERLAPPING)), showdowns.weights) / showdowns.deals
    played = match([agent, agent], OVERLAPPING, 8000, seed=1).agents[0].positions
    for rate, exact in ((played["BTN"], button), (played["BB"], other)):
        assert abs(rate.bb_per_100 - exact) < 2 * rate.ci95 < 40


@pytest.mark.parametrize("name", ["small-turn", "small-flop", "small-hi-lo", "small-three"])
def test_the_presets_are_solved_and_mix_their_play(name, tmp_path):
    shown = json.loads(omaha_here("solve", name, "--out", "solved", "--json", cwd=tmp_path).stdout)
    assert 0 < shown["percent_of_pot"] < 0.1 and shown["strategy"][0]["reached"] == pytest.approx(1)
    assert any(step.startswith("river") for decision in shown["strategy"] for step in decision["line"])
    assert any(0.2 < chance < 0.8 for kind in shown["strategy"][0]["kinds"] for chance in kind["chances"])


def test_a_solved_turn_resumes_and_plays_other_sizes_and_hands(tmp_path):
    whole = solve("small-turn", tmp_path / "whole")
    solve("small-turn", tmp_path / "parts", steps=30)
    assert solve(tmp_path / "parts", resume=True, steps=10_000).exploitability == whole.exploitability
    assert match([whole, OddRaiser], hands=300).agents[0].bb_per_100 > 0
    assert advise(whole, hole="3c3d4c4d", actions="x b11", samples=1).likeliest.move.kind == "fold"
    start = whole.config.game_rules().start.to_dict()
    with pytest.raises(ValueError, match="other cards can come"):
        load(whole, Rules.preset("small-turn", start=start | {"to_come": "4hAh"}))


def test_the_command_names_three_positions():
    game = ("exploit", "call", "--game", "small-three", "--exact")
    result = json.loads(omaha_here(*game, "--json").stdout)
    assert list(result["positions"]) == ["BTN", "SB", "BB"]
    assert result["nash_conv"] == pytest.approx(np.sum(list(result["positions"].values())))
    assert f"is {result['nash_conv']:,.2f} bb/100" in omaha_here(*game).stdout


def test_cfr_is_the_default_unless_a_network_is_meant_or_was_begun(tmp_path):
    assert SolveConfig.load("small-flop").is_exact
    assert not SolveConfig.load(spot("Qh7h2c9s", **TURN)).is_exact
    for changes in ({"start": "equity"}, {"network": {"hand": 8}}, {"method": {"lag": 5}}):
        assert not SolveConfig.load("small-flop", **changes).is_exact

    matches = {"opponents": [], "exploit_hands": 0}
    solve("small-turn", tmp_path, steps=1, exact=False, matches=matches)
    stored = tmp_path / "config.toml"
    stored.write_text(stored.read_text().replace("exact = false\n", ""))  # as release 0.2 left it
    assert solve(tmp_path, resume=True, steps=65).config.step_name == "deals"
    assert solve("small-turn", tmp_path, resume=True, steps=1, matches=matches).config.step_name == "deals"
    with pytest.raises(ValueError, match="began with a network"):
        solve(tmp_path, resume=True, exact=True)
