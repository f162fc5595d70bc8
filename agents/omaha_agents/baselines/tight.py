"""The `tight` baseline."""

import math

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.baselines.situations import Situations
from omaha_agents.baselines.starting_hands import top_share

# The share of starting hands that it opens, by the number of opponents who will act after it on later streets.
_OPENS = np.array([0.5, 0.32, 0.25, 0.21, 0.18, 0.16, 0.15, 0.14, 0.13, 0.12])
_HEADS_UP_OPENS = 0.75
_RERAISES = 0.25  # of the hands that it would open


class TightAgent(Agent):
    """Plays good starting hands, more of them in position, and goes on with hands near the nuts and strong draws."""

    plain = True

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        now = Situations(self, observations, masks)
        stay, attack = np.where(now.preflop, self._before_flop(now), self._after_flop(now))
        return now.mix(stay, attack, np.where(now.preflop, 1.0, 0.75))

    def _before_flop(self, now: Situations) -> tuple[np.ndarray, np.ndarray]:
        rank = np.ones(len(now.preflop))
        rank[now.preflop] = top_share(now.seen["hole"][now.preflop], self.rules.hole_cards, self.rules.hi_lo)
        opens = _OPENS[now.behind.astype(int)]
        heads_up = now.opponents == 1
        opens = np.where(heads_up, np.where(now.behind == 0, _HEADS_UP_OPENS, _OPENS[0]), opens)
        raises = now.raises_now
        attack = rank < opens * np.where(raises > 0, _RERAISES / np.maximum(raises, 1), 1)
        # Hands run close before the flop, so the price counts for more than the cards once chips are in.
        calls = np.interp(now.pot_odds, [0.15, 0.27, 0.34, 0.5], [3.0, 1.8, 1.2, 0.5])
        committed = now.seen["bets"][:, 0] > 2 * now.seen["big_blind"]
        return (rank < opens * calls) | (committed & (now.pot_odds < 0.36)), attack

    def _after_flop(self, now: Situations) -> tuple[np.ndarray, np.ndarray]:
        hand, to_come = now.hand, now.street < 3
        # About how many better hands are out, if the opponents held random cards.
        holdings = math.comb(self.rules.hole_cards, 2) * now.opponents**0.75
        threats = hand["nut_distance"] * holdings
        made_straight = hand["category"][:, 4:].any(axis=1)
        outs = to_come * (
            np.where(made_straight, 0, hand["straight_chance"] * 0.8 + hand["full_house_chance"] * 0.6)
            + np.where(hand["category"][:, 5] > 0, 0, (hand["flush_chance"] + hand["nut_flush_chance"]) / 2)
        )
        low_threats = np.where(hand["has_low"] > 0, hand["nut_low_distance"] * holdings, np.inf)
        low_draw = to_come * (hand["has_low"] == 0) * (hand["nut_low_chance"] + hand["low_chance"] / 2) / 3
        outs = outs * (0.75 if self.rules.hi_lo else 1) + low_draw

        near_nuts = (threats < 0.1) | ((low_threats == 0) & (threats < 0.6))
        strong = (threats < 0.5) | (outs > 0.45) | ((low_threats < 0.25) & (threats < 1.5))
        in_position = (now.behind == 0) & (now.opponents <= 2) & ((threats < 0.9) | (outs > 0.3))
        attack = np.where(now.raises_now == 0, strong | in_position, near_nuts)

        tolerance = np.interp(now.pot_odds, [0.08, 0.2, 0.33, 0.5], [2.6, 1.5, 0.9, 0.45])
        stay = (threats < tolerance) | (low_threats < tolerance / 2.5) | (outs + 0.1 * to_come > now.pot_odds * 1.15)
        return stay, attack
