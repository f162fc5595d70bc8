"""Python's entry points to one table. Each takes arrays of one record, which Numba receives fastest."""

import numpy as np

from omaha_env.engine.actions import MENU, order_of, write_mask
from omaha_env.engine.betting import BET, CALL_ORDER, kind_and_amount, play, pot_after_call, prices_for
from omaha_env.engine.bits import size
from omaha_env.engine.compiling.jit import DirectEntry, Record, compiled, entry, numbers_from
from omaha_env.engine.dealing import (
    CARD_STREAM,
    TABLE_OPTIONS,
    deal_allowed_cards,
    deal_hand,
    deal_playable_hand,
    deal_unseen,
    seed_table,
    stream_start,
)
from omaha_env.engine.features.observing import MEMO, cards_in, recall
from omaha_env.engine.forced import start_hand
from omaha_env.engine.observation import OFFSETS, write_whole_observation
from omaha_env.engine.pots import cut_gathered_pots, cut_pots, pay_pot, rake_of, rank_live_hands, write_payoffs
from omaha_env.engine.state import BOARD_CARDS, MAX_SEATS, NOBODY, board_set, chips_in
from omaha_env.engine.turns import TURNS, clear_turns, keep_turn

LoggedMove = tuple[int, int, int, int, bool]
"""Seat, street, kind, amount, and whether the move is all-in."""
Turn = tuple[int, int, int, int, int]
"""The actor, how many board cards show, the price of a call, and the least and most raise: 0 once it is over."""


@entry
def seed(tables: np.ndarray, seed: int, first_button: int) -> None:
    seed_table(tables[0], seed, 0, first_button)


@entry
def deal(tables: np.ndarray, all_options: np.ndarray, button: int) -> int:
    """Start the next hand, and return its actor. With NOBODY for `button`, it moves on to a playable hand."""
    if button == NOBODY:
        deal_playable_hand(tables[0], all_options[0])
    else:
        deal_hand(tables[0], all_options[0], button)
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
    deal_allowed_cards(tables[0], fixed[0], stream_start(tables[0], CARD_STREAM))


@entry
def redeal(tables: np.ndarray, observer: int, seed: int, gone: int) -> None:
    deal_unseen(tables[0], observer, seed, gone)


@compiled
def _turn(table: Record) -> Turn:
    owed, least, most = (0, 0, 0) if table.actor == NOBODY else prices_for(table, table.actor)
    return table.actor + 0, table.face_up + 0, owed, least, most


@entry
def turn(tables: np.ndarray) -> Turn:
    return _turn(tables[0])


@entry
def pot_once_called(tables: np.ndarray) -> int:
    return pot_after_call(tables[0])


@compiled
def logged(table: Record, order: int) -> LoggedMove:
    player = table.seats[table.actor]
    kind, amount = kind_and_amount(table, order)
    added = amount - player.bet if kind >= BET else amount
    return table.actor, table.street, kind, amount, added == player.stack


@entry
def play_order(tables: np.ndarray, order: int) -> LoggedMove:
    move = logged(tables[0], order)
    play(tables[0], order)
    return move


@entry
def take_turn(tables: np.ndarray, order: int) -> tuple[LoggedMove, Turn]:
    move = logged(tables[0], order)
    play(tables[0], order)
    return move, _turn(tables[0])


@entry
def preview_order(tables: np.ndarray, order: int) -> LoggedMove:
    return logged(tables[0], order)


@entry
def preview_action(tables: np.ndarray, menus: np.ndarray, action: int) -> LoggedMove:
    return logged(tables[0], order_of(tables[0], menus[0], action))


@entry
def mask(tables: np.ndarray, menus: np.ndarray, out: np.ndarray) -> None:
    write_mask(tables[0], menus[0], out)


@entry
def observe(tables: np.ndarray, turns: np.ndarray, seat: int, offsets: np.ndarray, out: np.ndarray) -> None:
    """Fill a zeroed vector, but for the hand features. A plain layout reads no `turns`."""
    write_whole_observation(tables[0], turns[0], seat, offsets[0], out)


@entry
def follow(tables: np.ndarray, turns: np.ndarray, order: int) -> None:
    keep_turn(tables[0], order, turns[0])
    play(tables[0], order)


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


# The AEC environment's entries. Each argument costs it time, so all that it keeps lies in one record.

ENV = np.dtype(
    [
        ("options", TABLE_OPTIONS),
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
def _renew_mask(table: Record, env: Record, mask: np.ndarray) -> None:
    for action in range(len(mask)):
        mask[action] = 0
    write_mask(table, env.menu, mask)


@DirectEntry
def env_deal(earlier: np.ndarray, tables: np.ndarray, envs: np.ndarray, mask: np.ndarray) -> int:
    """Fill `tables` with the hand after the `earlier` one, and return its actor."""
    tables[0], env = earlier[0], envs[0]
    deal_playable_hand(tables[0], env.options)
    clear_turns(tables[0], env.turns)
    _renew_mask(tables[0], env, mask)
    return tables[0].actor


@DirectEntry
def env_step(tables: np.ndarray, envs: np.ndarray, action: int, mask: np.ndarray) -> tuple[int, LoggedMove]:
    """Play an action of the menu, and renew the mask. Returns the next actor, or ILLEGAL if the mask forbids it."""
    table, env = tables[0], envs[0]
    if not mask[action]:
        return ILLEGAL, logged(table, CALL_ORDER)
    order = order_of(table, env.menu, action)
    move = logged(table, order)
    keep_turn(table, order, env.turns)
    play(table, order)
    _renew_mask(table, env, mask)
    return table.actor, move


@DirectEntry
def env_observe(tables: np.ndarray, envs: np.ndarray, seat: int, out: np.ndarray) -> None:
    write_whole_observation(tables[0], envs[0].turns, seat, envs[0].offsets, out)


@DirectEntry
def env_observe_with_features(
    tables: np.ndarray, envs: np.ndarray, odds: np.ndarray, seat: int, out: np.ndarray
) -> None:
    env = envs[0]
    write_whole_observation(tables[0], env.turns, seat, env.offsets, out)
    hole, board = cards_in(out, env.offsets)
    recall(odds[0], hole, board, env.offsets.shown > 0, env.memos[seat], numbers_from(out, env.first_feature))


@DirectEntry
def env_payoffs(tables: np.ndarray, envs: np.ndarray, out: np.ndarray) -> None:
    write_payoffs(tables[0], envs[0].options.runouts, envs[0].options.reward_unit, out)
