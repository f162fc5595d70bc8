"""Comparing today's results and names with those that a release stored."""

import json
import pkgutil
import shlex

import pytest
import typer.main

from omaha_agents.cli import app
from tests.support import omaha_here


def stored_commands(stored):
    """By the file that holds what each printed."""
    return {words[-1]: words[1:-2] for words in map(shlex.split, _lines(stored / "commands.txt"))}


def printed_now_and_then(words, name, copy):
    """It fails if the command plays a stored chunk again."""
    chunks = {path: path.stat().st_mtime_ns for path in copy.glob("*/agents-*.json")}
    result, then = omaha_here(*words, cwd=copy), json.loads((copy / name).read_text())
    assert result.returncode == 0, result.stderr
    assert chunks and chunks == {path: path.stat().st_mtime_ns for path in chunks}
    return json.loads(result.stdout), _without(then, "seconds")


def assert_interface_holds(stored):
    for name in _lines(stored / "names.txt"):
        pkgutil.resolve_name(name)
    commands = typer.main.get_command(app).commands
    for name, *options in map(str.split, _lines(stored / "options.txt")):
        assert set(options) <= {flag for each in commands[name].params for flag in each.opts + each.secondary_opts}


def _lines(path):
    return path.read_text().splitlines()


def assert_holds(now, then, place="result", slack=2e-3):
    """Every key and figure of `then` is still there. Keys may have been added."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key], f"{place}.{key}", slack)
    elif isinstance(then, list):
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{index}]", slack)
    else:
        assert now == (pytest.approx(then, abs=slack) if isinstance(then, float) else then), place


def assert_advice_holds(now, then):
    """Format 2 has the old equity under another name, and its error no longer."""
    assert now["format"] == 2
    assert_holds(now | {"format": 1, "equity": now["equity_against_random"]}, _without(then, "equity_standard_error"))


def _without(fields, name):
    return {key: value for key, value in fields.items() if key != name}


def assert_exploit_holds(now, then):
    """The hands are the same. The luck is only near, as rounding settled `tight`'s ties between starting hands."""
    assert_holds(now, then, slack=then["ci95"] / 50)
    for ours, stored in zip(now["agents"], then["agents"], strict=True):
        for part in ("counted", "statistics"):
            assert_holds(ours[part], stored[part], part)
