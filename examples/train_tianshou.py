"""Train Tianshou's PPO, with masks, in the Gymnasium environment against a scripted opponent."""

from functools import partial
from typing import Any

import gymnasium
import numpy as np
import torch
from common import REWARD_SCALE, evaluate, masked, network, options
from tianshou.algorithm import PPO
from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OnPolicyTrainerParams

import omaha_env  # noqa: F401 (it registers the ids)

TABLES, ROLLOUT = 32, 2048


def make_env(game: str) -> gymnasium.Env[Any, Any]:
    """Tianshou shows a network only the observation, so the mask goes in there."""
    env = gymnasium.make(f"omaha_env/{game}-v1", opponents="equity", all_in_ev=True, runouts=16, illegal="raise")
    action_masks = env.get_wrapper_attr("action_masks")
    masks = gymnasium.spaces.Box(0, 1, (env.get_wrapper_attr("menu").size,), np.int8)
    env = gymnasium.wrappers.TransformObservation(
        env,
        lambda observation: {"observation": observation, "action_mask": action_masks()},
        gymnasium.spaces.Dict({"observation": env.observation_space, "action_mask": masks}),
    )
    return gymnasium.wrappers.TransformReward(env, lambda reward: float(reward) * REWARD_SCALE)


class Actor(torch.nn.Module):
    def __init__(self, inputs: int, actions: int) -> None:
        super().__init__()
        self.logits = network(inputs, actions)

    def forward(self, seen: Batch, state: Any = None, info: Any = None) -> tuple[torch.Tensor, Any]:
        return masked(self.logits(torch.as_tensor(seen.observation)), torch.as_tensor(seen.action_mask)), state


class Critic(torch.nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.value = network(inputs, 1)

    def forward(self, seen: Batch) -> torch.Tensor:
        return self.value(torch.as_tensor(seen.observation))


def main() -> None:
    arguments = options(__doc__, steps=100_000).parse_args()
    torch.manual_seed(arguments.seed)
    np.random.seed(arguments.seed)  # noqa: NPY002 (Tianshou shuffles with the global generator)
    envs = DummyVectorEnv([partial(make_env, arguments.game)] * TABLES)
    envs.seed(arguments.seed)
    inputs, actions = envs.get_env_attr("layout")[0].size, envs.get_env_attr("action_space")[0]

    actor = Actor(inputs, actions.n)
    ppo = PPO(
        policy=DiscreteActorPolicy(actor=actor, action_space=actions),
        critic=Critic(inputs),
        optim=AdamOptimizerFactory(lr=1e-3),
        gamma=1.0,
        ent_coef=0.01,
        max_batchsize=ROLLOUT,
    )
    evaluate("Untrained", actor.logits, arguments)
    collector = Collector(ppo, envs, VectorReplayBuffer(ROLLOUT, TABLES))
    ppo.run_training(
        OnPolicyTrainerParams(
            training_collector=collector,
            max_epochs=1,
            epoch_num_steps=arguments.steps,
            collection_step_num_env_steps=ROLLOUT,
            update_step_num_repetitions=4,
            batch_size=512,
            show_progress=False,
            verbose=False,
        )
    )
    evaluate(f"After {collector.collect_step:,} steps", actor.logits, arguments)


if __name__ == "__main__":
    main()
