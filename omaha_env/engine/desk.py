"""The AEC environment's entry points. Each argument costs it time, so all that it keeps lies in one DESK record."""

import numpy as np

from omaha_env.engine.actions import MENU, order_of, write_mask
from omaha_env.engine.betting import play, prices_for
from omaha_env.engine.dealing import HOUSE, deal_playable_hand
from omaha_env.engine.describing import MEMO, cards_in, recall
from omaha_env.engine.details import write_details
from omaha_env.engine.jit import DirectEntry, Record, compiled, numbers_from
from omaha_env.engine.observation import OFFSETS, write_priced_observation
from omaha_env.engine.pots import write_payoffs
from omaha_env.engine.single import LoggedMove, logged
from omaha_env.engine.state import MAX_SEATS, NOBODY
from omaha_env.engine.turns import TURNS, clear_turns, keep_turn

DESK = np.dtype(
    [
        ("house", HOUSE),
        ("menu", MENU),
        ("offsets", OFFSETS),
        ("first_feature", np.int64),
        ("turns", TURNS),
        ("memos", MEMO, MAX_SEATS),
    ],
    align=True,
)
ILLEGAL = NOBODY - 1


@compiled
def _renew_mask(table: Record, desk: Record, mask: np.ndarray) -> None:
    for action in range(len(mask)):
        mask[action] = 0
    write_mask(table, desk.menu, mask)


@DirectEntry
def deal_next(earlier: np.ndarray, tables: np.ndarray, desks: np.ndarray, mask: np.ndarray) -> int:
    """Fill `tables` with the hand after the `earlier` one, and return its actor."""
    tables[0], desk = earlier[0], desks[0]
    deal_playable_hand(tables[0], desk.house)
    clear_turns(tables[0], desk.turns)
    _renew_mask(tables[0], desk, mask)
    return tables[0].actor


@DirectEntry
def take_action(tables: np.ndarray, desks: np.ndarray, action: int, mask: np.ndarray) -> tuple[int, LoggedMove]:
    """Play an action of the menu, and renew the mask. Returns the next actor, or ILLEGAL if the mask forbids it."""
    table, desk = tables[0], desks[0]
    if not mask[action]:
        return ILLEGAL, logged(table, 0)
    order = order_of(table, desk.menu, action)
    move = logged(table, order)
    keep_turn(table, order, desk.turns)
    play(table, order)
    _renew_mask(table, desk, mask)
    return table.actor, move


@compiled
def _observe(table: Record, desk: Record, seat: int, out: np.ndarray) -> None:
    """Fill a zeroed vector, but for the hand features."""
    prices = prices_for(table, seat)
    write_priced_observation(table, seat, prices, desk.offsets, out)
    if desk.offsets.shown:
        write_details(table, desk.turns, seat, prices, desk.offsets, out)


@DirectEntry
def observe(tables: np.ndarray, desks: np.ndarray, seat: int, out: np.ndarray) -> None:
    _observe(tables[0], desks[0], seat, out)


@DirectEntry
def observe_with_features(tables: np.ndarray, desks: np.ndarray, odds: np.ndarray, seat: int, out: np.ndarray) -> None:
    desk = desks[0]
    _observe(tables[0], desk, seat, out)
    hole, board = cards_in(out, desk.offsets)
    recall(odds[0], hole, board, desk.offsets.shown > 0, desk.memos[seat], numbers_from(out, desk.first_feature))


@DirectEntry
def payoffs(tables: np.ndarray, desks: np.ndarray, out: np.ndarray) -> None:
    write_payoffs(tables[0], desks[0].house.runouts, desks[0].house.reward_unit, out)
