"""Drawing, ranking and describing the hands that a seat may hold."""

import numpy as np

from omaha_env.kernels import (
    FEATURES,
    FIELDS,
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
    without_lowest,
)

_new_features = scratch_record(FEATURES)


@entry
def draw_holdings(gone: int, hole_cards: int, seed: int, out: np.ndarray) -> None:
    """Fill `out` with independent, uniformly random hands from the cards outside `gone`."""
    stream = new_stream()
    stream.position = subkey(seed, 0)
    for index in range(len(out)):
        out[index] = draw_cards(stream, gone, hole_cards)


@threaded_entry
def rank_holdings(holdings: np.ndarray, boards: np.ndarray, hi_lo: bool, high: np.ndarray, low: np.ndarray) -> None:
    """There is a row of holdings for each board."""
    for place, board in enumerate(boards):
        row, suit = rank_row(board), flush_suit(board)
        for index, holding in enumerate(holdings[place]):
            high[place, index] = best_high(holding, board, row, suit)
            low[place, index] = best_low(holding, board) if hi_lo else 0


@entry
def write_observations(holdings: np.ndarray, hole_start: int, out: np.ndarray) -> None:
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
def write_logits(
    starts: np.ndarray,
    worths: np.ndarray,
    traits: np.ndarray,
    places: np.ndarray,
    members: np.ndarray,
    rows: np.ndarray,
    out: np.ndarray,
) -> None:
    """A solved policy's, into these `rows`, from the worths at each one's place and the traits of its member."""
    for index in range(len(rows)):
        place, member = places[index], members[index]
        for action in range(worths.shape[1]):
            total = np.float32(0)
            for trait in range(traits.shape[1]):
                total += worths[place, action, trait] * traits[member, trait]
            out[rows[index], action] = starts[place, action] + total
