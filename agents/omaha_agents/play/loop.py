"""The one loop that plays hands: many tables side by side, a turn at a time."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from omaha_agents.agent import AgentError
from omaha_agents.bots.moves import SLIP
from omaha_agents.play.asking import Choices, consult, draw_orders
from omaha_agents.play.seating import Seats
from omaha_env.game.dealer import Dealer
from omaha_env.kernels import NOBODY, choose
from omaha_env.limits import MAX_MOVES

WAIT = SLIP - 1
"""In place of an order: the table waits for the caller."""


class Draw(NamedTuple):
    """One bot's part of a turn."""

    places: np.ndarray
    """Among the turn's tables."""
    choices: Choices
    columns: np.ndarray
    """The choice that was drawn in each row."""


class Turn(NamedTuple):
    """One decision at each of several tables, not yet carried out."""

    rows: np.ndarray
    seats: np.ndarray
    orders: np.ndarray
    """The bots' moves. In its own seats the caller writes legal orders, or leaves WAIT."""
    draws: list[Draw]
    """What those moves were drawn from, if the loop has `dice`."""


def play_turns(
    dealer: Dealer,
    seats: Seats,
    rows: np.ndarray | None = None,
    *,
    dice: Callable[[np.ndarray, int], np.ndarray] | None = None,
    forgiving: bool = False,
    one_round: bool = False,
    after_turn: Callable[[np.ndarray], None] | None = None,
) -> Iterator[Turn]:
    """Yield each turn and then carry it out, until every hand is over or waits. An AgentError's `row` is its table.

    Args:
        dealer: The tables, with their hands dealt.
        seats: Who sits at them.
        rows: The tables to play, if not all.
        dice: From a turn's tables and its number to a uniform number for each, by which the move there is drawn
            from the bot's probabilities. Without dice each bot draws its own moves.
        forgiving: With dice, whether an illegal answer counts as a check or fold.
        one_round: Whether a table also stops as its betting round ends.
        after_turn: Called with the tables that have just moved. Play goes on wherever it deals another hand.
    """
    rows = np.arange(len(dealer.records)) if rows is None else rows
    actors, streets = dealer.actors(rows), dealer.records["street"].copy() if one_round else None
    first_turns = np.zeros(len(dealer.records), np.int64)  # of each table's hand
    for number in itertools.count():
        goes_on = actors != NOBODY
        if streets is not None:
            goes_on &= dealer.records["street"][rows] == streets[rows]
        rows, actors = rows.compress(goes_on), actors.compress(goes_on)
        if not len(rows):
            return
        if number > MAX_MOVES and number - first_turns[rows].min() > MAX_MOVES:
            raise ValueError(
                f"a hand has passed the limit of {MAX_MOVES:,} moves, as the bots keep raising: use smaller stacks, "
                "or in fixed limit a bet_cap"
            )

        turn = Turn(rows, actors, np.full(len(rows), WAIT), [])
        _ask_bots(dealer, seats, turn, dice(rows, number) if dice else None, forgiving)
        yield turn

        moves = turn.orders != WAIT
        if not len(rows := rows.compress(moves)):
            return
        actors = dealer.play(rows, turn.orders.compress(moves))
        if after_turn:
            first_turns[rows.compress(actors == NOBODY)] = number + 1
            after_turn(rows)
            actors = dealer.actors(rows)


def _ask_bots(dealer: Dealer, seats: Seats, turn: Turn, uniforms: np.ndarray | None, forgiving: bool) -> None:
    for bot, places in seats.by_bot(turn.rows, turn.seats):
        rows = turn.rows[places]
        try:
            if uniforms is None:
                turn.orders[places] = draw_orders(bot, dealer, rows)
                continue
            choices, columns = consult(bot, dealer, rows, forgiving), np.empty(len(rows), np.int64)
        except AgentError as error:
            error.row = int(rows[error.row or 0])
            raise
        choose(choices.probabilities, uniforms[places], columns)
        turn.orders[places] = choices.orders[np.arange(len(rows)), columns]
        turn.draws.append(Draw(places, choices, columns))
