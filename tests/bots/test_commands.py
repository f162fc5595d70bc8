"""A program's arguments stay out of every file."""

import re
import shutil
import sys

import pytest

from omaha_agents import AgentError, commands, load, match, solve, train
from omaha_agents.commands import public_name
from omaha_agents.policies import Policy
from tests.bots.support import program
from tests.support import omaha_here
from tests.training.support import TINY, UPDATE, contents

KEY = "sk-Secret42"


@pytest.fixture
def bot(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    return program(tmp_path, "print('call')") + f" --key {KEY}"


def leaks(folder):
    return {path.name for path, data in contents(folder).items() if KEY.encode() in data}


@pytest.fixture
def as_released(monkeypatch):
    """Within it, commands are stored whole, as releases 0.1 and 0.2 stored them."""

    def patched(patch):
        for name, module in list(sys.modules.items()):
            if name.startswith("omaha_agents") and vars(module).get("public_name") is public_name:
                patch.setattr(module, "public_name", str)

    def call(function, *arguments, **options):
        with monkeypatch.context() as patch:
            patched(patch)
            return function(*arguments, **options)

    return call


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        (f"sh bot.sh --key {KEY}", "sh bot.sh"),
        (f"sh bot.sh {KEY}.js", "sh bot.sh"),
        (f"sh --token={KEY}.sh bot.sh", "sh bot.sh"),
        (f"sh -k {KEY} bot.sh", "sh bot.sh"),
        (f"env KEY={KEY} sh bot.sh", "sh bot.sh"),
        (f"env -i KEY={KEY} sh bot.sh", "env bot.sh"),
        (f"KEY={KEY} sh bot.sh", "sh bot.sh"),
        (f"sh -c 'login {KEY}; sh bot.sh'", "sh"),
        (f"sh https://me:{KEY}@example.com/bot.js", "sh"),
        (f"python -m my.bot {KEY}", "python -m my.bot"),
        (f"'sh bot.sh {KEY}'", "sh"),
        (f"sh '{KEY}", ""),
    ],
)
def test_a_bot_is_named_by_its_program_and_script(command, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.sh").touch()
    name = public_name(f"exec:{command}")
    assert re.fullmatch(rf"exec:{shown} ?\[\w{{8}}\]", name)
    assert public_name(name) == name != public_name(f"exec:{command.replace('42', '43')}")
    try:
        assert load(f"exec:{command}", "plo").name == name
    except ValueError as error:
        assert KEY not in str(error)


@pytest.mark.parametrize("name", ["exec:sh bot.sh", "exec:sh -e  'bot.sh'", "exec:./bot", "exec:python -m bot", "a b"])
def test_a_name_with_nothing_to_hide_stays(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.sh").touch()
    assert public_name(name) == name and not commands.is_abridged(name)


@pytest.mark.parametrize(
    "words",
    [
        "match BOT call --hands 4 --csv a.csv --report a.html --save-hands a.phhs",
        "tournament BOT call --hands 4 --csv a.csv --report a.html --checkpoint kept",
        "exploit BOT --stacks 6 --hands 2 --range-size 2 --report a.html",
        "profile BOT --hands 4 --report a.html",
        "advise AsKsQdJd --agent BOT --samples 100",
    ],
)
def test_no_output_holds_the_arguments(words, bot, tmp_path):
    result = omaha_here(*(bot if word == "BOT" else word for word in words.split()), "--json", cwd=tmp_path / "out")
    assert "my bot.py" in result.stdout and KEY not in result.stdout + result.stderr, result.stderr
    assert not leaks(tmp_path / "out")
    assert all("Put them back" in page.read_text() for page in (tmp_path / "out").glob("*.html"))


def test_nor_does_an_error(tmp_path):
    with pytest.raises(AgentError, match="exited") as failure:
        match([program(tmp_path, "sys.exit()") + f" {KEY}", "call"], hands=2)
    assert KEY not in f"{failure.value} {vars(failure.value)}"
    with pytest.raises(ValueError, match="give the whole command"):
        load(failure.value.agents[0], "plo")


@pytest.mark.parametrize("by_name", [False, True])
def test_a_checkpoint_checks_the_command(by_name, bot):
    def play(command):
        return match({"a": command, "b": "call"} if by_name else [command, "call"], hands=4, checkpoint="kept")

    assert play(bot) == play(bot)
    with pytest.raises(ValueError, match=r"has changed|was played with agents"):
        play(bot + "3")


def test_an_old_checkpoint_keeps_its_chunks_and_loses_the_arguments(bot, tmp_path, as_released, monkeypatch):
    from omaha_agents.evaluation.execution import record, running

    folder, fingerprint = tmp_path / "kept", record.fingerprint
    with monkeypatch.context() as patch:
        patch.setattr(record, "fingerprint", lambda each: {key: fingerprint(each)[key] for key in ("source", "play")})
        then = as_released(match, [bot, "tight"], hands=4, checkpoint=folder)
    assert leaks(folder) == {"settings.json"}
    monkeypatch.setattr(running, "run_job", None)
    for _ in range(2):
        assert match([bot, "tight"], hands=4, checkpoint=folder).agents[1] == then.agents[1]
        assert not leaks(folder)


def test_a_run_takes_the_command_again(bot, tmp_path):
    folder, config = tmp_path / "run", TINY | {"steps": UPDATE, "matches": {"hands": 100}}
    train(config, folder, against=bot)
    with pytest.raises(ValueError, match="give the program's whole command again"):
        train(folder, resume=True, steps=2 * UPDATE)
    with pytest.raises(ValueError, match="against was") as failure:
        train(folder, resume=True, against=bot + "3")
    assert KEY not in str(failure.value)
    run = train(folder, resume=True, steps=2 * UPDATE, against=bot)
    assert [score.opponent for score in run.scores] == [public_name(bot)] * 2
    assert not leaks(folder)


def test_an_old_run_resumes_and_loses_the_arguments(bot, tmp_path, as_released):
    import omaha_agents.training.learner  # noqa: F401 (so that it is patched)

    folder = tmp_path / "run"
    config = TINY | {"steps": UPDATE, "league": {"agents": {bot: 1}}, "matches": {"opponents": [bot], "hands": 100}}
    as_released(train, config, folder)
    assert leaks(folder) >= {"config.toml", "run.json", "checkpoint.npz", "policy.npz"}
    Policy.load(folder).save(tmp_path / "out" / "copy.npz")
    assert not leaks(tmp_path / "out")
    shutil.rmtree(folder / "tensorboard")  # its old files are never written again
    train(folder, resume=True)
    assert not leaks(folder)
    assert train(config, folder, resume=True, steps=2 * UPDATE).steps == 2 * UPDATE
    assert not leaks(folder)


def test_a_solver_that_started_from_a_program_resumes_without_it(bot, tmp_path, monkeypatch):
    monkeypatch.setattr("omaha_agents.solving.starting._IMITATION_UPDATES", 1)
    solve("plo", tmp_path / "run", steps=32, start=bot, matches={"opponents": [], "exploit_hands": 0})
    assert solve(tmp_path / "run", resume=True, steps=64).steps >= 64
    assert not leaks(tmp_path / "run")


def test_an_argument_that_looks_like_a_digest_hides_nothing():
    assert "SECRET" not in public_name("exec:python bot.py --key SECRET --seats [20240101]")
