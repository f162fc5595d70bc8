"""Drawing, weighing, ranking and describing the hands that a seat may hold."""

import math

import numpy as np

from omaha_env.kernels import (
    FEATURES,
    FIELDS,
    MAX_ACTIONS,
    VectorType,
    best_high,
    best_low,
    describe_equity,
    draw_cards,
    entry,
    flush_suit,
    inlined,
    lowest,
    new_stream,
    rank_row,
    scratch_record,
    subkey,
    threaded_entry,
    vector_functions,
    without_lowest,
)

BLOCK = 8
_load, _store, _spread = vector_functions(VectorType(BLOCK))
_new_features = scratch_record(FEATURES)
_new_logits = scratch_record(np.dtype([("blocks", np.float32, (MAX_ACTIONS // BLOCK + 1, BLOCK))]), zeroed=False)


@entry
def draw_holdings(gone: np.ndarray, hole_cards: int, counts: np.ndarray, seeds: np.ndarray, out: np.ndarray) -> None:
    stream, first = new_stream(), 0
    for owner in range(len(counts)):
        stream.position = subkey(seeds[owner], 0)
        for index in range(first, first + counts[owner]):
            out[index] = draw_cards(stream, gone[owner], hole_cards)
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
    equities: np.ndarray,
    members: np.ndarray,
    places: np.ndarray,
    probabilities: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add up, by state and action, the weight that takes the action, and that times each row of `equities`."""
    for row in range(len(probabilities)):
        member, place = members[row], places[row]
        weight = weights[member]
        ours, anyones = equities[0, member] * weight, equities[1, member] * weight
        for action in range(probabilities.shape[1]):
            chance = probabilities[row, action]
            sums[place, 0, action] += weight * chance
            sums[place, 1, action] += ours * chance
            sums[place, 2, action] += anyones * chance


@threaded_entry
def rank_holdings(holdings: np.ndarray, boards: np.ndarray, hi_lo: bool, high: np.ndarray, low: np.ndarray) -> None:
    """There is a row of holdings for each board."""
    for place, board in enumerate(boards):
        row, suit = rank_row(board), flush_suit(board)
        for index, holding in enumerate(holdings[place]):
            high[place, index] = best_high(holding, board, row, suit) if holding else 0
            low[place, index] = best_low(holding, board) if hi_lo and holding else 0


@entry
def write_holes(holdings: np.ndarray, hole_start: int, out: np.ndarray) -> None:
    """Put a holding into each observation."""
    for row in range(len(holdings)):
        cards = holdings[row]
        while cards:
            out[row, hole_start + lowest(cards)] = 1
            cards = without_lowest(cards)


@inlined
def _bounded(feature: np.float32) -> np.float32:
    return min(max(feature, np.float32(0)), np.float32(1))


@entry
def write_equities(
    all_odds: np.ndarray, holdings: np.ndarray, boards: np.ndarray, equities: np.ndarray, strengths: np.ndarray
) -> None:
    features = _new_features()
    for row in range(len(holdings)):
        if not row or holdings[row] != holdings[row - 1] or boards[row] != boards[row - 1]:
            features = _new_features()
            describe_equity(all_odds[0], holdings[row], boards[row], features)
        strengths[row] = _bounded(features.strength)
        for field in range(FIELDS):
            equities[row, field] = _bounded(features.equity[field])


@entry
def write_odds(
    starts: np.ndarray,
    worths: np.ndarray,
    traits: np.ndarray,
    places: np.ndarray,
    members: np.ndarray,
    rows: np.ndarray,
    out: np.ndarray,
) -> None:
    """A solved policy's chances, into these `rows`, from the worths at each one's place and the traits of its member.

    `worths` are by place, block of BLOCK actions, trait and action. An illegal action starts from minus infinity.
    """
    logits = _new_logits().blocks
    for index in range(len(rows)):
        start, own, odds = starts[places[index]], traits[members[index]], out[rows[index]]
        for block in range(worths.shape[1]):
            sums, by_trait = _spread(0), worths[places[index], block]
            for trait in range(len(own)):
                sums += _load(by_trait[trait]) * own[trait]
            _store(logits[block], sums)
        top, whole = -np.inf, 0.0
        for action in range(len(start)):
            odds[action] = start[action] + logits[action // BLOCK, action % BLOCK]
            top = max(top, odds[action])
        for action in range(len(start)):
            odds[action] = math.exp(odds[action] - top) if start[action] > -np.inf else 0
            whole += odds[action]
        for action in range(len(start)):
            odds[action] *= 1 / whole
