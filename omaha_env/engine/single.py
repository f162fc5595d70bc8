"""Python's entry points to one table. Each takes arrays of one record, which Numba receives fastest."""

import numpy as np

from omaha_env.engine import betting
from omaha_env.engine.actions import order_of, write_mask
from omaha_env.engine.bits import size
from omaha_env.engine.dealing import (
    CARD_STREAM,
    deal_cards,
    deal_hand,
    deal_playable_hand,
    deal_unseen,
    seed_table,
    stream_start,
)
from omaha_env.engine.details import write_details
from omaha_env.engine.forced import start_hand
from omaha_env.engine.jit import Record, compiled, entry
from omaha_env.engine.observation import write_observation, write_priced_observation
from omaha_env.engine.pots import cut_gathered_pots, cut_pots, pay_pot, rake_of, rank_live_hands, write_payoffs
from omaha_env.engine.state import BOARD_CARDS, NOBODY, board_set, chips_in
from omaha_env.engine.turns import keep_turn

LoggedMove = tuple[int, int, int, int, bool]
"""Seat, street, kind, amount, and whether the move is all-in."""
Turn = tuple[int, int, int, int, int]
"""The actor, how many board cards show, the price of a call, and the least and most raise: 0 once it is over."""


@entry
def seed(tables: np.ndarray, seed: int, first_button: int) -> None:
    seed_table(tables[0], seed, 0, first_button)


@entry
def deal(tables: np.ndarray, houses: np.ndarray, button: int) -> int:
    """Start the next hand, and return its actor. With NOBODY for `button`, it moves on to a playable hand."""
    if button == NOBODY:
        deal_playable_hand(tables[0], houses[0])
    else:
        deal_hand(tables[0], houses[0], button)
    return tables[0].actor


@entry
def restart(tables: np.ndarray, forced: np.ndarray) -> None:
    """Take back every move. The cards stay."""
    table = tables[0]
    for seat in range(table.rules.players):
        table.seats[seat].stack += chips_in(table, seat)
    start_hand(table, forced[0], table.button + 0)


@entry
def fix_cards(tables: np.ndarray, fixed: np.ndarray) -> None:
    deal_cards(tables[0], fixed[0], stream_start(tables[0], CARD_STREAM))


@entry
def redeal(tables: np.ndarray, observer: int, seed: int, gone: int) -> None:
    deal_unseen(tables[0], observer, seed, gone)


@compiled
def _turn(table: Record) -> Turn:
    owed, least, most = (0, 0, 0) if table.actor == NOBODY else betting.prices_for(table, table.actor)
    return table.actor + 0, table.face_up + 0, owed, least, most


@entry
def turn(tables: np.ndarray) -> Turn:
    return _turn(tables[0])


@entry
def pot_after_call(tables: np.ndarray) -> int:
    return betting.pot_after_call(tables[0])


@compiled
def logged(table: Record, order: int) -> LoggedMove:
    player = table.seats[table.actor]
    kind, amount = betting.kind_and_amount(table, order)
    added = amount - player.bet if kind >= betting.BET else amount
    return table.actor, table.street, kind, amount, added == player.stack


@entry
def play_order(tables: np.ndarray, order: int) -> LoggedMove:
    move = logged(tables[0], order)
    betting.play(tables[0], order)
    return move


@entry
def take_turn(tables: np.ndarray, order: int) -> tuple[LoggedMove, Turn]:
    move = logged(tables[0], order)
    betting.play(tables[0], order)
    return move, _turn(tables[0])


@entry
def preview_action(tables: np.ndarray, menus: np.ndarray, action: int) -> LoggedMove:
    return logged(tables[0], order_of(tables[0], menus[0], action))


@entry
def mask(tables: np.ndarray, menus: np.ndarray, out: np.ndarray) -> None:
    write_mask(tables[0], menus[0], out)


@entry
def observe(tables: np.ndarray, seat: int, offsets: np.ndarray, out: np.ndarray) -> None:
    write_observation(tables[0], seat, offsets[0], out)


@entry
def observe_details(tables: np.ndarray, turns: np.ndarray, seat: int, offsets: np.ndarray, out: np.ndarray) -> None:
    prices = betting.prices_for(tables[0], seat)
    write_priced_observation(tables[0], seat, prices, offsets[0], out)
    write_details(tables[0], turns[0], seat, prices, offsets[0], out)


@entry
def follow(tables: np.ndarray, turns: np.ndarray, order: int) -> None:
    keep_turn(tables[0], order, turns[0])
    betting.play(tables[0], order)


@entry
def payoffs(tables: np.ndarray, runouts: int, unit: float, out: np.ndarray) -> None:
    write_payoffs(tables[0], runouts, unit, out)


@entry
def gather_pots(tables: np.ndarray, showdowns: np.ndarray) -> None:
    cut_gathered_pots(tables[0], showdowns[0])


@entry
def rake(tables: np.ndarray) -> int:
    return rake_of(tables[0])


@entry
def itemise_pots(
    tables: np.ndarray, board: int, run: int, runs: int, showdowns: np.ndarray, won: np.ndarray, winners: np.ndarray
) -> None:
    """Cut a finished hand's pots, and pay one of `runs` equal parts on `board`, or with 0 on the table's own.

    It fills `won[pot, half, seat]` and `winners[pot, half]`, high half first.
    """
    table, showdown = tables[0], showdowns[0]
    cut_pots(table, showdown)
    if size(table.live) > 1:
        rank_live_hands(table, board or board_set(table, BOARD_CARDS), showdown)
    for pot in range(showdown.pots):
        part, odd = divmod(showdown.amount[pot], runs)
        showdown.amount[pot] = part + odd * (run == 0)
        winners[pot, 0], winners[pot, 1] = pay_pot(table, showdown, pot, won[pot, 0], won[pot, 1])
