"""MaskablePPO for many tables and a small network, where SB3's bookkeeping would cost more than the learning."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.utils import explained_variance
from stable_baselines3.common.vec_env import VecEnvWrapper

from omaha_agents.envs.sb3 import OmahaVecEnv
from omaha_agents.policies import Encoder
from omaha_env import sample_actions


class EncodedTables(VecEnvWrapper):
    """The tables as the networks see them."""

    def __init__(self, env: OmahaVecEnv, reward_scale: float) -> None:
        self.solo, self._encode, self._reward_scale = env.solo, Encoder(env.solo.rules), reward_scale
        self.solo._shows_ends = False  # no hand is cut short, so PPO has no use for them
        super().__init__(env, spaces.Box(-np.inf, np.inf, (self._encode.size,), np.float32))

    def reset(self) -> np.ndarray:
        return self._encode(np.asarray(self.venv.reset()))

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        step = self.solo.step(self._actions)
        return self._encode(step.observation), step.reward * self._reward_scale, step.done, [{}] * self.num_envs


class TablesPPO(MaskablePPO):
    """For EncodedTables and a PokerNetwork. It calls no callback. A test holds its updates to SB3's own."""

    def collect_rollouts(
        self, env: Any, callback: Any, rollout_buffer: Any, n_rollout_steps: int, use_masking: bool = True
    ) -> bool:
        network: Any = self.policy
        rng = np.random.default_rng(np.random.randint(2**32, dtype=np.int64))  # noqa: NPY002 (SB3 seeds that one)
        rollout_buffer.reset()
        with torch.no_grad():
            for _ in range(n_rollout_steps):
                masks = env.solo.action_masks()
                values, log_chances = network.judge(self._tensor(self._last_obs), self._tensor(masks))
                actions = sample_actions(log_chances.exp().T.cpu().numpy(), rng)
                chosen = log_chances.gather(0, self._tensor(actions)[None])[0]
                inputs, rewards, dones, _ = env.step(actions)
                rollout_buffer.add(
                    self._last_obs, actions, rewards, self._last_episode_starts, values, chosen, action_masks=masks
                )
                self._last_obs, self._last_episode_starts = inputs, dones
                self.num_timesteps += env.num_envs
            last_values = network.predict_values(self._tensor(self._last_obs))
        rollout_buffer.compute_returns_and_advantage(last_values, self._last_episode_starts)
        return True

    def train(self) -> None:
        network: Any = self.policy
        buffer, parameters, measures = self.rollout_buffer, list(network.parameters()), []
        clip = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        self._update_learning_rate(network.optimizer)
        for _ in range(self.n_epochs):
            for inputs, actions, old_log_chances, advantages, returns, masks in self._batches():
                values, log_chances, entropy = network.evaluate_actions(inputs, actions, masks)
                advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
                change = log_chances - old_log_chances
                ratio = change.exp()
                gain = torch.min(advantages * ratio, advantages * ratio.clamp(1 - clip, 1 + clip))
                errors = (values[:, 0] - returns).square()
                loss = (self.vf_coef * errors - gain - self.ent_coef * entropy).mean()
                network.optimizer.zero_grad()
                loss.backward()
                torch.nn.utils.clip_grad_norm_(parameters, self.max_grad_norm, foreach=True)
                network.optimizer.step()
                measures.append([each.detach() for each in (entropy, gain, errors, change)])
        self._n_updates += self.n_epochs

        entropy, gain, errors, change = (torch.cat(each) for each in zip(*measures, strict=True))
        statistics = {
            "entropy_loss": -entropy.mean(),
            "policy_gradient_loss": -gain.mean(),
            "value_loss": errors.mean(),
            "approx_kl": (change.expm1() - change).mean(),
            "clip_fraction": (change.expm1().abs() > clip).float().mean(),
            "loss": loss.detach(),
            "explained_variance": explained_variance(buffer.values.ravel(), buffer.returns.ravel()),
            "n_updates": self._n_updates,
            "clip_range": clip,
        }
        for name, value in statistics.items():
            self.logger.record(f"train/{name}", float(value))

    def _batches(self) -> Iterator[list[torch.Tensor]]:
        """Those of `rollout_buffer.get`, which would first copy the whole rollout into another order."""
        buffer: Any = self.rollout_buffer
        order = np.random.permutation(self.n_steps * self.n_envs)  # noqa: NPY002
        places = self._tensor(order % self.n_steps * self.n_envs + order // self.n_steps)
        actions = buffer.actions[..., 0].astype(np.int64)
        columns = buffer.observations, actions, buffer.log_probs, buffer.advantages, buffer.returns, buffer.action_masks
        tensors = [self._tensor(column).flatten(0, 1) for column in columns]
        for batch in places.split(self.batch_size):
            yield [tensor.index_select(0, batch) for tensor in tensors]

    def _tensor(self, array: Any) -> torch.Tensor:
        return torch.as_tensor(array, device=self.device)
