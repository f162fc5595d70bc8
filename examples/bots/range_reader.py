"""A bot that puts its opponents on a range of hands and simulates showdowns against it.

It shares nothing with the baselines, and no shipped policy met it in training or tuning. To play it:

    omaha match pretrained examples/bots/range_reader.py:RangeReader --hands 2000 --no-reruns
"""

import numpy as np

from omaha_agents import Agent
from omaha_env import ActionMenu, equity
from omaha_env.game.cards import CARD_NAMES

FOLD, CALL = ActionMenu.FOLD, ActionMenu.CALL
RANGE_HANDS = 16
BOARDS_PER_HAND = 24
KEPT_AFTER_RAISE = (0.85, 0.65, 0.65, 0.6)  # of a range, by street
NARROWEST_RANGE = 0.25
BLUFF_RATE = 0.2


class RangeReader(Agent):
    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        answers = np.zeros(masks.shape)
        for answer, observation, mask in zip(answers, observations, masks, strict=True):
            answer[self._choose(self.layout.decode(observation), np.flatnonzero(mask))] = 1
        return answers

    def _choose(self, seen: dict, legal: np.ndarray) -> int:
        rivals = [seat for seat in seen["live"] if seat != 0]
        # Before the flop, most of those still to speak will fold.
        rivals = [seat for seat in rivals if seen["invested"][seat] > self.rules.big_blind] or rivals[-2:]
        shares = self._shares_against_random_hands(seen)
        ranges = [shares[: round(RANGE_HANDS * range_left(seen, seat))] for seat in rivals]
        # Beating one rival makes beating the next likelier, which the root allows for.
        power = len(ranges) ** -0.25
        share = np.prod([hands.mean() for hands in ranges]) ** power
        share_if_called = np.prod([hands[: len(hands) * 3 // 4].mean() for hands in ranges]) ** power

        largest = legal[-1]  # a call, where no raise is allowed
        if share_if_called > 1 / (len(rivals) + 1) + (0.08 if seen["to_call"] > self.rules.big_blind else 0):
            return largest
        if seen["to_call"]:
            return CALL if share > seen["pot_odds"] else FOLD
        can_bluff = seen["street"] != "preflop" and len(rivals) == 1 and share < 0.4
        return largest if can_bluff and self.rng.random() < BLUFF_RATE else CALL

    def _shares_against_random_hands(self, seen: dict) -> np.ndarray:
        """Our share of the pot against each of some hands, the most dangerous first."""
        hole, board = seen["hole"], (seen["flop"] or seen.get("exposed", ())) + seen["turn"] + seen["river"]
        unseen = [card for card in CARD_NAMES if card not in hole + board]
        shares = []
        for seed in self.rng.integers(2**32, size=RANGE_HANDS):
            theirs = [unseen[each] for each in self.rng.permutation(len(unseen))[: len(hole)]]
            shares.append(equity([hole, theirs], board, self.rules.hi_lo, BOARDS_PER_HAND, seed).shares[0])
        return np.sort(shares)


def range_left(seen: dict, seat: int) -> float:
    """The top part of all hands that fits a seat's bets and raises."""
    kept = [part ** raises[seat] for part, raises in zip(KEPT_AFTER_RAISE, seen["raises"], strict=True)]
    return max(np.prod(kept), NARROWEST_RANGE)
