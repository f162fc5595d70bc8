"""Summing a range's weight over the hands that each other hand can meet, in time that grows with the hands alone.

The hands that miss all of ours are all hands, less those with one of our cards, plus those with two, and so on. So a
running total is kept for each *subset* of a hand's cards. A *lane* is one of several ranges that are summed at once.
"""

import numpy as np

from omaha_env.kernels import compiled, inlined, lowest, threaded_entry, without_lowest


@inlined
def _with_card(cards: int, card: int, substitutes: np.ndarray) -> int:
    """Add the first of this card's substitutes that is not there yet."""
    free = substitutes[card] & ~cards
    return cards | free & -free


@threaded_entry
def write_canonical(holdings: np.ndarray, substitutes: np.ndarray, out: np.ndarray) -> None:
    """The one hand that stands for all that differ only by `substitutes`."""
    for index in range(len(holdings)):
        cards, rest = 0, holdings[index]
        while rest:
            cards, rest = _with_card(cards, lowest(rest), substitutes), without_lowest(rest)
        out[index] = cards


@threaded_entry
def write_subsets(holdings: np.ndarray, substitutes: np.ndarray, out: np.ndarray) -> None:
    """The canonical form of every subset of each hand, in a zeroed row. Column `i` has the cards of the bits of `i`."""
    for index in range(len(holdings)):
        rest, done = holdings[index], 1
        while rest:
            for subset in range(done):
                out[index, done + subset] = _with_card(out[index, subset], lowest(rest), substitutes)
            rest, done = without_lowest(rest), 2 * done


@compiled
def _add_met(subsets: np.ndarray, signs: np.ndarray, totals: np.ndarray, prices: np.ndarray, out: np.ndarray) -> None:
    for subset in subsets:
        sign, total = signs[subset], totals[subset]
        for lane in range(len(out)):
            out[lane] += sign * prices[lane] * total[lane]


@threaded_entry
def sweep(
    ours: tuple[np.ndarray, np.ndarray, np.ndarray],
    theirs: tuple[np.ndarray, np.ndarray, np.ndarray],
    signs: np.ndarray,
    weights: np.ndarray,
    prices: np.ndarray,
    totals: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add to each of our hands the weight of their weaker hands, of those no stronger, and of all, each at its price.

    A side is its hands from the weakest up, their values, and the subsets by hand. `weights` and `out` are by hand and
    lane, and `totals` is zeroed room by subset and lane.
    """
    (our_hands, our_values, our_subsets), (their_hands, their_values, their_subsets) = ours, theirs
    first = added = 0
    while first <= len(our_hands):
        end = first + 1
        while end < len(our_hands) and our_values[end] == our_values[first]:
            end += 1
        for ties in range(2):
            while added < len(their_hands) and (
                first == len(our_hands) or their_values[added] < our_values[first] + ties
            ):
                weight = weights[their_hands[added]]
                for subset in their_subsets[their_hands[added]]:
                    total = totals[subset]
                    for lane in range(len(weight)):
                        total[lane] += weight[lane]
                added += 1
            for hand in our_hands[first:end]:
                _add_met(our_subsets[hand], signs, totals, prices[ties], out[hand])
        first = end
    for hand in our_hands:
        _add_met(our_subsets[hand], signs, totals, prices[2], out[hand])
