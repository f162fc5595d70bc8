"""The two places where PPO is fitted to poker: the entropy bonus and the scale of advantages."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

from omaha_agents.policies import Encoder
from omaha_env import ActionMenu


class PokerNetwork(MaskableActorCriticPolicy):
    """Its entropy is that of folding, calling or raising, less a penalty for preferring some bet sizes to others.

    Plain entropy counts each size as a choice of its own, and so pays the policy to raise with anything.
    """

    def __init__(self, *arguments: Any, size_mixing: float, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._size_mixing = size_mixing

    def judge(self, inputs: torch.Tensor, masks: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The values, and the log chances with a row for each action: torch is slow along a short last axis."""
        latent, value_latent = self.mlp_extractor(inputs)
        logits = self.action_net(latent).T.contiguous()
        return self.value_net(value_latent), logits.masked_fill(masks.T == 0, -1e8).log_softmax(dim=0)

    def evaluate_actions(
        self, obs: torch.Tensor, actions: torch.Tensor, action_masks: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        assert action_masks is not None
        masks = action_masks.T.contiguous()
        values, log_chances = self.judge(obs, masks.T)
        chances = log_chances.exp()
        log_raising = (chances[ActionMenu.LEAST :].sum(dim=0) + 1e-12).log()
        sizes = masks[ActionMenu.LEAST :].sum(dim=0).clamp(min=1)
        # A raise counts as one action, less the divergence of its size from an even mix.
        raises = log_raising + self._size_mixing * (log_chances[ActionMenu.LEAST :] - log_raising + sizes.log())
        entropy = -(chances * torch.cat([log_chances[: ActionMenu.LEAST], raises])).sum(dim=0)
        return values, log_chances.gather(0, actions[None])[0], entropy


class PotScaledBuffer(MaskableRolloutBuffer):
    """Scaling all of one decision's advantages alike leaves its best action the same, and evens out the noise."""

    def __init__(self, *arguments: Any, pot_power: float, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._pot_power = pot_power

    def compute_returns_and_advantage(self, last_values: torch.Tensor, dones: np.ndarray) -> None:
        super().compute_returns_and_advantage(last_values, dones)
        self.advantages /= Encoder.pots(self.observations) ** self._pot_power
