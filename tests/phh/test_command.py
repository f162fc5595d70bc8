"""`omaha replay`."""

import json

from typer.testing import CliRunner

from omaha_agents.cli import app
from omaha_env import phh
from tests.phh.support import DEAL, FIXTURES, hand_text, saved
from tests.support import omaha


def replay(*arguments):
    return CliRunner().invoke(app, ["replay", *map(str, arguments)])


def test_a_hand_is_told_in_full(tmp_path):
    path = saved(tmp_path, hand_text(players=["Ann", "[red]\x1b", "Cy"], finishing_stacks=[119, 98, 83]))
    result = replay(path)
    assert result.exit_code == 0
    assert result.stdout.splitlines()[1:] == [
        "Pot-limit Omaha, blinds 1/2",
        "  Ann        As Ah Ks Kh  100  posts 1",
        "  [red]\\x1b  2c 3c 7d 8d  100  posts 2",
        "  Cy         Qs Qh Js Jh  100  button",
        "Preflop",
        "  Cy raises to 7",
        "  Ann calls 6",
        "  [red]\\x1b folds",
        "Flop  2d 6h 9c  (pot 16)",
        "  Ann checks",
        "  Cy checks",
        "Turn  2d 6h 9c Td  (pot 16)",
        "  Ann checks",
        "  Cy checks",
        "River  2d 6h 9c Td 4c  (pot 16)",
        "  Ann bets 10",
        "  Cy calls 10",
        "Showdown",
        "  Ann shows a pair of aces (As Ah Td 9c 6h)",
        "  Cy shows a pair of queens (Qs Qh Td 9c 6h)",
        "Result",
        "  Ann wins 36 from the pot",
        "Final stacks, as recorded",
        "  Ann        119  +19",
        "  [red]\\x1b   98   -2",
        "  Cy          83  -17",
        "",
        "1 hand replayed, 1 checked against a recorded result",
    ]


def test_json_gives_amounts_as_the_file_counts_them(tmp_path):
    result = json.loads(replay(saved(tmp_path, hand_text(starting_stacks=[100.1, 100, 100])), "--json").stdout)
    (hand,) = result["hands"]
    assert (hand["finishing_stacks"], hand["payoffs"], hand["board"]) == ([119.1, 98, 83], [19, -2, -17], "2d6h9cTd4c")
    assert hand["moves"][0] == {"seat": 2, "street": "preflop", "kind": "raise", "amount": 7, "all_in": False}
    assert (result["replayed"], result["checked"], result["errors"]) == (1, 0, [])


def test_one_hand_of_many():
    result = replay(FIXTURES / "format-1.phhs", "--hand", 4)
    assert "hand 4\nPot-limit Courchevel hi-lo, big blind 5" in result.stdout and "1 hand replayed" in result.stdout
    assert replay(FIXTURES / "format-1.phhs", "--hand", 6).exit_code == 2


def test_bad_hands_and_files_give_status_2_and_the_rest_are_read(tmp_path):
    path = saved(tmp_path, f"[a]\n{hand_text(actions=[*DEAL, 'p1 f'])}[b]\n{hand_text()}", "two.phhs")
    files = path, tmp_path / "absent.phh", FIXTURES / "format-1.phhs"
    result = omaha("replay", "--quiet", *files)
    assert (result.returncode, result.stdout) == (2, "6 hands replayed, 5 checked against a recorded result, 2 bad\n")
    assert f'{path}, hand a, action 4 "p1 f": out of turn: p3 is to act' in result.stderr
    assert "absent.phh: cannot read the file: No such file" in result.stderr

    first, second = json.loads(replay("--json", *files).stdout)["errors"]
    assert (first["hand"], first["action"], first["text"], second["hand"]) == ("a", 4, "p1 f", None)


def test_the_hands_before_a_failure_to_read_are_told(tmp_path, monkeypatch):
    def read(path, **_):
        yield phh.read_hand(path)
        raise ValueError("cannot read the file: Input/output error")

    monkeypatch.setattr(phh, "read", read)
    result = replay(saved(tmp_path, hand_text()))
    assert result.exit_code != 0
    assert result.stdout.count("Showdown") == 1
