"""What release 0.3 added to the formats and names. It wrote the files in the folder beside this one."""

import pickle
import shutil
from pathlib import Path

import pytest

from omaha_agents import solve
from tests.compatibility.support import assert_holds, assert_interface_holds, printed_now_and_then, stored_commands

STORED = Path(__file__).parent / "release-0.3"
COMMANDS = stored_commands(STORED)


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(STORED, tmp_path / "copy")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_prints_what_it_did_and_plays_no_stored_chunk_again(name, copy):
    assert_holds(*printed_now_and_then(COMMANDS[name], name, copy), slack=0.05)


def test_runs_go_on(copy):
    seen = []
    assert solve(copy / "solved", resume=True, steps=96, watch=lambda run: seen.append(run.steps)).steps == 96
    assert seen[0] == 64
    assert solve(copy / "turn", resume=True, target=0.1).exploitability[-1].bb_per_100 < 0.6


def test_a_pickled_hand_opens():
    hand = pickle.loads((STORED / "hand.pickle").read_bytes())
    assert (hand.holes[1], hand.pot, hand.stacks) == (("Ah", "8s", "6h", "3c"), 17, (193, 197, 193))


def test_every_public_name_and_option_is_still_there():
    assert_interface_holds(STORED)
