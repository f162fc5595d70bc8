"""The Gymnasium spaces that the environments share."""

from typing import Any

import numpy as np
from gymnasium import spaces

from omaha_env.game.actions import ActionMenu
from omaha_env.game.observation import Layout
from omaha_env.game.rules import Rules

_MASK = np.dtype(np.int8)
_LABEL_FORMAT = 1


class Actions(spaces.Discrete):
    """A Discrete space whose masked `sample` is quick: Gymnasium's takes longer than a step of the game."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if type(mask) is np.ndarray and probability is None and mask.dtype == _MASK and mask.shape == (self.n,):
            legal = mask.nonzero()[0]
            if len(legal) == mask.tobytes().count(1) > 0:
                return legal[int(self.np_random.random() * len(legal))]
        return super().sample(mask, probability)


def action_space(rules: Rules, menu: ActionMenu, kind: type[spaces.Discrete] = Actions) -> spaces.Discrete:
    """Trainers save the space with a model, so it is labelled with the game and with what its actions mean."""
    space, fields = kind(menu.size), rules.to_dict()
    fields.pop("start", None)
    fractions = None if menu.exact else menu.pot_fractions
    vars(space)["omaha_label"] = {"format": _LABEL_FORMAT, "rules": fields, "pot_fractions": fractions}
    return space


def read_label(space: spaces.Discrete) -> tuple[Rules, ActionMenu] | None:
    """The game and the menu that `action_space` was given, if it made this space."""
    label = getattr(space, "omaha_label", {})
    if label.get("format") != _LABEL_FORMAT:
        return None
    rules, fractions = Rules.from_dict(label["rules"]), label["pot_fractions"]
    return rules, ActionMenu(rules, fractions, fractions is None, int(space.n) - ActionMenu.EXACT_OFFSET - 1)


def vector_space(layout: Layout) -> spaces.Box:
    return spaces.Box(*layout.bounds, dtype=np.float32)


def state_space(layout: Layout) -> spaces.Box:
    (low, high), cards = layout.bounds, (0, layout.state_size - layout.size)
    return spaces.Box(np.pad(low, cards), np.pad(high, cards, constant_values=1), dtype=np.float32)


def observation_space(layout: Layout, actions: int) -> spaces.Dict:
    return spaces.Dict({"observation": vector_space(layout), "action_mask": spaces.Box(0, 1, (actions,), np.int8)})
