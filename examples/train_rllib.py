"""Train RLlib's PPO with masks in the PettingZoo environment, against `equity` or by self-play.

It starts a Ray instance of its own, or with --address joins a cluster whose nodes have omaha-env and RLlib installed.
"""

import argparse
from typing import Any, cast

import common
import torch
from ray import cloudpickle, tune
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.multi_rl_module import MultiRLModuleSpec
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv

import omaha_agents
import omaha_env
from omaha_agents.evaluation.execution.ray_cluster import LOCAL, connected_ray

POLICY, RIVAL = "learner", "rival"


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    observation_space: Any
    action_space: Any

    def setup(self) -> None:
        inputs = self.observation_space["observation"].shape[0]
        self.logits, self.value = common.network(inputs, self.action_space.n), common.network(inputs, 1)

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, torch.Tensor]:
        seen = batch[Columns.OBS]
        return {Columns.ACTION_DIST_INPUTS: common.masked(self.logits(seen["observation"]), seen["action_mask"])}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> torch.Tensor:
        return self.value(batch[Columns.OBS]["observation"]).squeeze(-1) / common.REWARD_SCALE


class ScriptedModule(MaskedModule):
    def setup(self) -> None:
        super().setup()
        self.agent = omaha_agents.load("equity", self.model_config["game"])  # type: ignore[index]

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, torch.Tensor]:
        seen = batch[Columns.OBS]
        return {Columns.ACTION_DIST_INPUTS: common.scripted(self.agent, seen["observation"], seen["action_mask"])}


def make_env(settings: dict[str, Any]) -> PettingZooEnv:
    return PettingZooEnv(omaha_env.env(**settings))


def configure(arguments: argparse.Namespace) -> PPOConfig:
    rival = RLModuleSpec(ScriptedModule, model_config={"game": arguments.game})
    seats = {"player_0": POLICY, "player_1": POLICY if arguments.self_play else RIVAL}
    return (
        PPOConfig()
        .environment(
            "omaha",
            env_config={"game": arguments.game, "all_in_ev": True, "runouts": 16},
            disable_env_checking=True,  # the check plays a random action without looking at the mask
        )
        .env_runners(num_env_runners=arguments.runners, num_envs_per_env_runner=16)
        .multi_agent(
            policies={POLICY, RIVAL}, policy_mapping_fn=lambda agent, *_, **__: seats[agent], policies_to_train=[POLICY]
        )
        .rl_module(rl_module_spec=MultiRLModuleSpec(rl_module_specs={POLICY: RLModuleSpec(MaskedModule), RIVAL: rival}))
        .training(
            train_batch_size_per_learner=2048,
            minibatch_size=256,
            num_epochs=4,
            lr=2e-3,
            gamma=1.0,
            lambda_=0.95,
            entropy_coeff=0.01,
            use_kl_loss=False,
            vf_loss_coeff=common.REWARD_SCALE**2,
            vf_clip_param=float("inf"),  # the default caps the squared error at 10, less than most pots give
        )
        .debugging(seed=arguments.seed)
    )


def main() -> None:
    parser = common.options(__doc__, steps=100_000)
    parser.add_argument("--runners", type=int, default=1, help="processes that play hands (%(default)s)")
    parser.add_argument("--address", default=LOCAL, help='a Ray cluster, such as "auto" on its head node')
    parser.add_argument("--self-play", action="store_true", help="both seats learn, which takes far more steps")
    arguments = parser.parse_args()
    cloudpickle.register_pickle_by_value(common)  # other nodes do not have this folder

    with connected_ray(arguments.address, cpus=arguments.runners + 1):
        tune.register_env("omaha", make_env)
        ppo = configure(arguments).build_algo()
        module = cast(MaskedModule, ppo.get_module(POLICY))  # RLlib copies the weights into it after each update
        common.evaluate("Untrained", module.logits, arguments)
        steps = 0
        while steps < arguments.steps:
            steps = int(ppo.train()["num_env_steps_sampled_lifetime"])
        common.evaluate(f"After {steps:,} steps", module.logits, arguments)
        ppo.stop()


if __name__ == "__main__":
    main()
