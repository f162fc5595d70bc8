"""The inputs of a PPO policy, one after another. Released policies fix their order and their values."""

import math
from typing import Any

import numpy as np

from omaha_agents.policies.inputs.board import height, paired_ranks, ranks_of
from omaha_env.kernels import (
    FEATURES,
    FIELDS,
    OFFSETS,
    RANKS,
    STRAIGHT_SETS,
    STREETS,
    SUITS,
    Record,
    cards_at,
    compiled,
    count_of_rank,
    flush_suit,
    inlined,
    low_ranks,
    ranks_in_suit,
    scratch_record,
    size,
    threaded_entry,
)

_FEATURE_COUNT = FEATURES.itemsize // 4
GAME = np.dtype(
    [
        ("players", np.uint8),
        ("hi_lo", np.bool_),
        ("fixed_limit", np.bool_),
        ("bomb_pot", np.bool_),
        ("at", OFFSETS),
        ("feature_scales", np.float32, _FEATURE_COUNT),
    ],
    align=True,
)
MOST_INPUTS = 192
_new_list = scratch_record(np.dtype([("count", np.uint64), ("numbers", np.float32, MOST_INPUTS)]), zeroed=False)
_new_history = scratch_record(np.dtype([("ours", np.float32, (3, STREETS)), ("theirs", np.float32, (3, STREETS))]))
_RAISES, _SIZES, _CHECKS = range(3)
_PLACES: Any = FEATURES.fields
_EQUITY, _STRENGTH, _NUT_DISTANCE, _NUT_LOW_DISTANCE = (
    _PLACES[name][1] // 4 for name in ("equity", "strength", "nut_distance", "nut_low_distance")
)
_LARGEST_POT = 400  # big blinds; this and the next keep deeper stacks near what a policy has seen
_LARGEST_STACK_TO_POT = 50
_LIMIT_STACK = 8  # big blinds: more makes no difference to a round of fixed-limit betting
_ZERO = np.float32(0)


@threaded_entry
def write_inputs(games: np.ndarray, observations: np.ndarray, features: np.ndarray, out: np.ndarray) -> int:
    """Returns how many inputs the game has."""
    game, inputs = games[0], _new_list()
    inputs.count = 0
    for row in range(len(out)):
        inputs.count = 0
        _add_stakes(game, observations[row], inputs)
        _add_hand(game, features[row], inputs)
        _add_cards(game, observations[row], inputs)
        _add_betting(game, observations[row], inputs)
        if game.players > 2:
            _add_rivals(game, observations[row], inputs)
        for column in range(out.shape[1]):
            out[row, column] = inputs.numbers[column]
    return inputs.count


@inlined
def _add(inputs: Record, number: float) -> None:
    inputs.numbers[inputs.count] = number
    inputs.count += np.uint64(1)


@inlined
def _log(number: float | np.float32) -> float:
    return math.log(np.float32(number))


@compiled
def _add_stakes(game: Record, seen: np.ndarray, inputs: Record) -> None:
    at = game.at
    blind, to_call, invested = seen[at.big_blind], seen[at.to_call], seen[at.invested]
    pot = theirs = _ZERO  # in float32, whose rounding decides whether anything is left behind
    for place in range(game.players):
        pot += min(seen[at.invested + place], invested + to_call)
        if place:
            theirs = max(theirs, (seen[at.stacks + place] + seen[at.bets + place]) * seen[at.live + place])
    pot = max(pot + to_call, blind)
    behind = max(min(seen[at.stacks], theirs - seen[at.bets]) - to_call, _ZERO)
    if game.fixed_limit:
        behind = min(behind, np.float32(_LIMIT_STACK) * blind)
    pot_in_blinds = min(pot / blind, _LARGEST_POT)
    _add(inputs, _log(pot_in_blinds) - 2)
    _add(inputs, math.sqrt(pot_in_blinds) / 5)
    _add(inputs, min(invested / blind, _LARGEST_POT / 2) / 25)
    _add(inputs, _log(1 + min(behind / pot, _LARGEST_STACK_TO_POT)) - 2)
    _add(inputs, behind == 0)
    _add(inputs, to_call > 0)
    _add(inputs, 5 * to_call / pot)
    for street in range(STREETS):
        _add(inputs, seen[at.street + street])


@compiled
def _add_hand(game: Record, features: np.ndarray, inputs: Record) -> None:
    for field in range(FIELDS):
        _add(inputs, 3 * features[_EQUITY + field] - 1)
    _add(inputs, _log_odds(features[_EQUITY]))
    _add(inputs, _log_odds(features[_STRENGTH]) if features[_STRENGTH] > 0 else 0)
    _add(inputs, _closeness(features[_NUT_DISTANCE]))
    if game.hi_lo:
        _add(inputs, _closeness(features[_NUT_LOW_DISTANCE]))
    for column in range(_FEATURE_COUNT):
        if game.feature_scales[column]:
            _add(inputs, game.feature_scales[column] * features[column])


@inlined
def _log_odds(share: np.float32) -> float:
    return _log((share + np.float32(0.005)) / (np.float32(1.005) - share)) / 2


@inlined
def _closeness(distance: float) -> float:
    """Spreads out the hands near the nuts, where big pots are decided."""
    return -_log(distance + 0.002) / 2 - 2


@compiled
def _add_cards(game: Record, seen: np.ndarray, inputs: Record) -> None:
    at = game.at
    hole, turn, river = cards_at(seen, at.hole), cards_at(seen, at.turn), cards_at(seen, at.river)
    board, newest = cards_at(seen, at.flop) | turn | river, river | turn * (seen[at.street + 2] > 0)
    hits = suited = flush_cards = flush_draws = connected = 0
    for rank in range(RANKS):
        _add(inputs, count_of_rank(hole, rank))
        hits += count_of_rank(hole, rank) * count_of_rank(board, rank)
    for suit in range(SUITS):
        held, shown = size(ranks_in_suit(hole, suit)), size(ranks_in_suit(board, suit))
        suited, flush_cards, flush_draws = (
            suited + (held >= 2),
            flush_cards + held * (shown >= 3),
            flush_draws + (shown == 2),
        )
    for straight in STRAIGHT_SETS:
        connected = max(connected, size(straight & ranks_of(hole)))
    _add(inputs, height(paired_ranks(hole)))
    _add(inputs, suited)
    _add(inputs, connected - 2)
    _add(inputs, hits / 2)
    _add(inputs, flush_cards)
    _add(inputs, height(ranks_of(board)))
    _add(inputs, flush_draws)

    now = np.int64(inputs.count)
    _add_texture(game, board, inputs)
    before = np.int64(inputs.count)
    _add_texture(game, board & ~newest, inputs)
    for kind in range(before - now):  # becomes what the newest card changed
        inputs.numbers[before + kind] = inputs.numbers[now + kind] - inputs.numbers[before + kind]
    _add(inputs, height(ranks_of(newest)))


@inlined
def _add_texture(game: Record, board: int, inputs: Record) -> None:
    """Which kinds of hand a board allows."""
    straights = most_alike = 0
    for straight in STRAIGHT_SETS:
        straights += size(straight & ranks_of(board)) >= 3
    for rank in range(RANKS):
        most_alike = max(most_alike, count_of_rank(board, rank))
    _add(inputs, flush_suit(board) >= 0)
    _add(inputs, most_alike >= 2)
    _add(inputs, most_alike >= 3)
    _add(inputs, straights > 0)
    _add(inputs, straights / 3)
    if game.hi_lo:
        _add(inputs, size(low_ranks(board)) >= 2)
        _add(inputs, size(low_ranks(board)) >= 3)


@inlined
def _raises(game: Record, seen: np.ndarray, street: int, place: int) -> float:
    share = seen[game.at.raises + street * game.players + place]
    return min(share / (1 - share), 3)


@compiled
def _add_betting(game: Record, seen: np.ndarray, inputs: Record) -> None:
    at, players, history = game.at, game.players, _new_history()
    opening_pot = antes = 0.0
    if game.bomb_pot:  # its antes stand for the first round. Elsewhere released policies overlook them
        for place in range(players):
            antes += seen[at.invested + place]
        for cell in range(STREETS * players):
            antes -= seen[at.paid + cell]
    for street in range(STREETS):
        measure = max(opening_pot + antes * (street > 0), 2 * seen[at.big_blind])
        for place in range(players):
            cell, side = street * players + place, history.theirs if place else history.ours
            opening_pot += seen[at.paid + cell]
            if place == 0 or seen[at.live + place]:
                side[_CHECKS, street] = max(side[_CHECKS, street], seen[at.checked + cell])
                if seen[at.raises + cell]:
                    raise_size = min(_log(1 + seen[at.last_raise + cell] / measure), 4)
                    side[_RAISES, street] = max(side[_RAISES, street], _raises(game, seen, street, place))
                    side[_SIZES, street] = max(side[_SIZES, street], raise_size)
    for kind in (_RAISES, _SIZES, _CHECKS):
        for side in (history.ours, history.theirs):
            for street in range(STREETS):
                _add(inputs, side[kind, street])
        for side in (history.ours, history.theirs):
            this_round = 0.0
            for street in range(STREETS):
                this_round += side[kind, street] * seen[at.street + street]
            _add(inputs, this_round)
    for place in range(players):
        _add(inputs, seen[at.button + place])


@compiled
def _add_rivals(game: Record, seen: np.ndarray, inputs: Record) -> None:
    at = game.at
    rivals = later = all_in = 0.0
    past_button, price = seen[at.button], max(seen[at.bets], seen[at.big_blind])
    for place in range(1, game.players):
        _add(inputs, seen[at.live + place])
        rivals, later = rivals + seen[at.live + place], later + seen[at.live + place] * (1 - past_button)
        past_button, all_in = past_button + seen[at.button + place], all_in + seen[at.all_in + place]
        price = max(price, seen[at.bets + place])
    _add(inputs, rivals / 2)
    _add(inputs, rivals == 1)
    _add(inputs, later / 2)
    _add(inputs, later == 0)
    for place in range(1, game.players):
        _add(inputs, _raises(game, seen, 0, place))
    for place in range(1, game.players):
        _add(inputs, _raises(game, seen, 1, place) + _raises(game, seen, 2, place) + _raises(game, seen, 3, place))
    _add(inputs, all_in)
    for place in range(1, game.players):
        _add(inputs, seen[at.bets + place] / price)
