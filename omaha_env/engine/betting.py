"""The betting rules: forced bets, what the actor may do, and whose turn comes next."""

from omaha_env.engine.bits import has, lowest, next_seat, size, without_lowest
from omaha_env.engine.jit import Record, compiled, inlined
from omaha_env.engine.state import (
    BOARD_CARDS,
    FIXED_LIMIT,
    NOBODY,
    POT_LIMIT,
    PREFLOP,
    RIVER,
    STREETS,
    TURN,
    face_up_on,
)

# An *order* is a move as one number: one of these two, or the amount to raise to.
FOLD_ORDER, CALL_ORDER = -1, 0
FOLD, CHECK, CALL, BET, RAISE = range(5)


@compiled
def start_hand(table: Record, button: int) -> None:
    """Seat everyone who has a stack, post the forced bets, and find the first actor, if the blinds leave one."""
    rules = table.rules
    _clear(table)
    table.button = button
    if rules.ante:
        for seat in range(rules.players):
            if has(table.seated, seat):
                _invest(table, seat, min(rules.ante, table.seats[seat].stack))

    heads_up = size(table.seated) == 2
    last_blind = button
    if not rules.dead_small_blind:
        last_blind = button if heads_up else next_seat(table.seated, button)
        _post_blind(table, last_blind, rules.small_blind)
    last_blind = table.big_blind_seat = next_seat(table.seated, last_blind)
    _post_blind(table, last_blind, rules.big_blind)
    table.dead_ante = min(rules.big_blind_ante, table.seats[last_blind].stack)
    _take(table, last_blind, table.dead_ante)
    if rules.straddle and not heads_up:
        last_blind = next_seat(table.seated, last_blind)
        _post_blind(table, last_blind, rules.straddle)

    table.raise_size = table.full_bet = table.price
    table.full_bets = 1
    _pass_turn(table, last_blind)


@compiled
def to_call(table: Record, seat: int) -> int:
    """The chips that `seat` must add to stay in."""
    player = table.seats[seat]
    price = table.price
    if table.unposted and _with_chips(table) == 1 << seat:
        price = 0  # the last player with chips matches real bets, not a short blind's full price
        for other in range(table.rules.players):
            price = max(price, table.seats[other].bet)
    return min(price - player.bet, player.stack)


@compiled
def raise_range(table: Record) -> tuple[int, int]:
    """The least and the most that the actor may raise to, or (0, 0)."""
    player = table.seats[table.actor]
    everything = player.bet + player.stack
    if everything <= table.price or not _may_raise(table):
        return 0, 0
    if table.rules.betting == FIXED_LIMIT:
        least = most = table.full_bet + table.raise_size
    else:
        least = table.price + table.raise_size
        most = table.price + pot_after_call(table) if table.rules.betting == POT_LIMIT else everything
    return min(least, everything), min(most, everything)


@inlined
def pot_after_call(table: Record) -> int:
    """What a pot-sized raise adds to the price."""
    return table.pot + table.unposted + table.price - table.seats[table.actor].bet


@compiled
def kind_and_amount(table: Record, order: int) -> tuple[int, int]:
    """What `order` means now: its kind, and the chips called or the amount raised to."""
    if order == FOLD_ORDER:
        return FOLD, 0
    if order == CALL_ORDER:
        owed = to_call(table, table.actor)
        return CALL if owed else CHECK, owed
    return RAISE if table.price else BET, order


@compiled
def play(table: Record, order: int) -> None:
    """Carry out the actor's `order`, which must be legal."""
    seat = table.actor
    if order == FOLD_ORDER:
        table.live &= ~(1 << seat)
    elif order == CALL_ORDER:
        owed = to_call(table, seat)
        table.checked[table.street] |= (owed == 0) << seat
        _bet(table, seat, owed)
    else:
        _raise_to(table, seat, order)
    table.acted |= 1 << seat
    _pass_turn(table, seat)


@inlined
def _clear(table: Record) -> None:
    table.seated = table.all_in = table.acted = table.mucked = 0
    table.pot = table.price = table.unposted = 0
    table.street, table.aggressor = PREFLOP, NOBODY
    table.face_up = face_up_on(table, PREFLOP)
    deepest = max(table.rules.big_blind, table.rules.straddle)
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
def _with_chips(table: Record) -> int:
    return table.live & ~table.all_in


@inlined
def _take(table: Record, seat: int, chips: int) -> None:
    table.seats[seat].stack -= chips
    table.pot += chips
    table.all_in |= (table.seats[seat].stack == 0) << seat


@inlined
def _invest(table: Record, seat: int, chips: int) -> None:
    _take(table, seat, chips)
    table.seats[seat].invested += chips


@inlined
def _bet(table: Record, seat: int, chips: int) -> None:
    player = table.seats[seat]
    _invest(table, seat, chips)
    player.bet += chips
    player.paid[table.street] = player.bet * table.scale


@inlined
def _post_blind(table: Record, seat: int, blind: int) -> None:
    posted = min(blind, table.seats[seat].stack)
    _bet(table, seat, posted)
    table.unposted += blind - posted
    table.price = blind


@inlined
def _counts_as_full(table: Record, increase: int) -> bool:
    return increase * (2 if table.rules.betting == FIXED_LIMIT else 1) >= table.raise_size


@inlined
def _may_raise(table: Record) -> bool:
    seat = table.actor
    if 0 < table.rules.bet_cap <= table.full_bets:
        return False
    if has(table.acted, seat) and not _counts_as_full(table, table.price - table.seats[seat].bet):
        return False
    opponents = _with_chips(table) & ~(1 << seat)
    while opponents:
        opponent = table.seats[lowest(opponents)]
        if opponent.bet + opponent.stack > table.price:
            return True
        opponents = without_lowest(opponents)
    return False


@inlined
def _raise_to(table: Record, seat: int, amount: int) -> None:
    player, street = table.seats[seat], table.street
    if table.rules.betting != FIXED_LIMIT:
        table.raise_size = max(table.raise_size, amount - table.price)
        table.full_bets += table.full_bets < table.rules.bet_cap  # which only a spot has here
    elif _counts_as_full(table, amount - table.full_bet):
        table.full_bet = amount
        table.full_bets += table.rules.bet_cap > 0
    table.price, table.aggressor = amount, seat
    _bet(table, seat, amount - player.bet)

    player.last_raise[street] = player.paid[street]
    if table.raises[seat, street] == 0:
        player.first_raise[street] = player.paid[street]
    table.raises[seat, street] = min(table.raises[seat, street] + 1, 255)


@compiled
def _pass_turn(table: Record, after: int) -> None:
    with_chips = _with_chips(table)
    if size(table.live) == 1:
        table.actor = NOBODY
        return
    if with_chips:
        seat = next_seat(with_chips, after)
        # Turns go round in order, so if the next seat has nothing to answer, nobody has.
        if to_call(table, seat) > 0 or (size(with_chips) > 1 and not has(table.acted, seat)):
            table.actor = seat
            return
    if table.street == RIVER or size(with_chips) < 2:
        table.actor, table.face_up = NOBODY, BOARD_CARDS
    else:
        _start_round(table)


@inlined
def _start_round(table: Record) -> None:
    rules = table.rules
    table.street += 1
    table.face_up = face_up_on(table, table.street)
    table.price = table.full_bet = table.full_bets = table.unposted = table.acted = 0
    table.raise_size = rules.big_blind * (2 if rules.betting == FIXED_LIMIT and table.street >= TURN else 1)
    table.aggressor = NOBODY
    for seat in range(rules.players):
        table.seats[seat].bet = 0
    table.actor = next_seat(_with_chips(table), table.button)
