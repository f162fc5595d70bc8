"""Train sb3-contrib's MaskablePPO against a scripted opponent, at many tables at once."""

import torch
from common import evaluate, options
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

from omaha_agents.envs.sb3 import OmahaVecEnv


def main() -> None:
    arguments = options(__doc__, steps=500_000).parse_args()
    tables = OmahaVecEnv(arguments.game, 512, opponents="equity", all_in_ev=True, runouts=16)
    model = MaskablePPO(
        "MlpPolicy",
        VecNormalize(tables, norm_obs=False, clip_reward=float("inf"), gamma=1.0),
        n_steps=16,
        batch_size=2048,  # the default of 64 costs many times as much for each sample
        n_epochs=4,
        learning_rate=1e-3,
        gamma=1.0,  # chips won later in a hand are worth no less
        ent_coef=0.03,
        seed=arguments.seed,
        device="cpu",
    )

    def logits(observations: torch.Tensor) -> torch.Tensor:
        return model.policy.action_net(model.policy.mlp_extractor.forward_actor(observations))

    evaluate("Untrained", logits, arguments)
    model.learn(arguments.steps)
    evaluate(f"After {model.num_timesteps:,} steps", logits, arguments)


if __name__ == "__main__":
    main()
