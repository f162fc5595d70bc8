"""The betting rules: what the actor may do, and whose turn comes next."""

from omaha_env.engine.bits import has, lowest, next_seat, size, without_lowest
from omaha_env.engine.compiling.jit import Record, compiled, inlined
from omaha_env.engine.state import (
    BOARD_CARDS,
    FIXED_LIMIT,
    NOBODY,
    POT_LIMIT,
    RIVER,
    TURN,
    face_up_on,
)

# An *order* is a move as one number: one of these two, or the amount to raise to.
FOLD_ORDER, CALL_ORDER = -1, 0
FOLD, CHECK, CALL, BET, RAISE = range(5)
Prices = tuple[int, int, int]
"""The chips to call, and the least and the most raise."""


@compiled
def to_call(table: Record, seat: int) -> int:
    """The chips that `seat` must add to stay in."""
    player = table.seats[seat]
    price = table.price
    if table.unposted and with_chips(table) == 1 << seat:
        price = 0  # the last player with chips matches real bets, not a short blind's full price
        for other in range(table.rules.players):
            price = max(price, table.seats[other].bet)
    return min(price - player.bet, player.stack)


@compiled
def raise_range(table: Record) -> tuple[int, int]:
    """The least and the most that the actor may raise to, or (0, 0)."""
    return _raise_range(table)


@inlined
def prices_for(table: Record, seat: int) -> Prices:
    """All 0 for a seat that has no more to decide, and without a raise for one that is not to act."""
    if seat == table.actor:
        least, most = _raise_range(table)
        return to_call(table, seat), least, most
    return to_call(table, seat) if table.actor != NOBODY and has(table.live, seat) else 0, 0, 0


@inlined
def _raise_range(table: Record) -> tuple[int, int]:
    player = table.seats[table.actor]
    if player.bet + player.stack <= table.price or not _may_raise(table):
        return 0, 0
    return raise_limits(table)


@inlined
def raise_limits(table: Record) -> tuple[int, int]:
    """`raise_range`, for an actor who is known to have one."""
    everything = table.seats[table.actor].bet + table.seats[table.actor].stack
    if table.rules.betting == FIXED_LIMIT:
        least = most = table.full_bet + table.raise_size
    else:
        least = table.price + table.raise_size
        most = max(table.price + pot_after_call(table), least) if table.rules.betting == POT_LIMIT else everything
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
        bet(table, seat, owed)
    else:
        _raise_to(table, seat, order)
    table.acted |= 1 << seat
    pass_turn(table, seat)


@inlined
def with_chips(table: Record) -> int:
    return table.live & ~table.all_in


@inlined
def take(table: Record, seat: int, chips: int) -> None:
    table.seats[seat].stack -= chips
    table.pot += chips
    table.all_in |= (table.seats[seat].stack == 0) << seat


@inlined
def invest(table: Record, seat: int, chips: int) -> None:
    take(table, seat, chips)
    table.seats[seat].invested += chips


@inlined
def bet(table: Record, seat: int, chips: int) -> None:
    player = table.seats[seat]
    invest(table, seat, chips)
    player.bet += chips
    player.paid[table.street] = player.bet * table.scale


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
    opponents = with_chips(table) & ~(1 << seat)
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
    bet(table, seat, amount - player.bet)

    player.last_raise[street] = player.paid[street]
    if table.raises[seat, street] == 0:
        player.first_raise[street] = player.paid[street]
    table.raises[seat, street] = min(table.raises[seat, street] + 1, 255)


@compiled
def pass_turn(table: Record, after: int) -> None:
    can_act = with_chips(table)
    if size(table.live) == 1:
        table.actor = NOBODY
        return
    if can_act:
        seat = next_seat(can_act, after)
        # Turns go round in order, so if the next seat has nothing to answer, nobody has.
        if to_call(table, seat) > 0 or (size(can_act) > 1 and not has(table.acted, seat)):
            table.actor = seat
            return
    if table.street == RIVER or size(can_act) < 2:
        table.actor, table.face_up = NOBODY, BOARD_CARDS
    else:
        start_round(table)


@inlined
def start_round(table: Record) -> None:
    rules = table.rules
    table.street += 1
    table.face_up = face_up_on(table, table.street)
    table.price = table.full_bet = table.full_bets = table.unposted = table.acted = 0
    table.raise_size = rules.big_blind * (2 if rules.betting == FIXED_LIMIT and table.street >= TURN else 1)
    table.aggressor = NOBODY
    for seat in range(rules.players):
        table.seats[seat].bet = 0
    table.actor = next_seat(with_chips(table), table.button)
