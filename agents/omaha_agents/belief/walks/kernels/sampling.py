"""Sampling the walks. Every move is played by the engine, on a copy of the parent's table.

At the learner's nodes the fold, the call and a sample of the raises are all followed. At an opponent's, the
actions that end the hand are counted exactly, and one of the others is drawn.
"""

import math

import numpy as np

from omaha_agents.belief.walks.kernels.deals import sample_of
from omaha_agents.belief.walks.kernels.lanes import Lanes, combine, load, mean, store, total
from omaha_agents.belief.walks.kernels.nodes import (
    NO_PARENT,
    SAMPLED,
    SETTLED,
    Emphasis,
    SampledWalks,
    softmax,
    write_logits,
)
from omaha_agents.belief.walks.kernels.payoffs import write_payoff
from omaha_env.kernels import (
    CALL_ACTION,
    FOLD_ACTION,
    LEAST_ACTION,
    MAX_ACTIONS,
    NOBODY,
    RIVER,
    STREETS,
    Record,
    compiled,
    has,
    inlined,
    larger,
    order_of,
    play,
    raise_range,
    random_bits,
    scratch_record,
    size,
    start_hand,
    threaded_entry,
    to_call,
    write_mask,
    write_observation,
)

MOST_CHILDREN = 5
_RIVER_BET_SIZES = 3  # a bet on the river has few nodes under it, so more sizes are affordable
_MOST_FOLLOWED = 0.9  # the chance of following a raise when a call would end the hand
_WANDERING, _WANDERING_WEIGHT = 0.7, 0.3
_FAINT_POWER, _FAINT_WEIGHT_POWER = 0.6, 0.25  # a faint line is seldom followed, and then counts a little more
# For a raise on the river. Most hands could bluff and few raise for value, so it is safer to fold a little too seldom
# than too often. A raising war there is too rare to be learnt otherwise.
_STEADY_TREMBLE, _WAR_TREMBLE = 0.2, 0.8
FAINTEST_REACH = 1e-12

_new_shares = scratch_record(np.dtype([(name, np.float64, MAX_ACTIONS) for name in ("played", "drawn", "trembled")]))


@inlined
def _uniform(stream: Record) -> float:
    return random_bits(stream) / 2.0**63


@threaded_entry
def start_walks(
    walks: SampledWalks,
    forced: np.ndarray,
    menus: np.ndarray,
    deals: np.ndarray,
    seatings: np.ndarray,
    stacks: np.ndarray,
    line: np.ndarray,
    wandering: np.ndarray,
) -> int:
    """Start a hand for each walk, given as its deal, learner and button, on the empty table in its row.

    `menus` are the learner's and the opponents'. A spot's `line` of orders is played first. Returns the number of
    roots. A hand that the blinds finish has none.
    """
    count = 0
    for walk in range(len(seatings)):
        table, node = walks.tables[count], walks.nodes[count]
        node.parent, node.slot, node.deal, node.learner = NO_PARENT, walk, seatings[walk, 0], seatings[walk, 1]
        node.scale, node.bonus, node.trembled, node.wandering = 1, 0, 0, wandering[walk]
        node.weight = _WANDERING_WEIGHT if node.wandering else 1
        for seat in range(walks.ranges.shape[1]):
            table.seats[seat].stack = stacks[walk, seat]
            deal = deals[node.deal, sample_of(seat, node.learner, walks.ranges.shape[1], deals.shape[1])]
            store(walks.ranges[count, seat].reach, load(deal.starts[seat]))
            _write_mass(walks.ranges[count, seat], deal)
        start_hand(table, forced[0], seatings[walk, 2])
        for order in line:
            play(table, order)
        if table.actor != NOBODY and has(table.live, node.learner):
            _open(walks, count, menus, deals.shape[1])
            count += 1
    return count


@compiled
def _write_mass(hands: Record, deal: Record) -> None:
    store(hands.mass, combine(hands.reach, deal.meets))


@compiled
def _open(walks: SampledWalks, index: int, menus: np.ndarray, samples: int) -> None:
    table, node, mask = walks.tables[index], walks.nodes[index], walks.masks[index]
    for action in range(len(mask)):
        mask[action] = 0
    write_mask(table, menus[int(table.actor != node.learner)], mask)
    node.sample = sample_of(table.actor, node.learner, walks.ranges.shape[1], samples)
    node.trembled *= node.street == table.street
    owed = to_call(table, table.actor)
    node.street, node.learning, node.facing_bet, node.waiting = (
        table.street,
        table.actor == node.learner,
        owed > 0,
        True,
    )
    # Where little can be bet, as in fixed limit, little is at stake whatever the pot.
    most = max(owed, raise_range(table)[1] - table.seats[table.actor].bet, 1)
    node.pot = (table.pot + owed) / table.rules.big_blind
    node.stakes = min(node.pot, 3 * most / table.rules.big_blind)


@compiled
def _try(walks: SampledWalks, index: int, action: int, child: int, menu: Record) -> bool:
    """Play an action into the free row `child`, and say whether the learner's hand is then over."""
    walks.tables[child] = walks.tables[index]
    table = walks.tables[child]
    play(table, order_of(table, menu, action))
    return table.actor == NOBODY or not has(table.live, walks.nodes[index].learner)


@compiled
def _inherit(walks: SampledWalks, index: int, slot: int, child: int) -> None:
    walks.nodes[child] = walks.nodes[index]
    node = walks.nodes[child]
    node.parent, node.slot, node.scale = index, slot, 1
    for seat in range(walks.ranges.shape[1]):
        walks.ranges[child, seat] = walks.ranges[index, seat]


@threaded_entry
def expand_learner(
    walks: SampledWalks,
    count: int,
    rows: np.ndarray,
    menus: np.ndarray,
    deals: np.ndarray,
    emphasis: Emphasis,
    streams: np.ndarray,
) -> int:
    """Expand the learner's nodes in `rows`, which have the guide's chances. Returns the new number of nodes."""
    for index in rows:
        node, importance, chances = walks.nodes[index], walks.importance[index], walks.chances[index]
        node.waiting, reach = False, load(walks.ranges[index, node.learner].reach)
        weighted = reach * load(deals[node.deal, 0].weights)
        followed = _chance_of_following(walks.masks[index], chances, weighted, emphasis.faint_line)
        sizes = _RIVER_BET_SIZES if node.street == RIVER and not node.facing_bet else 1
        _draw_sizes(walks.masks[index], chances, emphasis.own_trust, sizes * followed, _uniform(streams[0]), importance)
        for action in range(len(importance)):
            if not importance[action]:
                continue
            if _try(walks, index, action, count, menus[0]):
                payoffs = walks.values[index, action]
                write_payoff(walks.tables[count], node.learner, deals[node.deal], walks.ranges[index], payoffs)
            else:
                _inherit(walks, index, action, count)
                walks.nodes[count].order = order_of(walks.tables[index], menus[0], action)
                if action >= LEAST_ACTION:
                    walks.nodes[count].weight /= followed**_FAINT_WEIGHT_POWER
                store(walks.ranges[count, node.learner].reach, reach * load(chances[action]))
                _open(walks, count, menus, deals.shape[1])
                count += 1
    return count


@inlined
def _chance_of_following(mask: np.ndarray, chances: np.ndarray, reach: Lanes, faint_line: float) -> float:
    """Most of a whole walk would be raising wars that the learner never starts, and no opponent can force."""
    raising = FAINTEST_REACH
    for action in range(LEAST_ACTION, len(mask)):
        if mask[action]:
            raising += mean(reach * load(chances[action]))
    enough = min(mean(reach), faint_line)
    return (raising / enough) ** _FAINT_POWER if raising < enough else 1.0


@compiled
def _draw_sizes(
    mask: np.ndarray, chances: np.ndarray, trust: float, wanted: float, offset: float, importance: np.ndarray
) -> None:
    """A systematic sample of about `wanted` raise sizes."""
    importance[FOLD_ACTION], importance[CALL_ACTION] = mask[FOLD_ACTION], 1
    legal, used, usage = 0, 0.0, _new_shares().played
    for action in range(LEAST_ACTION, len(mask)):
        if mask[action]:
            usage[action] = math.sqrt(total(load(chances[action]) * load(chances[action]))) + 1e-6
            legal, used = legal + 1, used + usage[action]
    for action in range(LEAST_ACTION, len(mask)):
        importance[action] = 0
        if mask[action]:
            share = trust * usage[action] / used + (1 - trust) / legal
            chance = 1.0 if legal <= wanted else min(wanted * share, 1)
            offset += chance
            if offset >= 1:
                importance[action], offset = 1 / chance, offset - 1


@threaded_entry
def write_chances(
    walks: SampledWalks, rows: np.ndarray, lines: np.ndarray, starts: np.ndarray, traits: np.ndarray
) -> None:
    """From a network's outputs at these nodes. At the learner's, the penalties keep its logits."""
    for row, index in enumerate(rows):
        node, mask, logits = walks.nodes[index], walks.masks[index], walks.chances[index]
        write_logits(mask, lines[row], traits[node.deal ^ node.sample], logits)
        for action in range(len(mask) * node.learning):
            store(walks.penalties[index, action], load(logits[action]))
        softmax(mask, starts[row], logits)


@threaded_entry
def expand_opponents(
    walks: SampledWalks,
    count: int,
    rows: np.ndarray,
    menus: np.ndarray,
    deals: np.ndarray,
    starts: np.ndarray,
    emphasis: Emphasis,
    streams: np.ndarray,
) -> int:
    """Expand the opponents' nodes in `rows`, whose chances are filled in. Returns the new number of nodes."""
    for row, index in enumerate(rows):
        node, shares = walks.nodes[index], _new_shares()
        deal, mask, seat = deals[node.deal, node.sample], walks.masks[index], walks.tables[index].actor
        node.waiting = False
        reaches = walks.chances[index]
        undecided = load(reaches[CALL_ACTION])
        if node.facing_bet:
            undecided *= load(reaches[FOLD_ACTION]) * load(walks.ranges[index, seat].reach)
        store(walks.undecided[index], undecided)
        store(walks.values[index, SETTLED], 0)
        store(walks.values[index, SAMPLED], 0)
        _inherit(walks, index, SAMPLED, count)
        hands = walks.ranges[count, seat]
        is_war = walks.tables[index].seats[seat].bet > 0
        steady = (_WAR_TREMBLE if is_war else _STEADY_TREMBLE * node.facing_bet) * (node.street == RIVER)
        for action in range(len(mask)):
            if not mask[action]:
                continue
            reach = load(walks.ranges[index, seat].reach)
            store(reaches[action], load(reaches[action]) * reach)
            if emphasis.tremble and action >= LEAST_ACTION:
                rarity = emphasis.tremble / (emphasis.tremble + mean(load(reaches[action]) * load(deal.weights)))
                shares.trembled[action] = emphasis.tremble * (rarity + steady) + emphasis.persistence * node.trembled
                store(reaches[action], load(reaches[action]) + reach * shares.trembled[action])
            if action < LEAST_ACTION and _try(walks, index, action, count, menus[1]):
                store(hands.reach, load(reaches[action]))
                _write_mass(hands, deal)
                write_payoff(walks.tables[count], node.learner, deals[node.deal], walks.ranges[count], reaches[action])
                store(walks.values[index, SETTLED], load(walks.values[index, SETTLED]) + load(reaches[action]))
            else:
                shares.played[action] = max(mean(load(reaches[action]) * load(deal.weights)), FAINTEST_REACH)

        exploring = _WANDERING if node.wandering else emphasis.exploring / (size(walks.tables[index].live) - 1)
        action = _draw_action(starts[row], exploring, emphasis.least_followed, _uniform(streams[0]), shares)
        if action >= 0:
            # The range is scaled back up to a mean of 1, so that rare lines are learnt as well as common ones.
            store(hands.reach, larger(load(reaches[action]) * (1 / shares.played[action]), FAINTEST_REACH))
            _write_mass(hands, deal)
            child = walks.nodes[count]
            child.order = order_of(walks.tables[index], menus[1], action)
            child.scale = shares.played[action] / shares.drawn[action]
            if action >= LEAST_ACTION and walks.tables[index].aggressor != NOBODY:
                child.trembled = min(shares.trembled[action] / shares.played[action], 1)
            child.weight *= 1 if node.wandering else child.scale**emphasis.rare_line_power
            _try(walks, index, action, count, menus[1])
            _open(walks, count, menus, deals.shape[1])
            count += 1
    return count


@compiled
def _draw_action(starts: np.ndarray, exploring: float, least_followed: float, uniform: float, shares: Record) -> int:
    """One of the actions that have a `played` share, or -1. Its chance is left in `drawn`."""
    played = even = 0.0
    for action in range(len(starts)):
        if shares.played[action]:
            shares.drawn[action] = math.exp(starts[action])
            played += shares.played[action]
            even += shares.drawn[action]
    followed = 1.0 if shares.played[CALL_ACTION] else min(least_followed + 2 * played, _MOST_FOLLOWED)
    for action in range(len(starts)):
        if shares.played[action]:
            mixed = (1 - exploring) * shares.played[action] / played + exploring * shares.drawn[action] / even
            shares.drawn[action] = followed * mixed
            uniform -= shares.drawn[action]
            if uniform < 0:
                return action
    return -1


@threaded_entry
def next_to_expand(nodes: np.ndarray, rows: np.ndarray) -> int:
    """List the waiting nodes of one kind: the learner's, or else the opponents' on the earliest street."""
    first, found = STREETS, 0
    for index in range(len(nodes)):
        if nodes[index].waiting:
            kind = -1 if nodes[index].learning else nodes[index].street
            if kind < first:
                first, found = kind, 0
            if kind == first:
                rows[found] = index
                found += 1
    return found


@threaded_entry
def observe(tables: np.ndarray, rows: np.ndarray, offsets: np.ndarray, out: np.ndarray) -> None:
    """The actors' observations, of which only the betting means anything."""
    for row, index in enumerate(rows):
        write_observation(tables[index], tables[index].actor, offsets[0], out[row])
