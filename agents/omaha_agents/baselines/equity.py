"""The `equity` baseline."""

from typing import NamedTuple

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.baselines.situations import Situations
from omaha_agents.baselines.thresholds import THRESHOLDS, write_play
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
        now = Situations(self, observations, masks)
        equities, strengths = (np.ascontiguousarray(now.hand[name]) for name in ("equity", "strength"))
        out = np.zeros(masks.shape)
        write_play(self.thresholds(now), np.arange(len(masks)), equities, strengths, out)
        return out

    def thresholds(self, now: Situations) -> np.ndarray:
        """The THRESHOLDS of each decision: all that it makes of the betting before it looks at its cards."""
        seen, style, thresholds = now.seen, self._style(now), np.empty(len(now.masks), THRESHOLDS)
        owed = np.maximum((seen["bets"][:, 0] + now.to_call)[:, None] - seen["bets"], 0)
        owed = (np.minimum(owed, seen["stacks"]) * seen["live"])[:, 1:]
        undecided = (owed > 1e-3 * seen["big_blind"][:, None]).sum(axis=1)
        rivals = np.maximum(now.opponents - (1 - _CALLING_SHARE) * undecided, 1)
        respect = np.minimum(now.their_raises @ _RESPECT, _MOST_RESPECT) * style.respect
        respect *= _FIXED_LIMIT_RESPECT if self.rules.betting == "fixed-limit" else 1
        place = np.log2(rivals + respect)
        thresholds["column"] = np.clip(place.astype(int), 0, len(EQUITY_OPPONENTS) - 2)
        thresholds["onward"] = place - thresholds["column"]

        prize = now.after_rake(now.pot_after_call + _CALLING_SHARE * owed.sum(axis=1))
        raises, fair = np.minimum(now.raises_now, 2).astype(int), 1 / (rivals + 1)
        edge = np.where(now.preflop, _PREFLOP_EDGE[raises] + 0.01 * (rivals - 1), _POSTFLOP_EDGE[raises])
        edge -= np.where(now.preflop, style.preflop_daring, style.daring) * (raises == 0)
        edge -= style.raising * ((raises == 1) & ~now.preflop)
        thresholds["calls_from"] = now.to_call / np.maximum(prize, 1e-30)
        thresholds["raises_from"] = fair + edge * (1 - fair)
        thresholds["bluffs_below"] = np.where(~now.preflop & (now.to_call == 0), fair, 0)
        thresholds["bluff_rate"], thresholds["crowd"] = style.bluff_rate, now.opponents**2

        thresholds["raise_action"] = now.nearest_raise(np.where(now.preflop, 1.0, style.bet_size))
        thresholds["may_raise"] = now.masks[:, ActionMenu.LEAST :].any(axis=1)
        thresholds["may_fold"] = now.masks[:, ActionMenu.FOLD]
        return thresholds

    def _style(self, now: Situations) -> Style:
        return Style()
