"""Small spots, and answers for them by plain enumeration over the engine's hands."""

import itertools
import math

import numpy as np

from omaha_env import Hand, Range, Rules
from omaha_env.cards import CARD_NAMES, card_set, names_in, parse_cards
from tests.belief.support import after as after
from tests.belief.support import answers as answers
from tests.belief.support import value

CHECKED_DOWN = "r6 c / x x / x x"


def spot(board, *ranges, actions=CHECKED_DOWN, bet_cap=None, to_come="", **rules):
    start = {"board": board, "actions": actions, "ranges": list(ranges), "bet_cap": bet_cap, "to_come": to_come}
    return Rules(**{"stacks": 18} | rules, start=start)


SMALL = {
    "high": spot(
        "Kh9h5c2dJh", "AhQh3c3d,QsTs4c4d@40,KsKd8c7c,8s7s6d4s", "AhAs7d6c,Th8h3s3c,QcTc4c2s@70,KsJs6s6c", bet_cap=2
    ),
    "odd chips": spot(
        "Kd8c5s4hQd",
        "As2sKs9c,Ah3hQcJc,KhKcTs9s,JsTh9h9d",
        "Ac2cJdTd@50,7c6cQs2h,As3d9d9c,KsQhJhTc",
        actions="r5 c / x x / x x",
        hi_lo=True,
        big_blind_ante=1,
        stacks=(14, 19),
        bet_cap=2,
    ),
    "mid-river": spot(
        "Kd8c3s9h2d",
        "AsAhQdQc7c,KsKh4d4c5c",
        "KcQs9s9c2c,6d5c4s4hTs",
        actions=f"{CHECKED_DOWN} / b3",
        hole_cards=5,
        betting="no-limit",
    ),
}


def left_to_come(rules, holes, board):
    cards = parse_cards(rules.start.to_come) or range(52)
    return [CARD_NAMES[card] for card in cards if CARD_NAMES[card] not in {*board}.union(*holes)]


def deals(rules):
    """All the hands that can be dealt together, with their chance."""
    known = parse_cards(rules.start.board)
    ranges = (Range(text, rules.hole_cards, rules.hi_lo).holdings(card_set(known)) for text in rules.start.ranges)
    found = {}
    for deal in itertools.product(*(zip(*each, strict=True) for each in ranges)):
        holes = tuple(names_in(int(hand)) for hand, _ in deal)
        fits = len(set().union(*holes)) == rules.players * rules.hole_cards
        if fits and len(left_to_come(rules, holes, names_in(card_set(known)))) >= 5 - len(known):
            found[holes] = math.prod(weight for _, weight in deal)
    return {holes: weight / sum(found.values()) for holes, weight in found.items()}


def best_response(agent, rules, seat, menu):
    """In chips."""

    by_hole = {}
    for holes, chance in deals(rules).items():
        by_hole.setdefault(holes[seat], []).append((Hand(rules, seed=0, holes=holes), chance))
    return np.sum([value(agent, hands, seat, menu) for hands in by_hole.values()])
