"""Spots, set up for exact answers. Their hands have the button on the last seat, so a seat is a spot's place."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.cards import NO_SUBSTITUTES, merged, substitutes_in
from omaha_agents.belief.runouts import runouts_of
from omaha_agents.belief.showdowns import ExactShowdowns, HeadsUpShowdowns, MultiwayShowdowns, RunoutShowdowns
from omaha_agents.belief.tree import BettingTree
from omaha_env import ActionMenu, Hand, Rules
from omaha_env.game.opening import opening_of
from omaha_env.kernels import BOARD_CARDS

MAX_SUBSETS = 2**25
"""Of two seats' hands on all run-outs. That admits two full ranges of four cards on a river."""
MAX_DEALS = 2**22
"""Of three seats or more, on all run-outs: for three, 161 hands each on a river and 44 on a whole turn."""
MAX_CELLS = 100_000_000
"""For CFR: columns times sequences of moves, over all the seats. They take about 40 bytes each."""
MAX_DEAL_ENDS = 2**31
"""For CFR with three seats or more: deals times the betting's ends, which an iteration visits for each seat."""
_FEW_PAIRS = 1024  # of hands, which are quicker to list than to sweep on each run-out
_FEWER_CARDS = "narrow the ranges, or give [start] fewer cards to_come"
_SMALLER = f"{_FEWER_CARDS}, or use fewer pot_fractions, a lower bet_cap or shorter stacks"


class SpotHands(NamedTuple):
    """By seat: the hands in rising order, and their weights. Each may stand for all its `substitutes`."""

    holdings: tuple[np.ndarray, ...]
    weights: tuple[np.ndarray, ...]
    substitutes: np.ndarray


@lru_cache(2)
def spot_hands(rules: Rules, merge: bool) -> SpotHands:
    """To `merge` is to count as one those that nothing on a heads-up river tells apart. Too many are refused."""
    runouts, opening, substitutes = runouts_of(rules), opening_of(rules), NO_SUBSTITUTES
    listed = [opening.holdings(place) for place in range(rules.players)]
    if merge and _is_heads_up_river(rules):
        substitutes = substitutes_in(listed, opening.known, rules.hole_cards)
        listed = [merged(*each, substitutes) for each in listed]
    holdings, weights = zip(*listed, strict=True)
    count, most, things = math.prod(map(len, holdings)), MAX_DEALS, "deals"
    if rules.players == 2:
        count, most, things = sum(map(len, holdings)), MAX_SUBSETS >> rules.hole_cards, "hands"
    if count * len(runouts) > most:
        boards, cure = (f" on its {len(runouts):,} boards", _FEWER_CARDS) if len(runouts) > 1 else ("", "narrow them")
        raise ValueError(
            f"this spot's ranges make {count * len(runouts):,} {things}{boards}, "
            f"and exact answers take up to {most:,}: {cure}"
        )
    return SpotHands(holdings, weights, substitutes)


def spot_showdowns(rules: Rules, merge: bool = False) -> ExactShowdowns:
    """Between the `spot_hands`, by column."""
    hands, runouts = spot_hands(rules, merge), runouts_of(rules)
    ranges = list(map(runouts.ranked, hands.holdings, hands.weights))
    if _is_heads_up_river(rules):
        return HeadsUpShowdowns(ranges, hands.substitutes)
    if rules.players == 2 and math.prod(map(len, hands.holdings)) > _FEW_PAIRS:
        return RunoutShowdowns(ranges, runouts)
    return MultiwayShowdowns(ranges, runouts.sets)


def spot_tree(rules: Rules, menu: ActionMenu) -> BettingTree:
    """With every legal action."""
    return _tree(rules, tuple(menu.pot_fractions))


def check_solvable(rules: Rules, menu: ActionMenu, merge: bool = True) -> None:
    """Refuse a game that is no spot, or is too large for CFR."""
    sizes, boards = list(map(len, spot_hands(rules, merge).holdings)), len(runouts_of(rules))
    tree = spot_tree(rules, menu)
    if (cells := int(np.dot(tree.sizes, sizes)) * boards) > MAX_CELLS:
        raise ValueError(
            f"this spot's hands, boards and betting make {cells:,} choices, over the limit of {MAX_CELLS:,}: {_SMALLER}"
        )
    if rules.players > 2 and (ends := math.prod(sizes) * boards * tree.ends.shape[1]) > MAX_DEAL_ENDS:
        raise ValueError(f"this spot can end in {ends:,} ways, over the limit of {MAX_DEAL_ENDS:,}: {_SMALLER}")


@lru_cache(2)
def _tree(rules: Rules, pot_fractions: tuple[float, ...]) -> BettingTree:
    return BettingTree.of_menu(Hand(rules, seed=0), ActionMenu(rules, pot_fractions))


def _is_heads_up_river(rules: Rules) -> bool:
    return rules.players == 2 and opening_of(rules).known.bit_count() == BOARD_CARDS
