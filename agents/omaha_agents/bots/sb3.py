"""A user's own Stable-Baselines3 model as an agent. Nothing here imports torch until there is one."""

import os
import zipfile
from typing import Any, Self

import numpy as np
from gymnasium import spaces

from omaha_agents.agent import BOT_FAULTS, Agent, described
from omaha_agents.bots.adapter import is_of_library
from omaha_agents.bots.sb3_training import ModelTraining
from omaha_agents.policies import Encoder
from omaha_env import ActionMenu, Layout, Rules
from omaha_env.envs.masks import check_or_fold
from omaha_env.extras import require

SB3 = "sb3:"


def is_model(bot: Any) -> bool:
    return is_of_library(bot, ("stable_baselines3",), ("BaseAlgorithm",))


def model_files(paths: str) -> list[str]:
    """What follows `sb3:`: the model's file, and that of any statistics."""
    model, comma, statistics = paths.rpartition(".zip,")
    return [os.path.expanduser(path) for path in ([f"{model}.zip", statistics.strip()] if comma else [paths])]  # noqa: PTH111


def possible_files(agent: str) -> list[str]:
    """All that `sb3:...` may read, since Stable-Baselines3 adds a missing suffix."""
    return [name + suffix for name in model_files(agent.removeprefix(SB3)) for suffix in ("", ".zip")]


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
        self, policy: Any, training: ModelTraining, rules: Rules, seed: int | None, menu: ActionMenu | None
    ) -> None:
        if hasattr(policy, "lstm_actor"):
            raise ValueError("a recurrent model needs its state kept: wrap it in a class with act and hand_finished")
        if not isinstance(policy.action_space, spaces.Discrete):
            raise ValueError(f"the model's actions are {policy.action_space}, and the game's are Discrete")
        menu = training.menu_in(rules) or menu
        self._policy, self._scalers = policy, training.scalers
        self._inputs = _inputs_for(policy.observation_space, rules)
        training.check_inputs(self._inputs)
        self.plain = not isinstance(self._inputs, Layout) or self._inputs.plain
        super().__init__(rules, seed, _menu_for(int(policy.action_space.n), rules, menu))

    @classmethod
    def from_model(cls, model: Any, rules: Rules, seed: int | None, menu: ActionMenu | None) -> Self:
        agent = cls(model.policy, ModelTraining.of_model(model), rules, seed, menu)
        agent.name = type(model).__name__
        return agent

    @classmethod
    def from_file(cls, paths: str, rules: Rules, seed: int | None, menu: ActionMenu | None) -> Self:
        """From "MODEL.zip", or "MODEL.zip,STATISTICS.pkl" with the file that `VecNormalize.save` wrote."""
        saving = require("stable_baselines3.common.save_util", "train")
        path, *statistics = model_files(paths)
        try:
            saved, weights, _ = saving.load_from_zip_file(path, device="cpu")
            shapes = saved["observation_space"], saved["action_space"]
            policy = saved["policy_class"](*shapes, lambda _: 0.0, **saved["policy_kwargs"])
            policy.load_state_dict(weights["policy"])
        except BOT_FAULTS as error:
            raise ValueError(f"cannot load {path} as a Stable-Baselines3 model: {described(error)}") from error
        return cls(policy, ModelTraining.of_file(saved, *statistics), rules, seed, menu)

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        seen = self._inputs.convert(observations) if isinstance(self._inputs, Layout) else self._inputs(observations)
        is_dict = isinstance(self._policy.observation_space, spaces.Dict)
        inputs = {"observation": seen, "action_mask": masks} if is_dict else seen
        for scaler in self._scalers:
            inputs = scaler.normalize_obs(inputs)
        chances = self._chances(inputs, masks)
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


def _inputs_for(space: Any, rules: Rules) -> Layout | Encoder:
    if isinstance(space, spaces.Dict) and space.spaces.keys() == {"observation", "action_mask"}:
        space = space["observation"]
    layouts = [Layout(rules, features, plain=plain) for plain in (True, False) for features in (False, True)]
    kinds: list[Layout | Encoder] = [*layouts, Encoder(rules)]
    for inputs in kinds:
        if space.shape == (inputs.size,):
            return inputs
    raise ValueError(
        f"the model takes observations of shape {space.shape}, and those of {rules.name} with {rules.players} seats "
        f"have {', '.join(str(layout.size) for layout in layouts)} numbers by their layout: it was trained on "
        "another game, or through a wrapper"
    )


def _menu_for(actions: int, rules: Rules, given: ActionMenu | None) -> ActionMenu:
    menu = given or ActionMenu(rules)
    if not given and menu.size != actions and actions == max(rules.seat_stacks) + ActionMenu.EXACT_OFFSET + 1:
        menu = ActionMenu(rules, exact=True)
    if menu.size != actions:
        raise ValueError(f"the model has {actions} actions, and {menu} has {menu.size}: load it with its own menu=")
    return menu
