"""The Gymnasium environment: one learner at one table."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode

from omaha_agents.envs.gym_vector import Info, SoloVectorEnv, read_autoreset_mode
from omaha_env.checks import shown, whole_number
from omaha_env.game.actions import action_number
from omaha_env.game.rules import Game
from omaha_env.render.modes import RENDER_FPS, RENDER_MODES, Renderer


class SoloEnv(gymnasium.Env[np.ndarray, Any]):
    """One seat against `opponents`, who play inside `step`. An episode is one hand, or a session.

    The observation is a flat vector. The mask is in `info["action_mask"]`, and `action_masks()` gives it to
    `MaskablePPO`. Rendering shows what the learner can see. The other arguments are those of `SoloVectorEnv`.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # type: ignore[misc]

    def __init__(
        self, game: Game = "plo", opponents: Any = "equity", *, render_mode: str | None = None, **options: Any
    ) -> None:
        if (mode := read_autoreset_mode(options.pop("autoreset_mode", "next_step"))) is not AutoresetMode.NEXT_STEP:
            raise ValueError(
                'with vectorization_mode "sync" or "async", make_vec hands autoreset_mode to each single environment, '
                f'where it can do nothing: give it as vector_kwargs={{"autoreset_mode": "{mode.value}"}}'
            )
        self._vector = vector = SoloVectorEnv(1, game, opponents, autoreset_mode=AutoresetMode.DISABLED, **options)
        self.solo, self.rules, self.menu, self.layout = vector.solo, vector.rules, vector.menu, vector.layout
        self.observation_space, self.action_space = vector.single_observation_space, vector.single_action_space
        self._renderer = Renderer(render_mode, None, self.rules.players)
        self.render_mode = self._renderer.mode

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[np.ndarray, Info]:
        """Deal on to the learner's next decision. A `seed` starts the cards, the seating and the opponents again."""
        if options:
            raise ValueError(f"reset takes no options, not {shown(options)}; to fix cards, use omaha_env.env")
        seed = None if seed is None else whole_number("seed", seed, 0)
        super().reset(seed=seed)
        observations, infos = self._vector.reset(seed=seed)
        if self.render_mode == "human":
            self.render()
        return observations[0], _only_info(infos)

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, Info]:
        """Take the learner's action, and play on to its next decision. A refused action changes nothing."""
        number = action_number(action)
        if not 0 <= number < self.menu.size:
            raise ValueError(f"an action is an integer from 0 to {self.menu.size - 1}, not {shown(action)}")
        observations, rewards, terminations, truncations, infos = self._vector.step([number])
        if self.render_mode == "human":
            self.render()
        return observations[0], rewards.item(), terminations.item(), truncations.item(), _only_info(infos)

    def action_masks(self) -> np.ndarray:
        """int8: the learner's legal actions."""
        return self._vector.action_masks()[0]

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        self.solo.action_masks()  # refuses before the first deal
        self._renderer.viewer = self.solo.seats.item()
        return self._renderer.render(self.solo.tables.hand_at(0))

    def close(self) -> None:
        self._renderer.close()
        self.solo.close()


def _only_info(infos: Info) -> Info:
    return {key: rows.item() if rows.ndim == 1 else rows[0] for key, rows in infos.items() if not key.startswith("_")}
