"""Drawing and weighing the samples of an opponent's range, for many hands at once."""

import numpy as np

from omaha_agents.belief.kernels.holdings import draw_holdings
from omaha_env.kernels import entry


@entry
def draw_ranges(gone: np.ndarray, hole_cards: int, counts: np.ndarray, seeds: np.ndarray, out: np.ndarray) -> None:
    """For each range, `counts` independent and uniformly random holdings from the cards outside `gone`."""
    first = 0
    for owner in range(len(counts)):
        draw_holdings(gone[owner], hole_cards, seeds[owner], out[first : first + counts[owner]])
        first += counts[owner]


@entry
def write_copies(
    sizes: np.ndarray, weights: np.ndarray, counts: np.ndarray, offsets: np.ndarray, out: np.ndarray
) -> None:
    """Systematic resampling of each range to `counts` holdings. A count of 0 keeps the weights."""
    first = 0
    for owner in range(len(sizes)):
        total = reached = drawn = 0.0
        for index in range(first, first + sizes[owner]):
            total += weights[index]
        for index in range(first, first + sizes[owner]):
            reached += weights[index]
            before, drawn = drawn, np.floor(reached * (counts[owner] / total) + offsets[owner])
            out[index] = drawn - before if counts[owner] else weights[index]
        first += sizes[owner]


@entry
def write_replies(
    weights: np.ndarray,
    shares: np.ndarray,
    members: np.ndarray,
    places: np.ndarray,
    answers: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add up, by spot and action, the weight that takes the action, and that times each row of `shares`."""
    for row in range(len(answers)):
        member, place = members[row], places[row]
        weight = weights[member]
        ours, anyones = shares[0, member] * weight, shares[1, member] * weight
        for action in range(answers.shape[1]):
            chance = answers[row, action]
            sums[place, 0, action] += weight * chance
            sums[place, 1, action] += ours * chance
            sums[place, 2, action] += anyones * chance
