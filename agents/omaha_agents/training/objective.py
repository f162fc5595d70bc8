"""Where PPO is fitted to poker: what its networks see, the entropy bonus, and the scale of advantages."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import MlpExtractor
from stable_baselines3.common.vec_env import VecEnvWrapper

from omaha_agents.envs.sb3 import OmahaVecEnv
from omaha_agents.policies import Encoder
from omaha_agents.training.modules import NEVER, PolicyModule
from omaha_env import ActionMenu


class EncodedTables(VecEnvWrapper):
    """Observations are encoded and rewards scaled. The infos are empty: no hand is cut short, so PPO needs none.

    `with_plain` puts the plain fields after the encoded ones, for a policy that reads those itself.
    """

    def __init__(self, env: OmahaVecEnv, reward_scale: float, with_plain: bool = False) -> None:
        self.solo, self._encoder, self._reward_scale = env.solo, Encoder(env.solo.rules), reward_scale
        self._plain = self._encoder.layout.size * with_plain
        super().__init__(env, spaces.Box(-np.inf, np.inf, (self._encoder.size + self._plain,), np.float32))

    def reset(self) -> np.ndarray:
        return self._encode(np.asarray(self.venv.reset()))

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        step = self.solo.step(self._actions, final_observation=False)
        return self._encode(step.observation), step.reward * self._reward_scale, step.done, [{}] * self.num_envs

    def _encode(self, observations: np.ndarray) -> np.ndarray:
        inputs = self._encoder(observations)
        return np.hstack([inputs, observations[:, : self._plain]]) if self._plain else inputs


class PokerNetwork(MaskableActorCriticPolicy):
    """Its entropy is that of folding, calling or raising, less a penalty for preferring some bet sizes to others.

    Plain entropy counts each size as a choice of its own, and so pays the policy to raise with anything.
    """

    def __init__(self, *arguments: Any, size_mixing: float, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.size_mixing = size_mixing

    @property
    def actor_layers(self) -> list[torch.nn.Linear]:
        return [each for each in (*self.mlp_extractor.policy_net, self.action_net) if isinstance(each, torch.nn.Linear)]

    def logits_and_values(self, obs: torch.Tensor, masks: Any) -> tuple[torch.Tensor, torch.Tensor]:
        latent, value_latent = self.mlp_extractor(obs)
        return self.action_net(latent), self.value_net(value_latent)

    def evaluate_actions(
        self, obs: torch.Tensor, actions: torch.Tensor, action_masks: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        assert action_masks is not None
        logits, values = self.logits_and_values(obs, action_masks)
        log_chances = logits.masked_fill(action_masks == 0, NEVER).log_softmax(dim=1)
        chances = log_chances.exp()
        surprises = -chances * log_chances
        raising = chances[:, ActionMenu.LEAST :].sum(dim=1)
        raise_surprise = -raising * (raising + 1e-12).log()
        sizes = action_masks[:, ActionMenu.LEAST :].sum(dim=1).clamp(min=1)
        # The chance of a raise, times the divergence of its size from an even mix.
        unevenness = raising * sizes.log() + raise_surprise - surprises[:, ActionMenu.LEAST :].sum(dim=1)
        entropy = surprises[:, : ActionMenu.LEAST].sum(dim=1) + raise_surprise - self.size_mixing * unevenness
        return values, log_chances.gather(1, actions[:, None])[:, 0], entropy


class TunedNetwork(PokerNetwork):
    """The actor is an earlier policy, which learns at `pace` times the rate of the new value network."""

    def __init__(self, *arguments: Any, actor: PolicyModule, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.actor, self.pace, self._encoded = actor, 0.0, Encoder(actor.rules).size
        del self.action_net
        self.mlp_extractor = MlpExtractor(self._encoded, self.net_arch, self.activation_fn, self.device)
        critic = [*self.mlp_extractor.parameters(), *self.value_net.parameters()]
        groups = [{"params": critic}, {"params": list(actor.parameters())}]
        self.optimizer = self.optimizer_class(groups, **self.optimizer_kwargs)
        self.optimizer.register_step_pre_hook(self._slow_actor)

    def forward(
        self, obs: torch.Tensor, deterministic: bool = False, action_masks: np.ndarray | None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        logits, values = self.logits_and_values(obs, action_masks)
        chances = torch.distributions.Categorical(logits=logits)
        return (actions := chances.sample()), values, chances.log_prob(actions)

    def predict_values(self, obs: Any) -> torch.Tensor:
        return self.value_net(self.mlp_extractor.forward_critic(obs[:, : self._encoded]))

    def logits_and_values(self, obs: torch.Tensor, masks: Any) -> tuple[torch.Tensor, torch.Tensor]:
        return self.actor(obs[:, self._encoded :], masks), self.predict_values(obs)

    def _slow_actor(self, optimizer: torch.optim.Optimizer, *_: Any) -> None:
        """SB3 gives every group the one rate."""
        critic, actor = optimizer.param_groups
        actor["lr"] = self.pace * critic["lr"]


class PotScaledBuffer(MaskableRolloutBuffer):
    """Scaling all of one decision's advantages alike leaves its best action the same, and evens out the noise."""

    def __init__(self, *arguments: Any, pot_power: float, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._pot_power = pot_power

    def compute_returns_and_advantage(self, last_values: torch.Tensor, dones: np.ndarray) -> None:
        super().compute_returns_and_advantage(last_values, dones)
        self.advantages /= Encoder.pots(self.observations) ** self._pot_power

    @staticmethod
    def swap_and_flatten(arr: np.ndarray) -> np.ndarray:
        """Batches are shuffled anyway, so this spares SB3 a copy of the whole rollout in another order."""
        return arr.reshape(arr.shape[0] * arr.shape[1], -1)
