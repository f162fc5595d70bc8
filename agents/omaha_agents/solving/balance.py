"""On the river, the opponent also answers the learner's range on this very board.

A network takes many deals to notice that one kind of board is bluffed too often, and by then the error has moved on, so
such errors circle and hardly fade. Here the opponent's undecided hands shift at once towards what pays against this
deal's range, to first order. That pulls each board's bluffs and folds towards balance. It applies between two players.
"""

import numpy as np

from omaha_agents.belief.walks.kernels.lanes import HANDS, Lanes, combine, load, mean, spread, store, total, twins
from omaha_agents.belief.walks.kernels.nodes import NO_PARENT, SETTLED, SampledWalks
from omaha_agents.belief.walks.kernels.payoffs import opposing_mass
from omaha_env.kernels import (
    FOLD_ACTION,
    RIVER,
    Record,
    compiled,
    inlined,
    larger,
    scratch_record,
    size,
    threaded_entry,
    to_call,
)

_BLUFFS_SHIFT = 1.6  # bluffs are few, so they shift further than calls do
_AIR = 1 / 6  # a hand with less of the pot than this is more or less a bluff
_TINY = 1e-30
_new_range = scratch_record(np.dtype([("reach", np.float32, HANDS)]))


@threaded_entry
def add_balance(walks: SampledWalks, count: int, deals: np.ndarray, strength: float) -> None:
    """`strength` is how far an undecided hand's logit shifts for an advantage of one pot."""
    for index in range(count):
        node, table = walks.nodes[index], walks.tables[index]
        if node.street != RIVER or not node.facing_bet or size(table.live) != 2:
            continue
        owed = to_call(table, table.actor)
        call = owed / table.rules.big_blind
        pot = node.pot - (table.price - table.seats[table.actor].bet - owed) / table.rules.big_blind
        if not node.learning:
            _shift_calls(walks, index, deals[node.deal, node.sample], call, pot, strength)
        elif node.parent != NO_PARENT and not walks.nodes[node.parent].facing_bet:
            sample = walks.nodes[node.parent].sample
            _shift_bluffs(walks, index, deals[node.deal ^ sample], sample, call, pot, strength * _BLUFFS_SHIFT)


@inlined
def _rake_on(table: Record, pot: float) -> float:
    """In big blinds, and not rounded."""
    rules = table.rules
    return min(pot * rules.rake_parts / rules.rake_whole, rules.rake_cap / rules.big_blind)


@inlined
def _share(reach: np.ndarray, deal: Record, hi_lo: bool) -> Lanes:
    """Each hand's share of the pot, summed over a range."""
    share = spread(0)
    for half in range(1 + hi_lo):
        share += combine(reach, deal.beats[half]) + 0.5 * combine(reach, deal.ties[half])
    return share * (1 / (1 + hi_lo))


@inlined
def _range_mean(values: Lanes, weights: Lanes) -> Lanes:
    """For each hand, with its twin in its place: in a sample this small, a hand would otherwise answer to itself."""
    return (total(values) - values + twins(values)) / larger(total(weights) - weights + twins(weights), _TINY)


@compiled
def _shift_calls(walks: SampledWalks, index: int, deal: Record, call: float, pot: float, strength: float) -> None:
    """The opponent faces the learner's bet, and calls more if that pays."""
    learner, table, ranges = walks.nodes[index].learner, walks.tables[index], walks.ranges[index]
    reach, met = load(ranges[learner].reach), combine(walks.undecided[index], deal.meets)
    rake = _rake_on(table, pot)
    gain = (met - _share(walks.undecided[index], deal, table.rules.hi_lo)) * (pot - rake) - met * call
    advantage = _range_mean(reach * gain, reach * met)
    loss = gain + met * (rake - _rake_on(table, pot - 2 * call))  # the learner also pays for the house's gain
    folded = opposing_mass(ranges, learner) / larger(load(ranges[table.actor].mass), _TINY)
    settled = walks.values[index, SETTLED]
    store(settled, load(settled) - advantage * loss * folded * (strength / pot))


@compiled
def _shift_bluffs(
    walks: SampledWalks, index: int, samples: np.ndarray, sample: int, call: float, pot: float, strength: float
) -> None:
    """The learner faces a bet, and the opponent bluffs more with hands that might have checked, if that pays.

    `samples` are as the opponent's hands see them, and `sample` is the learner's among them.
    """
    node, table, ranges, own = walks.nodes[index], walks.tables[index], walks.ranges[index], _new_range()
    reach, deal = load(ranges[node.learner].reach), samples[sample]
    store(own.reach, reach / load(deal.weights))
    shares = _share(own.reach, deal, table.rules.hi_lo) / larger(combine(own.reach, deal.meets), _TINY)
    bets = load(ranges[walks.tables[node.parent].actor].reach) * load(samples[0].weights)
    bluffs = bets * load(walks.undecided[node.parent]) * larger(1 - shares * (1 / _AIR), 0)
    if mean(bluffs) > _TINY:
        folds = _range_mean(reach * load(walks.chances[index, FOLD_ACTION]), reach)
        left = pot - _rake_on(table, pot - 2 * call)  # only the called chips are raked, after a fold or a check
        advantage = folds * (left - call) - (call + mean(bluffs * shares) / mean(bluffs) * (left - 2 * call))
        caught = 1 - (call + _rake_on(table, pot)) / pot  # what a call wins from a bluff
        penalty = walks.penalties[index, FOLD_ACTION]
        store(penalty, load(penalty) + advantage * (strength * mean(bluffs) * caught / node.stakes))
