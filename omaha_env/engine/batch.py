"""Python's entry points to many tables. Row `i` of every input and output belongs to table `chosen[i]`.

`turns` has a TURNS record for each table, or none at all if no observation needs them.
"""

import numpy as np

from omaha_env.engine.actions import order_of, write_mask
from omaha_env.engine.betting import prices_for
from omaha_env.engine.dealing import deal_playable_hand, deal_session_hand, seed_table
from omaha_env.engine.forced import start_hand
from omaha_env.engine.jit import (
    entry,
    threaded_entry,
)
from omaha_env.engine.pots import write_payoffs
from omaha_env.engine.state import NOBODY, chips_in
from omaha_env.engine.stepping import observe_at, play_at


@entry
def seed(tables: np.ndarray, chosen: np.ndarray, seed: int, first_button: int) -> None:
    for index in chosen:
        seed_table(tables[index], seed, index, first_button)


@threaded_entry
def deal(tables: np.ndarray, houses: np.ndarray, chosen: np.ndarray) -> None:
    for index in chosen:
        deal_playable_hand(tables[index], houses[0])


@threaded_entry
def deal_on(tables: np.ndarray, forced: np.ndarray, chosen: np.ndarray, stacks: np.ndarray) -> None:
    for row in range(len(chosen)):
        deal_session_hand(tables[chosen[row]], forced[0], stacks[row])


@threaded_entry
def restack(tables: np.ndarray, forced: np.ndarray, chosen: np.ndarray, stacks: np.ndarray) -> None:
    """Start these hands again with other stacks, none of which is 0. The cards and the button stay."""
    for row in range(len(chosen)):
        table = tables[chosen[row]]
        for seat in range(table.rules.players):
            table.seats[seat].stack = stacks[row, seat]
        start_hand(table, forced[0], table.button + 0)


@threaded_entry
def starting_stacks(tables: np.ndarray, chosen: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(chosen)):
        table = tables[chosen[row]]
        for seat in range(table.rules.players):
            out[row, seat] = table.seats[seat].stack + chips_in(table, seat)


@threaded_entry
def play_orders(
    tables: np.ndarray, turns: np.ndarray, chosen: np.ndarray, orders: np.ndarray, actors: np.ndarray
) -> None:
    """Play a legal order at each table, and fill in who acts next."""
    for row in range(len(chosen)):
        play_at(tables, turns, chosen[row], orders[row])
        actors[row] = tables[chosen[row]].actor


@threaded_entry
def prices(tables: np.ndarray, chosen: np.ndarray, out: np.ndarray) -> None:
    """The actor's price of a call, and least and most raise."""
    for row in range(len(chosen)):
        table = tables[chosen[row]]
        out[row, 0], out[row, 1], out[row, 2] = prices_for(table, table.actor)


@threaded_entry
def mask(tables: np.ndarray, menus: np.ndarray, chosen: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(chosen)):
        write_mask(tables[chosen[row]], menus[0], out[row])


@threaded_entry
def orders_of(tables: np.ndarray, menus: np.ndarray, chosen: np.ndarray, actions: np.ndarray, out: np.ndarray) -> None:
    """What a row of actions means at each table. For an action that the mask forbids, that is no legal order."""
    for row in range(len(chosen)):
        for column in range(actions.shape[1]):
            out[row, column] = order_of(tables[chosen[row]], menus[0], actions[row, column])


@threaded_entry
def observe(
    tables: np.ndarray, turns: np.ndarray, offsets: np.ndarray, chosen: np.ndarray, seats: np.ndarray, out: np.ndarray
) -> None:
    """A row whose seat is NOBODY stays as it is."""
    for row in range(len(chosen)):
        if seats[row] != NOBODY:
            observe_at(
                tables,
                turns,
                chosen[row],
                seats[row],
                prices_for(tables[chosen[row]], seats[row]),
                offsets[0],
                out[row],
            )


@threaded_entry
def payoffs(tables: np.ndarray, chosen: np.ndarray, runouts: int, unit: float, out: np.ndarray) -> None:
    for row in range(len(chosen)):
        write_payoffs(tables[chosen[row]], runouts, unit, out[row])
