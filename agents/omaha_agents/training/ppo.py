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
from omaha_agents.training.adam import AdamSteps
from omaha_agents.training.gradients import LOSS, MEASURES, Stack, draw_actions, write_slopes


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
    """For EncodedTables and a PokerNetwork on the processor. It calls no callback."""

    def collect_rollouts(
        self, env: Any, callback: Any, rollout_buffer: Any, n_rollout_steps: int, use_masking: bool = True
    ) -> bool:
        actor, critic = self._stacks()
        rollout_buffer.reset()
        for _ in range(n_rollout_steps):
            seen, masks = np.asarray(self._last_obs), env.solo.action_masks()
            actions, log_chances = np.empty(len(seen), np.int64), np.empty(len(seen), np.float32)
            draw_actions(actor.forward(seen), masks, np.random.random(len(seen)), actions, log_chances)  # noqa: NPY002
            judged = torch.from_numpy(critic.forward(seen)), torch.from_numpy(log_chances)
            self._last_obs, rewards, dones, _ = env.step(actions)
            rollout_buffer.add(seen, actions, rewards, self._last_episode_starts, *judged, action_masks=masks)
            self._last_episode_starts = dones
            self.num_timesteps += len(seen)
        last_values = torch.from_numpy(critic.forward(np.asarray(self._last_obs)))
        rollout_buffer.compute_returns_and_advantage(last_values, self._last_episode_starts)
        return True

    def train(self) -> None:
        (actor, critic), measures, loss = self._stacks(), np.zeros(1, MEASURES), self._loss()
        adam = AdamSteps(self.policy.optimizer, self.max_grad_norm)
        self._update_learning_rate(self.policy.optimizer)
        for inputs, masks, actions, log_chances, advantages, returns in self._batches():
            logits, values = actor.forward(inputs), critic.forward(inputs)
            advantages = (advantages - advantages.mean()) / (advantages.std(ddof=1) + np.float32(1e-8))
            write_slopes(loss, masks, actions, log_chances, advantages, returns, logits, values, measures)
            actor.backward(logits)
            critic.backward(values)
            adam.step()
        self._n_updates += self.n_epochs
        self._record(measures[0])

    def _stacks(self) -> tuple[Stack, Stack]:
        network: Any = self.policy
        return Stack(network.actor_layers), Stack(network.critic_layers)

    def _loss(self) -> np.ndarray:
        clip_range = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        return np.array([(clip_range, self.ent_coef, self.vf_coef, self.policy.size_mixing)], LOSS)

    def _batches(self) -> Iterator[list[np.ndarray]]:
        """Those of `rollout_buffer.get`, which would first copy the whole rollout into another order."""
        buffer: Any = self.rollout_buffer
        masks, actions = buffer.action_masks.astype(np.int8), buffer.actions[..., 0].astype(np.int64)
        columns = buffer.observations, masks, actions, buffer.log_probs, buffer.advantages, buffer.returns
        count = self.n_steps * self.n_envs
        size = self.batch_size or count
        for _ in range(self.n_epochs):
            tables, steps = np.divmod(np.random.permutation(count), self.n_steps)  # noqa: NPY002
            for first in range(0, count, size):
                batch = slice(first, first + size)
                places = steps[batch] * self.n_envs + tables[batch]
                yield [column.reshape(count, *column.shape[2:]).take(places, axis=0) for column in columns]

    def _record(self, sums: np.void) -> None:
        buffer, loss = self.rollout_buffer, self._loss()[0]
        means = {name: sums[name] / (buffer.values.size * self.n_epochs) for name in MEASURES.names or ()}
        rest = self.ent_coef * means["entropy_loss"] + self.vf_coef * means["value_loss"]
        means["loss"], means["n_updates"] = means["policy_gradient_loss"] + rest, self._n_updates
        means["explained_variance"] = explained_variance(buffer.values.ravel(), buffer.returns.ravel())
        for name, value in (means | {"clip_range": loss["clip_range"]}).items():
            self.logger.record(f"train/{name}", value)
