"""The command, and the page in real browsers."""

import json
import re
import shlex

import pytest
from typer.testing import CliRunner

from omaha_agents import profile
from omaha_agents.cli import app, console
from omaha_env import Rules

HOSTILE = "<img src=x onerror=alert(1)>\x1b[2J" + "w" * 90


def run(*words):
    result = CliRunner().invoke(app, ["profile", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("width", [60, 80, 140])
def test_the_terminal_sets_two_side_by_side(width, monkeypatch):
    monkeypatch.setattr(console.out, "width", width)
    text = run("call", "maniac", "--hands", 200, "--players", 3, "--all")
    assert max(map(len, text.splitlines())) <= width
    assert re.search(r"limps, first in +(A +)?100 +\d+ +█* +0 +\d+", text)
    assert re.search(r"\d\*", text)
    caller, maniac = text.split("Warnings for ")[1:]
    assert "! Limps too much." in caller and "Limps" not in maniac


def test_the_pages_command_gives_the_same_page_and_json(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = profile(
        ["equity", "adaptive"], Rules.preset("flo8", stacks=60), 40, 3, players=3, session_hands=7, move_seconds=9.0
    )
    result.write_report("profile.html")
    page = (tmp_path / "profile.html").read_text("utf-8")
    (tmp_path / "profile.html").unlink()
    printed = json.loads(run(*shlex.split(re.search('id="command">omaha profile(.*?)<', page)[1]), "--json"))
    assert (tmp_path / "profile.html").read_text("utf-8") == page
    assert "--game flo8 --players 3 --stacks 60" in page and "--move-seconds 9" in page
    assert printed == result.to_dict()
    assert (printed["format"], [agent["session_hands"] for agent in printed["agents"]]) == (1, [None, 7])


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    path = tmp_path_factory.mktemp("profile") / "profile.html"
    profile({HOSTILE: "call", "wild": "random"}, Rules.preset("nlo8", players=3, ante=1), 150).write_report(path)
    return path


def test_the_page_reads_well_with_every_chart_open(browser, page):
    browser.open(page)
    browser.click("#preflop summary")
    browser.click("#postflop summary")
    browser.assert_reads_well()
    assert HOSTILE in browser.texts("h1")[0]
    assert "Limps too much." in browser.texts(".fault b")
    assert "ante = 1" in browser.texts("#game-file")[0]


def test_bars_are_as_long_as_their_numbers_on_a_phone(browser, page):
    rows = browser.open(page, 320).run(
        """return [...document.querySelectorAll("#preflop > .panels tbody tr:has(.bar)")].map(row => [
          row.querySelector(".bar").offsetWidth,
          [...row.querySelectorAll(".bar i")].map(part => part.getBoundingClientRect().width),
          [...row.querySelectorAll("td:not([class])")].map(cell => Number(cell.textContent.replace(/[<>]/, ""))),
        ])"""
    )
    assert len(rows) > 50
    for whole, parts, numbers in rows:
        assert whole >= 45
        assert [100 * part / whole for part in parts] == pytest.approx(numbers, abs=2)


def test_the_page_opens_with_the_ranges_and_links_to_every_part(chromium, page):
    parts = chromium.open(page).run("return [...document.querySelectorAll('section')].map(each => `#${each.id}`)")
    assert parts[:2] == ["#preflop", "#postflop"]
    assert chromium.run("return [...document.querySelectorAll('nav a')].map(each => each.hash)") == parts
