"""What release 0.1 stored and offered. It wrote every file in the folder beside this one, so never make them again."""

import json
import shutil
from pathlib import Path

from omaha_agents import advise, exploit, match, tournament, train
from omaha_agents.policies import Policy
from omaha_agents.training import Config, league
from omaha_env import Rules, phh
from tests.compatibility.support import assert_advice_holds, assert_exploit_holds, assert_holds
from tests.support import python

STORED = Path(__file__).parent / "release-0.1"


def assert_as_stored(result, name, compare=assert_holds):
    compare(json.loads(json.dumps(result.to_dict())), json.loads((STORED / name).read_text()))


def test_an_unfinished_match_resumes_with_the_policy_that_it_began_with(tmp_path):
    folder = shutil.copytree(STORED / "match", tmp_path / "match")
    result = match(["pretrained", "tight"], hands=2100, seed=5, reruns=False, checkpoint=folder)
    assert [agent.generation for agent in result.agents] == ["pretrained-v0", None]
    assert_as_stored(result, "match.json")


def test_so_does_an_unfinished_tournament(tmp_path):
    folder = shutil.copytree(STORED / "tournament", tmp_path / "tournament")
    result = tournament(["pretrained", "call", "maniac"], "flo8", hands=20, seed=5, checkpoint=folder, workers=2)
    assert result.agents[0].generation == "pretrained-v0"
    assert_as_stored(result, "tournament.json")


def test_and_a_run_against_pretrained_however_often_it_resumes(tmp_path, monkeypatch):
    folder, met, load = shutil.copytree(STORED / "run", tmp_path / "run"), [], league.load_lending
    monkeypatch.setattr(
        league, "load_lending", lambda name, *rest, **options: met.append(name) or load(name, *rest, **options)
    )
    assert Policy.load(folder).training["steps"] == 256
    assert [train(folder, resume=True, steps=steps).steps for steps in (384, 512)] == [384, 512]
    assert met == ["pretrained-v0"] * 2


def test_the_best_response_and_advice_give_the_same_results():
    assert_as_stored(exploit("tight", hands=6, seed=5, method="local"), "exploit.json", assert_exploit_holds)
    assert_as_stored(
        advise("tight", hole="AsKsQdJd", board="Ts9s3h", actions="r6 c / pot", samples=1000),
        "advice.json",
        assert_advice_holds,
    )


def test_configs_and_hand_histories_are_read_and_written_as_they_were(tmp_path):
    assert Rules.preset(STORED / "game.toml") == Rules(hole_cards=5, hi_lo=True)
    assert Config.load(STORED / "training.toml").ppo.size_mixing == 0.5
    phh.write(tmp_path / "again.phhs", ((replay.hand, replay.names) for replay in phh.read(STORED / "hands.phhs")))
    assert (tmp_path / "again.phhs").read_text() == (STORED / "hands.phhs").read_text()


RESUME = """
from importlib.machinery import SourceFileLoader as Loader

def get_code(loader, name, usual=Loader.get_code):
    if name != "omaha_env.game.rules":
        return usual(loader, name)
    source = loader.get_source(name).replace("    def __post_init__", "    jokers: int = 0\\n    def __post_init__")
    return compile(source, loader.path, "exec")

Loader.get_code = get_code
import omaha_agents, omaha_env
assert omaha_env.Rules().to_dict()["jokers"] == 0
print(omaha_agents.match(["pretrained", "tight"], hands=2100, seed=5, reruns=False, checkpoint="match").hands)
print(omaha_agents.train("run", resume=True, steps=257).steps)
"""


def test_they_still_resume_once_the_rules_have_a_new_field(tmp_path):
    for name in ("match", "run"):
        shutil.copytree(STORED / name, tmp_path / name)
    config = tmp_path / "run" / "config.toml"
    config.write_text(config.read_text().replace('game = "plo"', 'game = "since-deleted.toml"'))
    result = python("-c", RESUME, cwd=tmp_path)
    assert result.stdout.split() == ["2100", "384"], result.stderr
