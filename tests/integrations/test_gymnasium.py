import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from omaha_agents.envs.gym_single import SoloEnv
from omaha_env import PRESETS
from tests.support import BUTTON_ON_SEAT_1, python

PLO = "omaha_env/plo-v1"


def play(env, seed, hands):
    """Every return of some hands of random legal play."""
    env.action_space.seed(seed)
    seen = []
    for hand in range(hands):
        seen.append(env.reset(seed=None if hand else seed))
        while len(seen[-1]) == 2 or not seen[-1][2]:
            seen.append(env.step(env.action_space.sample(seen[-1][-1]["action_mask"])))
    return seen


def checked_to(**options):
    """An environment in which the learner may check, and so may not fold."""
    env = gymnasium.make(PLO, opponents="call", seat=0, **options)
    assert env.reset(seed=BUTTON_ON_SEAT_1)[1]["action_mask"][0] == 0
    return env


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["omaha", *PRESETS])
def test_every_id_passes_check_env(name):
    check_env(gymnasium.make(f"omaha_env/{name}-v1", opponents="random").unwrapped, skip_render_check=True)


@pytest.mark.filterwarnings("error", "ignore:.*prints text instead")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"players": 6, "opponents": ["tight", "maniac"], "plain": True},
        {"exact": True},
        {"session_hands": 3, "opponents": "adaptive"},
    ],
)
def test_check_env_with_options_and_rendering(options, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    check_env(gymnasium.make(PLO, **options).unwrapped, skip_render_check=bool(options))


def test_importing_omaha_env_registers_without_importing_the_agents():
    code = f"import sys, gymnasium, omaha_env; gymnasium.spec({PLO!r}); print('omaha_agents' in sys.modules)"
    assert python("-c", code).stdout == "False\n"


def test_nothing_survives_a_seed():
    env = gymnasium.make(PLO, players=3, opponents=["random", "maniac"])
    first, other = play(env, 1, 8), play(env, 2, 3)
    assert data_equivalence(first, play(env, 1, 8), exact=True)
    assert not np.array_equal(first[0][0], other[0][0])


def test_unseeded_environments_differ():
    assert len({SoloEnv(opponents="call").reset()[0].tobytes() for _ in range(4)}) > 1


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alike(clone):
    env = SoloEnv(opponents="random", players=3)
    env.reset(seed=3)
    twin = clone(env)
    assert data_equivalence([env.step(1), env.reset()], [twin.step(1), twin.reset()], exact=True)


def test_two_players_who_only_fold_break_even():
    env = gymnasium.wrappers.RecordEpisodeStatistics(SoloEnv(opponents="fold", seat=0))
    for hand in range(20):
        _, info = env.reset(seed=None if hand else 0)
        assert env.step(info["action_mask"].argmax())[2]
    assert sorted(env.return_queue) == [-0.5] * 10 + [0.5] * 10


@pytest.mark.parametrize("action", [0, 1, 6])
def test_a_walk_is_an_episode_of_one_step_that_any_action_collects(action):
    env = SoloEnv(opponents="fold", seat=0)
    seen, info = env.reset(seed=BUTTON_ON_SEAT_1)
    assert (info["action_mask"].tolist(), env.layout.decode(seen)["live"]) == ([0, 1, 0, 0, 0, 0, 0], [0])
    last, reward, terminated, _, info = env.step(action)
    assert (reward, terminated, info["illegal_action"], info["skipped_hands"]) == (0.5, True, False, 0)
    assert np.array_equal(last, seen)


@pytest.mark.parametrize(("options", "ending"), [({}, [False, True]), ({"stacks": 4, "rebuy": False}, [True, False])])
def test_a_session_is_truncated_only_when_its_hands_run_out(options, ending):
    env, ends = SoloEnv(opponents="maniac", session_hands=30, **options), [False, False]
    env.reset(seed=0)
    while not any(ends):
        _, _, *ends, _ = env.step(1)
    assert ends == ending


def test_skipped_hands_complete_the_win_rate():
    """Against a player who always folds, every other hand is a walk that the learner never sees."""
    env = SoloEnv(opponents="fold", seat=0, redeal=True)
    infos = [env.reset(seed=None if hand else BUTTON_ON_SEAT_1)[1] for hand in range(5)]
    assert [(info["skipped_hands"], info["skipped_reward"]) for info in infos] == [(1, 0.5)] * 5
    _, reward, terminated, _, info = env.step(2)
    assert (reward, terminated, info["skipped_hands"]) == (1, True, 0)


def test_the_registered_id_checks_or_folds_and_says_so():
    forgiven, checked = checked_to().step(0), checked_to().step(1)
    assert (forgiven[-1]["illegal_action"], checked[-1]["illegal_action"]) == (True, False)
    assert data_equivalence(forgiven[:-1], checked[:-1], exact=True)

    env = gymnasium.make(PLO, opponents="call", seat=1)
    assert not env.reset(seed=BUTTON_ON_SEAT_1)[1]["action_mask"][3]
    _, reward, terminated, _, info = env.step(3)
    assert (reward, terminated, info["illegal_action"]) == (-0.5, True, True)


def test_the_class_raises_unless_told_otherwise():
    direct = SoloEnv(opponents="call", seat=0)
    direct.reset(seed=BUTTON_ON_SEAT_1)
    for env in (direct, checked_to(illegal="raise")):
        with pytest.raises(ValueError, match=r"action 0 is illegal .* legal actions are 1 \(check\)"):
            env.step(0)
        assert data_equivalence(env.step(1), checked_to().step(1), exact=True)


@pytest.mark.parametrize("action", [-1, 7, 2**70, 1.5, float("nan"), True, "call", None, [1, 1]])
def test_what_is_no_action_is_refused_even_when_forgiving(action):
    env = checked_to().unwrapped
    with pytest.raises(ValueError, match="an action is an integer from 0 to 6"):
        env.step(action)
    assert data_equivalence(env.step(np.array(1)), checked_to().step(1), exact=True)


def test_steps_before_reset_and_after_the_end_are_refused():
    env = SoloEnv(opponents="call", seat=1, render_mode="ansi")
    for too_early in (lambda: env.step(1), env.action_masks, env.render):
        with pytest.raises(ValueError, match="call reset"):
            too_early()
    env.reset(seed=BUTTON_ON_SEAT_1)
    assert env.step(0)[2]
    with pytest.raises(ValueError, match="is over: call reset"):
        env.step(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"player": 6}, "did you mean 'players'"),
        ({"opponents": "equty"}, "did you mean 'equity'"),
        ({"illegal": "ignore"}, "raise, check_or_fold"),
        ({"seat": 2}, "seat must be"),
        ({"auto_reset": True}, "unknown option"),
    ],
)
def test_wrong_options_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        gymnasium.make(PLO, **options)


def test_cards_to_fix_are_not_silently_ignored():
    with pytest.raises(ValueError, match=r"use omaha_env\.env"):
        SoloEnv().reset(options={"holes": ["AsKsQdJd"]})


def test_rendering_shows_only_the_learners_cards():
    env = SoloEnv(opponents="call", players=3, render_mode="ansi")
    for seed in range(4):
        observation, _ = env.reset(seed=seed)
        assert " ".join(env.layout.decode(observation)["hole"]) in env.render()
        assert env.render().count("?? ?? ?? ??") == 2


def test_maskable_ppo_finds_the_masks():
    from sb3_contrib import MaskablePPO

    env = gymnasium.make(PLO, opponents="random", illegal="raise")
    assert MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1).learn(64).num_timesteps == 64
