"""Rake, posts, straddles and bomb pots in matches and tournaments."""

import csv
import json
import math

import numpy as np
import pytest

from omaha_agents import match, tournament
from omaha_agents.evaluation import replay_hand, write_csv
from omaha_agents.evaluation.report import write_report
from omaha_agents.reports.snapshots import snapshots_of
from omaha_agents.reports.winnings_chart import winnings_chart
from omaha_env import Rules

RAKED = Rules(stacks=40, rake=0.1, rake_cap=6)
TABLES = {
    "posts": Rules(players=4, stacks=30, posts=[0, 0, 2, 0], dead_posts=[0, 0, 1, 0]),
    "straddles": Rules(players=5, stacks=30, straddle=[4, 8], button_straddle=16),
    "bomb pot": Rules(players=3, stacks=30, ante=4, bomb_pot=True, rake=0.05),
    "small blind first": Rules(stacks=30, small_blind_first=True),
}


@pytest.mark.parametrize("method", [{}, {"raw": True}, {"reruns": False}, {"session_hands": 5, "carry_stacks": True}])
def test_the_rates_and_the_rake_sum_to_zero(method):
    agents = match(["random", "call", "maniac"], Rules.preset(RAKED, players=4), hands=90, **method).agents
    assert all(agent.rake.bb_per_100 > 0 for agent in agents)
    assert sum(agent.bb_per_100 + agent.rake.bb_per_100 for agent in agents) == pytest.approx(0, abs=1e-6)


def test_a_rake_that_is_known():
    """Two callers play for 4 chips, of which the house takes one."""
    for agent in match(["call", "call"], Rules(rake=0.25), hands=20).agents:
        assert (agent.bb_per_100, agent.rake.bb_per_100, agent.rake.ci95) == pytest.approx((-25, 25, 0))


@pytest.mark.parametrize("rules", [RAKED, TABLES["bomb pot"]])
def test_taking_luck_out_keeps_the_mean_and_narrows_the_interval(rules):
    plain = match(["random", "call"], rules, hands=30_000, seed=1, raw=True).agents
    for agent, truth in zip(match(["random", "call"], rules, hands=1000).agents, plain, strict=True):
        assert agent.ci95 < agent.counted.ci95 / 2
        for ours, theirs in (agent, truth), (agent.rake, truth.rake):
            assert abs(ours.bb_per_100 - theirs.bb_per_100) < 1.5 * math.hypot(ours.ci95, theirs.ci95)


@pytest.mark.parametrize("seed", range(5))
def test_showdown_statistics_count_raked_side_pots_and_dead_posts(seed):
    rules = Rules.preset("plo8", players=3, stacks=[9, 23, 40], rake=0.07, dead_posts=[1, 0, 1])
    result = match(["maniac"] * 3, rules, hands=9, seed=seed, raw=True)  # so few that all are among the largest pots
    for agent in result.agents:
        wins = scoops = 0
        for played in result.largest_pots:
            seat, pots = played.names.index(agent.label), played.hand.pots
            won = sum(pot.high.get(seat, 0) + pot.low.get(seat, 0) for pot in pots)
            wins += won > 0
            scoops += won == sum(pot.amount for pot in pots if seat in pot.eligible)
        assert (agent.statistics.won_at_showdown, agent.statistics.scoops) == (wins / 9, scoops / 9)


@pytest.mark.parametrize("rules", [RAKED, *TABLES.values()], ids=["rake", *TABLES])
def test_each_rule_plays_and_replays(rules, tmp_path):
    result = match(["random", "maniac"], rules, hands=40)
    write_report(result, tmp_path / "report.html")
    for played in result.largest_pots:
        hand, snapshots = played.hand, snapshots_of(played.hand, str)
        assert played.pot == sum(pot.amount for pot in hand.pots) + hand.rake
        for snapshot in snapshots:
            in_play = sum(snapshot.bets) + sum(chips for _, chips in snapshot.pots)
            assert in_play + sum(snapshot.stacks) + snapshot.rake == sum(hand.starting_stacks)
        assert (f"The house takes a rake of {hand.rake}" in [snapshot.lines[0].text for snapshot in snapshots]) == bool(
            rules.rake
        )
    assert replay_hand(["random", "maniac"], rules, played.number) == played
    assert (result.agents[0].statistics.vpip is None) == rules.bomb_pot


def test_the_small_blind_is_named_when_the_button_is_the_big_blind():
    folder = match(["fold", "maniac"], TABLES["small blind first"], hands=200).agents[0]
    assert {name: rate.bb_per_100 for name, rate in folder.positions.items()} == {"BTN": -100, "SB": -50}


def test_a_raked_tournament_has_both_sides_and_ranks_by_leads(tmp_path):
    result = tournament(["call", "maniac", "fold"], RAKED, hands=40)
    # These two put in 40 chips each whatever their cards, and share the capped rake.
    assert (result.matrix[0][1], result.matrix[1][0]) == pytest.approx((-150, -150))
    leads = (np.array(result.matrix) - np.array(result.matrix).T) / 2
    against_nash = leads @ [agent.nash_weight for agent in result.agents]
    assert [agent.against_nash.bb_per_100 for agent in result.agents] == pytest.approx(against_nash, abs=1e-4)
    assert [agent.label for agent in result.ranking] == ["maniac", "call", "fold"]
    assert result.agents[1].rake.bb_per_100 == pytest.approx(75)
    assert len(winnings_chart(result.matches[0], 16).lines) == 2

    write_csv(result, tmp_path / "league.csv")
    rows = list(csv.DictReader((tmp_path / "league.csv").read_text().splitlines()))
    assert float(rows[1]["rake bb_per_100"]) == result.to_dict()["agents"][1]["rake"]["bb_per_100"]
    write_report(result, tmp_path / "league.html")
    assert "Rake paid" in (tmp_path / "league.html").read_text(encoding="utf-8")


def test_an_unraked_result_says_nothing_of_rake():
    assert "rake" not in json.dumps(tournament(["call", "maniac"], hands=4).to_dict())


def test_a_checkpoint_keeps_the_rake_and_refuses_a_game_without_it(tmp_path):
    first = match(["random", "call"], RAKED, hands=20, checkpoint=tmp_path)
    assert match(["random", "call"], RAKED, hands=20, checkpoint=tmp_path) == first
    with pytest.raises(ValueError, match=r"played with rake 0\.1, not 0"):
        match(["random", "call"], Rules(stacks=40), hands=20, checkpoint=tmp_path)
