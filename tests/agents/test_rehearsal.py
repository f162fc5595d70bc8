"""The second process of a first run."""

import subprocess
import sys
from unittest import mock

import loky
import pytest

from omaha_agents.cli import compiling
from omaha_env import kernels


@pytest.fixture
def started(monkeypatch, tmp_path):
    monkeypatch.setattr(kernels, "cache_folder", lambda _: tmp_path)
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)
    with mock.patch.object(subprocess, "Popen") as start, mock.patch("atexit.register") as at_exit:
        yield start, at_exit


def test_it_runs_this_installation_and_ends_with_the_command(started):
    start, at_exit = started
    compiling.start_rehearsal(["ours"])
    [command], options = start.call_args
    assert (command[:2], options["env"]["PYTHONPATH"]) == ([sys.executable, "-P"], "ours")
    at_exit.assert_any_call(start.return_value.kill)


def test_it_plays_and_prints_nothing(capsys):
    compiling.rehearse()
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("obstacle", ["one core", "no cache", "filled cache"])
def test_it_starts_only_where_it_helps(started, monkeypatch, tmp_path, obstacle):
    if obstacle == "one core":
        monkeypatch.setattr(loky, "cpu_count", lambda: 1)
    elif obstacle == "no cache":
        monkeypatch.setattr(kernels, "cache_folder", lambda _: None)
    else:
        (tmp_path / "code.nbc").touch()
    compiling.start_rehearsal([])
    started[0].assert_not_called()
