"""A native Gymnasium vector environment: one learner at each of many tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from omaha_agents.envs.solo import SoloStep, SoloTables
from omaha_env import Rules
from omaha_env.checks import one_of, shown, unknown, whole_number, whole_numbers
from omaha_env.envs.masks import check_or_fold, replaces_illegal, waiting_mask
from omaha_env.envs.spaces import action_space, vector_space
from omaha_env.game.rules import FIELDS, Game
from omaha_env.game.tables import SHARED_OPTIONS
from omaha_env.pickling import OwnsArrays

Info = dict[str, Any]
_TABLE_OPTIONS = ("weights", "seat", "redeal", "threads", "keep_moves", *SHARED_OPTIONS)


class SoloVectorEnv(OwnsArrays, VectorEnv):
    """`num_envs` tables, each with one learner. An episode is a hand or a session. Opponents move in batches.

    The observations are flat vectors. The masks are in `infos["action_mask"]`, and come from `action_masks()` too.

    Args:
        num_envs: The number of tables.
        game: A preset's name, a TOML file or `Rules`.
        opponents: Anything that `load` takes, or a list from which every other seat draws for each episode.
        illegal: An action that the mask forbids is refused ("raise"), or becomes "check_or_fold".
        autoreset_mode: Any of Gymnasium's three, or its name.
        render_mode: Only None. `SoloEnv` renders.
        **options: Any field of `Rules`, and any option of `SoloTables`.
    """

    def __init__(
        self,
        num_envs: int = 1,
        game: Game = "plo",
        opponents: Any = "equity",
        *,
        illegal: str = "raise",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        for name in options.keys() - {*FIELDS, *_TABLE_OPTIONS}:
            raise unknown("option", name, ("game", "opponents", "illegal", *FIELDS, *_TABLE_OPTIONS))
        if render_mode is not None:
            raise ValueError('the native vector environment does not render: use vectorization_mode="sync"')
        self._forgiving = replaces_illegal(illegal)
        self._mode = read_autoreset_mode(autoreset_mode)
        rules = Rules.preset(game, **{name: options.pop(name) for name in FIELDS if name in options})
        same_step = self._mode is AutoresetMode.SAME_STEP
        self.solo = SoloTables(rules, num_envs, opponents, auto_reset=same_step, **options)

        self.rules, self.menu, self.layout, self.num_envs = rules, self.solo.menu, self.solo.layout, self.solo.count
        self.metadata = {"autoreset_mode": self._mode, "render_modes": []}
        self.single_observation_space = vector_space(self.layout)
        self.single_action_space = action_space(rules, self.menu)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._observations = np.zeros((self.num_envs, self.layout.size), np.float32)
        self._last_hands = self._observations.copy()
        self._reported_hands, self._reported_reward = np.zeros(self.num_envs, np.int64), np.zeros(self.num_envs)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[np.ndarray, Info]:
        """Deal on to the learner's next decision at every table, or at those in `options["reset_mask"]`.

        One `seed` starts the cards, the seating and the opponents' choices again at all those tables.
        """
        seed = None if seed is None else whole_number("seed", seed, 0)
        tables = self._tables_to_reset(options)
        dealt = self.solo.reset(seed, tables)
        super().reset(seed=seed)
        chosen = np.ones(self.num_envs, bool) if tables is None else np.isin(np.arange(self.num_envs), tables)
        if seed is not None:
            self._reported_hands[chosen] = self._reported_reward[chosen] = 0
        self._observations[chosen], self._last_hands[chosen] = dealt.observation, 0
        return self._observations.copy(), _marked(self._infos(np.zeros(self.num_envs, bool)), chosen)

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Info]:
        """Take an action at every table. If any is refused, this raises ValueError and no table changes."""
        masks = self.solo.action_masks()
        playing = masks.any(axis=1)
        if self._mode is AutoresetMode.DISABLED and not playing.all():
            raise ValueError(f"the hand at table {playing.argmin()} is over: call reset()")
        actions, replaced = self._played_actions(actions, masks)
        replaced &= self.solo.deciding()
        tables, finished = np.flatnonzero(playing), np.flatnonzero(~playing)
        seats, step = self.solo.seats.copy(), self.solo.step(actions[tables], tables)
        rewards, (terminations, truncations) = np.zeros(self.num_envs), np.zeros((2, self.num_envs), bool)
        self._observations[tables], rewards[tables] = step.observation, step.reward
        terminations[tables], truncations[tables] = step.done & ~step.truncated, step.truncated
        if self.solo.tables.sessions:
            self._last_hands[finished], self._last_hands[tables] = 0, step.final_observation
        if len(finished):
            self._observations[finished] = self.solo.reset(indices=finished).observation

        infos = _marked(self._infos(replaced), np.ones(self.num_envs, bool))
        if self._mode is AutoresetMode.SAME_STEP and step.done.any():
            infos |= _final_infos(step, seats, replaced, self.solo.tables.sessions is not None)
            for key in infos.keys() & {"illegal_action", "last_hand"}:
                infos[key][step.done] = 0  # at those tables the infos are of the next episode
        return self._observations.copy(), rewards, terminations, truncations, infos

    def action_masks(self) -> np.ndarray:
        """int8, a row for each table. A finished hand's allows only action 1, which is not played."""
        masks = self.solo.action_masks()
        masks[~masks.any(axis=1)] = waiting_mask(self.menu.size)
        return masks

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "solo"):  # some releases of Gymnasium also close one whose arguments were refused
            self.solo.close()

    def _tables_to_reset(self, options: Any) -> np.ndarray | None:
        if not options:
            return None
        if not isinstance(options, Mapping) or options.keys() != {"reset_mask"}:
            raise ValueError(f'the only option of reset is "reset_mask", not {shown(options)}')
        chosen = np.asarray(options["reset_mask"])
        if (chosen.dtype, chosen.shape) != (np.bool_, (self.num_envs,)):
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, not {chosen.dtype} {chosen.shape}")
        return None if chosen.all() else np.flatnonzero(chosen)

    def _played_actions(self, actions: Any, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The actions to play, and which of them stand in for illegal ones."""
        actions = whole_numbers("actions", actions, self.num_envs)
        outside = (actions < 0) | (actions >= self.menu.size)
        if outside.any():
            table = outside.argmax()
            raise ValueError(f"table {table}: an action is from 0 to {self.menu.size - 1}, not {actions[table]}")
        replaced = (masks[np.arange(self.num_envs), actions] == 0) & self._forgiving
        return np.where(replaced, check_or_fold(masks), actions), replaced

    def _infos(self, replaced: np.ndarray) -> Info:
        hands, reward = self.solo.skipped_hands.copy(), self.solo.skipped_reward.copy()
        infos = {
            "action_mask": self.action_masks(),
            "illegal_action": replaced,
            "seat": self.solo.seats.copy(),
            "skipped_hands": hands - self._reported_hands,
            "skipped_reward": reward - self._reported_reward,
        }
        self._reported_hands, self._reported_reward = hands, reward
        if self.solo.tables.sessions:
            infos |= {"hands_played": self.solo.tables.hands_played, "last_hand": self._last_hands.copy()}
        return infos


def _marked(infos: Info, tables: np.ndarray) -> Info:
    """With Gymnasium's flags for the tables that each key speaks of."""
    return infos | {f"_{key}": tables.copy() for key in infos}


def read_autoreset_mode(mode: Any) -> AutoresetMode:
    if mode in (*AutoresetMode, *(each.value for each in AutoresetMode)):
        return AutoresetMode(mode)
    return AutoresetMode[one_of("autoreset_mode", mode, (each.name.lower() for each in AutoresetMode)).upper()]


def _final_infos(step: SoloStep, seats: np.ndarray, replaced: np.ndarray, in_sessions: bool) -> Info:
    """How Gymnasium hands over the end of an episode that was reset in the same step."""
    observations = np.full(len(step.done), None, object)
    for table in np.flatnonzero(step.done):
        observations[table] = step.final_observation[table].copy()
    infos = {
        "action_mask": waiting_mask(step.action_mask.shape[1]) * step.done[:, None],
        "illegal_action": replaced & step.done,
        "seat": seats * step.done,
        "skipped_hands": np.zeros_like(seats),
        "skipped_reward": np.zeros(len(seats)),
    }
    if in_sessions:
        infos |= {"hands_played": step.final_hands_played, "last_hand": step.final_observation * step.done[:, None]}
    return _marked({"final_obs": observations, "final_info": _marked(infos, step.done)}, step.done)
