"""The hand features that decide most, scaled to spread out around 0, and what the board allows."""

import math

import numpy as np

from omaha_env.engine.bits import SUITS, ranks_in_suit, size
from omaha_env.engine.compiling.jit import Record, compiled, inlined
from omaha_env.engine.features.prospects import FIELDS, OPPONENTS
from omaha_env.engine.lookup import STRAIGHT_SETS
from omaha_env.engine.ranking import flush_suit, low_ranks

SCALED_FEATURES = np.dtype(
    [
        ("edge", np.float32, FIELDS),
        ("made_edge", np.float32),
        ("nut_closeness", np.float32),
        ("nut_low_closeness", np.float32),
        ("board_allows", np.float32, 4),  # a straight, a flush, a full house, a low
    ]
)
SCALED_COUNT = SCALED_FEATURES.itemsize // 4
_WIDEST_EDGE = 4


@compiled
def scale_features(features: Record, board: int, hi_lo: bool, scaled: Record) -> None:
    """Fill a zeroed SCALED_FEATURES record. Features that describe no hand leave it so."""
    if size(board) < 3 and not features.equity[0]:
        return
    for field in range(FIELDS):
        scaled.edge[field] = _edge(features.equity[field], OPPONENTS[field])
    if size(board) < 3:
        return
    scaled.made_edge, scaled.nut_closeness = _edge(features.strength, 1), _closeness(features.nut_distance)
    if features.has_low:
        scaled.nut_low_closeness = _closeness(features.nut_low_distance)
    ranks = 0
    for suit in range(SUITS):
        ranks |= ranks_in_suit(board, suit)
    for straight in STRAIGHT_SETS:
        if size(straight & ranks) >= 3:
            scaled.board_allows[0] = 1
    scaled.board_allows[1], scaled.board_allows[2] = flush_suit(board) >= 0, size(ranks) < size(board)
    scaled.board_allows[3] = hi_lo and size(low_ranks(board)) >= 3


@inlined
def _edge(share: float, opponents: int) -> float:
    """Log odds, from those of a fair share."""
    odds = np.float32(opponents * (share + 0.01) / (1.01 - share))
    return min(max(math.log(odds), -_WIDEST_EDGE), _WIDEST_EDGE)


@inlined
def _closeness(distance: float) -> float:
    """It spreads out the hands near the nuts, where large pots are decided."""
    return -math.log(np.float32(distance + 0.002)) / 2
