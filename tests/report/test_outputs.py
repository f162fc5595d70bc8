"""What the commands may replace."""

import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, omaha_here

STORED = ROOT / "tests" / "compatibility"
ENDLESS = "--hands 1000000000"
"""So a refusal must come before the work."""
FIRST_RELEASES_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>Match: call, fold</title>
"""


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    shutil.copytree(STORED / "release-0.1" / "run", "run")
    shutil.copytree(STORED / "release-0.2" / "match", "checkpoint")
    for folder in ("hands", "disk"):
        Path(folder).mkdir()
        shutil.copy(STORED / "release-0.2" / "hands.phhs", folder)
    Path("hands/old").symlink_to("../disk")
    Path("game.toml").write_text("stacks = 40")
    Path("link.toml").symlink_to("game.toml")
    Path("twin.toml").hardlink_to("game.toml")
    Path("kept_bot.py").write_text("from kept_helper import act")
    Path("kept_helper.py").write_text("def act(observation): return 1")
    Path("notes").write_text("precious")
    yield
    for name in ("kept_bot", "kept_helper"):
        sys.modules.pop(name, None)


def omaha(line):
    return omaha_here(*shlex.split(line))


def refusal(line):
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    result = omaha(line)
    assert result.returncode == 2
    assert before == {path: path.read_bytes() for path in before}
    return result.stderr


@pytest.mark.parametrize(
    "command",
    [
        *(f"match call fold {ENDLESS} {option}" for option in ("--csv", "--report", "--save-hands")),
        f"tournament call fold {ENDLESS} --csv",
        "exploit call --hands 100000 --report",
        "profile call --hands 1000000 --report",
        "review hands --player Bo --report",
        "play call --save-hands",
    ],
)
def test_another_file_needs_overwrite(command):
    assert "--overwrite" in refusal(f"{command} notes")


@pytest.mark.parametrize(
    "command",
    [
        *(f"match call fold -g game.toml --csv {name}.toml" for name in ("game", "hands/../game", "link", "twin")),
        "play call -g link.toml --save-hands game.toml",
        "match kept_bot.py:act fold --report kept_bot.py",
        "tournament fold kept_bot:act --report kept_bot.py",
        "profile kept_bot:act --report kept_helper.py",
        "match 'exec:python kept_bot.py' fold --csv kept_bot.py",
        "match 'exec:python -m kept_bot' fold --csv kept_bot.py",
        "match 'exec:python kept_bot.py --weights=notes' fold --csv notes",
        "match sb3:notes fold --csv notes",
        "match sb3:model.zip,notes fold --csv notes",
        "exploit run/policy.npz --csv run/policy.npz",
        "match run fold --save-hands run/checkpoint.npz",
        "match call fold -g run --csv run/config.toml",
        "review hands/hands.phhs --report hands/hands.phhs",
        "review hands --report disk/hands.phhs",
        "review hands --agent run --report run/policy.npz",
    ],
)
def test_an_input_is_never_replaced(command):
    assert "an input of this command" in refusal(f"{command} --overwrite")


def test_outputs_keep_clear_of_each_other_and_of_the_checkpoint():
    assert "two outputs" in refusal("match call fold --csv game.toml --report twin.toml --overwrite")
    assert "checkpoint" in refusal("match call fold --checkpoint checkpoint --csv checkpoint/settings.json --overwrite")
    assert "checkpoint" in refusal("match call fold --checkpoint new --csv new")


@pytest.mark.parametrize(
    "command",
    [
        "match call fold --hands 2 --csv a.csv --report a.html",
        "tournament call fold --hands 2 --csv a.csv --report a.html",
        "profile call --hands 4 --report a.html",
        "review hands --player Bo --agent call --report hands/a.html",
    ],
)
def test_a_command_replaces_its_own_reports_and_tables(command):
    assert [omaha(command).returncode for _ in range(2)] == [0, 0]


def test_and_those_of_earlier_releases_and_empty_files():
    shutil.copy(STORED / "release-0.2" / "match.csv", "a.csv")
    Path("a.html").write_text(FIRST_RELEASES_PAGE)
    Path("a.phhs").touch()
    assert omaha("match call maniac --hands 2 --csv a.csv --report a.html --save-hands a.phhs").returncode == 0
    assert all("maniac" in Path(name).read_text("utf-8") for name in ("a.csv", "a.html", "a.phhs"))


def test_saved_hands_and_a_users_own_page_are_replaced_only_on_request():
    Path("mine.html").write_text("<!doctype html><title>Match: my notes</title>")
    for option, name in (("--save-hands", "disk/hands.phhs"), ("--report", "mine.html")):
        assert "--overwrite" in refusal(command := f"match call maniac --hands 2 {option} {name}")
        assert omaha(f"{command} --overwrite").returncode == 0
        assert "maniac" in Path(name).read_text("utf-8")
