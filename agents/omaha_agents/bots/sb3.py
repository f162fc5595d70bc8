"""A user's own Stable-Baselines3 model as an agent. Nothing here imports torch until there is one."""

import os
import zipfile
from typing import Any, Self

import numpy as np
from gymnasium import spaces

from omaha_agents.agent import BOT_FAULTS, Agent, described
from omaha_agents.policies import Encoder
from omaha_env import ActionMenu, Layout, Rules
from omaha_env.envs.masks import check_or_fold
from omaha_env.extras import require
from omaha_env.game.house import VERSIONS

SB3 = "sb3:"


def is_model(bot: Any) -> bool:
    """A subclass that says how to play it is asked in that way instead."""
    is_sb3 = any(
        kind.__name__ == "BaseAlgorithm" and "stable_baselines3" in kind.__module__ for kind in type(bot).__mro__
    )
    return is_sb3 and not any(hasattr(bot, name) for name in ("probabilities", "act", "decide"))


def refuse_model_file(path: str | os.PathLike[str]) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            is_model_file = {"data", "policy.pth"} <= set(archive.namelist())
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return
    if is_model_file:
        raise ValueError(
            f"{path} is a Stable-Baselines3 model, which holds pickles: loading it runs any code that they contain. "
            f"If you trust the file, give it as {SB3}{path}"
        )


class ModelAgent(Agent):
    """It samples from the policy. One that was trained without masks checks or folds in place of an illegal action."""

    def __init__(
        self, policy: Any, rules: Rules, seed: int | None, menu: ActionMenu | None, scaler: Any = None
    ) -> None:
        if hasattr(policy, "lstm_actor"):
            raise ValueError("a recurrent model needs its state kept: wrap it in a class with act and hand_finished")
        if not isinstance(policy.action_space, spaces.Discrete):
            raise ValueError(f"the model's actions are {policy.action_space}, and the game's are Discrete")
        self._policy, self._scaler = policy, scaler
        """The model's VecNormalize, if it has one. A pickle of that leaves the environment behind."""
        self._inputs = _inputs_for(policy.observation_space, rules)
        self.observation_version = self._inputs.version if isinstance(self._inputs, Layout) else 0
        super().__init__(rules, seed, _menu_for(int(policy.action_space.n), rules, menu))

    @classmethod
    def from_model(cls, model: Any, rules: Rules, seed: int | None, menu: ActionMenu | None) -> Self:
        """The model's environment, if it still has one, tells its game, its menu and any normalisation."""
        trained_on, trained_with = (_from_env(model.get_env(), name) for name in ("rules", "menu"))
        if isinstance(trained_on, Rules) and trained_on.game_differences(rules):
            raise ValueError(
                f"the model was trained on {trained_on.players} seats of {trained_on.name}, "
                f"and this is another game: {rules.players} seats of {rules.name}"
            )
        scaler = model.get_vec_normalize_env()
        agent = cls(model.policy, rules, seed, trained_with if isinstance(trained_with, ActionMenu) else menu, scaler)
        agent.name = type(model).__name__
        return agent

    @classmethod
    def from_file(cls, path: str, rules: Rules, seed: int | None, menu: ActionMenu | None) -> Self:
        saving = require("stable_baselines3.common.save_util", "train")
        try:
            saved, weights, _ = saving.load_from_zip_file(os.path.expanduser(path), device="cpu")  # noqa: PTH111
            shapes = saved["observation_space"], saved["action_space"]
            policy = saved["policy_class"](*shapes, lambda _: 0.0, **saved["policy_kwargs"])
            policy.load_state_dict(weights["policy"])
        except BOT_FAULTS as error:
            raise ValueError(f"cannot load {path} as a Stable-Baselines3 model: {described(error)}") from error
        return cls(policy, rules, seed, menu)

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        seen = self._inputs.convert(observations) if isinstance(self._inputs, Layout) else self._inputs(observations)
        is_dict = isinstance(self._policy.observation_space, spaces.Dict)
        inputs = {"observation": seen, "action_mask": masks} if is_dict else seen
        chances = self._chances(self._scaler.normalize_obs(inputs) if self._scaler else inputs, masks)
        illegal = (chances * (masks == 0)).sum(axis=1)
        chances *= masks != 0
        chances[np.arange(len(masks)), check_or_fold(masks)] += illegal
        return chances

    def _chances(self, inputs: Any, masks: np.ndarray) -> np.ndarray:
        import torch

        policy = self._policy
        policy.set_training_mode(False)
        if not hasattr(policy, "get_distribution"):  # a value-based method has one action
            return np.eye(self.menu.size)[policy.predict(inputs, deterministic=True)[0]]
        with torch.no_grad():
            found = policy.get_distribution(policy.obs_to_tensor(inputs)[0])
            if hasattr(found, "apply_masking"):
                found.apply_masking(masks != 0)
            return found.distribution.probs.double().cpu().numpy()


def _from_env(env: Any, name: str) -> Any:
    try:
        return env.get_attr(name, 0)[0] if env is not None and env.has_attr(name) else None
    except (OSError, EOFError):  # its processes have been closed
        return None


def _inputs_for(space: Any, rules: Rules) -> Layout | Encoder:
    if isinstance(space, spaces.Dict) and space.spaces.keys() == {"observation", "action_mask"}:
        space = space["observation"]
    layouts = [Layout(rules, features, version) for version in VERSIONS for features in (False, True)]
    kinds: list[Layout | Encoder] = [*layouts, Encoder(rules)]
    for inputs in kinds:
        if space.shape == (inputs.size,):
            return inputs
    raise ValueError(
        f"the model takes observations of shape {space.shape}, and those of {rules.name} with {rules.players} seats "
        f"have {', '.join(str(layout.size) for layout in layouts)} numbers by version and features: it was trained on "
        "another game, or through a wrapper"
    )


def _menu_for(actions: int, rules: Rules, given: ActionMenu | None) -> ActionMenu:
    menu = given or ActionMenu(rules)
    if not given and menu.size != actions and actions == max(rules.seat_stacks) + ActionMenu.EXACT_OFFSET + 1:
        menu = ActionMenu(rules, exact=True)
    if menu.size != actions:
        raise ValueError(f"the model has {actions} actions, and {menu} has {menu.size}: load it with its own menu=")
    return menu
