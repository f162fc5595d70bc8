"""The start of a hand: who is seated, and what each must post."""

import numpy as np

from omaha_env.engine.betting import bet, invest, pass_turn, start_round, take, with_chips
from omaha_env.engine.bits import has, next_seat, size
from omaha_env.engine.compiling.jit import Record, compiled, inlined
from omaha_env.engine.state import BOARD_CARDS, MAX_SEATS, NOBODY, PREFLOP, STREETS, face_up_on

FORCED = np.dtype(
    [
        ("small_blind", np.int64),
        ("ante", np.int64),
        ("big_blind_ante", np.int64),
        ("button_straddle", np.int64),
        ("largest", np.int64),  # of the blinds and straddles
        ("cash_drop", np.int64),
        ("dead_post", np.int64),
        ("dead_posters", np.int16),  # a set of positions, which count from the button's left
        ("has_posts", np.bool_),
        ("dead_small_blind", np.bool_),
        ("small_blind_first", np.bool_),
        ("bomb_pot", np.bool_),
        ("straddles", np.int64, MAX_SEATS),  # from the big blind's left, and then zeros
        ("posts", np.int64, MAX_SEATS),  # by position
    ],
    align=True,
)
"""A game's forced bets. Only the start of a hand needs them, so one record serves all its tables."""


@compiled
def start_hand(table: Record, forced: Record, button: int) -> None:
    """Seat everyone who has a stack, post the forced bets, and find the first actor, if the blinds leave one."""
    _clear(table, forced)
    table.button = button
    if forced.ante:
        for seat in range(table.rules.players):
            if has(table.seated, seat):
                invest(table, seat, min(forced.ante, table.seats[seat].stack))

    heads_up = size(table.seated) == 2
    small = button
    if not forced.dead_small_blind and (forced.small_blind_first or not heads_up):
        small = next_seat(table.seated, button)
    last = table.big_blind_seat = next_seat(table.seated, small)
    if forced.bomb_pot:
        _skip_first_round(table)
        return
    if not forced.dead_small_blind:
        _post_blind(table, small, forced.small_blind)
    _post_blind(table, last, table.rules.big_blind)
    table.dead_ante = min(forced.big_blind_ante, table.seats[last].stack)
    take(table, last, table.dead_ante)
    if forced.largest > table.rules.big_blind and not heads_up:
        last = _straddle(table, forced, last + 0)
    if forced.has_posts:
        last = _post_out_of_turn(table, forced, last + 0)

    table.raise_size = table.full_bet = table.price
    table.full_bets = 1
    pass_turn(table, last)


@inlined
def _clear(table: Record, forced: Record) -> None:
    table.seated = table.all_in = table.acted = table.mucked = table.dead_posters = 0
    table.pot = table.cash_drop = forced.cash_drop
    table.price = table.unposted = table.dead_ante = 0
    table.street, table.aggressor = PREFLOP, NOBODY
    table.face_up = face_up_on(table, PREFLOP)
    deepest = forced.largest
    for seat in range(table.rules.players):
        player = table.seats[seat]
        table.seated |= (player.stack > 0) << seat
        deepest = max(deepest, player.stack)
        player.bet = player.invested = 0
        for street in range(STREETS):
            player.paid[street] = player.first_raise[street] = player.last_raise[street] = 0
            table.raises[seat, street] = 0
    for street in range(STREETS):
        table.checked[street] = 0
    table.live = table.seated
    table.scale = 1 / deepest


@inlined
def _post_blind(table: Record, seat: int, blind: int) -> None:
    posted = min(blind, table.seats[seat].stack)
    bet(table, seat, posted)
    table.unposted += blind - posted
    table.price = blind


@compiled
def _straddle(table: Record, forced: Record, last: int) -> int:
    """Post as many as there are seats for, and return the seat that posted last."""
    for chips in forced.straddles:
        seat = next_seat(table.seated, last)
        if not chips or last == table.button or (forced.button_straddle and seat == table.button):
            break
        _post_blind(table, seat, chips)
        last = seat
    if not forced.button_straddle:
        return last
    _post_blind(table, table.button + 0, forced.button_straddle)
    return table.button


@compiled
def _post_out_of_turn(table: Record, forced: Record, last: int) -> int:
    """A post above the price is a straddle. Returns the seat of the largest, or else `last`."""
    seat, table.dead_post = table.button + 0, forced.dead_post
    for position in range(size(table.seated)):
        seat = next_seat(table.seated, seat)
        player = table.seats[seat]
        if has(forced.dead_posters, position) and player.stack >= forced.dead_post:
            take(table, seat, forced.dead_post)
            table.dead_posters |= 1 << seat
        if forced.posts[position] > player.bet and (size(table.seated) > 2 or table.rules.players == 2):
            bet(table, seat, min(forced.posts[position] - player.bet, player.stack))
            if player.bet > table.price:
                table.price, last = player.bet, seat
    return last


@compiled
def _skip_first_round(table: Record) -> None:
    if size(with_chips(table)) < 2:
        table.actor, table.face_up = NOBODY, BOARD_CARDS
    else:
        start_round(table)
