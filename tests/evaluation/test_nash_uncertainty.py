"""Too close to call, and the intervals of the Nash weights."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from omaha_agents.cli import app
from tests.evaluation.leagues import LEAGUES, ladder, trials, uncertainty_of


@pytest.mark.parametrize("weak", [(), (-110,), (-200, -400, -600, -800)])
def test_a_lead_is_called_just_when_it_is_outside_its_interval_whatever_the_weak_do(weak):
    out = [(0, 0)] * len(weak)
    for lead in 2, 49:
        intervals, _, close = uncertainty_of(ladder(lead, 0, *weak))
        assert (intervals, close) == ([(0, 1), (0, 1), *out], [(0, 1)])
    intervals, _, close = uncertainty_of(ladder(51, 0, *weak))
    assert (intervals, close) == ([(1, 1), (0, 0), *out], [])


def test_places_below_a_clear_winner_can_be_too_close():
    assert uncertainty_of(ladder(300, 10, 0, -200))[2] == [(1, 2)]


def test_the_intervals_of_a_cycle_narrow_as_its_leads_grow():
    cycle = np.array([[0, 3, -2], [-3, 0, 1], [2, -1, 0]])
    (wide, _, close), (narrow, order, none) = uncertainty_of(100 * cycle), uncertainty_of(10_000 * cycle)
    assert np.array(narrow) == pytest.approx(np.array([[1 / 6] * 2, [1 / 3] * 2, [1 / 2] * 2]), abs=0.005)
    assert (np.ptp(wide, axis=1) > 0.1).all()
    assert (bool(close), order, none) == (True, [2, 1, 0], [])


@pytest.mark.parametrize("league", list(LEAGUES)[:4:3])
def test_the_intervals_hold_the_true_weights(league):
    held, _, wrong = trials(LEAGUES[league], 40)
    assert held >= 0.9
    assert wrong <= 0.05


@pytest.mark.parametrize("verb", ["match", "tournament"])
def test_the_terminal_and_json_say_when_it_is_too_close(verb):
    def printed(*words):
        return CliRunner().invoke(app, [verb, *words, "--hands", "40", "--raw"]).stdout

    assert "Too close to call: random" in printed("random", "random")
    assert "Too close" not in printed("maniac", "fold")
    close, clear = (json.loads(printed(*pair, "--json")) for pair in (("random", "random"), ("maniac", "fold")))
    assert (list(map(sorted, close["too_close_to_call"])), clear["too_close_to_call"]) == (
        [["random", "random (2)"]],
        [],
    )
    if verb == "tournament":
        assert "100% (0-100%)" in printed("random", "random")
        assert [agent["nash_weight_interval"] for agent in close["agents"]] == [[0, 1], [0, 1]]
        assert [agent["nash_weight_interval"] for agent in clear["agents"]] == [[1, 1], [0, 0]]
