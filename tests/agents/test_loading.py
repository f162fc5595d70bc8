from unittest import mock

import numpy as np
import pytest

from omaha_agents import AgentError, load
from omaha_agents.policies import pretrained
from omaha_env import env
from tests.bots.support import program

BOTS = """
import numpy as np
from omaha_agents import Agent

def function(observation):
    return 1

def mixed(observation):
    return np.eye(len(observation["action_mask"]))[1]

class Subclass(Agent):
    def probabilities(self, observations, masks):
        return np.eye(self.menu.size)[np.ones(len(masks), int)]

class Plain:
    def act(self, observation):
        return np.int64(1)

instance = Plain()
"""


@pytest.fixture
def seen():
    game = env()
    game.reset(seed=0)
    return game.last()[0]


@pytest.mark.parametrize("attribute", ["function", "mixed", "Subclass", "Plain", "instance"])
@pytest.mark.parametrize("source", ["my_bots.py", "my_bots"])
def test_a_users_bot_loads(tmp_path, monkeypatch, seen, source, attribute):
    (tmp_path / "my_bots.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    agent = load(f"{source}:{attribute}", "plo")
    assert (agent.name, agent.act(seen)) == (f"{source}:{attribute}", 1)


def test_names_take_any_letter_case_and_seeds_repeat(seen):
    first, second, third = (load(name, "PLO", seed) for name, seed in (("Random", 1), ("RANDOM", 1), ("random", 2)))
    actions = [[agent.act(seen) for _ in range(30)] for agent in (first, second, third)]
    assert actions[0] == actions[1] != actions[2]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tihgt", "did you mean 'tight'.*fold, call, random, maniac"),
        ("absent.py:bot", "no file absent.py"),
        ("absent_module:bot", "No module named"),
        ("math:sqrtt", "did you mean 'sqrt'"),
        ("math:pi", "not an agent"),
    ],
)
def test_an_unknown_agent_is_explained(name, cause):
    with pytest.raises(ValueError, match=cause):
        load(name, "plo")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: 3, r"illegal action 3; the legal ones were \[0, 1, 2"),
        (lambda: -1, "illegal action -1"),
        (lambda: float("nan"), "illegal action nan"),
        (lambda: np.full(7, np.nan), "NaN"),
        (lambda: [2, -1, 0, 0, 0, 0, 0], "negative"),
        (lambda: [1, 1, 0, 0, 0, 0, 0], "sum to 2"),
    ],
)
def test_a_faulty_bot_is_named(seen, answer, cause):
    def faulty(_):
        return answer()

    with pytest.raises(AgentError, match=f"'faulty' .*{cause}"):
        load(faulty, "plo").act(seen)


def test_an_observation_of_another_game_is_refused(seen):
    with pytest.raises(ValueError, match="Courchevel"):
        load("call", "courchevel").act(seen)
    with pytest.raises(ValueError, match="environment's menu"):
        load("call", "nlo").act(seen)
    with pytest.raises(ValueError, match="5 hole cards, not 4"):
        load("equity", "plo5").act(seen)
    with pytest.raises(ValueError, match="another game"):
        load(load("call", "plo"), "plo8")


def test_a_bot_cannot_change_the_callers_observation(seen):
    def scribbler(observation):
        observation["observation"] *= 100
        observation["action_mask"][:] = 0
        return 1

    before = {name: array.tolist() for name, array in seen.items()}
    load(scribbler, "plo").act(seen)
    assert {name: array.tolist() for name, array in seen.items()} == before


def test_a_file_may_name_a_policy_or_a_mixture_of_programs(tmp_path, seen):
    lines = (
        "from omaha_agents import Mixture, load",
        "policy = load('pretrained-v0', 'plo').policy",
        f"mixture = Mixture([{program(tmp_path, 'pass')!r}])",
    )
    (file := tmp_path / "mine.py").write_text("\n".join(lines))
    assert load(f"{file}:policy", "plo").act(seen) == load("pretrained-v0", "plo").act(seen)
    with pytest.raises(ValueError, match="move_seconds must be"):
        load(f"{file}:mixture", "plo", move_seconds=-1)


@pytest.mark.parametrize("generation", pretrained.GENERATIONS)
def test_each_shipped_file_is_found_by_its_game_and_opens_no_other_games(generation):
    for policy in pretrained._shipped(generation):
        with mock.patch.object(pretrained, "_policy_in", wraps=pretrained._policy_in) as opened:
            assert pretrained.pretrained_policy(policy.rules, generation) is policy
        assert opened.call_count <= 2
