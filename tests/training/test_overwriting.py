"""A run that is overwritten stays whole until the new one has saved."""

import itertools
import json
import os
import shutil

import pytest

from omaha_agents import solve, train
from omaha_agents.cli import runs
from omaha_agents.policies import Policy
from tests.training.support import TINY, UPDATE, contents

SHORT = TINY | {"steps": 4 * UPDATE}


@pytest.fixture(scope="module")
def old_run(tmp_path_factory):
    return train(TINY, tmp_path_factory.mktemp("old"), seed=3, steps=1, matches={"opponents": ["call"], "hands": 100})


@pytest.fixture
def folder(old_run, tmp_path):
    return shutil.copytree(old_run.folder, tmp_path / "run")


def stop_at(steps):
    def watch(run):
        if run.steps >= steps:
            raise KeyboardInterrupt(runs._way_on(run))

    return watch


@pytest.mark.parametrize("steps", [0, 2 * UPDATE])
def test_a_run_that_stops_before_it_saves_leaves_the_old_one(steps, folder):
    before = contents(folder)
    with pytest.raises(KeyboardInterrupt, match="still holds the earlier run"):
        train(SHORT, folder, overwrite=True, watch=stop_at(steps))
    assert contents(folder) == before


def test_so_does_a_start_that_fails(folder, tmp_path):
    before = contents(folder)
    (tmp_path / "bot.py").write_text("def act(seen): return 1 / 0")
    for launch, option in ((train, "against"), (solve, "start")):
        with pytest.raises(ValueError, match="ZeroDivisionError"):
            launch(SHORT if launch is train else "plo", folder, overwrite=True, **{option: f"{tmp_path}/bot.py:act"})
        assert contents(folder) == before


def test_a_kill_at_any_moment_leaves_one_run(folder, tmp_path, monkeypatch):
    """The folder is copied before each change to it, as a kill would leave it."""
    old, moments, numbers = (folder / "policy.npz").read_bytes(), [], itertools.count()

    def copying(change):
        def changed(*arguments, **options):
            moments.append(shutil.copytree(folder, tmp_path / str(next(numbers))))
            return change(*arguments, **options)

        return changed

    with monkeypatch.context() as patch:
        for name in ("replace", "rename", "unlink", "rmdir"):
            patch.setattr(os, name, copying(getattr(os, name)))
        train(TINY, folder, steps=1, overwrite=True)
    new, seeds = (folder / "policy.npz").read_bytes(), []
    for moment in moments:
        assert Policy.load(moment)
        seeds.append(train(moment, resume=True).config.seed)
        was_replaced = seeds[-1] == 0
        assert (moment / "policy.npz").read_bytes() == (new if was_replaced else old)
        assert json.loads((moment / "run.json").read_text())["seed"] == seeds[-1]
        assert (moment / "curve.png").exists() != was_replaced
        assert len(list((moment / "tensorboard").iterdir())) == 1 and not list(moment.glob(".*-run"))
    assert seeds == sorted(seeds, reverse=True) and set(seeds) == {0, 3}


def test_a_run_against_the_one_that_it_replaced_resumes_against_it(old_run, folder, tmp_path):
    config = SHORT | {"matches": {"hands": 100, "count": 1}}
    wanted = Policy.load(train(config, tmp_path / "elsewhere", against=str(old_run.folder)))
    with pytest.raises(KeyboardInterrupt, match="To carry on"):
        train(config, folder, overwrite=True, against=str(folder), watch=stop_at(3 * UPDATE))
    found = Policy.load(train(folder, resume=True))
    assert all((ours[0] == theirs[0]).all() for ours, theirs in zip(found.layers, wanted.layers, strict=True))
