"""The tables as PPO's networks see them."""

from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnvWrapper

from omaha_agents.envs.sb3 import OmahaVecEnv
from omaha_agents.policies import Encoder


class EncodedTables(VecEnvWrapper):
    """Observations are encoded and rewards scaled. The infos are empty: no hand is cut short, so PPO needs none."""

    def __init__(self, env: OmahaVecEnv, reward_scale: float) -> None:
        self.solo, self._encode, self._reward_scale = env.solo, Encoder(env.solo.rules), reward_scale
        super().__init__(env, spaces.Box(-np.inf, np.inf, (self._encode.size,), np.float32))

    def reset(self) -> np.ndarray:
        return self._encode(np.asarray(self.venv.reset()))

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        step = self.solo.step(self._actions, final_observation=False)
        return self._encode(step.observation), step.reward * self._reward_scale, step.done, [{}] * self.num_envs
