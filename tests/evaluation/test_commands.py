import json
import shlex

import pytest

from omaha_agents import evaluation
from omaha_env import phh
from tests.support import omaha_here

FAULTS = {
    "raise KeyError('oops')": "raised KeyError: 'oops'",
    "return 99": "illegal action 99",
    "return [float('nan')] * 7": "NaN",
}
BOT = """
def act(observation):
    if observation["observation"][[12, 25]].all() and observation["observation"][156:160].any():
        {fault}
    return 1
"""
BATCH_BOT = """
import numpy as np

class Bot:
    def probabilities(self, observations, masks):
        assert not observations[:, [12, 25]].all(axis=1).any(), "two aces"
        return np.eye(7)[np.ones(len(masks), int)]
"""


@pytest.fixture
def omaha(monkeypatch, tmp_path):
    """Runs a command line in an empty folder, and returns its status and what it printed to each stream."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        result = omaha_here(*shlex.split(line))
        return result.returncode, result.stdout, result.stderr

    return run


def test_match_prints_json_and_writes_files(omaha, tmp_path):
    status, out, _ = omaha("match maniac FOLD --hands 50 --json --csv a.csv --report a.html --save-hands a.phhs")
    result = json.loads(out)
    assert (status, result["format"], result["hands"]) == (0, 1, 50)
    assert [(agent["name"], agent["bb_per_100"], agent["ci95"]) for agent in result["agents"]] == [
        ("maniac", 75, 0),
        ("fold", -75, 0),
    ]
    assert len(list(phh.read(tmp_path / "a.phhs"))) == 50
    assert '"maniac",75.0,0.0' in (tmp_path / "a.csv").read_text()
    assert "maniac" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["match", "tournament"])
def test_files_are_written_even_if_the_pipe_has_closed(command, omaha, tmp_path, monkeypatch):
    def closed(_):
        raise BrokenPipeError

    monkeypatch.setattr("omaha_agents.cli.outputs.print_json", closed)
    omaha(f"{command} call fold --hands 10 --json --csv a.csv --report a.html")
    assert {path.name for path in tmp_path.iterdir()} == {"a.csv", "a.html"}


def test_what_a_bot_prints_stays_out_of_the_json(omaha, tmp_path):
    (tmp_path / "chatty.py").write_text("def act(observation): return print('thinking') or 1")
    _, out, notices = omaha("match chatty.py:act fold --hands 2 --json")
    assert json.loads(out)["hands"] == 2
    assert "thinking" in notices


def test_tables_for_people(omaha):
    _, out, notices = omaha("match call random fold --game plo8 --hands 100 --precision 0.1")
    assert all(word in out for word in ("102 hands of pot-limit Omaha hi-lo", "VPIP", "quarters", "BTN"))
    assert "Played 102 hands" in notices
    assert "short of ± 0.1" in notices
    _, out, _ = omaha("tournament fold maniac call --hands 20 --players 3")
    assert all(word in out for word in ("Nash weight", "mixed tables", "+50.0 ± 0.0"))


@pytest.mark.parametrize(
    ("source", "name", "cause", "options"),
    [
        *((BOT.format(fault=fault), "act", cause, "--seed 3") for fault, cause in FAULTS.items()),
        (BOT.format(fault="return 99"), "act", "illegal action 99", "--raw --players 3"),
        (BATCH_BOT, "Bot", "two aces", "--game plo8"),
    ],
)
@pytest.mark.parametrize("command", ["match", "tournament"])
def test_a_failing_bot_is_named_with_a_command_that_replays_the_hand(
    command, source, name, cause, options, omaha, tmp_path
):
    (tmp_path / "my bot.py").write_text(source)
    status, out, error = omaha(f"{command} random 'my bot.py:{name}' --hands 4000 {options}")
    fault, advice = error.split(". To replay that hand:\n  omaha ")
    assert (status, out) == (2, "")
    assert all(part in fault for part in (f"'my bot.py:{name}'", cause, "hand "))

    status, out, error = omaha(advice)
    assert status == 2
    assert error.endswith(f"{fault}\n")
    assert "Ad Ac" in next(line for line in out.splitlines() if line.startswith("> my bot.py"))
    assert ("Traceback" in error) == ("raised" in fault)


def test_the_command_replays_a_checkpoints_own_game(omaha, tmp_path):
    (tmp_path / "bot.py").write_text(BOT.format(fault="return 99"))
    omaha("match random bot.py:act --hands 4000 --game plo5 --checkpoint kept")
    _, _, error = omaha("match random bot.py:act --hands 4000 --checkpoint kept")
    fault, advice = error.split(". To replay that hand:\n  omaha ")
    assert omaha(advice)[2].endswith(f"{fault}\n")


def test_it_says_why_a_checkpoint_gives_more_hands(omaha):
    omaha("match call fold --hands 50 --checkpoint kept")
    assert "50 hands, up to the end of a chunk" in omaha("match call fold --hands 10 --checkpoint kept")[2]


def test_any_hand_replays_as_it_was_played():
    agents = ["equity", "random", "tight"]
    for raw in (False, True):
        for pot in evaluation.match(agents, "nlo", 60, 5, raw=raw).largest_pots:
            assert evaluation.replay_hand(agents, "nlo", pot.number, 5, raw=raw).to_dict() == pot.to_dict()


@pytest.mark.parametrize(
    ("words", "ray"),
    [("--ray call fold", "local"), ("call fold --ray", "local"), ("call --ray localhost:6379 fold", "localhost:6379")],
)
def test_the_address_of_ray_is_optional(words, ray, omaha, monkeypatch):
    def refuse(agents, *_, **options):
        raise ValueError(f"{agents} on {options['ray']}")

    monkeypatch.setattr(evaluation, "match", refuse)
    assert omaha(f"match {words}")[2] == f"error: ['call', 'fold'] on {ray}\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("match call", "2 to 10 agents"),
        ("match call fold --game holdem", "choose from"),
        ("match call fold --replay-hand first", "named by its number"),
        ("match call fold --hands 1000000000 --csv missing/a.csv", "there is no folder"),
        ("match call fold --hands 1000000000 --save-hands .", "it is a folder"),
        ("tournament call fold --hands 1000000000 --csv a --report ./a", "two outputs"),
    ],
)
def test_wrong_input_exits_with_status_2(line, message, omaha):
    status, out, error = omaha(line)
    assert (status, out) == (2, "")
    assert message in error


@pytest.mark.parametrize("command", ["match call maniac", "tournament call maniac", "exploit call --range-size 4"])
def test_rake_is_an_option_and_is_shown(command, omaha):
    status, out, _ = omaha(f"{command} --hands 4 --rake 0.05 --rake-cap 6 --json")
    result = json.loads(out)
    assert (status, result["settings"]["rules"]["rake"], result["settings"]["rules"]["rake_cap"]) == (0, 0.05, 6)
    assert (
        f"{result['agents'][0]['rake']['bb_per_100']:.1f} ±"
        in omaha(f"{command} --hands 4 --rake 0.05 --rake-cap 6")[1]
    )
    assert "give --rake too" in omaha(f"{command} --rake-cap 6")[2]
