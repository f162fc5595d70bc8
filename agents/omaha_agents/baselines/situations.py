"""A batch of decisions in the terms that scripted players think in."""

import numpy as np

from omaha_agents.agent import Agent
from omaha_env import ActionMenu
from omaha_env.forks import cached_property
from omaha_env.game.options import rake_on


class Situations:
    """Each array has a row for each decision. Chips are in the observation's units."""

    def __init__(self, agent: Agent, observations: np.ndarray, masks: np.ndarray) -> None:
        self._agent, self._observations, self.masks = agent, observations, masks
        self.seen = seen = agent.layout.split(agent.layout.convert(observations))
        self.street = seen["street"].argmax(axis=1)
        self.preflop = self.street == 0
        self.to_call = seen["to_call"]
        self.opponents = np.maximum(seen["live"][:, 1:].sum(axis=1), 1)

        raises = np.rint(seen["raises"] / (1 - seen["raises"]))
        self.raises_now = raises[np.arange(len(masks)), self.street].sum(axis=1)
        """Bets and raises in this round, by anyone."""
        self.their_raises = raises[:, :, 1:].sum(axis=2)
        """Opponents' bets and raises, by street."""

        ours = seen["invested"][:, :1] + self.to_call[:, None]
        self.pot_after_call = np.minimum(seen["invested"], ours).sum(axis=1) + self.to_call
        """What a call can win: chips that we cannot match are left out."""
        self.pot_odds = self.to_call / np.maximum(self.after_rake(self.pot_after_call), 1e-30)

    def after_rake(self, pots: np.ndarray) -> np.ndarray:
        """What the house would leave of these pots."""
        rules = self._agent.rules
        if not rules.rake:
            return pots
        chip = np.maximum(self.seen["big_blind"], 1e-30) / rules.big_blind
        return pots - rake_on(rules, pots / chip) * chip

    @cached_property
    def hand(self) -> dict[str, np.ndarray]:
        """The hand features."""
        return self._agent.layout.named_features(self._observations)

    @cached_property
    def behind(self) -> np.ndarray:
        """How many live opponents with chips act after us from the flop on."""
        later = np.arange(self._agent.rules.players) <= self.seen["button"].argmax(axis=1)[:, None]
        return (self.seen["live"] * (1 - self.seen["all_in"]) * later)[:, 1:].sum(axis=1)

    def mix(self, stay: np.ndarray, attack: np.ndarray, pot_fraction: np.ndarray | float) -> np.ndarray:
        """Probabilities: raise about `pot_fraction` with chance `attack`, else call with chance `stay`, else fold.

        A raise that is not allowed becomes a call, and a fold becomes a check when that is free.
        """
        masks, attack = self.masks, np.asarray(attack, float)
        out = np.zeros(masks.shape)
        out[:, ActionMenu.FOLD] = (1 - attack) * (1 - np.asarray(stay, float)) * masks[:, ActionMenu.FOLD]
        raising = attack * masks[:, ActionMenu.LEAST :].any(axis=1)
        out[np.arange(len(masks)), self.nearest_raise(pot_fraction)] = raising
        out[:, ActionMenu.CALL] = np.maximum(1 - out[:, ActionMenu.FOLD] - raising, 0)
        return out

    def nearest_raise(self, pot_fraction: np.ndarray | float) -> np.ndarray:
        """The action that comes closest to this size. It means nothing where no raise is allowed."""
        seen, menu, rules = self.seen, self._agent.menu, self._agent.rules
        price, pot = seen["bets"][:, 0] + self.to_call, seen["pot"] * rules.players + self.to_call
        wanted = np.clip(price + pot_fraction * pot, seen["least_raise"], seen["most_raise"])
        if menu.exact:
            chips = np.rint(wanted.astype(float) / seen["big_blind"] * rules.big_blind).astype(int)
            return np.clip(chips + ActionMenu.EXACT_OFFSET, ActionMenu.LEAST, menu.size - 1)
        sizes = [seen["least_raise"], *(price + each * pot for each in menu.pot_fractions), seen["most_raise"]]
        gaps = np.abs(np.stack(sizes[: menu.size - ActionMenu.LEAST], axis=1) - wanted[:, None])
        return ActionMenu.LEAST + np.where(self.masks[:, ActionMenu.LEAST :], gaps, np.inf).argmin(axis=1)
