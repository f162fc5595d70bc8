"""Small spots, and answers for them by plain enumeration over the engine's hands."""

import itertools

import numpy as np

from omaha_agents.belief.readers import reader_for
from omaha_agents.belief.showdowns import HeadsUpShowdowns, merged_showdowns, spot_showdowns
from omaha_agents.belief.states import PublicStates
from omaha_agents.belief.tree import BettingTree
from omaha_agents.policies import PolicyAgent
from omaha_agents.river import implied
from omaha_agents.river.groups import GroupShowdowns
from omaha_env import Hand, Range, Rules
from omaha_env.game.cards import card_set, names_in, parse_cards
from tests.belief.support import after as after
from tests.belief.support import answers as answers
from tests.belief.support import value

CHECKED_DOWN = "r6 c / x x / x x"


def spot(board, *ranges, actions=CHECKED_DOWN, bet_cap=None, **rules):
    start = {"board": board, "actions": actions, "ranges": list(ranges), "bet_cap": bet_cap}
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


def deals(rules):
    """Each pair of hands that can be dealt, with its chance."""
    board = card_set(parse_cards(rules.start.board))
    listed = [
        zip(*Range(text, rules.hole_cards, rules.hi_lo).holdings(board), strict=True) for text in rules.start.ranges
    ]
    pairs = {
        (names_in(int(first)), names_in(int(second))): weight * other
        for (first, weight), (second, other) in itertools.product(*map(list, listed))
        if not first & second
    }
    return {holes: weight / sum(pairs.values()) for holes, weight in pairs.items()}


def best_response(agent, rules, seat, menu):
    """In chips."""

    by_hole = {}
    for holes, chance in deals(rules).items():
        by_hole.setdefault(holes[seat], []).append((Hand(rules, seed=0, holes=holes), chance))
    return np.sum([value(agent, hands, seat, menu) for hands in by_hole.values()])


# The terms in which test_exact.py and test_rake.py speak of the tree and the showdowns.


def menu_orders(menu, states, _):
    return states.legal_orders(menu)


def outcomes_of(hand):
    return HeadsUpShowdowns.payoffs(PublicStates.of(hand))[:, 0]


def implied_ranges(policy, inputs, root):
    return implied.implied_ranges(reader_for(PolicyAgent(policy, root.rules)), root)


class Tree(BettingTree):
    def __init__(self, root, branching):
        super().__init__(PublicStates.of(root), branching)
        self.payoffs = HeadsUpShowdowns.payoffs(self.leaves())


class Showdowns(HeadsUpShowdowns):
    def __init__(self, rules, merge):
        vars(self).update(vars(merged_showdowns(rules) if merge else spot_showdowns(rules)))
        self.hands = self.ranges

    def values(self, seat, reaches, payoffs):
        return super().values(seat, reaches if isinstance(reaches, list) else [reaches], payoffs)


class GroupMeetings:
    def __init__(self, groups, weights, tree):
        self._showdowns, self._leaves = GroupShowdowns(groups, weights), tree.leaves()

    def values(self, seat, reaches, _):
        return self._showdowns.values(seat, [reaches], self._showdowns.payoffs(self._leaves)[seat])
