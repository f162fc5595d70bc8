"""What the engine pays at finished tables, for any way that the hands may rank, and its sum over deals."""

import numpy as np

from omaha_env.kernels import (
    MAX_SEATS,
    chips_in,
    cut_pots,
    entry,
    new_showdown,
    pay_pot,
    scratch_record,
    threaded_entry,
)

_new_halves = scratch_record(np.dtype([(name, np.int64, MAX_SEATS) for name in ("high", "low")]))


@entry
def write_payoffs(tables: np.ndarray, highs: np.ndarray, lows: np.ndarray, out: np.ndarray) -> None:
    """Fill `out[half, seat, table, ranking]`, given the hands' values by ranking and seat."""
    for row in range(len(tables)):
        table, showdown = tables[row], new_showdown()
        cut_pots(table, showdown)
        for ranking in range(len(highs)):
            won = _new_halves()
            for seat in range(table.rules.players):
                showdown.high[seat], showdown.low[seat] = highs[ranking, seat], lows[ranking, seat]
            for pot in range(showdown.pots):
                pay_pot(table, showdown, pot, won.high, won.low)
            won.high[showdown.uncalled_seat] += showdown.uncalled
            for seat in range(table.rules.players):
                out[0, seat, row, ranking] = won.high[seat] - chips_in(table, seat)
                out[1, seat, row, ranking] = won.low[seat]


@threaded_entry
def add_deal_values(
    seat: int,
    dealt: np.ndarray,
    chances: np.ndarray,
    rankings: np.ndarray,
    paid: np.ndarray,
    product: np.ndarray,
    hands: np.ndarray,
) -> None:
    """Add what each deal pays the seat, times its chance and the reach of the others' hands, to the seat's hand.

    `dealt` has a row of `hands` for each deal and seat. Those rows, and those of `paid` for each ranking, are by leaf.
    """
    for deal in range(len(dealt)):
        chance, chips = chances[deal], paid[rankings[deal]]
        for leaf in range(len(product)):
            product[leaf] = chance * chips[leaf]
        for other in range(dealt.shape[1]):
            if other != seat:
                reach = hands[dealt[deal, other]]
                for leaf in range(len(product)):
                    product[leaf] *= reach[leaf]
        value = hands[dealt[deal, seat]]
        for leaf in range(len(product)):
            value[leaf] += product[leaf]


@entry
def write_results(
    tables: np.ndarray,
    rows: np.ndarray,
    seats: np.ndarray,
    rankings: np.ndarray,
    highs: np.ndarray,
    lows: np.ndarray,
    out: np.ndarray,
) -> None:
    """Each seat's net chips at the table in its row, under its own ranking, if nobody bets again."""
    for index in range(len(rows)):
        table, showdown, seat = tables[rows[index]], new_showdown(), seats[index]
        cut_pots(table, showdown)
        for each in range(table.rules.players):
            showdown.high[each], showdown.low[each] = highs[rankings[index], each], lows[rankings[index], each]
        for pot in range(showdown.pots):
            pay_pot(table, showdown, pot, showdown.won, showdown.won)
        showdown.won[showdown.uncalled_seat] += showdown.uncalled
        out[index] = showdown.won[seat] - chips_in(table, seat)
