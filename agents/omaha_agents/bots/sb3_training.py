"""What a Stable-Baselines3 model tells of its training: the game, and how its observations were scaled."""

import dataclasses
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

import numpy as np
from gymnasium import spaces
from gymnasium.wrappers import TransformObservation

from omaha_agents.agent import BOT_FAULTS, described
from omaha_agents.policies import Encoder
from omaha_env import ActionMenu, Layout, Rules
from omaha_env.envs.spaces import read_label

_ROWS_CHECKED = 64
_ROUNDING = 1e-3
_OWN_ADAPTER = "give a bot whose probabilities(observations, masks) changes the observations in the same way"


@dataclasses.dataclass(frozen=True)
class ModelTraining:
    observation_space: spaces.Space[Any]
    action_space: spaces.Discrete
    scalers: list[Any]
    """Each has `normalize_obs`. Observations go through them in order."""
    last_inputs: Any
    """The batch that the network saw last, if it has learned."""
    had_vec_normalize: bool

    @classmethod
    def of_model(cls, model: Any) -> Self:
        """Its environment, if it still has one, knows better than the model, which may have come from a file."""
        env, scalers = model.get_env(), [model.get_vec_normalize_env()]
        scalers = [scaler for scaler in (_wrapper_statistics(env), *scalers) if scaler is not None]
        if model.num_timesteps and any(map(_is_blank, scalers)):
            raise ValueError(
                "the model's environment normalises observations, but has seen none: load the statistics that the "
                "model learned with, by VecNormalize.load or into NormalizeObservation's obs_rms"
            )
        return cls._of(vars(model) | {"action_space": (env or model).action_space}, scalers)

    @classmethod
    def of_file(cls, saved: Mapping[str, Any], statistics: str | None = None) -> Self:
        return cls._of(saved, [_saved_statistics(statistics, saved["observation_space"])] if statistics else [])

    @classmethod
    def _of(cls, saved: Mapping[str, Any], scalers: list[Any]) -> Self:
        # Algorithms with a replay buffer keep the original observations in any case.
        had_vec_normalize = saved.get("_last_original_obs") is not None and "buffer_size" not in saved
        return cls(
            saved["observation_space"], saved["action_space"], scalers, saved.get("_last_obs"), had_vec_normalize
        )

    def menu_in(self, rules: Rules) -> ActionMenu | None:
        """The menu that it learned, if that is known. Another game than it learned is refused."""
        if not (label := read_label(self.action_space)):
            return None
        if label[0].game_differences(rules):
            raise ValueError(
                f"the model was trained on {label[0].players} seats of {label[0].name}, "
                f"and this is another game: {rules.players} seats of {rules.name}"
            )
        return label[1]

    def check_inputs(self, inputs: Layout | Encoder) -> None:
        """Refuse a model whose network saw other numbers than these would give it."""
        if self.scalers:
            return
        space, last = self.observation_space, self.last_inputs
        if isinstance(space, spaces.Dict):
            space, last = space["observation"], last and last["observation"]
        if last is None or isinstance(inputs, Encoder):
            is_unbounded = isinstance(inputs, Layout) and not cast(spaces.Box, space).is_bounded()
            is_scaled = self.had_vec_normalize or is_unbounded
        else:
            is_scaled = not np.isin(last[:, inputs.slices["hole"]], (0, 1)).all()
            if not is_scaled and not _could_come_from(inputs, last[:_ROWS_CHECKED]):
                raise ValueError(
                    f"the model's last observations are not those of {inputs.rules.name} with {inputs.rules.players} "
                    "seats: it was trained on another game, or through a wrapper"
                )
        if is_scaled:
            raise ValueError(
                "the model was trained on normalised observations, and cannot play without those statistics. For "
                "VecNormalize, add the file that its save() wrote, as in sb3:model.zip,vecnormalize.pkl, or load the "
                "model with env=VecNormalize.load(...). For NormalizeObservation, give the model while it has its "
                f"environment. For any other wrapper, {_OWN_ADAPTER}"
            )


class _WrapperStatistics(NamedTuple):
    """Those of Gymnasium's NormalizeObservation."""

    obs_rms: Any
    epsilon: float

    def normalize_obs(self, observations: np.ndarray) -> np.ndarray:
        return ((observations - self.obs_rms.mean) / np.sqrt(self.obs_rms.var + self.epsilon)).astype(np.float32)


def _wrapper_statistics(env: Any) -> _WrapperStatistics | None:
    """Each of the environments keeps its own, and they all come to the same."""
    try:
        if env is None or not env.has_attr("obs_rms"):
            return None
        if any(env.env_is_wrapped(TransformObservation)):
            raise ValueError(f"the model's observations are normalised and also transformed: {_OWN_ADAPTER}")
        return _WrapperStatistics(env.get_attr("obs_rms", 0)[0], env.get_attr("epsilon", 0)[0])
    except (OSError, EOFError):  # its processes have been closed
        return None


def _is_blank(scaler: Any) -> bool:
    moments = getattr(scaler, "obs_rms", {})
    return any(each.count < 1 for each in (moments.values() if isinstance(moments, dict) else [moments]))


def _saved_statistics(path: str, space: spaces.Space[Any]) -> Any:
    try:
        scaler = pickle.loads(Path(path).read_bytes())
        scaler.normalize_obs(space.sample())
    except BOT_FAULTS as error:
        raise ValueError(f"cannot load {path} as this model's VecNormalize: {described(error)}") from error
    return scaler


def _could_come_from(layout: Layout, observations: np.ndarray) -> bool:
    """Games can share a size. Their seats, their numbers of cards and their hand features tell them apart."""
    observations = observations[observations.any(axis=1)]
    held = np.count_nonzero(observations[:, layout.slices["hole"]], axis=1)
    if (held != layout.rules.hole_cards).any():
        return False
    seen = layout.split(observations)
    flags = np.column_stack([seen[name] for name in ("street", "button", "actor", "live", "all_in")])
    if not np.isin(flags, (0, 1)).all() or (seen["button"].sum(axis=1) != 1).any():
        return False
    features = layout.hand_features(layout.without_features(observations))
    return np.allclose(layout.hand_features(observations), features, atol=_ROUNDING)
