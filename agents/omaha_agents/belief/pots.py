"""The arithmetic of pots and prices."""

from typing import NamedTuple, Self

import numpy as np

from omaha_agents.belief.states import PublicStates
from omaha_env.game.dealer import Dealer
from omaha_env.game.options import rake_on
from omaha_env.kernels import NOBODY


class HeadsUpPot(NamedTuple):
    """In big blinds, with a row for each state. Pairs are by seat."""

    invested: np.ndarray
    to_call: np.ndarray
    at_risk: np.ndarray
    """What each seat has at a showdown if the actor calls and nobody bets again."""
    pot: np.ndarray
    """Their sum."""
    after_rake: np.ndarray
    """What the house leaves of that pot, in a hand that sees a flop."""
    behind: np.ndarray
    """What can still be bet after that call."""

    @classmethod
    def of(cls, states: PublicStates) -> Self:
        records, acting = states.dealer.records, np.flatnonzero(states.actors != NOBODY)
        dead, live, stacks = dead_chips(records, 2), *(records["seats"][name][:, :2] for name in ("invested", "stack"))
        owed = np.zeros_like(live)
        owed[acting, states.actors[acting]] = states.dealer.prices(acting)[:, 0]
        at_risk = (live + owed).min(axis=1, keepdims=True) + dead
        pot, behind = at_risk.sum(axis=1), (stacks - owed).min(axis=1)
        chips = live + dead, owed.sum(axis=1), at_risk, pot, pot - rake_on(states.rules, pot), behind
        return cls(*(amounts / states.rules.big_blind for amounts in chips))


def dead_chips(records: np.ndarray, players: int) -> np.ndarray:
    """Each seat's big-blind ante and dead post."""
    seats = np.arange(players)
    dead = records["dead_ante"][:, None] * (records["big_blind_seat"][:, None] == seats)
    if records["dead_posters"].any():
        return dead + records["dead_post"][:, None] * (records["dead_posters"][:, None] >> seats & 1)
    return dead


def pots_after_call(dealer: Dealer, rows: np.ndarray, everyone_calls: bool = False) -> np.ndarray:
    """The chips that each actor plays for if it calls, before the rake. It cannot win what it does not match."""
    tables, to_call, seats = dealer.records, dealer.prices(rows)[:, 0], np.arange(dealer.rules.players)
    bets, stacks = (tables["seats"][name][rows, : len(seats)] for name in ("bet", "stack"))
    short_by = (tables["seats"]["bet"][rows, dealer.actors(rows)] + to_call)[:, None] - bets
    calls = short_by.clip(0, stacks * (tables["live"][rows, None] >> seats & 1)).sum(axis=1)
    return tables["pot"][rows] + (calls if everyone_calls else to_call) + short_by.clip(max=0).sum(axis=1)


def pot_fractions(dealer: Dealer, rows: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """The sizes of a row of orders for each table. Short blinds count in full, as they do for the pot limit."""
    tables = dealer.records
    pots = tables["pot"][rows] + tables["unposted"][rows] + dealer.prices(rows)[:, 0]
    return np.maximum(orders - tables["price"][rows, None], 0) / pots[:, None]


def most_folds(fractions: np.ndarray) -> np.ndarray:
    """Against bets of these fractions of the pot: the share of folds beyond which a bluff wins with any cards."""
    return fractions / (1 + fractions)


def balanced_bluffs(fractions: np.ndarray) -> np.ndarray:
    """The share of bluffs among such bets that leaves a caller indifferent."""
    return fractions / (1 + 2 * fractions)
