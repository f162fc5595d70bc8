"""Stable-Baselines3 models as agents."""

import gymnasium
import numpy as np
import pytest
import torch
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


def its_own_answers(model, observations, masks):
    with torch.no_grad():
        return model.policy.get_distribution(torch.from_numpy(observations), masks).distribution.probs.numpy()


@pytest.mark.parametrize(
    "options", [{}, {"features": True}, {"version": 1}, {"version": 1, "features": False, "pot_fractions": [0.4]}]
)
def test_it_is_given_what_it_was_trained_on(options):
    model = model_of(VecMonitor(OmahaVecEnv("plo", 8, "call", **options)))
    agent, own = load(model, "plo"), Tables("plo", 8, **options)
    step = own.reset()
    wanted = its_own_answers(model, step.observation, step.action_mask)
    plain = own.layout.without_features(step.observation)
    assert agent.checked_probabilities(plain, step.action_mask) == pytest.approx(wanted, abs=1e-5)
    assert 0 < match([model, "call"], hands=40).agents[0].statistics.pfr < 1


def test_its_normalisation_goes_with_it_to_other_processes():
    tables = VecNormalize(OmahaVecEnv("plo", 8, "call", version=1))
    model, step = model_of(tables), Tables("plo", 8, version=1).reset()
    wanted = its_own_answers(model, tables.normalize_obs(step.observation), step.action_mask)
    assert load(model, "plo").checked_probabilities(*step[:2]) == pytest.approx(wanted, abs=1e-5)
    alone, apart = (match([model, "call"], hands=20, workers=workers).agents[0] for workers in (1, 2))
    assert alone.bb_per_100 == pytest.approx(apart.bb_per_100, abs=1e-3)


@pytest.mark.parametrize("algorithm", [PPO, lambda *given: DQN(*given, buffer_size=10)])
def test_one_without_masks_checks_or_folds_as_it_did_in_training(algorithm):
    model, step = algorithm("MlpPolicy", gymnasium.make("omaha_env/plo-v1")), Tables("plo", 4).reset()
    answers = load(model, "plo").checked_probabilities(*step[:2])
    assert answers[0] == pytest.approx(np.array([3, 1, 1, 0, 0, 1, 1]) / 7, abs=0.02) or answers.max() == 1


def test_another_game_is_refused():
    model = model_of(OmahaVecEnv("plo", 8, "call", features=True))
    with pytest.raises(ValueError, match="trained on 2 seats of pot-limit Omaha"):
        load(model, Rules(players=3))  # whose plain observation has the same size
    model.env = None
    with pytest.raises(ValueError, match=r"shape \(299,\).*another game"):
        load(model, Rules(players=4))
    with pytest.raises(ValueError, match="has 7 actions"):
        load(model, "nlo")


def test_a_file_needs_an_opt_in(tmp_path):
    model, path = model_of(OmahaVecEnv("plo", 8, "call", version=1)), tmp_path / "model.zip"
    model.save(path)
    for given in (path, str(path)):
        with pytest.raises(ValueError, match=r"holds pickles.*give it as sb3:"):
            match([given, "call"])
    assert "holds pickles" in omaha_here("match", path, "call").stderr
    from_file, as_object = (match([each, "call"], hands=20).agents[0] for each in (f"sb3:{path}", model))
    assert from_file.bb_per_100 == as_object.bb_per_100
    with pytest.raises(ValueError, match=r"cannot load .* as a Stable-Baselines3 model"):
        load(f"sb3:{__file__}", "plo")
