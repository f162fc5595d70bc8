"""What release 0.2 stored and offered. It wrote the files in the folder beside this one, so never make them again."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from omaha_agents import match, review, solve, train
from omaha_agents.policies import Policy
from omaha_agents.solving import SolveConfig
from omaha_env import Hand, Rules, phh
from tests.compatibility.support import (
    assert_advice_holds,
    assert_exploit_holds,
    assert_holds,
    assert_interface_holds,
    printed_now_and_then,
    stored_commands,
)
from tests.phh.support import facts
from tests.support import omaha_here, play

STORED = Path(__file__).parent / "release-0.2"


COMMANDS = stored_commands(STORED)
COMMANDS["exploit.json"] += ["--method", "local"]  # the changelog's step


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(STORED, tmp_path / "copy")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_prints_what_it_did_and_plays_no_stored_chunk_again(name, copy):
    compare = {"exploit.json": assert_exploit_holds, "advice.json": assert_advice_holds}.get(name, assert_holds)
    compare(*printed_now_and_then(COMMANDS[name], name, copy))


def test_a_spreadsheet_keeps_its_columns(copy):
    omaha_here(*COMMANDS["match.json"], "--csv", "again.csv", cwd=copy)
    assert_holds(*(list(csv.DictReader((copy / name).read_text().splitlines())) for name in ("again.csv", "match.csv")))


@pytest.mark.parametrize(("name", "go_on", "steps"), [("trained", train, 384), ("solved", solve, 96)])
def test_a_run_goes_on_from_its_weights(name, go_on, steps, copy):
    run = go_on(copy / name, resume=True, steps=steps, matches={"opponents": []})
    assert run.steps == Policy.load(run).training["steps"] == steps
    assert Policy.load(run).rules.rake_cap == 6
    assert [run.scores[0]._asdict()] == json.loads((STORED / name / "run.json").read_text())["scores"]
    with np.load(STORED / name / "policy.npz") as before, np.load(copy / name / "policy.npz") as after:
        changes = [np.abs(after[key] - before[key]).max() for key in before if not key.endswith(".json")]
    assert 0 < max(changes) < 0.01


def test_a_rivers_solution_goes_on_improving(copy):
    seen = []
    run = solve(copy / "river", resume=True, target=0.05, watch=lambda run: seen.append(run.steps))
    assert seen[0] == 150
    assert run.exploitability[-1].bb_per_100 < 0.3


def test_configs_mean_what_they_did():
    posts = {"posts": (0, 0, 0, 2, 0), "dead_posts": (0, 0, 0, 1, 0)}
    table = Rules(players=5, hi_lo=True, stacks=60, straddle=4, button_straddle=8, rake=0.05, rake_cap=6, **posts)
    assert Rules.preset(STORED / "game.toml") == table
    river = Hand(Rules.preset(STORED / "spot.toml"), seed=0)
    assert ("".join(river.board), river.pot, sorted(river.holes[0])) == ("Kc9d6h3s2c", 12, ["Jd", "Qh", "Qs", "Td"])
    assert SolveConfig.load(STORED / "solving.toml").game_rules().players == 6


@pytest.mark.parametrize(("name", "format"), [("hands.phhs", "phh"), ("hands.txt", "pokerstars")])
def test_hand_histories_are_read_and_written_again_as_the_same_hands(name, format, tmp_path):
    stored = list(phh.read(STORED / name))
    phh.write(tmp_path / name, ((replay.hand, replay.names) for replay in stored), format)
    for old, new in zip(stored, phh.read(tmp_path / name), strict=True):
        assert old.checked and (old.names, facts(old.hand)) == (new.names, facts(new.hand))
    assert stored[0].hand.rules.posts == (0, 0, 0, 2, 0)


def test_an_export_in_cents_is_not_taken_for_real_money():
    found = review([STORED / "hands.phhs", STORED / "hands.txt"], "Ann", "call")
    assert (found.money, found.other_money, found.duplicates.count) == ("chips", {}, 2)


def test_programs_are_told_what_they_were():
    view = play(Hand(Rules.preset(STORED / "game.toml"), 1), "c r20").view()
    assert_holds(json.loads(json.dumps(view.to_dict())), json.loads((STORED / "view.json").read_text()))


def test_every_public_name_and_option_is_still_there():
    assert_interface_holds(STORED)


def test_a_checkpoint_of_the_old_search_gives_its_finished_hands_and_plays_no_more(copy, caplog):
    def resume():
        return match(["search", "fold"], hands=2400, seed=3, checkpoint=copy / "searched")

    first, last = sorted(copy.glob("searched/agents-*"))
    assert resume().agents[0].bb_per_100 == 67.2054510023 and not caplog.messages
    last.unlink()
    assert 0 < resume().hands < 2400 and "`search` plays otherwise" in caplog.text and not last.exists()
    first.unlink()
    with pytest.raises(ValueError, match="`search` plays otherwise in this release, and a match has no finished hands"):
        resume()
