"""Python's entry points to many tables. Row `i` of every input and output belongs to table `chosen[i]`."""

import numpy as np

from omaha_env.engine.actions import order_of, write_mask
from omaha_env.engine.betting import play
from omaha_env.engine.crew import claim, clock_in, clock_out
from omaha_env.engine.dealing import deal_playable_hand, seed_table
from omaha_env.engine.jit import entry, inlined, threaded_entry
from omaha_env.engine.observation import write_observation
from omaha_env.engine.pots import write_payoffs
from omaha_env.engine.state import NOBODY

NEW_HAND = -1
"""In place of an action: abandon the hand and deal the next."""


@entry
def seed(tables: np.ndarray, seed: int, first_button: int) -> None:
    for index in range(len(tables)):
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


@threaded_entry
def advance(
    tables: np.ndarray,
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
                play(table, order_of(table, menu, action))
            done[row] = over = action != NEW_HAND and table.actor == NOBODY
            if over:
                write_payoffs(table, house.runouts, house.reward_unit, rewards[row])
            if action == NEW_HAND or (over and house.auto_reset):
                deal_playable_hand(table, house)

            actors[row] = table.actor
            _zero(observations[row])
            _zero(masks[row])
            if table.actor != NOBODY:
                write_observation(table, table.actor, offsets[0], observations[row])
                write_mask(table, menu, masks[row])
            for column in range(menu.size):
                legal[chosen[row], column] = masks[row, column]
        chunks_done += 1
    return clock_out(shift, member, chunks_done)


@threaded_entry
def observe(tables: np.ndarray, offsets: np.ndarray, chosen: np.ndarray, seats: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(chosen)):
        write_observation(tables[chosen[row]], seats[row], offsets[0], out[row])


@threaded_entry
def payoffs(tables: np.ndarray, chosen: np.ndarray, runouts: int, unit: float, out: np.ndarray) -> None:
    for row in range(len(chosen)):
        write_payoffs(tables[chosen[row]], runouts, unit, out[row])
