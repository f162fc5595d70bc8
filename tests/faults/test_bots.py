"""Bots that exit, print or raise escape codes, under every command that runs one."""

import json
import shlex

import pytest
import tomli_w

from omaha_agents import shell
from tests.solving import support as solving
from tests.support import omaha, omaha_here
from tests.training import support as training

BOTS = r"""
import atexit, ctypes, os, sys

def exits(observation):
    sys.exit()

class ExitsWhenMade:
    def __init__(self):
        sys.exit(0)

def steers(observation):
    raise ValueError("\x1b[31mred\x1b]0;title\x07")

def prints(observation):
    print("[bold]thinking")
    os.write(1, b"a native library's banner\n")
    ctypes.CDLL(None).printf(b"buffered in C")
    return 1

def chatters(observation):
    atexit.register(print, "goodbye")
    return prints(observation)
"""
COMMANDS = {
    "match": "match {} call --hands 4 --json",
    "replay-hand": "match {} call --replay-hand 1",
    "tournament": "tournament {} call --hands 4 --json",
    "exploit": "exploit {} --hands 2 --range-size 1 --json",
    "advise": "advise AsKsQdJd --agent {} --samples 100 --json",
    "play": "play {} --players 4 --hands 1",
    "train": "train tiny.toml --against {} --steps 1 --json",
    "solve": "solve small.toml --from {} --json",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "bots.py").write_text(BOTS)
    (tmp_path / "leaves.py").write_text("import sys; sys.exit()")
    (tmp_path / "tiny.toml").write_text(tomli_w.dumps(training.TINY | {"matches": {"hands": 100}}))
    (tmp_path / "small.toml").write_text(tomli_w.dumps(solving.TINY))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("bot", ["bots.py:exits", "bots.py:ExitsWhenMade", "leaves.py:bot", "bots.py:steers"])
def test_a_fault_is_an_error_in_plain_text(command, bot):
    result = omaha_here(*COMMANDS[command].format(bot).split())
    printed = result.stdout + result.stderr
    assert result.returncode == 2 and not {"\x1b", "\x07"} & set(printed)
    assert (r"\x1b[31mred" if "steers" in bot else "SystemExit") in printed


@pytest.mark.parametrize("line", [COMMANDS["match"] + " --workers 2", *map(COMMANDS.get, ("exploit", "advise"))])
def test_nothing_that_a_bot_prints_reaches_the_json(line):
    result = omaha(*line.format("bots.py:chatters").split())
    assert json.loads(result.stdout)["format"] == 1 + line.startswith("advise")
    assert "banner" in result.stderr and "thinking" in result.stderr


def test_nor_in_training(capfd):
    result, native = omaha_here(*COMMANDS["train"].format("bots.py:prints").split()), capfd.readouterr()
    assert json.loads(result.stdout)["format"] == 1 and not native.out
    assert "banner" in native.err and "buffered in C" in native.err and "thinking" in result.stderr


def test_hands_can_still_be_saved_to_standard_output():
    result = omaha("match", "bots.py:chatters", "call", "--hands", 2, "--save-hands", "/dev/stdout")
    assert "variant = " in result.stdout and "banner" not in result.stdout


def test_printed_commands_suit_both_sh_and_cmd(monkeypatch):
    words = ["omaha", "my bots/it's.py:act", "a&b", "", "--seed=1"]
    assert shell.command_line(words) == 'omaha "my bots/it\'s.py:act" "a&b" "" --seed=1'
    awkward = [*words, "$HOME", r"C:\my runs\100%"]
    assert shlex.split(shell.command_line(awkward)) == awkward
    with monkeypatch.context() as patch:
        patch.setattr(shell.os, "name", "nt")
        line = shell.command_line([r"runs\plo", r"my runs\a&b", r"C:\my runs\100%"])
    assert line == r'runs\plo "my runs\a&b" ^"C:\my runs\100^%^"'
