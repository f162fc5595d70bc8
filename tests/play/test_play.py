import builtins
import re
import signal

import pytest
from typer.testing import CliRunner

from omaha_agents.cli import app
from omaha_agents.cli.console import out
from omaha_env import PRESETS, evaluate, phh
from tests.support import omaha

LETTERS = str.maketrans("♣♦♥♠", "cdhs")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(out, "_width", 200)


def play(arguments, answers=()):
    typed = "".join(f"{answer}\n" for answer in answers)
    result = CliRunner().invoke(app, ["play", "--seed", "1", *arguments.split()], typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert result.stdout.endswith("Thanks for playing.\n")
    return result.stdout.translate(LETTERS)


def saved(path="mine.phhs"):
    return [replay.hand for replay in phh.read(path)]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_game_is_played_scored_and_saved_without_a_leak(preset):
    printed = play(f"random equity -g {preset} --players 4 --hands 3 --save-hands mine.phhs", ["min", "c"] * 60)
    replays, total = list(phh.read("mine.phhs")), 0
    for replay, text in zip(replays, re.split(r"─ Hand \d ─", printed)[1:], strict=True):
        hand, mine = replay.hand, replay.names.index("You")
        before_showdown, shown = text.split("showdown")[0], {mine, *hand.showdown_order}
        assert set(re.findall(r"\b[2-9TJQKA][cdhs]\b", before_showdown)) == {*hand.holes[mine], *hand.board}
        assert set(re.findall(r"\b[2-9TJQKA][cdhs]\b", text)) == set(hand.board).union(*(hand.holes[s] for s in shown))
        total += hand.payoffs[mine]
    assert len(replays) == 3
    assert int(re.findall(r"after 3 hands: (\S+)\.", printed)[0].replace(",", "")) == total


def test_a_showdown_is_explained(tmp_path):
    (tmp_path / "short.toml").write_text('players = 3\nbetting = "no-limit"\nhi_lo = true\nstacks = [200, 20, 90]')
    printed = play("call -g short.toml --hands 6 --save-hands mine.phhs", ["all-in"] * 6)
    replays = list(phh.read("mine.phhs"))
    assert any(pot.low for replay in replays for pot in replay.hand.pots)
    for replay in replays:
        hand = replay.hand
        for value in (values := [evaluate(hole, hand.board) for hole in hand.holes]):
            high = value.description_beside(values)
            assert f"{high} (playing {' '.join(value.high_hole)}) and {value.low_description}" in printed
        for title, pot in zip(("Main pot", "Side pot 1"), hand.pots, strict=True):
            for seat, chips in pot.low.items():
                assert re.search(f"{title} of {pot.amount}: .*{replay.names[seat]} takes? {chips} for low", printed)


def test_it_asks_again_after_a_typo_and_takes_any_legal_amount():
    wrong = ["cal", "r 1000", "check", "c c", "-5", "[bold]", "/"]
    printed = play("call -g nlo --hands 1 --save-hands mine.phhs", [*wrong, "", "?", "score", "hint", "R 37", *"ccc"])
    assert printed.count("Try again") == len(wrong)
    for part in ("[r N] raise to 4-200", "'[bold]' is not a move", "call would", "leave the table", "call calls 35"):
        assert part in printed
    assert str(saved()[0].actions[0]) == "raise to 37"


@pytest.mark.parametrize("ending", [["quit"], [], [signal.SIGINT], [signal.SIGTERM]])
def test_finished_hands_are_kept_however_it_ends(monkeypatch, ending):
    answers = iter([*["pot", "pot"] * 12, "c", *ending])

    def answer(_):
        given = next(answers, None)
        if given is None:
            raise EOFError
        if isinstance(given, signal.Signals):
            monkeypatch.setattr(phh, "write", write_after_another_interrupt)
            signal.raise_signal(given)
        return given

    def write_after_another_interrupt(*arguments, write=phh.write):
        signal.raise_signal(signal.SIGINT)
        write(*arguments)

    monkeypatch.setattr(builtins, "input", answer)
    printed = play("fold --save-hands mine.phhs")
    assert "Saved 48 hands" in printed
    assert len(saved()) == 48


def test_finished_hands_are_kept_when_a_bot_fails(tmp_path):
    (tmp_path / "bot.py").write_text("answers = [0] * 25\ndef act(seen):\n    return answers.pop()")
    with pytest.raises(ValueError, match="raised IndexError"):
        play("bot.py:act --save-hands mine.phhs", ["pot"] * 30)
    assert len(saved()) == 25


def test_an_existing_file_is_replaced_only_on_request_and_by_a_hand(tmp_path):
    (tmp_path / "mine.phhs").write_text("precious")
    with pytest.raises(ValueError, match="--overwrite"):
        play("call --save-hands mine.phhs")
    play("call --save-hands mine.phhs --overwrite")
    assert (tmp_path / "mine.phhs").read_text() == "precious"
    play("call --save-hands mine.phhs --overwrite", ["f"])
    assert len(saved()) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("call --save-hands nowhere/mine.phhs", "cannot write"),
        ("call --save-hands .", "folder"),
        ("call call --players 2", "need 3 seats"),
        ("equty", "did you mean 'equity'"),
    ],
)
def test_wrong_arguments_are_refused_before_the_deal(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        play(arguments)


def test_a_seed_repeats_the_game_against_the_default_opponent():
    assert play("", "cccccc") == play("", "cccccc") != play("--seed 2", "cccccc")


def test_it_ends_even_if_the_user_never_has_a_move(tmp_path):
    (tmp_path / "ante.toml").write_text("ante = 1\nstacks = [1, 200]")
    assert "Score after 3 hands" in play("call -g ante.toml")


def test_a_narrow_terminal_without_unicode():
    terminal = {"COLUMNS": "32", "PYTHONIOENCODING": "ascii"}
    arguments = ("play", "call", "-g", "plo6", "--players", 7, "--hands", 1)
    result = omaha(*arguments, input="é♠\nhint\n" + "c\n" * 4, env=terminal)
    assert (result.returncode, result.stdout.isascii()) == (0, True), result.stderr
    assert "Score after 1 hand" in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 32


def test_the_rake_is_shown_scored_and_saved(tmp_path):
    (tmp_path / "bomb.toml").write_text("players = 3\nbomb_pot = true\nante = 5")
    printed = play("call -g bomb.toml --rake 0.1 --rake-cap 3 --hands 2 --save-hands mine.phhs", ["pot", "c", "c"] * 2)
    assert printed.count("Bomb pot: 5 from You, 5 from call#1, 5 from call#2\nFlop: ") == printed.count("Rake: 3") == 2
    assert re.search(r"\(rake\) +\+6 ", printed) and [hand.rake for hand in saved()] == [3, 3]


def test_a_dead_post_is_told_from_a_live_one(tmp_path):
    (tmp_path / "posts.toml").write_text("players = 3\nposts = [0, 0, 2]\ndead_posts = [0, 0, 1]")
    printed = play("call -g posts.toml --hands 1", ["c"] * 4)
    assert "Forced bets: 3 from You (1 dead), 1 from call#1, 2 from call#2" in printed and "(rake)" not in printed
