"""A native Stable-Baselines3 vector environment. It needs the `train` extra."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from omaha_agents.envs.solo import SoloTables
from omaha_env.checks import shown
from omaha_env.envs.spaces import action_space, vector_space
from omaha_env.extras import require
from omaha_env.game.rules import Game

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecEnv
else:
    VecEnv = require("stable_baselines3.common.vec_env", "train").VecEnv


class OmahaVecEnv(VecEnv):
    """`count` tables for `MaskablePPO`, each with one learner among `opponents`. An episode is a hand or a session.

    The arguments are those of `SoloTables`, which is the attribute `solo`. An illegal action raises ValueError, so the
    algorithm must respect `action_masks`.
    """

    render_mode = None

    def __init__(
        self, rules: Game, count: int = 1024, opponents: Any = "equity", seed: int | None = None, **options: Any
    ) -> None:
        if "auto_reset" in options:
            raise ValueError("a VecEnv always deals the next hand itself, so it takes no auto_reset")
        self.solo = SoloTables(rules, count, opponents, seed, **options)
        self._actions: np.ndarray | None = None
        actions = action_space(self.solo.rules, self.solo.menu, spaces.Discrete)
        super().__init__(self.solo.count, vector_space(self.solo.layout), actions)

    def reset(self) -> np.ndarray:
        step = self.solo.reset(self._seeds[0])
        self._reset_seeds()
        self._actions = None
        return step.observation

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        if self._actions is None:
            raise ValueError("step_wait() needs actions: call step_async() first")
        actions, self._actions = self._actions, None
        step = self.solo.step(actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        ends = np.flatnonzero(step.done).tolist(), step.final_observation[step.done], step.truncated[step.done].tolist()
        for table, final, truncated in zip(*ends, strict=True):
            infos[table] = {"terminal_observation": final, "TimeLimit.truncated": truncated}
        return step.observation, step.reward.astype(np.float32), step.done, infos

    def action_masks(self) -> np.ndarray:
        """A row of booleans for each table: the learner's legal actions."""
        return self.solo.action_masks().astype(bool)

    def env_method(self, method_name: str, *method_args: Any, indices: Any = None, **method_kwargs: Any) -> Any:
        """Only `action_masks` has an answer for each table. They come as the rows of one array."""
        if method_name != "action_masks":
            raise AttributeError(f"the tables have no method {method_name!r}, only 'action_masks'")
        masks = self.action_masks()
        return masks if indices is None else masks[list(self._get_indices(indices))]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """All tables share this object's attributes, and those of `solo`."""
        value = getattr(self if hasattr(self, attr_name) else self.solo, attr_name)
        return [value] * self._count(indices)

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        """Only "opponents" and "seat" can change, and only at all the tables together."""
        setters: dict[str, Any] = {"opponents": self.solo.set_opponents, "seat": self.solo.set_seat}
        if attr_name not in setters:
            raise ValueError(f"only 'opponents' and 'seat' can be set, not {shown(attr_name)}: make a new OmahaVecEnv")
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError("the tables share their attributes, so one cannot be set for only some of them")
        setters[attr_name](value)

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        if any(options) if isinstance(options, list) else options:
            raise ValueError(f"reset takes no options, not {shown(options)}; to fix cards, use omaha_env.env")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False] * self._count(indices)

    def close(self) -> None:
        self.solo.close()

    def _count(self, indices: int | Sequence[int] | None) -> int:
        return self.num_envs if indices is None else len(list(self._get_indices(indices)))
