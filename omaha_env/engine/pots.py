"""Cutting the pots and paying them. These functions read a table and never change it."""

import numpy as np

from omaha_env.engine.bits import (
    DECK,
    first_subset,
    has,
    lowest,
    next_seat,
    next_subset,
    size,
    without_lowest,
)
from omaha_env.engine.compiling.jit import Record, compiled, entry, inlined, scratch_record
from omaha_env.engine.dealing import RUNOUT_STREAM, stream_start
from omaha_env.engine.ranking import best_high, best_low, flush_suit, rank_row
from omaha_env.engine.state import (
    BOARD_CARDS,
    MAX_SEATS,
    PREFLOP,
    all_dead_chips,
    board_set,
    chips_in,
    face_up_on,
    held_cards,
)
from omaha_env.engine.streams import draw_cards, new_stream

SHOWDOWN = np.dtype(
    [
        ("pots", np.int64),  # how many; the main pot is first
        ("amount", np.int64, MAX_SEATS),  # by pot
        ("eligible", np.int64, MAX_SEATS),  # by pot
        ("rake", np.int64),  # which the amounts are without
        ("uncalled", np.int64),
        ("uncalled_seat", np.int64),
        ("high", np.int64, MAX_SEATS),  # by seat
        ("low", np.int64, MAX_SEATS),  # by seat
        ("won", np.int64, MAX_SEATS),  # by seat
    ],
    align=True,
)
new_showdown = scratch_record(SHOWDOWN)
_DEEP_STAKE = 100  # big blinds, beside which odd chips hardly count


@compiled
def cut_pots(table: Record, showdown: Record) -> None:
    """Set the uncalled bet aside, cut the rest at the amounts that live players have in, and take the rake."""
    _cut(table, showdown, True)
    if table.rules.rake_parts and (size(table.live) > 1 or table.street > PREFLOP):
        _take_rake(table, showdown)


@compiled
def cut_gathered_pots(table: Record, showdown: Record) -> None:
    """The pots of the finished rounds, without the bets that are still in front of the players."""
    _cut(table, showdown, False)


@inlined
def _stake(table: Record, seat: int, with_bets: bool) -> int:
    return table.seats[seat].invested - (0 if with_bets else table.seats[seat].bet)


@inlined
def _cut(table: Record, showdown: Record, with_bets: bool) -> None:
    players = table.rules.players
    most = called = 0
    for seat in range(players):
        invested = _stake(table, seat, with_bets)
        if invested > most:
            most, called, showdown.uncalled_seat = invested, most, seat
        else:
            called = max(called, invested)
    showdown.uncalled = most - called

    floor, eligible, dead = 0, table.live, all_dead_chips(table)
    while eligible:
        ceiling = called
        for seat in range(players):
            if has(eligible, seat):
                ceiling = min(ceiling, _stake(table, seat, with_bets))
        amount, deeper = dead, 0
        for seat in range(players):
            invested = min(_stake(table, seat, with_bets), called)
            amount += max(min(invested, ceiling) - floor, 0)
            deeper |= (invested > ceiling) << seat
        showdown.amount[showdown.pots], showdown.eligible[showdown.pots] = amount, eligible
        showdown.pots += 1
        floor, eligible, dead = ceiling, eligible & deeper, 0
    if floor < called:  # folded players have put in more than any live one, and the last pot takes that
        for seat in range(players):
            showdown.amount[showdown.pots - 1] += max(min(_stake(table, seat, with_bets), called) - floor, 0)


@compiled
def _take_rake(table: Record, showdown: Record) -> None:
    called = table.pot - showdown.uncalled
    showdown.rake = left = _rake_on(table.rules, called)
    for pot in range(showdown.pots if left else 0):
        part = _part_of(showdown.amount[pot], showdown.rake, called)
        showdown.amount[pot], left = showdown.amount[pot] - part, left - part
    for pot in range(showdown.pots):  # only a main pot of a few chips cannot pay all the remainder
        part = min(left, showdown.amount[pot])
        showdown.amount[pot], left = showdown.amount[pot] - part, left - part


@inlined
def _rake_on(rules: Record, called: int) -> int:
    return min(_part_of(called, rules.rake_parts + 0, rules.rake_whole + 0), rules.rake_cap)


@entry
def write_rakes(tables: np.ndarray, pots: np.ndarray, out: np.ndarray) -> None:
    """What the rules of the first table take from each of these pots."""
    for index in range(len(pots)):
        out[index] = _rake_on(tables[0].rules, pots[index])


@inlined
def _part_of(chips: int, parts: int, whole: int) -> int:
    """`chips * parts // whole`. That product can pass 64 bits, but its distance from a close guess cannot."""
    guess = int(chips / whole * parts)
    return guess + int(np.int64(np.uint64(chips) * np.uint64(parts) - np.uint64(guess) * np.uint64(whole))) // whole


@inlined
def uncontested_winnings(table: Record) -> int:
    """What the last live player takes, with any uncalled bet."""
    return table.pot - rake_of(table) if table.rules.rake_parts else table.pot


@compiled
def rake_of(table: Record) -> int:
    """If nobody bets again."""
    showdown = new_showdown()
    cut_pots(table, showdown)
    return showdown.rake


@compiled
def rank_live_hands(table: Record, board: int, showdown: Record) -> None:
    row, suit = rank_row(board), flush_suit(board)
    seats = table.live & ~table.mucked
    while seats:
        seat = lowest(seats)
        hole = table.seats[seat].hole
        showdown.high[seat] = best_high(hole, board, row, suit)
        showdown.low[seat] = best_low(hole, board) if table.rules.hi_lo else 0
        seats = without_lowest(seats)


@inlined
def best_of(values: np.ndarray, seats: int) -> tuple[int, int]:
    """Those of `seats` that have the largest value, and that value."""
    winners, best = 0, -1
    while seats:
        seat = lowest(seats)
        value = values[seat]
        winners = (winners if value <= best else 0) | (value >= best) << seat
        best = max(best, value)
        seats = without_lowest(seats)
    return winners, best


@compiled
def pay_pot(table: Record, showdown: Record, pot: int, high_won: np.ndarray, low_won: np.ndarray) -> tuple[int, int]:
    """Add one pot's halves to the winners' entries. Returns the seats that win high and low."""
    amount, eligible = showdown.amount[pot], showdown.eligible[pot]
    low_half = low_winners = 0
    if table.rules.hi_lo and size(eligible) > 1:
        winners, low = best_of(showdown.low, eligible)
        if low:
            low_half, low_winners = amount // 2, winners
            _share(table, low_half, low_winners, low_won)
    high_winners, _ = best_of(showdown.high, eligible)
    _share(table, amount - low_half, high_winners, high_won)
    return high_winners, low_winners


@inlined
def _share(table: Record, chips: int, winners: int, won: np.ndarray) -> None:
    if size(winners) == 1:
        won[lowest(winners)] += chips
        return
    each, odd = divmod(chips, size(winners))
    seat = table.button
    for _ in range(size(winners)):
        seat = next_seat(winners, seat)
        extra = min(odd, 1) if table.rules.spread_odd_chips else odd
        won[seat] += each + extra
        odd -= extra


@compiled
def _pay_pots(table: Record, board: int, showdown: Record) -> None:
    rank_live_hands(table, board, showdown)
    for pot in range(showdown.pots):
        pay_pot(table, showdown, pot, showdown.won, showdown.won)


@compiled
def _pay_runouts(table: Record, known: int, runouts: int, showdown: Record) -> int:
    """Pay the pots on every board that starts with `known` cards, or on `runouts` random ones if that is fewer."""
    board, missing = board_set(table, known), BOARD_CARDS - known
    gone = board | held_cards(table)
    if size(DECK & ~gone & ~table.rules.never_comes) >= missing:  # as always, unless it is taken back before its spot
        gone |= table.rules.never_comes
    unseen, boards = DECK & ~gone, 1
    for drawn in range(missing):
        boards = boards * (size(unseen) - drawn) // (drawn + 1)

    stream = new_stream()
    stream.position = stream_start(table, RUNOUT_STREAM)
    rest = first_subset(unseen, missing)
    for _ in range(min(boards, runouts)):
        _pay_pots(table, board | (rest if boards <= runouts else draw_cards(stream, gone, missing)), showdown)
        rest = next_subset(rest, unseen)
    return min(boards, runouts)


@inlined
def _settle(table: Record, known: int, runouts: int, showdown: Record) -> int:
    """Fill `showdown.won` with each seat's chips summed over some boards, and return how many."""
    boards = 1
    if size(table.live) == 1:
        showdown.won[lowest(table.live)] = uncontested_winnings(table)
    else:
        cut_pots(table, showdown)
        if runouts and known < BOARD_CARDS:
            boards = _pay_runouts(table, known, runouts, showdown)
        else:
            _pay_pots(table, board_set(table, BOARD_CARDS), showdown)
        showdown.won[showdown.uncalled_seat] += showdown.uncalled * boards
    return boards


@compiled
def write_payoffs(table: Record, runouts: int, unit: float, payoffs: np.ndarray) -> None:
    """Each seat's net result if nobody bets again, in `unit`s of chips.

    With `runouts`, a hand whose betting stops before the river pays its mean over the boards that could come.
    """
    showdown = new_showdown()
    boards = _settle(table, face_up_on(table, table.street), runouts, showdown)
    for seat in range(table.rules.players):
        payoffs[seat] = (showdown.won[seat] - chips_in(table, seat) * boards) / (boards * unit)


@compiled
def write_winnings(table: Record, known: int, runouts: int, winnings: np.ndarray) -> None:
    """The chips that each seat takes from the pots as they stand, as a mean over boards that keep `known` cards.

    That is exact if there are at most `runouts` boards, and otherwise an unbiased sample. With 0 it is the board dealt.
    """
    showdown = new_showdown()
    boards = _settle(table, known, runouts, showdown)
    for seat in range(table.rules.players):
        winnings[seat] = showdown.won[seat] / boards


@compiled
def write_even_shares(table: Record, runouts: int, shares: np.ndarray) -> None:
    """Each seat's share of one deep pot that all the live ones had paid alike."""
    showdown = new_showdown()
    amount = size(table.live) * _DEEP_STAKE * table.rules.big_blind + all_dead_chips(table)
    showdown.pots, showdown.amount[0], showdown.eligible[0] = 1, amount, table.live
    boards = _pay_runouts(table, face_up_on(table, table.street), runouts, showdown)
    for seat in range(table.rules.players):
        shares[seat] = showdown.won[seat] / (boards * amount)
