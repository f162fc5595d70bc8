"""Runs, and the views that they train on, at tables with rake."""

import numpy as np
import pytest

from omaha_agents import exploit, load, solve, train
from omaha_agents.envs.gym_single import SoloEnv
from omaha_agents.envs.sb3 import OmahaVecEnv
from omaha_agents.runs.config import _MATCH_SEEDS
from omaha_env import Rules
from tests.solving import support as solving
from tests.support import omaha_here
from tests.training import support as training

RAKED = {"stacks": 20, "rake": 0.1, "rake_cap": 3, "bomb_pot": True, "ante": 5}


@pytest.mark.parametrize(("launch", "tiny"), [(train, training), (solve, solving)], ids=["train", "solve"])
def test_a_raked_run_keeps_its_rules_and_resumes_with_no_others(launch, tiny, tmp_path):
    config = tiny.TINY | {"rules": RAKED}
    launch(config, tmp_path, steps=2 * tiny.UPDATE)
    with pytest.raises(ValueError, match=r"rules\.rake was 0\.1 and is now not set"):
        launch(config | {"rules": RAKED | {"rake": 0}}, tmp_path, resume=True)
    run = launch(tmp_path, resume=True, steps=4 * tiny.UPDATE)
    assert run.steps == 4 * tiny.UPDATE and load(run, "plo").policy.rules == Rules(**RAKED)


def test_the_single_seat_views_pay_after_rake():
    """Checked down, the pot of 10 pays 9: a win is 4 chips, and a tie 0 or -1."""
    rules, wanted = Rules(**RAKED), {2, 0, -0.5, -2.5}
    vector = OmahaVecEnv(rules, 64, "call")
    vector.seed(0)
    vector.reset()
    rewards = [vector.step(np.ones(64, int))[1] for _ in range(3)][-1]
    assert {2, -2.5} <= set(rewards.tolist()) <= wanted
    single = SoloEnv(rules, opponents="call")
    for seed in range(6):
        single.reset(seed=seed)
        assert [single.step(1)[1] for _ in range(3)][-1] in wanted


def test_the_curve_of_a_raked_solve_is_the_gain_over_its_own_play(tmp_path):
    matches = {"opponents": [], "count": 1, "hands": 400, "exploit_hands": 100}
    run = solve(solving.TINY | {"rules": RAKED, "matches": matches}, tmp_path, steps=solving.UPDATE)
    # Every pot is at least 10 chips, so each seat pays from half a chip to one and a half.
    assert 25 <= run.exploitability[-1].bb_per_100 - exploit(run, Rules(**RAKED), 100, _MATCH_SEEDS).bb_per_100 <= 75


def test_the_commands_take_a_rake(tmp_path):
    house = ["--rake", "0.25", "--rake-cap", "6"]
    omaha_here("solve", "river-textbook", "--out", tmp_path, *house)
    assert load(tmp_path, "river-textbook").policy.rules == Rules.preset("river-textbook", rake=0.25, rake_cap=6)
    assert (
        "Pot odds 40.0%"
        in omaha_here("advise", "AsKsQdJd", "--board", "Ts9s3h", "--actions", "r6 c / pot", *house).stdout
    )
    with pytest.raises(ValueError, match="give a rake too"):
        train("plo", tmp_path / "capped", rake_cap=6)
