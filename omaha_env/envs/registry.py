"""The versioned ids. A change to observations, actions or rewards gets a new version beside the old one."""

import gymnasium
import pettingzoo

from omaha_env.game.rules import PRESETS


def register_all() -> None:
    """Entry points are strings, so nothing of omaha_agents is imported until an environment with opponents is made."""
    for name, game in {"omaha": "plo", **{preset: preset for preset in PRESETS}}.items():
        env_id = f"omaha_env/{name}-v0"
        pettingzoo.register("aec", env_id, "omaha_env.envs.aec:OmahaEnv", kwargs={"game": game})
        pettingzoo.register("parallel", env_id, "omaha_env.envs.parallel:OmahaParallelEnv", kwargs={"game": game})
        gymnasium.register(
            env_id,
            "omaha_agents.envs.gym_single:SoloEnv",
            vector_entry_point="omaha_agents.envs.gym_vector:SoloVectorEnv",
            kwargs={"game": game, "illegal": "check_or_fold"},  # check_env, like much of Gymnasium, ignores masks
        )
