"""Starts of a hand that `Rules` cannot express. The engine posts the nearest that it can, and is then put right."""

from typing import NamedTuple

import numpy as np

from omaha_env.engine import one_table
from omaha_env.engine.betting import bet, pass_turn
from omaha_env.engine.compiling.jit import entry
from omaha_env.game.hand import Hand
from omaha_env.game.state import copy_table
from omaha_env.game.structure import blinds_by_position
from omaha_env.kernels import hand_record


class LooseOpening(NamedTuple):
    note: str
    """How it differs from our rules."""
    first_blind: int = 0
    """The seat from which the blinds and the rules' positions count. Later rounds still open with seat 0."""
    last: int | None = None
    """The seat that acts last in the first round, unless that is the largest blind's."""
    bets: tuple[int, ...] = ()
    """By seat, live posts that the rules lack."""
    lowers_price: bool = False
    """Whether a call only has to match what a short big blind has posted."""


def amend(hand: Hand, opening: LooseOpening) -> None:
    """`hand` has every seat taken, and was dealt with its button right of `first_blind`."""
    table, players = hand_record(hand), hand.rules.players
    last = ((hand.actor or 0) - 1) % players if opening.last is None else opening.last
    if opening.lowers_price:
        table["price"] = table["full_bet"] = table["seats"]["bet"].max()
        table["unposted"] = 0
    _reopen(table, np.array(opening.bets, np.int64), last)
    hand._taken_at = copy_table(table)  # so that taking moves back ends here, and not at the rules' own blinds


def loose_opening_of(hand: Hand) -> LooseOpening | None:
    """What `amend` was given, for a hand that lacks `has_all_moves`. None if that is for another reason."""
    start, rules = hand.rewound(0), hand.rules
    table, players = hand_record(start), rules.players
    big_blinds = [place for place, kind in blinds_by_position(rules, players).items() if kind == "big blind"]
    if not big_blinds or rules.start or len(hand.seated) < players:
        return None
    first = (table["big_blind_seat"].item() - big_blinds[0]) % players
    bets = tuple(table["seats"]["bet"][0, :players].tolist())
    for lowers_price in (False, True):
        opening = LooseOpening("", first, ((start.actor or 0) - 1) % players, bets, lowers_price)
        again = hand_record(twin := start.copy())
        again["button"] = (first - 1) % players
        one_table.restart(again, rules._forced)
        if again == table:
            break
        amend(twin, opening)
        if again == table:
            return opening
    return None


@entry
def _reopen(tables: np.ndarray, bets: np.ndarray, last: int) -> None:
    table = tables[0]
    for seat in range(len(bets)):
        if bets[seat] > table.seats[seat].bet:
            bet(table, seat, min(bets[seat] - table.seats[seat].bet, table.seats[seat].stack))
    table.button = table.rules.players - 1
    pass_turn(table, last)
