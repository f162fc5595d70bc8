"""The estimator: no bias, less variance, and honest intervals."""

import random

import numpy as np
import pytest

from omaha_agents import load, match
from omaha_agents.evaluation.execution.chunks import play_chunk
from omaha_agents.evaluation.lines import Lines
from omaha_agents.evaluation.luck import ledger
from omaha_agents.evaluation.luck.fitting import fitted_luck
from omaha_agents.evaluation.schedule import Schedule
from omaha_agents.play.seating import Seats
from omaha_env import ActionMenu, Rules
from tests.evaluation.bots import METHODS, SHORT, Plodder, Weathervane, weathervane_against_plodder
from tests.support import GAMES, random_rules

FOUR_SIGMA = 4 / 1.96


def schedule_for(rules, agents=2, reruns=True, seed=0):
    return Schedule(rules, ActionMenu(rules), agents, seed, duplicate=True, reruns=reruns)


@pytest.mark.parametrize("method", METHODS)
def test_the_rate_is_the_one_worked_out_exactly(method):
    first = match([Weathervane, Plodder], SHORT, 40_000, **METHODS[method]).agents[0]
    assert abs(first.bb_per_100 - weathervane_against_plodder()) < FOUR_SIGMA * first.ci95
    assert first.ci95 < (6 if method == "raw" else 2)


@pytest.mark.parametrize("method", METHODS)
def test_intervals_cover_the_true_rate(method):
    results = [match([Weathervane, Plodder], SHORT, 200, seed, **METHODS[method]).agents[0] for seed in range(300)]
    errors = np.array([(first.bb_per_100 - weathervane_against_plodder()) / first.ci95 for first in results])
    assert 0.9 <= np.mean(np.abs(errors) <= 1) <= 0.99
    assert 0.82 < errors.std() * 1.96 < 1.18


@pytest.mark.parametrize("game", GAMES)
def test_luck_has_mean_zero_and_sums_to_zero(game, monkeypatch):
    """With bots that read their cards, at awkward tables. Each fitted term is checked alone, whatever its weight."""
    rules, kept = random_rules(game, random.Random(game)), []
    agents = [load(name, rules) for name in ("equity", "random", "tight")[: rules.players]]
    monkeypatch.setattr(ledger, "fitted_luck", lambda *inputs: kept.append(inputs[2]) or fitted_luck(*inputs))
    schedule = schedule_for(rules, len(agents), reruns=len(game) % 2 == 0)
    played = play_chunk(schedule, agents, range(600))

    terms = np.dstack([played.payoffs - played.values, *kept])
    assert np.abs(terms.sum(axis=1)).max() < 1e-8
    by_deal = schedule.by_agent(terms).sum(axis=2)
    assert (np.abs(by_deal.sum(axis=0)) <= 4 * np.sqrt(np.square(by_deal).sum(axis=0)) + 1e-8).all()
    assert by_deal[:, 0, 0].any()


def test_far_fewer_hands_are_needed_between_equity_and_tight():
    def variance(hands, **options):
        return match(["equity", "tight"], "plo", hands, **options).agents[0].ci95 ** 2 * hands

    raw = variance(120_000, raw=True)
    assert raw / variance(6000) > 30
    assert raw / variance(40_000, reruns=False) > 5


def test_the_luck_of_random_choices_is_taken_out():
    """Against `fold` nearly every hand ends without a showdown, so the luck is in what `random` chose."""
    first = match(["random", "fold"], "plo", 4000, reruns=False).agents[0]
    assert first.ci95 < 0.8 * first.counted.ci95


def test_a_deal_has_no_say_in_its_own_weights():
    rng, schedule = np.random.default_rng(0), schedule_for(Rules())
    terms, guess = rng.normal(size=(200, 2, 3)) * 10, np.zeros(3)
    values = terms @ [1.0, 2.0, 0.0] + rng.normal(size=(200, 2))
    before = fitted_luck(schedule, values, terms, guess)
    assert np.std(values - before) < 0.3 * np.std(values)
    values[10, 0] += 1e9
    after = fitted_luck(schedule, values, terms, guess)
    assert (after[10:12] == before[10:12]).all()
    assert (after[12:] != before[12:]).all()


@pytest.mark.parametrize("game", ["plo", "courchevel"])
def test_a_rerun_keeps_what_was_seen_and_draws_the_rest_evenly(game):
    rules, count = Rules.preset(game, players=3), 6000
    lines = Lines.dealt(schedule_for(rules), np.arange(1), Seats.of([[load("call", rules)] * 3]))
    list(lines.play(one_round=True))
    reruns = lines.branched(np.zeros(count, int), np.arange(count))

    dealt, boards, kept = lines.records[0], reruns.records["board"], int(rules.courchevel)
    assert (reruns.records["seats"]["hole"] == dealt["seats"]["hole"]).all()
    assert (boards[0] == dealt["board"]).all()
    assert (boards[:, :kept] == dealt["board"][:kept]).all()
    assert (np.diff(np.sort(boards, axis=1)) > 0).all()
    free = (int(dealt["seats"]["hole"].sum()) >> np.arange(52) & 1 == 0) & ~np.isin(range(52), dealt["board"][:kept])
    for cards in boards.T[kept:]:
        times, expected = np.bincount(cards, minlength=52), count / free.sum()
        assert not times[~free].any()
        assert np.abs(times[free] - expected).max() < 4.5 * expected**0.5


def test_reruns_change_no_hand_that_was_dealt():
    with_reruns, without = (match(["tight", "random"], "plo8", 400, reruns=reruns) for reruns in (True, False))
    assert with_reruns.rerun_decisions > without.rerun_decisions == 0
    assert with_reruns.decisions == without.decisions
    assert with_reruns.to_dict()["largest_pots"] == without.to_dict()["largest_pots"]
    for ours, theirs in zip(with_reruns.agents, without.agents, strict=True):
        assert (ours.counted, ours.statistics) == (theirs.counted, theirs.statistics)
