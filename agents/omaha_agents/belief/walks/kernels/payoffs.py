"""What each of the learner's hands wins against the other seats' ranges, from the pots that the engine cuts.

`belief.showdowns` is exact, and lists every deal of three or more hands. This treats the opponents as independent given
the learner's hand, which makes a full table affordable, and then allows for their cards coming from one deck.
"""

import math

import numpy as np

from omaha_agents.belief.walks.kernels.deals import HALVES, sample_of
from omaha_agents.belief.walks.kernels.lanes import HANDS, Lanes, combine, load, spread, store
from omaha_env.kernels import (
    BOARD_CARDS,
    CARDS,
    MAX_SEATS,
    Record,
    chips_in,
    compiled,
    cut_pots,
    has,
    inlined,
    larger,
    new_showdown,
    scratch_record,
    size,
    uncontested_winnings,
)

RANGE = np.dtype(
    [
        ("reach", np.float32, HANDS),  # how likely each hand is to have played this way
        ("mass", np.float32, HANDS),  # the reach of the hands that can meet each of the learner's
    ]
)
# A pot shared with k others pays 1 / (k + 1), the integral of t ** k. Gauss's three points give it exactly up to k = 5.
_POINTS = 0.5 + np.array([-0.5, 0, 0.5]) * math.sqrt(0.6)
_WEIGHTS = np.array([5, 8, 5]) / 18
_CLASH = 3.5  # fitted, so that the shares of three to six like ranges add up to one pot
_new_chances = scratch_record(
    np.dtype([(name, np.float32, (MAX_SEATS, HALVES, HANDS)) for name in ("beats", "ties")]), zeroed=False
)


@inlined
def opposing_mass(ranges: np.ndarray, learner: int) -> Lanes:
    """How likely the others are to have played this way, given each of the learner's hands."""
    mass = spread(1)
    for seat in range(len(ranges)):
        if seat != learner:
            mass *= load(ranges[seat].mass)
    return mass


@compiled
def write_payoff(table: Record, learner: int, samples: np.ndarray, ranges: np.ndarray, out: np.ndarray) -> None:
    """The learner's result in big blinds, times the opposing mass, once it has folded or the hand is over.

    Tied hands share a pot exactly, with no odd chips.
    """
    store(out, -chips_in(table, learner))
    if table.live == 1 << learner:
        store(out, load(out) + uncontested_winnings(table))
    elif has(table.live, learner):
        _add_showdown(table, learner, samples, ranges, out)
    store(out, load(out) * opposing_mass(ranges, learner) * (1 / table.rules.big_blind))


@compiled
def _add_showdown(table: Record, learner: int, samples: np.ndarray, ranges: np.ndarray, out: np.ndarray) -> None:
    showdown, chances, halves = new_showdown(), _new_chances(), 1 + table.rules.hi_lo
    cut_pots(table, showdown)
    for seat in range(len(ranges)):
        if seat != learner and has(table.live, seat):
            deal = samples[sample_of(seat, learner, len(ranges), len(samples))]
            per_mass = 1 / larger(load(ranges[seat].mass), 1e-20)
            for half in range(halves):
                store(chances.beats[seat, half], combine(ranges[seat].reach, deal.beats[half]) * per_mass)
                store(chances.ties[seat, half], combine(ranges[seat].reach, deal.ties[half]) * per_mass)
    # Weak cards in one hand leave stronger ones for the next: two draws of n among N correlate by -n / (N - n).
    clash = _CLASH * table.rules.hole_cards / (CARDS - BOARD_CARDS - 2 * table.rules.hole_cards)
    won = load(out) + showdown.uncalled * (showdown.uncalled_seat == learner)
    for pot in range(showdown.pots):
        if has(showdown.eligible[pot], learner):
            for half in range(halves):
                won += _share(chances, half, showdown.eligible[pot] & ~(1 << learner), clash) * (
                    showdown.amount[pot] / halves
                )
    store(out, won)


@inlined
def _share(chances: Record, half: int, rivals: int, clash: float) -> Lanes:
    share, simple = spread(0), size(rivals) < 2
    for point in range(1 if simple else len(_POINTS)):
        product = spread(1 if simple else _WEIGHTS[point])
        for seat in range(MAX_SEATS):
            if has(rivals, seat):
                ties = load(chances.ties[seat, half]) * (0.5 if simple else _POINTS[point])
                product *= load(chances.beats[seat, half]) + ties
        share += product
    if simple:
        return share
    losses, pairs = spread(0), spread(0)
    for seat in range(MAX_SEATS):
        if has(rivals, seat):
            loss = 1 - load(chances.beats[seat, half]) - load(chances.ties[seat, half])
            losses, pairs = losses + loss, pairs + loss * losses
    return share / (1 + clash * pairs)
