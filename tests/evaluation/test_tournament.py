import collections
import csv
import json

import numpy as np
import pytest

from omaha_agents import match, tournament
from omaha_agents.evaluation import write_csv
from omaha_agents.evaluation.results.nash import nash_mixture
from omaha_agents.evaluation.tournaments import mixed_lineups

CYCLE = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])


@pytest.mark.parametrize(
    ("matrix", "mixture"),
    [
        (CYCLE, [1 / 3] * 3),
        ([[0, 3, -2], [-3, 0, 1], [2, -1, 0]], [1 / 6, 1 / 3, 1 / 2]),
        ([[0, 1, 5], [-1, 0, 900], [-5, -900, 0]], [1, 0, 0]),
        (np.zeros((4, 4)), [1 / 4] * 4),
        (CYCLE[np.ix_([0, 1, 2, 2], [0, 1, 2, 2])], [1 / 3, 1 / 3, 1 / 6, 1 / 6]),
        ([[0, 0, 1], [0, 0, -3], [-1, 3, 0]], [3 / 4, 1 / 4, 0]),
    ],
)
def test_nash_mixtures_that_are_known(matrix, mixture):
    assert nash_mixture(np.array(matrix)) == pytest.approx(mixture, abs=1e-5)


@pytest.mark.parametrize("size", [2, 5, 12, 30])
def test_nobody_beats_the_nash_mixture(size):
    rng = np.random.default_rng(size)
    for scale in (0.01, 1000):
        half = rng.integers(-2, 3, (size, size)) * scale
        mixture = nash_mixture(half - half.T)
        assert mixture.min() >= 0
        assert mixture.sum() == pytest.approx(1)
        assert ((half - half.T) @ mixture).max() < 1e-5 * scale


def test_a_round_robin(tmp_path):
    result = tournament(["fold", "tight", "maniac"], hands=600)
    matrix, (folder, tight, _) = np.array(result.matrix), result.agents
    assert result.hands == 1800
    assert (matrix == -matrix.T).all()
    assert (matrix[2, 0], result.matrix_ci95[0][2]) == (75, 0)
    assert (tight.rank, tight.nash_weight, tight.mixed) == (1, 1, None)
    assert folder.bb_per_100 == pytest.approx(matrix[0].sum() / 2)
    assert (folder.against_nash.bb_per_100, folder.against_nash.ci95) == (matrix[0, 1], result.matrix_ci95[0][1])
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["ranking"] == ["tight", "fold", "maniac"]

    last = result.matches[-1]
    assert last == match(["tight", "maniac"], hands=600, seed=last.settings.seed)
    assert len({each.settings.seed for each in result.matches}) == 3
    write_csv(result, tmp_path / "league.csv")
    rows = list(csv.DictReader((tmp_path / "league.csv").read_text().splitlines()))
    assert [float(row["vs fold bb_per_100"]) for row in rows] == matrix[:, 0].tolist()


def test_mixed_line_ups_play_at_larger_tables():
    result = tournament(["call", "maniac", "fold"], hands=60, players=4, raw=True)
    mixed = [[agent.name for agent in each.agents] for each in result.matches[3:]]
    assert mixed == [["call", "maniac", "fold"], ["call", "fold", "maniac"]]
    rates = [each.agents[0].bb_per_100 for each in result.matches[3:]]
    assert result.agents[0].mixed.bb_per_100 == pytest.approx(np.mean(rates))
    assert sum(agent.mixed.bb_per_100 for agent in result.agents) == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize(("agents", "players"), [(4, 3), (5, 3), (5, 9), (6, 6), (20, 3), (64, 10)])
def test_mixed_line_ups_are_different_and_even_handed(agents, players):
    lineups = mixed_lineups(agents, players, seed=0)
    appearances = collections.Counter(agent for lineup in lineups for agent in lineup)
    assert len(set(lineups)) == len(lineups) >= 8
    assert {len(set(lineup)) for lineup in lineups} == {min(agents, players)}
    assert len(appearances) == agents
    assert max(appearances.values()) - min(appearances.values()) <= 2


def test_too_many_entrants_are_refused():
    with pytest.raises(ValueError, match="2 to 64 agents, not 65"):
        tournament(["call"] * 65)
