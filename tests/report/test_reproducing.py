"""The command on a page is run, and must give the same figures and write the page."""

import html
import json
import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from omaha_agents import exploit, load, match, tournament
from omaha_agents.cli import app
from omaha_agents.evaluation.report import write_report
from omaha_agents.policies.pretrained import pretrained_policy
from omaha_env import Rules
from tests.evaluation.bots import Plodder

BOTS = """
def wrong(decision):
    return 99

class Caller:
    def decide(self, view):
        return "call" if view.to_call else "check"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my bots.py").write_text(BOTS)


def run(words):
    outcome = CliRunner().invoke(app, [words[0], "--json", *words[1:]], catch_exceptions=False)
    return json.loads(outcome.stdout)


def rerun(page):
    """What the page's command prints. The page that it writes takes the old one's place."""
    blocks = re.findall(r'<pre id="(.+?)">(.*?)<', page.read_text("utf-8"), re.S)
    blocks = {name: html.unescape(text) for name, text in blocks}
    page.unlink()
    if "game-file" in blocks:
        Path("game.toml").write_text(blocks["game-file"])
    return run(shlex.split(blocks["command"])[1:])


def nameless(figures):
    if isinstance(figures, dict):
        names = ("name", "label", "names", "agent", "ranking", "too_close_to_call")
        return {key: nameless(value) for key, value in figures.items() if key not in names}
    return [nameless(each) for each in figures] if isinstance(figures, list | tuple) else figures


@pytest.mark.parametrize(
    "command",
    [
        "tournament random maniac call --players 3 --hands 10 --precision 5",
        "tournament adaptive call random --players 3 --hands 44 --raw",
        "tournament 'my bots.py:Caller' random call --hands 6 --reruns",
        "tournament 'my bots.py:Caller' random call --hands 6",
        "match call fold --precision 50 --raw",
        "match call random --hands 25 --session-hands 4 --carry-stacks --seed 3",
        "match call random maniac --hands 10 --no-reruns --stacks '30 50 70' --rake 0.05 --rake-cap 3 -g nlo8",
        "match 'my bots.py:wrong' random --hands 4 --on-illegal check-or-fold --move-seconds 3",
        "match call random --hands 4 --game river-textbook",
        "exploit random --hands 5 --range-size 3 --pilot-hands 6 --call-rounds 1 --tunings 2 --stacks 40 --seed 2",
    ],
)
def test_a_command_is_repeated_to_the_byte(command):
    page = Path("my page.html")
    first = run([*shlex.split(command), "--report", str(page)])
    before = page.read_bytes()
    assert rerun(page) == first
    assert page.read_bytes() == before


@pytest.mark.parametrize(
    "play",
    [
        lambda: match(["call", "random", "call"], "flo8", hands=10, seed=None, players=4, reruns=False),
        lambda: match(["call", "random"], Rules(3, stacks=[30, 50, 9], ante=1, bet_cap=None), hands=10),
        lambda: match(["call", "random"], Rules(rake_cap=4), hands=4),
        lambda: match({"call": "maniac", "-x": "random"}, hands=10),
        lambda: match([Plodder, load("random", "plo", seed=5)], hands=10),
        lambda: tournament(["call", "random", "maniac"], "big-o", hands=7, players=3, raw=True),
        lambda: tournament(["call", "random", "maniac"], hands=7, reruns=False).matches[2],
        lambda: exploit(Plodder, "nlo", 4, 3, range_size=3),
    ],
)
def test_a_call_in_python_is_repeated(play):
    write_report(result := play(), page := Path("page.html"))
    assert nameless(rerun(page)) == nameless(result.to_dict())
    assert page.exists()


def test_a_file_is_not_taken_for_a_baseline_or_an_option():
    for name in "call", "-x":
        pretrained_policy(Rules(), "pretrained").save(name)
    write_report(result := match([Path("call"), Path("-x")], hands=4, raw=True), page := Path("page.html"))
    assert nameless(rerun(page)) == nameless(result.to_dict())


def test_a_script_names_its_own_bot_by_its_file():
    script = """
from omaha_agents import match
from omaha_agents.evaluation.report import write_report
if __name__ == "__main__":
    write_report(result := match([Caller, "random"], hands=4), "page.html")
"""
    Path("script.py").write_text(BOTS + script)
    result = runpy.run_path("script.py", run_name="__main__")["result"]
    assert nameless(rerun(Path("page.html"))) == nameless(result.to_dict())


def test_an_object_without_a_name_is_owned_up_to():
    write_report(match({"tight": lambda decision: 1, "other": "fold"}, hands=2), page := Path("page.html"))
    text = page.read_text("utf-8")
    assert "omaha match MODULE:ATTRIBUTE fold " in text
    assert "was a Python object with no name in a module" in text
