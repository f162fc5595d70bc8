"""Stable-Baselines3 models as agents."""

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.wrappers import NormalizeObservation, TransformObservation
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

from omaha_agents import load, match
from omaha_agents.envs.sb3 import OmahaVecEnv
from omaha_env import Rules, Tables
from tests.support import omaha_here


def model_of(tables):
    model = MaskablePPO("MlpPolicy", tables, n_steps=8, batch_size=64, n_epochs=1, seed=0).learn(64)
    model.policy.action_net.weight.data *= 100  # so that its inputs matter
    return model


def saved(model, folder, labelled=True):
    """Up to 0.2, an action space had no label."""
    if not labelled:
        del model.action_space.omaha_label
    model.save(folder / "model.zip")
    return f"sb3:{folder / 'model.zip'}"


def answers_of(agent, step):
    return load(agent, "plo").checked_probabilities(step.observation, step.action_mask)


def its_own_answers(model, observations, masks):
    with torch.no_grad():
        return model.policy.get_distribution(torch.from_numpy(observations), masks).distribution.probs.numpy()


@pytest.mark.parametrize(
    "options", [{}, {"plain": True}, {"plain": True, "features": True}, {"features": False, "pot_fractions": [0.4]}]
)
def test_it_is_given_what_it_was_trained_on(options, tmp_path):
    model = model_of(VecMonitor(OmahaVecEnv("plo", 8, "call", seed=0, **options)))
    agent, own = load(model, "plo"), Tables("plo", 8, seed=0, **options)
    step = own.reset()
    wanted = its_own_answers(model, step.observation, step.action_mask)
    plain = own.layout.without_features(step.observation)
    assert agent.checked_probabilities(plain, step.action_mask) == pytest.approx(wanted, abs=1e-5)
    assert answers_of(saved(model, tmp_path), step) == pytest.approx(wanted, abs=1e-5)
    assert 0 < match([model, "call"], hands=40).agents[0].statistics.pfr < 1


def test_its_normalisation_goes_with_it_to_other_processes():
    tables = VecNormalize(OmahaVecEnv("plo", 8, "call", seed=0))
    model, step = model_of(tables), Tables("plo", 8, seed=0).reset()
    wanted = its_own_answers(model, tables.normalize_obs(step.observation), step.action_mask)
    assert load(model, "plo").checked_probabilities(*step[:2]) == pytest.approx(wanted, abs=1e-5)
    alone, apart = (match([model, "call"], hands=20, workers=workers).agents[0] for workers in (1, 2))
    assert alone.bb_per_100 == pytest.approx(apart.bb_per_100, abs=1e-3)


def test_a_saved_model_needs_its_statistics_and_then_uses_them(tmp_path):
    tables = VecNormalize(OmahaVecEnv("plo", 8, "call"))
    model, step = model_of(tables), Tables("plo", 8, seed=0).reset()
    name, statistics = saved(model, tmp_path), tmp_path / "statistics.pkl"
    tables.save(statistics)
    path, bare = name.removeprefix("sb3:"), OmahaVecEnv("plo", 8, "call")
    for without in (name, MaskablePPO.load(path), MaskablePPO.load(path, bare)):
        with pytest.raises(ValueError, match=r"normalised observations.*sb3:model\.zip,vecnormalize\.pkl"):
            load(without, "plo")
    wanted = its_own_answers(model, tables.normalize_obs(step.observation), step.action_mask)
    for given in (f"{name},{statistics}", MaskablePPO.load(path, VecNormalize.load(statistics, bare))):
        assert answers_of(given, step) == pytest.approx(wanted, abs=1e-5)
    with pytest.raises(ValueError, match="as this model's VecNormalize"):
        load(f"{name},{__file__}", "plo")


def test_scaled_rewards_alone_need_no_statistics(tmp_path):
    model = model_of(VecNormalize(OmahaVecEnv("plo", 8, "call"), norm_obs=False))
    step = Tables("plo", 8, seed=0).reset()
    assert answers_of(saved(model, tmp_path), step) == pytest.approx(its_own_answers(model, *step[:2]), abs=1e-5)


def test_gymnasiums_normalisation_is_used_while_it_is_there(tmp_path):
    env = NormalizeObservation(gymnasium.make("omaha_env/plo-v1", opponents="call"))
    model = MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=0).learn(64)
    model.policy.action_net.weight.data *= 100
    step, env.update_running_mean = Tables("plo", 8, seed=0).reset(), False
    wanted = its_own_answers(model, np.stack([env.observation(row) for row in step.observation]), step.action_mask)
    assert answers_of(model, step) == pytest.approx(wanted, abs=1e-5)
    with pytest.raises(ValueError, match="For NormalizeObservation, give the model while it has its environment"):
        load(saved(model, tmp_path), "plo")
    clipped = TransformObservation(env, lambda seen: seen.clip(-1, 1), env.observation_space)
    with pytest.raises(ValueError, match="normalised and also transformed"):
        load(MaskablePPO("MlpPolicy", clipped), "plo")


def test_one_without_masks_checks_or_folds_as_it_did_in_training():
    env, step = gymnasium.make("omaha_env/plo-v1"), Tables("plo", 1, seed=0).reset()
    assert step.action_mask.tolist() == [[1, 1, 1, 0, 0, 1, 1]]
    assert answers_of(PPO("MlpPolicy", env, seed=0), step)[0] == pytest.approx(
        np.array([3, 1, 1, 0, 0, 1, 1]) / 7, abs=0.02
    )
    greedy = DQN("MlpPolicy", env, buffer_size=10, seed=0)
    for favourite, played in ((3, 0), (6, 6)):
        greedy.q_net.q_net[-1].bias.data = 100 * torch.eye(7)[favourite]
        assert answers_of(greedy, step)[0, played] == 1


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize(
    ("learned", "options", "other"),
    [
        (Rules(), {"plain": True, "features": True}, Rules(players=3)),  # whose plain observation has the same size
        (Rules(players=3), {"plain": True}, Rules()),
        (Rules(), {}, Rules(players=4)),
        (Rules(), {}, Rules(hi_lo=True)),
        (Rules(hole_cards=5), {"plain": True}, Rules()),
    ],
)
def test_another_game_is_refused(learned, options, other, labelled, tmp_path):
    model = model_of(OmahaVecEnv(learned, 8, "call", **options))
    with pytest.raises(ValueError, match=f"trained on {learned.players} seats of {learned.name}"):
        load(model, other)
    name = saved(model, tmp_path, labelled)
    assert load(name, Rules.preset(learned, stacks=50)).menu.size == 7
    with pytest.raises(ValueError, match="another game"):
        load(name, other)


def test_an_unlabelled_model_needs_a_menu_of_its_size(tmp_path):
    with pytest.raises(ValueError, match="has 7 actions"):
        load(saved(model_of(OmahaVecEnv("plo", 8, "call")), tmp_path, labelled=False), "nlo")


def test_a_file_needs_an_opt_in(tmp_path):
    model, path = model_of(OmahaVecEnv("plo", 8, "call", seed=0)), tmp_path / "model.zip"
    model.save(path)
    for given in (path, str(path)):
        with pytest.raises(ValueError, match=r"holds pickles.*give it as sb3:"):
            match([given, "call"])
    assert "holds pickles" in omaha_here("match", path, "call").stderr
    from_file, as_object = (match([each, "call"], hands=20).agents[0] for each in (f"sb3:{path}", model))
    assert from_file.bb_per_100 == as_object.bb_per_100
    with pytest.raises(ValueError, match=r"cannot load .* as a Stable-Baselines3 model"):
        load(f"sb3:{__file__}", "plo")


def test_new_statistics_are_not_taken_for_those_that_it_learned_with(tmp_path):
    model_of(VecNormalize(OmahaVecEnv("plo", 8, "call"))).save(tmp_path / "model.zip")
    with pytest.raises(ValueError, match="has seen none"):
        load(MaskablePPO.load(tmp_path / "model.zip", VecNormalize(OmahaVecEnv("plo", 8, "call"))), "plo")
