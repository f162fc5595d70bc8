"""Small river spots at any table, and their values by playing every deal on the engine."""

import itertools
import math

import numpy as np

from omaha_agents import advise
from omaha_env import Hand, Rules
from omaha_env.cards import CARD_NAMES, names_in

BOARD = "Kd8c5s4hQd"
# Few ranks, so that hands tie, quarter each other and share cards.
_DECK = [name for name in CARD_NAMES if name[0] in "A2367KQ9J" and name not in BOARD]


def river_spot(players, hands, seed=0, bet_cap=1, **rules):
    """Uneven stacks make side pots, and the ante makes odd chips. Seat `i` can always hold the `i`th four cards."""
    rng = np.random.default_rng(seed)
    apart = rng.permutation(_DECK)[: 4 * players].reshape(players, 4)
    ranges = []
    for own in apart:
        others = [
            "".join([*own[:3], rng.choice([card for card in _DECK if card not in own])]) for _ in range(hands - 1)
        ]
        ranges.append(
            ",".join(f"{hole}@{rng.integers(20, 100)}" for hole in {"".join(own): 0, **dict.fromkeys(others)})
        )
    actions = " / ".join(["c " * (players - 1) + "x", "x " * players, "x " * players])
    start = {"board": BOARD, "actions": actions, "ranges": ranges, "bet_cap": bet_cap}
    return Rules(players, stacks=[6 + 5 * seat % 13 for seat in range(players)], big_blind_ante=1, start=start, **rules)


def deals(rules, ranges):
    """Each deal as its hands' places in the ranges, its weight and its `Hand`."""
    for places in itertools.product(*(range(len(hands.holdings)) for hands in ranges)):
        holes = [names_in(int(hands.holdings[place])) for hands, place in zip(ranges, places, strict=True)]
        if len({card for hole in holes for card in hole}) == rules.hole_cards * rules.players:
            weight = math.prod(hands.weights[place] for hands, place in zip(ranges, places, strict=True))
            yield places, weight, Hand(rules, seed=0, holes=holes)


def after(hand, move):
    hand = hand.copy()
    hand.apply(move)
    return hand


def answers(agent, hand):
    return {choice.move: choice.probability for choice in advise(agent, hand=hand, samples=1, seconds=0).choices}


def value(agent, hands, seat, menu=None):
    """Of some weighted hands that the seat cannot tell apart. With a `menu` it plays its best, else as the agent."""
    first = hands[0][0]
    if first.is_over:
        return sum(weight * hand.payoffs[seat] for hand, weight in hands)
    if menu and first.actor == seat:
        moves = menu.legal_moves(first).values()
        return max(value(agent, [(after(hand, move), weight) for hand, weight in hands], seat, menu) for move in moves)
    branches = {}
    for hand, weight in hands:
        for move, share in answers(agent, hand).items():
            if share:
                branches.setdefault(move, []).append((after(hand, move), weight * share))
    return sum(value(agent, branch, seat, menu) for branch in branches.values())
