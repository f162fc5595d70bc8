"""The `equity` baseline."""

from typing import NamedTuple

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.baselines.plans import PLAN, write_play
from omaha_agents.baselines.spots import Spots
from omaha_env import ActionMenu
from omaha_env.game.observation import EQUITY_OPPONENTS

_CALLING_SHARE = 0.35  # of the opponents who have yet to match the price
# A bet or raise makes an opponent's hand count as the best of this many more random ones, by street.
_RESPECT = np.array([0.12, 0.5, 0.6, 0.7])
_MOST_RESPECT = 1.5
_FIXED_LIMIT_RESPECT = 0.7  # of the above: a small bet says less
# The equity that it takes to raise, as a part of the way from a fair share to the whole pot. By raises so far.
_PREFLOP_EDGE = np.array([0.0, 0.1, 0.16])
_POSTFLOP_EDGE = np.array([0.22, 0.46, 0.6])


class Style(NamedTuple):
    """What can be tuned to an opponent. Each is one number, or one for each decision."""

    respect: float | np.ndarray = 1.0
    """Scales the credit that a bet or raise gets."""
    preflop_daring: float | np.ndarray = 0.0
    """Taken off the edge that it needs to raise first, before the flop."""
    daring: float | np.ndarray = 0.0
    """Likewise for a first bet after the flop."""
    raising: float | np.ndarray = 0.0
    """And for a raise of that bet."""
    bluff_rate: float | np.ndarray = 0.25
    bet_size: float | np.ndarray = 0.75


class EquityAgent(Agent):
    """Weighs its share of the pot against the pot odds, raises with an edge, and sometimes bluffs."""

    plain = True

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        spots = Spots(self, observations, masks)
        equities, strengths = (np.ascontiguousarray(spots.hand[name]) for name in ("equity", "strength"))
        out = np.zeros(masks.shape)
        write_play(self.plans(spots), np.arange(len(masks)), equities, strengths, out)
        return out

    def plans(self, spots: Spots) -> np.ndarray:
        """A PLAN for each decision: all that it makes of the betting before it looks at its cards."""
        seen, style, plans = spots.seen, self._style(spots), np.empty(len(spots.masks), PLAN)
        owed = np.maximum((seen["bets"][:, 0] + spots.to_call)[:, None] - seen["bets"], 0)
        owed = (np.minimum(owed, seen["stacks"]) * seen["live"])[:, 1:]
        undecided = (owed > 1e-3 * seen["big_blind"][:, None]).sum(axis=1)
        rivals = np.maximum(spots.opponents - (1 - _CALLING_SHARE) * undecided, 1)
        respect = np.minimum(spots.their_raises @ _RESPECT, _MOST_RESPECT) * style.respect
        respect *= _FIXED_LIMIT_RESPECT if self.rules.betting == "fixed-limit" else 1
        place = np.log2(rivals + respect)
        plans["column"] = np.clip(place.astype(int), 0, len(EQUITY_OPPONENTS) - 2)
        plans["onward"] = place - plans["column"]

        prize = spots.after_rake(spots.pot_after_call + _CALLING_SHARE * owed.sum(axis=1))
        raises, fair = np.minimum(spots.raises_now, 2).astype(int), 1 / (rivals + 1)
        edge = np.where(spots.preflop, _PREFLOP_EDGE[raises] + 0.01 * (rivals - 1), _POSTFLOP_EDGE[raises])
        edge -= np.where(spots.preflop, style.preflop_daring, style.daring) * (raises == 0)
        edge -= style.raising * ((raises == 1) & ~spots.preflop)
        plans["calls_from"], plans["raises_from"] = spots.to_call / np.maximum(prize, 1e-30), fair + edge * (1 - fair)
        plans["bluffs_below"] = np.where(~spots.preflop & (spots.to_call == 0), fair, 0)
        plans["bluff_rate"], plans["crowd"] = style.bluff_rate, spots.opponents**2

        plans["raise_action"] = spots.nearest_raise(np.where(spots.preflop, 1.0, style.bet_size))
        plans["may_raise"] = spots.masks[:, ActionMenu.LEAST :].any(axis=1)
        plans["may_fold"] = spots.masks[:, ActionMenu.FOLD]
        return plans

    def _style(self, spots: Spots) -> Style:
        return Style()
