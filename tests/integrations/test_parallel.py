import pickle

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

from omaha_env import PRESETS, env
from omaha_env.envs.parallel import parallel_env

WAITING = [0, 1, 0, 0, 0, 0, 0]
OPTIONS = [
    {"players": 6, "plain": True},
    {"exact": True, "illegal": "check_or_fold"},
    {"players": 4, "stacks": 12, "session_hands": 30, "rebuy": False},
    {"players": 3, "session_hands": 5},
]


def dealt(**options):
    """Seat 1 is to act, and may not take action 3."""
    game = parallel_env(**options)
    game.reset(seed=0, options={"button": 1})
    return game


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "options"), [*((name, {}) for name in PRESETS), *(("omaha", x) for x in OPTIONS)])
def test_pettingzoos_own_tests(name, options):
    def make():
        return pettingzoo.make("parallel", f"omaha_env/{name}-v1", **options)

    parallel_api_test(make())
    parallel_seed_test(make)


@pytest.mark.parametrize("options", [{}, OPTIONS[0], *OPTIONS[2:]])
def test_it_is_the_aec_game(options):
    game, turns = parallel_env("plo8", **options), env("plo8", **options)
    for seed in range(6):
        observations, infos = game.reset(seed=seed)
        turns.reset(seed=seed)
        turns.action_space("player_0").seed(seed)
        owed = dict.fromkeys(game.agents, 0.0)
        for agent in turns.agent_iter():
            seen, reward, terminated, truncated, _ = turns.last()
            assert reward == pytest.approx(owed[agent])
            if terminated or truncated:
                assert agent not in game.agents
                turns.step(None)
                continue
            assert game.actor == agent
            assert data_equivalence(observations[agent], seen, exact=True)
            for other in set(game.agents) - {agent}:
                assert np.array_equal(observations[other]["observation"], turns.observe(other)["observation"])
                assert observations[other]["action_mask"].tolist() == infos[other]["action_mask"].tolist() == WAITING
            action = turns.action_space("player_0").sample(seen["action_mask"])
            turns.step(action)
            observations, rewards, terminations, truncations, infos = game.step({agent: action})
            assert (terminations, truncations) == (turns.terminations, turns.truncations)
            owed[agent] = 0.0
            owed |= {each: owed[each] + paid for each, paid in rewards.items()}


def test_a_seat_is_told_nothing_of_the_other_hand():
    def seen_by_seat_0(other_hole):
        game = parallel_env()
        returns = [game.reset(seed=0, options={"holes": ["AsKsQdJd", other_hole], "board": "2c7d9h", "button": 1})]
        returns += [game.step(dict.fromkeys(game.agents, action)) for action in (1, 1, 2, 0)]
        assert not game.agents
        return [[part["player_0"] for part in returned] for returned in returns]

    assert data_equivalence(seen_by_seat_0("9s9d8c8d"), seen_by_seat_0("3c3d4h5h"), exact=True)


def test_it_has_plain_spaces_and_the_infos_that_torchrl_takes():
    game = parallel_env()
    _, infos = game.reset(seed=0)
    assert all(type(game.action_space(agent)) is gymnasium.spaces.Discrete for agent in game.agents)
    assert [list(info) for info in infos.values()] == [["action_mask"]] * 2
    actor = game.actor
    _, rewards, _, _, infos = game.step({actor: 3})
    assert (rewards[actor], infos[actor]["illegal_action"], game.actor) == (-0.5, True, None)
    strict = dealt(illegal="raise")
    with pytest.raises(ValueError, match="is illegal"):
        strict.step({strict.actor: 3})


def test_waiting_players_actions_are_ignored():
    assert data_equivalence(dealt().step({"player_0": 0, "player_1": 1}), dealt().step({"player_1": 1}), exact=True)


@pytest.mark.parametrize(
    ("actions", "illegal", "message"),
    [
        ({"player_1": 3}, "raise", "legal actions are 0"),
        *(({"player_1": action}, "check_or_fold", "is illegal") for action in (-1, 7, 1.5, np.nan, None)),
        ({"player_0": 1}, "raise", "player_1 is to act"),
        ({"player_1": 1, "player1": 1}, "raise", "unknown agent"),
        (1, "raise", "must be a dict"),
    ],
)
def test_wrong_actions_change_nothing(actions, illegal, message):
    game = dealt(illegal=illegal)
    with pytest.raises(ValueError, match=message):
        game.step(actions)
    assert data_equivalence(game.step({"player_1": 1}), dealt().step({"player_1": 1}), exact=True)


def test_an_illegal_action_may_be_forgiven():
    _, rewards, _, _, infos = dealt(illegal="check_or_fold").step({"player_1": 3})
    assert rewards == {"player_0": 0.5, "player_1": -0.5}
    assert ["illegal_action" in info for info in infos.values()] == [False, True]


def test_steps_before_reset_and_after_the_end_are_refused():
    finished = dealt()
    finished.step({"player_1": 0})
    for game in (parallel_env(), finished):
        with pytest.raises(ValueError, match="call reset"):
            game.step({"player_1": 1})


def test_a_pickle_keeps_the_hand_and_the_state():
    game = dealt(render_mode="ansi")
    twin = pickle.loads(pickle.dumps(game))
    assert data_equivalence(game.step({"player_1": 6}), twin.step({"player_1": 6}), exact=True)
    assert twin.state() in twin.state_space
    assert twin.render() == str(game.hand)
