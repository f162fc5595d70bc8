"""The figure to hold an exploitability against: what never playing would lose."""

import statistics

from omaha_agents.evaluation.play.contributions import dead_chips
from omaha_env import Hand, Rules
from omaha_env.kernels import hand_record


def always_folding(rules: Rules) -> float:
    """What a seat loses, in bb/100, if it checks and folds to an opponent who always bets."""
    return 100 * statistics.mean(_loss(rules, button, seat) for button in (0, 1) for seat in (0, 1))


def _loss(rules: Rules, button: int, seat: int) -> float:
    hand = Hand(rules, seed=0, button=button)
    while not hand.is_over:
        if hand.actor == seat and hand.to_call:
            hand.fold()
        elif hand.actor != seat and hand.raise_range:
            hand.raise_to(hand.raise_range[0])
        else:
            hand.check_or_call()
    if len(hand.live) == 1:
        return -hand.payoffs[seat] / rules.big_blind
    # Forced bets have put a seat all-in, so the cards share the pot evenly in the long run.
    dead = dead_chips(hand_record(hand), 2)[0]
    return float(hand.rake + dead[seat] - dead[1 - seat]) / 2 / rules.big_blind
