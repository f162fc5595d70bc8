"""Settings that once hung, crashed or lost work."""

import tracemalloc

import numpy as np
import pytest

from omaha_agents import exploit, load, match, train
from omaha_agents.envs.solo import SoloTables
from omaha_agents.play import loop
from omaha_agents.policies import archive
from omaha_env import ActionMenu, Rules, Tables, env, equity
from omaha_env.engine import many_tables
from omaha_env.engine.ranges import equity as showdowns
from omaha_env.game import dealer
from tests.support import omaha
from tests.training.support import TINY


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            {"steps": 32, "checkpoint_every": 1, "ppo": {"layers": [4096] * 5, "tables": 8, "rollout": 2}},
            "checkpoint would",
        ),
        ({"ppo": {"layers": [2048] * 2}, "league": {"snapshots": 1000}, "steps": 10**9}, "fewer snapshots"),
        ({"steps": 1, "ppo": {"tables": 2048, "rollout": 8192}}, "GiB to hold"),
    ],
)
def test_a_run_too_large_to_hold_is_refused_before_it_starts(config, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        train(config, tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_checkpoint_over_the_limit_that_was_written_all_the_same_resumes(tmp_path, monkeypatch):
    steps = train(TINY, tmp_path, steps=1).steps
    monkeypatch.setattr(archive, "MAX_ARCHIVE_BYTES", 100)
    assert train(tmp_path, resume=True, steps=2 * steps).steps == 2 * steps


def test_a_session_whose_hands_could_not_be_read_back_is_refused():
    with pytest.raises(ValueError, match="could grow to 2,000,000,000,000 chips"):
        env("nlo", stacks=10**12, session_hands=3, rebuy=False)


def test_a_network_that_diverges_is_named_as_the_cause(tmp_path):
    with pytest.raises(ValueError, match=r"overflowed .* learning_rate"):
        train({"steps": 12_000, "ppo": {"tables": 128, "learning_rate": 300}, "matches": {"opponents": []}}, tmp_path)


def test_long_work_comes_back_to_python_often_enough_for_ctrl_c(monkeypatch):
    sample, sizes = showdowns.sample_deals, []
    monkeypatch.setattr(showdowns, "sample_deals", lambda *given: sizes.append(given[2] - given[1]) or sample(*given))
    equity([None, None], samples=400_000)
    assert sizes[0] <= 2**17 and sum(sizes) == 400_000

    def shoved():
        tables = Tables("nlo", 50, seed=0, all_in_ev=True, runouts=2000, threads=2, features=True)
        tables.reset(), tables.step(np.full(50, 8))
        return tables.step(np.ones(50, int))

    whole = shoved()
    advance = many_tables.advance.call
    monkeypatch.setattr(dealer, "_RANKINGS_PER_CALL", 2**15)
    monkeypatch.setattr(many_tables.advance, "call", lambda *given: sizes.append(given[1]) or advance(*given))
    sizes.clear()
    np.testing.assert_equal(shoved(), whole)
    assert max(sizes) == 8


def test_reruns_with_a_million_actions_take_little_memory():
    rules = Rules.preset("nlo", stacks=999_000, blinds=(500, 1000), ante=40_000)
    agent = load("call", rules, menu=ActionMenu(rules, exact=True))
    match([agent, agent], rules, hands=2, reruns=False)
    tracemalloc.start()
    try:
        assert match([agent, agent], rules, hands=2).rerun_decisions
        assert tracemalloc.get_traced_memory()[1] < 400e6
    finally:
        tracemalloc.stop()


def folded(solo):
    solo.reset()
    solo.step([0])


ENDLESS = Rules.preset("flo", bet_cap=None, stacks=10**9)


@pytest.mark.parametrize(
    "work",
    [
        lambda: match(["maniac", "maniac"], ENDLESS, hands=2),
        lambda: match([lambda seen: 2] * 2, Rules.preset("nlo", stacks=10**9), hands=2),
        lambda: exploit("maniac", ENDLESS, hands=20, range_size=4),
        lambda: folded(SoloTables(Rules.preset(ENDLESS, players=3), 1, "maniac", seed=0, seat=2)),
    ],
    ids=["maniacs", "least raises", "exploit", "learner has folded"],
)
def test_endless_raising_is_stopped(work, monkeypatch):
    monkeypatch.setattr(loop, "MAX_MOVES", 200)
    with pytest.raises(ValueError, match="limit of 200 moves"):
        work()


def test_what_cannot_work_says_why():
    assert "NUMBA_DISABLE_JIT turns that off" in omaha("match", "call", "fold", env={"NUMBA_DISABLE_JIT": "1"}).stderr
