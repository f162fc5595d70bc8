"""The value function: what each seat would win if nobody bet again. It sees every card that has been dealt."""

import numpy as np

from omaha_env.kernels import (
    CALL_ORDER,
    FOLD_ORDER,
    Record,
    chips_in,
    compiled,
    entry,
    face_up_on,
    has,
    write_even_shares,
    write_winnings,
)


@entry
def write_values(tables: np.ndarray, rows: np.ndarray, streets_back: int, runouts: int, out: np.ndarray) -> None:
    """The chips that each seat takes from the pots as they stand, given the board of so many streets ago."""
    for index in range(len(rows)):
        table = tables[rows[index]]
        write_winnings(table, face_up_on(table, table.street - streets_back), runouts, out[index])


@entry
def write_opening_shares(tables: np.ndarray, runouts: int, out: np.ndarray) -> None:
    for row in range(len(tables)):
        write_even_shares(tables[row], runouts, out[row])


@entry
def add_choice_luck(
    tables: np.ndarray,
    shares: np.ndarray,
    rows: np.ndarray,
    orders: np.ndarray,
    probabilities: np.ndarray,
    actions: np.ndarray,
    staying: np.ndarray,
    sizing: np.ndarray,
) -> None:
    """Add the value of the action drawn at each of these tables, less the mean over the agent's probabilities.

    It comes in two parts, by table and seat: from `staying` in or folding, and from the `sizing` of a raise.
    """
    for index in range(len(rows)):
        row = rows[index]
        table = tables[row]
        if probabilities[index, actions[index]] == 1:
            continue
        for action in range(probabilities.shape[1]):
            order, surprise = orders[index, action], (action == actions[index]) - probabilities[index, action]
            if surprise == 0 or order == CALL_ORDER:
                continue
            # Values are counted from that of a call. The surprises sum to 0, so that changes nothing.
            out = staying[row] if order == FOLD_ORDER else sizing[row]
            price = table.price if order == FOLD_ORDER else order
            live = table.live & ~((order == FOLD_ORDER) << table.actor)
            _add_value(table, shares[row], live, price, surprise, out)
            _add_value(table, shares[row], table.live + 0, table.price, -surprise, out)


@compiled
def _add_value(table: Record, shares: np.ndarray, live: int, price: int, weight: float, out: np.ndarray) -> None:
    """Add `weight` times each seat's net result if the `live` ones all pay `price` and split the pot by `shares`."""
    pot = total = 0.0
    for seat in range(table.rules.players):
        player = table.seats[seat]
        paid = chips_in(table, seat) + has(live, seat) * min(price - player.bet, player.stack)
        out[seat] -= weight * paid
        pot += paid
        total += has(live, seat) * (shares[seat] + 1e-6)  # never 0, even if the only winner has folded
    for seat in range(table.rules.players):
        out[seat] += weight * pot * has(live, seat) * (shares[seat] + 1e-6) / total
