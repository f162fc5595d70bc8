"""A decision's figures: the equity against the ranges, and the values. Whatever the agent cannot tell is left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from omaha_agents.advice.budget import playing_out, questions_for
from omaha_agents.advice.deals import PossibleDeals, Sampled
from omaha_agents.advice.ranges import implied_ranges, line_of
from omaha_agents.advice.values import decisions_to_come, move_values
from omaha_agents.agent import Agent
from omaha_agents.belief.readers import reader_for
from omaha_agents.play.seating import seeded
from omaha_env import Hand, Move, equity
from omaha_env.checks import seed_number

_PLAYING_PART = 3  # one question in so many goes to playing deals out, and the rest to reading ranges
_FEWEST = 20  # hands in a range, or deals to play out
_LEAST_RANGE, _MOST_RANGE, _MOST_DEALS = 500, 40_000, 1_000_000


@dataclass
class Figures:
    against_random: Sampled
    equity: Sampled
    has_ranges: bool = False
    rare_moves: list[Move] = field(default_factory=list)
    values: dict[int, Sampled] = field(default_factory=dict)
    """By order."""
    gap: str | None = None
    """Why there are no ranges, or no values."""


def weigh(agent: Agent, hand: Hand, orders: Sequence[int], samples: int, seconds: float, seed: int | None) -> Figures:
    """The values are those of `orders`."""
    rng, start, others = np.random.default_rng(seed_number(seed)), hand.rules.start, [None] * (len(hand.live) - 1)
    showdowns = equity([hand.holes[hand.actor or 0], *others], hand.board, hand.rules.hi_lo, samples, seed)
    blind = Sampled(showdowns.shares[0], showdowns.standard_error[0])
    if start and start.to_come:
        deals = PossibleDeals.of(hand, {}, min(max(samples, _LEAST_RANGE), _MOST_DEALS), rng)
        blind = deals.mean(deals.shares(hand))
    figures = Figures(blind, blind)
    if agent.has_memory:
        figures.gap = f"{agent.name} has memory, so it cannot be asked about other hands"
    elif not hand.has_all_moves:
        figures.gap = "the hand's earlier moves were not kept"
    else:
        try:
            with seeded([agent], rng):
                _add_answers(figures, agent, hand, orders, samples, seconds, rng)
        except ValueError as error:  # its answer to the question itself still stands
            figures.gap = f"with other cards or later in the hand, {error}"
    return figures


def _add_answers(
    figures: Figures,
    agent: Agent,
    hand: Hand,
    orders: Sequence[int],
    samples: int,
    seconds: float,
    rng: np.random.Generator,
) -> None:
    moves, count = len(line_of(hand)), min(max(samples, _LEAST_RANGE), _MOST_DEALS)
    too_slow = f"{agent.name} cannot be asked about enough other hands in the seconds allowed"
    questions = questions_for(agent, hand, samples, seconds) if moves or (orders and samples >= _FEWEST) else 0
    size = min(count, _MOST_RANGE, 2 * questions // 3 // moves if moves else count)
    if size < _FEWEST:
        figures.gap = too_slow
        return
    ranges, figures.rare_moves = implied_ranges(reader_for(agent), hand, size, rng)
    deals, figures.has_ranges = PossibleDeals.of(hand, ranges, count, rng), True
    if ranges:
        figures.equity = deals.mean(deals.shares(hand))
    if not orders:
        return
    played = min(samples, questions // _PLAYING_PART // len(orders) // decisions_to_come(hand))
    if played < _FEWEST:
        figures.gap = too_slow if samples >= _FEWEST else f"the values need {_FEWEST} samples or more"
        return
    values = move_values(playing_out(agent, hand), hand, orders, deals.take(slice(played)), figures.equity, rng)
    figures.values = dict(zip(orders, values, strict=True))
