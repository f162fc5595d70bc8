"""Python's entry points to many tables. Row `i` of every input and output belongs to table `chosen[i]`.

`turns` has a TURNS record for each table, or none at all if no observation needs them.
"""

import numpy as np

from omaha_env.engine.actions import order_of, write_mask
from omaha_env.engine.betting import play, raise_range, to_call
from omaha_env.engine.crew import claim, clock_in, clock_out
from omaha_env.engine.dealing import deal_playable_hand, deal_session_hand, seed_table
from omaha_env.engine.details import write_details
from omaha_env.engine.forced import start_hand
from omaha_env.engine.jit import Record, entry, inlined, threaded_entry
from omaha_env.engine.observation import write_observation
from omaha_env.engine.pots import write_payoffs
from omaha_env.engine.state import NOBODY, chips_in
from omaha_env.engine.turns import clear_turns, keep_turn

NEW_HAND = -1
"""In place of an action: abandon the hand and deal the next."""


@entry
def seed(tables: np.ndarray, chosen: np.ndarray, seed: int, first_button: int) -> None:
    for index in chosen:
        seed_table(tables[index], seed, index, first_button)


@entry
def first_illegal(legal: np.ndarray, chosen: np.ndarray, actions: np.ndarray) -> int:
    """The first row whose action its table's mask forbids, or -1."""
    for row in range(len(chosen)):
        if not (0 <= actions[row] < legal.shape[1] and legal[chosen[row], actions[row]]):
            return row
    return -1


@inlined
def _zero(values: np.ndarray) -> None:
    for index in range(len(values)):
        values[index] = 0


@inlined
def _play(tables: np.ndarray, turns: np.ndarray, index: int, order: int) -> None:
    if len(turns):
        keep_turn(tables[index], order, turns[index])
    play(tables[index], order)


@inlined
def _observe(tables: np.ndarray, turns: np.ndarray, index: int, seat: int, at: Record, out: np.ndarray) -> None:
    write_observation(tables[index], seat, at, out)
    if at.shown:
        write_details(tables[index], turns[index], seat + 0, at, out)


@threaded_entry
def advance(
    tables: np.ndarray,
    turns: np.ndarray,
    houses: np.ndarray,
    menus: np.ndarray,
    offsets: np.ndarray,
    legal: np.ndarray,
    chosen: np.ndarray,
    actions: np.ndarray,
    observations: np.ndarray,
    masks: np.ndarray,
    actors: np.ndarray,
    rewards: np.ndarray,
    done: np.ndarray,
    shift: np.ndarray,
    previous_shift: np.ndarray,
    member: int,
) -> bool:
    """Play one legal action at each chosen table, and fill the outputs. `legal` keeps a copy of the masks."""
    house, menu = houses[0], menus[0]
    chunks, chunks_done = clock_in(shift, previous_shift, member), 0
    for turn in range(chunks):
        chunk = claim(shift, member, turn)
        if chunk < 0:
            continue
        for row in range(chunk * len(chosen) // chunks, (chunk + 1) * len(chosen) // chunks):
            table, action = tables[chosen[row]], actions[row]
            _zero(rewards[row])
            if action != NEW_HAND:
                _play(tables, turns, chosen[row], order_of(table, menu, action))
            done[row] = over = action != NEW_HAND and table.actor == NOBODY
            if over:
                write_payoffs(table, house.runouts, house.reward_unit, rewards[row])
            if action == NEW_HAND or (over and house.auto_reset):
                deal_playable_hand(table, house)
                if len(turns):
                    clear_turns(table, turns[chosen[row]])

            actors[row] = table.actor
            _zero(observations[row])
            _zero(masks[row])
            if table.actor != NOBODY:
                _observe(tables, turns, chosen[row], table.actor, offsets[0], observations[row])
                write_mask(table, menu, masks[row])
            for column in range(menu.size):
                legal[chosen[row], column] = masks[row, column]
        chunks_done += 1
    return clock_out(shift, member, chunks_done)


@threaded_entry
def deal(tables: np.ndarray, houses: np.ndarray, chosen: np.ndarray) -> None:
    for index in chosen:
        deal_playable_hand(tables[index], houses[0])


@threaded_entry
def deal_on(
    tables: np.ndarray, forced: np.ndarray, chosen: np.ndarray, stacks: np.ndarray, spare_big_blind: bool
) -> None:
    for row in range(len(chosen)):
        deal_session_hand(tables[chosen[row]], forced[0], stacks[row], spare_big_blind)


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
        _play(tables, turns, chosen[row], orders[row])
        actors[row] = tables[chosen[row]].actor


@threaded_entry
def prices(tables: np.ndarray, chosen: np.ndarray, out: np.ndarray) -> None:
    """The actor's price of a call, and least and most raise."""
    for row in range(len(chosen)):
        table = tables[chosen[row]]
        out[row, 0] = to_call(table, table.actor)
        out[row, 1], out[row, 2] = raise_range(table)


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
            _observe(tables, turns, chosen[row], seats[row], offsets[0], out[row])


@threaded_entry
def payoffs(tables: np.ndarray, chosen: np.ndarray, runouts: int, unit: float, out: np.ndarray) -> None:
    for row in range(len(chosen)):
        write_payoffs(tables[chosen[row]], runouts, unit, out[row])
