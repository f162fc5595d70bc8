"""What a solved policy is told of the betting, read from the observation.

Nothing here depends on the size of the table or of a chip, so one network serves several tables and any blinds. The
actor and its chief rival are told in full, and the other players as counts.
"""

import math

import numpy as np

from omaha_agents.policies.inputs.table import STAKES, write_stakes
from omaha_env.kernels import (
    CALL_ACTION,
    FOLD_ACTION,
    LEAST_ACTION,
    MAX_SEATS,
    PREFLOP,
    STREETS,
    Record,
    compiled,
    inlined,
    scratch_record,
    threaded_entry,
)

ILLEGAL = -1e9
"""The starting logit of an action that the mask forbids."""
# In big blinds or pots. These keep deeper stacks near what a policy has seen.
_LARGEST_POT, _DEEPEST, _LARGEST_STACK_TO_POT, _LARGEST_RAISE = 600, 250, 60, 3
_BEYOND_DEEPEST = 5
_LIMIT_STACK = 8  # big blinds: more makes no difference to a round of fixed-limit betting
# In self-play limping and raising are worth nearly the same. Players raise, so a limp must earn its place.
_LIMP_LOGIT = -3
_LONG_WAR = 4  # raises in a round
_ROUNDING = 1 - 1e-5  # chips come as float32 shares of a stack

_PLAYER = np.dtype(
    [
        *((name, np.float32) for name in ("button", "small_blind", "big_blind", "earliness")),
        *((name, np.float32, STREETS) for name in ("raised", "reraised", "first_size", "last_size", "led", "checked")),
    ]
)
LINE = np.dtype(
    [
        *((name, np.float32) for name in ("pot", "depth", "stack_to_pot", "under_one_pot", "under_four_pots")),
        *((name, np.float32) for name in ("last_decision", "facing_bet", "price", "log_price")),
        *((name, np.float32) for name in ("may_raise", "least_raise", "most_raise", "overshoot", "first", "last")),
        ("actor", _PLAYER),
        ("rival", _PLAYER),
        # All 0 at a table of two.
        *((name, np.float32) for name in ("multiway", "crowd", "others_later", "others_to_act", "others_in")),
        *((name, np.float32) for name in ("others_all_in", "rival_shorter", "rival_out_of_place")),
        *((name, np.float32, STREETS) for name in ("others_raises", "others_stayed")),
        # From here on they are new in version 2.
        ("stakes", STAKES),
        *((name, np.float32) for name in ("very_deep", "cheap", "very_cheap", "raised_by")),
        ("bets_reached", np.float32, _LONG_WAR),
        *((name, np.float32, STREETS) for name in ("bets", "growth")),
    ]
)
_new_seating = scratch_record(
    np.dtype(
        [
            ("seated", np.int64),
            ("street", np.int64),
            ("rival", np.int64),
            ("order", np.int64, MAX_SEATS),  # of acting after the flop, empty seats aside
            ("opening_pot", np.float64, STREETS),
            ("price", np.float64, STREETS),
        ]
    )
)


@threaded_entry
def write_lines(
    offsets: np.ndarray,
    players: int,
    fixed_limit: bool,
    houses: np.ndarray,
    observations: np.ndarray,
    masks: np.ndarray,
    out: np.ndarray,
    starts: np.ndarray,
) -> None:
    """Fill zeroed LINE records, and the logits that each decision starts from."""
    at = offsets[0]
    for row in range(len(observations)):
        seen, line, seating = observations[row], out[row], _new_seating()
        price = 0.0
        if seen[at.big_blind] > 0:
            _find_order(seen, at, players, seating)
            _follow_betting(seen, at, players, seating)
            price = _write_prices(seen, at, players, fixed_limit, seating.rival, line)
            _write_player(seen, at, players, seating, 0, line.actor)
            _write_player(seen, at, players, seating, seating.rival, line.rival)
            _write_others(seen, at, players, seating, line)
            _write_rounds(seen, at, players, seating, line)
            pot = (seen[at.pot] * players + seen[at.to_call]) / seen[at.big_blind]
            write_stakes(houses[0], max(pot, 1), seating.order[0], seating.order[seating.rival], line.stakes)
        _write_starts(masks[row], price, starts[row])
        has_posted = not price and seating.price[PREFLOP] <= seen[at.big_blind]  # so it checks, and that is no limp
        starts[row, CALL_ACTION] += _LIMP_LOGIT * (_would_limp(seating, line) and not has_posted)


@compiled
def _find_order(seen: np.ndarray, at: Record, players: int, seating: Record) -> None:
    button = 0
    for place in range(players):
        button = max(button, place * int(seen[at.button + place] > 0))
    for step in range(1, players + 1):
        place = (button + step) % players
        seating.order[place] = seating.seated
        seating.seated += seen[at.stacks + place] + seen[at.invested + place] > 0


@compiled
def _follow_betting(seen: np.ndarray, at: Record, players: int, seating: Record) -> None:
    """The chief rival is the live one who raised last, or else the one who has put in the most, or acts last."""
    pot, latest = seen[at.pot] * players, (-1, 0.0, 0.0, 0)
    for street in range(STREETS - 1, -1, -1):
        seating.street = max(seating.street, street * int(seen[at.street + street] > 0))
        for place in range(players):
            pot -= seen[at.paid + street * players + place]
            seating.price[street] = max(seating.price[street], seen[at.paid + street * players + place])
        seating.opening_pot[street] = max(pot, 2 * seen[at.big_blind])
    for place in range(1, players):
        if seen[at.live + place]:
            raised_on, raised_to = 0, 0.0
            for street in range(STREETS):
                if seen[at.last_raise + street * players + place]:
                    raised_on, raised_to = street, seen[at.last_raise + street * players + place]
            claim = (raised_on, raised_to, float(seen[at.invested + place]), seating.order[place])
            if claim > latest:
                seating.rival, latest = place, claim


@compiled
def _write_prices(seen: np.ndarray, at: Record, players: int, fixed_limit: bool, rival: int, line: Record) -> float:
    """Returns the share of the final pot that a call pays."""
    blind, to_call = seen[at.big_blind], seen[at.to_call]
    called, stake = seen[at.bets] + to_call, seen[at.invested] + to_call
    pot, theirs = to_call + 0.0, 0.0
    for place in range(players):
        pot += min(seen[at.invested + place], stake)
        if place and seen[at.live + place]:
            theirs = max(theirs, seen[at.stacks + place] + seen[at.bets + place] - called)
    pot, behind = max(pot, blind), min(seen[at.stacks] - to_call, theirs)
    behind = min(behind, _LIMIT_STACK * blind if fixed_limit else behind) if behind > blind * 1e-4 else 0.0
    stack_to_pot = min(behind / pot, _LARGEST_STACK_TO_POT)

    line.pot = math.log(min(pot / blind, _LARGEST_POT)) - 2.5
    line.depth = 0 if fixed_limit else math.log(min(max((stake + behind) / blind, 1), _DEEPEST) / 70)
    line.very_deep = 0 if fixed_limit else math.log(min(max((stake + behind) / blind / _DEEPEST, 1), _BEYOND_DEEPEST))
    line.stack_to_pot = math.log1p(stack_to_pot) - 1.5
    line.under_one_pot, line.under_four_pots = 2 * max(1 - stack_to_pot, 0), max(2 - stack_to_pot / 2, 0)
    line.last_decision = behind == 0
    if to_call:
        line.facing_bet, line.price, line.log_price = 1, 6 * to_call / pot, math.log(4 * to_call / pot + 0.02)
        line.cheap, line.very_cheap = max(2 - 10 * to_call / pot, 0), max(2 - 25 * to_call / pot, 0)
        line.raised_by = min(math.log1p(to_call / seen[at.bets]), 3) if seen[at.bets] else 0
    if seen[at.least_raise]:
        least, most = seen[at.least_raise] - called, seen[at.most_raise] - called
        line.may_raise = 1
        line.least_raise = 3 * min(min(least, behind) / pot, 1)
        line.most_raise = min(min(most, behind) / pot, _LARGEST_RAISE)
        line.overshoot = min(max(most - behind, 0) / pot, 1)
    rivals_stack = max(seen[at.stacks + rival] + seen[at.bets + rival] - called, 0)
    line.rival_shorter = math.log1p(stack_to_pot) - math.log1p(min(rivals_stack / pot, stack_to_pot))
    return to_call / pot


@inlined
def _raises(seen: np.ndarray, at: Record, cell: int) -> int:
    return int(seen[at.raises + cell] / (1 - seen[at.raises + cell]) + 0.5)


@compiled
def _write_player(seen: np.ndarray, at: Record, players: int, seating: Record, place: int, player: Record) -> None:
    order, from_button = seating.order[place], seating.seated - 1 - seating.order[place]
    player.button = from_button == 0
    if seating.seated == 2:
        player.small_blind, player.big_blind = order == 1, order == 0
    else:
        player.small_blind, player.big_blind, player.earliness = order == 0, order == 1, (order > 1) * from_button / 2
    for street in range(seating.street + 1):
        cell, opening_pot = street * players + place, seating.opening_pot[street]
        player.checked[street] = seen[at.checked + cell]
        if seen[at.raises + cell]:
            player.raised[street], player.reraised[street] = 1, min(_raises(seen, at, cell) - 1, 2)
            player.first_size[street] = min(1.5 * math.log1p(seen[at.first_raise + cell] / opening_pot), 5)
            player.last_size[street] = min(1.5 * math.log1p(seen[at.last_raise + cell] / opening_pot), 5)
            player.led[street] = seen[at.last_raise + cell] >= seating.price[street] * _ROUNDING


@compiled
def _write_others(seen: np.ndarray, at: Record, players: int, seating: Record, line: Record) -> None:
    now, others = seating.street, 0
    line.first = line.last = 1
    for place in range(1, players):
        live, later = seen[at.live + place] > 0, seating.order[place] > seating.order[0]
        if live and not seen[at.all_in + place]:
            line.first, line.last = line.first * later, line.last * (not later)
        if place == seating.rival:
            line.rival_out_of_place = seating.seated > 2 and not later
            continue
        for street in range(now + 1):
            cell = street * players + place
            line.others_raises[street] += min(_raises(seen, at, cell), 2)
            line.others_stayed[street] += (street < now and _has_matched(seen, at, cell, seating.price[street])) / 2
        if live:
            matched = _has_matched(seen, at, now * players + place, seating.price[now])
            has_option = now == PREFLOP and seating.order[place] == 1 and seating.price[now] <= seen[at.big_blind]
            others += 1
            line.others_later += later / 2
            line.others_all_in += seen[at.all_in + place]
            line.others_in += (matched and not has_option) / 2
            line.others_to_act += ((has_option or not matched) and not seen[at.all_in + place]) / 2
    line.multiway, line.crowd = others > 0, others / 2


@compiled
def _write_rounds(seen: np.ndarray, at: Record, players: int, seating: Record, line: Record) -> None:
    """How far the whole table has taken each round."""
    bets = 0
    for street in range(seating.street + 1):
        bets = 0
        for place in range(players):
            bets += _raises(seen, at, street * players + place)
        line.bets[street] = math.log1p(min(bets, 20))
        line.growth[street] = min(math.log1p(2 * seating.price[street] / seating.opening_pot[street]), 6)
    for raises in range(_LONG_WAR):
        line.bets_reached[raises] = bets > raises + 1


@inlined
def _has_matched(seen: np.ndarray, at: Record, cell: int, price: float) -> bool:
    return seen[at.paid + cell] >= price * _ROUNDING if price else seen[at.checked + cell] > 0


@inlined
def _would_limp(seating: Record, line: Record) -> bool:
    """Whether a call would enter an unraised pot from outside the blinds."""
    raises = line.rival.raised[PREFLOP] + line.others_raises[PREFLOP]
    return seating.street == PREFLOP and seating.order[0] > 1 and raises == 0


@compiled
def _write_starts(mask: np.ndarray, price: float, starts: np.ndarray) -> None:
    """Against a pot-sized bet, folding, calling and raising start equally likely, and the sizes share the raise's part.

    A fold's part shrinks with the price. Otherwise the temperature, which grows with the pot, would fold live hands to
    tiny bets.
    """
    sizes = 0
    for action in range(LEAST_ACTION, len(mask)):
        sizes += mask[action] != 0
    each_size = -math.log(max(sizes, 1))
    for action in range(LEAST_ACTION, len(mask)):
        starts[action] = each_size if mask[action] else ILLEGAL
    starts[CALL_ACTION] = 0 if mask[CALL_ACTION] else ILLEGAL
    starts[FOLD_ACTION] = math.log(3 * price + 1e-9) if mask[FOLD_ACTION] else ILLEGAL
