import errno
import json
import os
import random
import subprocess
import sys
import time

import pytest
import tomli_w
from typer.testing import CliRunner

from omaha_agents import train
from omaha_agents.cli import app
from omaha_agents.policies import Policy
from omaha_agents.policies.archive import read_archive, write_archive
from omaha_agents.training.learner import PpoLearner
from tests.training.support import TINY, UPDATE, contents


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return outcome(train(TINY, tmp_path_factory.mktemp("run")).folder)


def outcome(folder):
    record = json.loads((folder / "run.json").read_text())
    return (folder / "policy.npz").read_bytes(), record["league"], record["finished"]


def stop_at(steps):
    def watch(run):
        if run.steps >= steps:
            raise KeyboardInterrupt

    return watch


@pytest.mark.parametrize("updates", [1, 3, 8])
def test_an_interrupted_run_resumes_to_the_same_policy_and_league(updates, undisturbed, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(TINY, tmp_path, watch=stop_at(updates * UPDATE))
    seen = []
    train(TINY, tmp_path, resume=True, watch=lambda run: seen.append(run.steps))
    assert seen[0] == (updates - 1) // 2 * 2 * UPDATE
    assert outcome(tmp_path) == undisturbed


def test_a_run_killed_at_random_moments_resumes_to_the_same_policy(tmp_path):
    config, folder, rng = TINY | {"steps": 40 * UPDATE, "checkpoint_every": 1}, tmp_path / "killed", random.Random(0)
    (tmp_path / "tiny.toml").write_text(tomli_w.dumps(config))
    command = [sys.executable, "-m", "omaha_agents", "train", tmp_path / "tiny.toml", "--out", folder, "--resume"]
    for updates in (2, 10):
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and steps_in(folder) < updates * UPDATE:
                time.sleep(0.005)
            time.sleep(rng.uniform(0, 0.1))
            process.kill()
        assert Policy.load(folder).training["steps"] >= updates * UPDATE
    train(folder, resume=True)
    assert outcome(folder) == outcome(train(config, tmp_path / "whole").folder)
    assert not list(folder.glob(".*.part"))


def steps_in(folder):
    return json.loads((folder / "run.json").read_text())["steps"] if (folder / "run.json").exists() else 0


@pytest.mark.parametrize("writes", [0, 1, 5, 6, 7])
def test_a_full_disk_is_reported_and_loses_nothing(writes, undisturbed, tmp_path, monkeypatch):
    room, kept = iter(range(writes)), {}

    def fsync(_):
        if next(room, None) is None:
            kept.update({path: data for path, data in contents(tmp_path).items() if path.suffix != ".part"})
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"cannot write .*No space left"):
        patch.setattr(os, "fsync", fsync)
        train(TINY, tmp_path)
    assert contents(tmp_path) == kept
    train(TINY, tmp_path, resume=True)
    assert outcome(tmp_path) == undisturbed


def test_a_run_is_replaced_only_when_asked(undisturbed, tmp_path):
    train(TINY, tmp_path, seed=3, steps=1)
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)
    for options, message in [
        ({}, "already holds a run"),
        ({"resume": True}, "seed was 3 and is now 0"),
        ({"resume": True, "overwrite": True}, "not both"),
        ({"overwrite": True, "against": "equty"}, "did you mean 'equity'"),
        ({"overwrite": True, "device": "abacus"}, "cannot use the device 'abacus'"),
    ]:
        with pytest.raises(ValueError, match=message):
            train(TINY, tmp_path, **options)
    assert contents(tmp_path) == before
    train(TINY, tmp_path, overwrite=True)
    assert outcome(tmp_path) == undisturbed
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("options", [{}, {"resume": True}, {"overwrite": True}], ids=str)
def test_other_peoples_files_are_never_touched(options, tmp_path):
    (tmp_path / "config.toml").write_text("mine = true")
    (tmp_path / "checkpoint.npz").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match="not a run's"):
        train(TINY, tmp_path, **options)
    with pytest.raises(ValueError, match="is a file"):
        train(TINY, tmp_path / "config.toml", **options)
    with pytest.raises(OSError, match=r"config\.toml"):
        train(TINY, tmp_path / "config.toml" / "run", **options)
    assert contents(tmp_path) == before


def test_two_runs_cannot_share_a_folder(tmp_path):
    with pytest.raises(ValueError, match="another process is training"):
        train(TINY, tmp_path, watch=lambda _: train(TINY, tmp_path, resume=True))


def test_a_damaged_or_missing_checkpoint_does_not_cost_the_policy(tmp_path):
    train(TINY, tmp_path, steps=1)
    policy, checkpoint = (tmp_path / "policy.npz").read_bytes(), tmp_path / "checkpoint.npz"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
    with pytest.raises(ValueError, match=r"checkpoint\.npz is damaged"):
        train(TINY, tmp_path, resume=True)
    checkpoint.unlink()
    with pytest.raises(ValueError, match=r"checkpoint\.npz is gone"):
        train(TINY, tmp_path, resume=True)
    assert (tmp_path / "policy.npz").read_bytes() == policy


def test_a_checkpoint_whose_optimiser_state_has_another_shape_is_refused(tmp_path):
    train(TINY, tmp_path, steps=1)
    header, arrays = read_archive(tmp_path / "checkpoint.npz", "checkpoint", 1)
    arrays["adam/action_net.weight/exp_avg"] = arrays["adam/action_net.weight/exp_avg"][:1]
    write_archive(tmp_path / "checkpoint.npz", "checkpoint", 1, header, arrays)
    with pytest.raises(ValueError, match=r"checkpoint\.npz is damaged.* does not fit action_net"):
        train(TINY, tmp_path, resume=True)


def test_ctrl_c_says_how_to_carry_on_and_that_works(undisturbed, tmp_path, monkeypatch):
    def press_ctrl_c(*_):
        raise KeyboardInterrupt

    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.toml").write_text(tomli_w.dumps(TINY))
    with monkeypatch.context() as patch:
        patch.setattr(PpoLearner, "update", press_ctrl_c)
        stopped = CliRunner().invoke(app, ["train", "tiny.toml"])
    assert stopped.exit_code == 130
    resumed = CliRunner().invoke(app, [*stopped.stderr.partition("To carry on: omaha ")[2].split(), "--json"])
    assert json.loads(resumed.stdout)["steps"] == 8 * UPDATE
    assert outcome(tmp_path / "runs" / "tiny") == undisturbed


def test_a_network_that_overflows_is_never_saved(tmp_path):
    with pytest.raises(ValueError, match=r"overflowed .* learning_rate"):
        train(TINY, tmp_path, ppo=TINY["ppo"] | {"learning_rate": 1e30})
    assert not (tmp_path / "checkpoint.npz").exists()
