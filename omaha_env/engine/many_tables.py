"""Python's entry points to many tables. Row `i` of every input and output belongs to table `chosen[i]`.

`turns` has a TURNS record for each table, or none at all if no observation needs them.
"""

from typing import Any

import numpy as np

from omaha_env.engine.actions import order_of, write_mask, write_priced_mask
from omaha_env.engine.betting import play, prices_for
from omaha_env.engine.compiling.bulk import zero_rows
from omaha_env.engine.compiling.jit import (
    CACHE_LINE,
    DirectEntry,
    direct_threaded_entry,
    entry,
    inlined,
    numbers_from,
    prefetch,
    prefetch_to_write,
    scratch_record,
    threaded_entry,
    unsigned,
)
from omaha_env.engine.compiling.thread_pool import share
from omaha_env.engine.compiling.thread_tasks import task_of
from omaha_env.engine.dealing import deal_playable_hand, deal_session_hand, seed_table
from omaha_env.engine.features.requests import BLOCK, Source, answer, new_requests, request
from omaha_env.engine.forced import start_hand
from omaha_env.engine.observation import (
    finish_details,
    write_details,
    write_priced_observation,
    write_whole_observation,
)
from omaha_env.engine.pots import write_payoffs
from omaha_env.engine.state import MAX_SEATS, NOBODY, SEAT, TABLE, board_set, chips_in
from omaha_env.engine.turns import TURNS, clear_turns, keep_turn

_no_turns = scratch_record(TURNS, zeroed=False)


@entry
def seed(tables: np.ndarray, chosen: np.ndarray, seed: int, first_button: int) -> None:
    for index in chosen:
        seed_table(tables[index], seed, index, first_button)


@threaded_entry
def deal(tables: np.ndarray, all_options: np.ndarray, chosen: np.ndarray) -> None:
    for index in chosen:
        deal_playable_hand(tables[index], all_options[0])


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
        _play_at(tables, turns, chosen[row], orders[row])
        actors[row] = tables[chosen[row]].actor


@threaded_entry
def list_prices(tables: np.ndarray, chosen: np.ndarray, out: np.ndarray) -> None:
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
            history = turns[chosen[row]] if len(turns) else _no_turns()
            write_whole_observation(tables[chosen[row]], history, seats[row], offsets[0], out[row])


@threaded_entry
def payoffs(tables: np.ndarray, chosen: np.ndarray, runouts: int, unit: float, out: np.ndarray) -> None:
    for row in range(len(chosen)):
        write_payoffs(tables[chosen[row]], runouts, unit, out[row])


# A whole step in one pass over the tables' memory.

NEW_HAND = -1
"""In place of an action: abandon the hand and deal the next."""
_AHEAD = 4  # rows, for which memory is asked before it is needed
_PARTS, _PART_NUMBERS = 4, 128  # of an observation
_SEAT_BYTES = SEAT.itemsize
_HEADS_UP_BYTES = TABLE.itemsize - (MAX_SEATS - 2) * _SEAT_BYTES + CACHE_LINE // 2


@DirectEntry
def first_illegal(legal: np.ndarray, chosen: np.ndarray, actions: np.ndarray) -> int:
    """The first row whose action its table's mask forbids, or -1."""
    for row in range(len(chosen)):
        if not (0 <= actions[row] < legal.shape[1] and legal[chosen[row], actions[row]]):
            return row
    return -1


@direct_threaded_entry
def advance(queue: np.ndarray, rows: int, arguments: tuple[Any, ...]) -> None:
    """Do `_advance_rows` with the threads of a pool's queue."""
    share(queue, task_of(_advance_rows, arguments), rows)


@inlined
def _advance_rows(
    first: int,
    end: int,
    tables: np.ndarray,
    turns: np.ndarray,
    all_options: np.ndarray,
    menus: np.ndarray,
    offsets: np.ndarray,
    source: Source,
    memos: np.ndarray,
    legal: np.ndarray,
    chosen: np.ndarray,
    actions: np.ndarray,
    observations: np.ndarray,
    masks: np.ndarray,
    actors: np.ndarray,
    rewards: np.ndarray,
    done: np.ndarray,
) -> None:
    """Play one legal action at each chosen table, and fill the outputs. `legal` keeps a copy of the masks.

    The hand features follow each block of rows, while it is still in the caches. There is a memo for each seat.
    """
    options, menu, at, has_features, requests = all_options[0], menus[0], offsets[0], source[0] != 0, new_requests()
    for row in range(first, min(first + _AHEAD, end)):
        _prefetch_table(tables, turns, unsigned(chosen[row]))
    if first < end:
        _prefetch_block(legal, chosen, actions, masks, actors, first)
    for start in range(first, end, BLOCK):
        stop = min(start + BLOCK, end)
        if stop < end:
            _prefetch_block(legal, chosen, actions, masks, actors, stop)
        zero_rows(masks, start, stop - start)
        zero_rows(rewards, start, stop - start)
        requests.count = 0
        for each in range(start, stop):
            row, coming = unsigned(each), unsigned(min(each + _AHEAD, end - 1))
            index, action, seen = unsigned(chosen[row]), actions[row], observations[row]
            table = tables[index]
            _prefetch_part(observations, coming, 0)
            if action != NEW_HAND:
                _play_at(tables, turns, index, order_of(table, menu, action))
            _prefetch_table(tables, turns, unsigned(chosen[coming]))
            done[row] = over = action != NEW_HAND and table.actor == NOBODY
            if over:
                write_payoffs(table, options.runouts, options.reward_unit, rewards[row])
            if action == NEW_HAND or (over and options.auto_reset):
                deal_playable_hand(table, options)
                if len(turns):
                    clear_turns(table, turns[index])

            zero_rows(observations, row, 1)
            _prefetch_part(observations, coming, 1)
            actors[row] = actor = table.actor + 0
            if actor < 0:
                continue
            prices = prices_for(table, actor)
            write_priced_observation(table, actor, prices, at, seen)
            _prefetch_part(observations, coming, 2)
            if at.shown:
                write_details(table, turns[index], actor, prices, at, seen)
            write_priced_mask(table, prices, menu, masks[row])
            _prefetch_part(observations, coming, 3)
            if has_features:
                hole, board = table.seats[actor].hole, board_set(table, table.face_up)
                request(requests, memos, row, index * table.rules.players + actor, hole, board)
        for row in range(start, stop if at.shown else start):
            if actors[unsigned(row)] >= 0:
                finish_details(at, observations[unsigned(row)])
        if has_features:
            answer(requests, source, memos, observations)
        _keep_masks(masks, chosen, start, stop, legal)


@inlined
def _prefetch_part(observations: np.ndarray, row: int, part: int) -> None:
    """A row is asked for in parts, with work between them, since a processor drops requests that come by the dozen."""
    width = observations.shape[1]
    for column in range(part * _PART_NUMBERS, width, _PARTS * _PART_NUMBERS):
        prefetch_to_write(observations, row * width + column, 4 * _PART_NUMBERS)


@inlined
def _play_at(tables: np.ndarray, turns: np.ndarray, index: int, order: int) -> None:
    if len(turns):
        keep_turn(tables[index], order, turns[index])
    play(tables[index], order)


@inlined
def _keep_masks(masks: np.ndarray, chosen: np.ndarray, first: int, end: int, legal: np.ndarray) -> None:
    """`chosen` rises, so tables with no gap between them are copied in one piece."""
    piece = end - first if first < end and chosen[end - 1] - chosen[first] == end - 1 - first else 1
    for row in range(first, end, piece):
        source, copy = numbers_from(masks, row * masks.shape[1]), numbers_from(legal, chosen[row] * masks.shape[1])
        for index in range(piece * masks.shape[1]):
            copy[index] = source[index]


@inlined
def _prefetch_table(tables: np.ndarray, turns: np.ndarray, index: int) -> None:
    """Counts that are constant compile to no loop, so the part that every game has is asked for apart."""
    prefetch_to_write(tables, index, _HEADS_UP_BYTES)
    prefetch_to_write(tables[index].seats, 2, (tables[0].rules.players - 2) * _SEAT_BYTES)
    if len(turns):
        prefetch_to_write(turns, index, 3 * CACHE_LINE)


@inlined
def _prefetch_block(
    legal: np.ndarray, chosen: np.ndarray, actions: np.ndarray, masks: np.ndarray, actors: np.ndarray, row: int
) -> None:
    """The caller has had these since the last step, and from another core each line takes as long as two rows."""
    width = masks.shape[1]
    prefetch(actions, row, 8 * BLOCK)
    prefetch_to_write(masks, row * width, min(width, 16) * BLOCK)
    prefetch_to_write(actors, row, 8 * BLOCK)
    prefetch_to_write(legal, chosen[row] * width, min(width, 16) * BLOCK)
