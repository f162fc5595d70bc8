"""What each move wins, if the agent plays every seat from there on."""

from collections.abc import Sequence

import numpy as np

from omaha_agents.advice.deals import PossibleDeals, Sampled
from omaha_agents.agent import Agent
from omaha_agents.belief.cards import card_flags
from omaha_agents.play.loop import play_turns
from omaha_agents.play.seating import Seats, seat_copies
from omaha_env import Hand
from omaha_env.game.dealer import Dealer
from omaha_env.game.moves import STREETS

_TABLES_AT_ONCE, _RUNOUTS = 8192, 24
_ROUNDING = 1e-9


def decisions_to_come(hand: Hand) -> int:
    """About how many it takes to play the hand out."""
    return len(hand.live) - 1 + 2 * (len(STREETS) - 1 - STREETS.index(hand.street))


def move_values(
    agent: Agent, hand: Hand, orders: Sequence[int], deals: PossibleDeals, equity: Sampled, rng: np.random.Generator
) -> list[Sampled]:
    """In chips from here on. Every move meets the same deals and dice.

    Three kinds of luck are taken out: how the showdowns differ from the `equity`, which is known from far more deals,
    what the board brings while the betting goes on, and what it brings after an all-in.
    """
    count, step = len(deals.holes), max(_TABLES_AT_ONCE // len(orders), 1)
    with Seats.of([seat_copies(agent, hand.rules.players)]) as seats:
        parts = (deals.take(slice(first, first + step)) for first in range(0, count, step))
        results = np.hstack([_played_out(seats, hand, orders, part, rng) for part in parts])
    showdowns, values = deals.shares(hand) - equity.mean, []
    for won, *board_luck in results.transpose(2, 0, 1):
        spans = np.ptp([showdowns, *board_luck], axis=1)
        scales = np.r_[1, np.where(spans > _ROUNDING, spans, np.inf)]  # what never varies explains nothing
        lucks = np.column_stack([np.ones(count), showdowns, *board_luck]) / scales
        fit = np.linalg.pinv(lucks, _ROUNDING)
        slopes, leverage = fit @ won, (lucks * fit.T).sum(axis=1)
        misses = (won - lucks @ slopes) / (1 - leverage).clip(0.01)  # as if each deal had had no part in the fit
        error = deals.mean(count * fit[0] * misses).standard_error
        from_equity = slopes[1] / scales[1] * equity.standard_error
        values.append(Sampled(float(slopes[0]), float(np.hypot(error, from_equity))))
    return values


def _played_out(
    seats: Seats, hand: Hand, orders: Sequence[int], deals: PossibleDeals, rng: np.random.Generator
) -> np.ndarray:
    """The actor's winnings and its two kinds of luck from the board, each by deal and move."""
    count, actor, key = len(deals.holes), hand.actor or 0, int(rng.integers(2**62))
    dealt = np.repeat(np.arange(count), len(orders))
    dealer, rows = Dealer.of(hand).copy(np.zeros_like(dealt)), np.arange(len(dealt))
    tables, card_luck = dealer.records, np.zeros(len(rows))
    tables["key"], tables["hand_number"] = key, dealt
    tables["seats"]["hole"][:, : hand.rules.players] = deals.holes[dealt]
    tables["board"] = card_flags(deals.boards).argmax(axis=1).reshape(count, -1)[dealt]
    streets = tables["street"].copy()

    def dice(playing: np.ndarray, turn: int) -> np.ndarray:
        return np.random.default_rng([key, turn]).random(count)[dealt[playing]]

    def add_card_luck(moved: np.ndarray) -> None:
        moved = moved[tables["street"][moved] != streets[moved]]
        before = dealer.copy(moved)
        before.records["street"], streets[moved] = streets[moved], tables["street"][moved]
        change = dealer.payoffs(moved, _RUNOUTS) - before.payoffs(np.arange(len(moved)), _RUNOUTS)
        card_luck[moved] += change[:, actor]

    dealer.play(rows, np.tile(orders, count))
    add_card_luck(rows)
    for _ in play_turns(dealer, seats.take(np.zeros_like(dealt)), dice=dice, after_turn=add_card_luck):
        pass
    won, due = (dealer.payoffs(rows, runouts)[:, actor] for runouts in (0, _RUNOUTS))
    paid = hand.starting_stacks[actor] - hand.stacks[actor]
    return np.reshape([won + paid, card_luck, won - due], (3, count, -1))
