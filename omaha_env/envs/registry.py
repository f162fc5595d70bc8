"""The ids in the registries of Gymnasium and PettingZoo."""

import itertools

import gymnasium
import pettingzoo

from omaha_env.game.observation import VERSION
from omaha_env.game.rules import PRESETS, SPOTS


def register_all() -> None:
    """Entry points are strings, so nothing of omaha_agents is imported until an environment with opponents is made."""
    games = {"omaha": "plo", **{preset: preset for preset in (*PRESETS, *SPOTS)}}
    for (name, game), version in itertools.product(games.items(), range(VERSION + 1)):  # an old id says how to upgrade
        env_id, options = f"omaha_env/{name}-v{version}", {"game": game, "version": version}
        pettingzoo.register("aec", env_id, "omaha_env.envs.aec:OmahaEnv", kwargs=dict(options))
        pettingzoo.register("parallel", env_id, "omaha_env.envs.parallel:OmahaParallelEnv", kwargs=dict(options))
        gymnasium.register(
            env_id,
            "omaha_agents.envs.gym_single:SoloEnv",
            vector_entry_point="omaha_agents.envs.gym_vector:SoloVectorEnv",
            kwargs=options | {"illegal": "check_or_fold"},  # check_env, like much of Gymnasium, ignores masks
        )
