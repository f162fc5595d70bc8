"""The hand features that decide most, scaled to spread out around 0, and what the board allows."""

import numpy as np

from omaha_env.engine.bits import SUITS, ranks_in_suit, size
from omaha_env.engine.compiling.jit import Record, inlined
from omaha_env.engine.compiling.logarithms import logarithms
from omaha_env.engine.features.prospects import FIELDS, OPPONENTS
from omaha_env.engine.lookup import STRAIGHT_SETS
from omaha_env.engine.observation import WIDEST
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
_WIDEST_EDGE = np.float32(WIDEST)
_NEAR_NUTS = 0.002  # closeness spreads out the hands near the nuts, where large pots are decided


@inlined
def scale_features(features: Record, board: int, hi_lo: bool, scaled: Record) -> None:
    """Fill a zeroed SCALED_FEATURES record. Features that describe no hand leave it so."""
    if size(board) < 3 and not features.equity[0]:
        return
    shares, (one, two, four, eight) = features.equity, OPPONENTS
    edges = logarithms((_odds(shares[0], one), _odds(shares[1], two), _odds(shares[2], four), _odds(shares[3], eight)))
    for field in range(FIELDS):
        scaled.edge[field] = _within_bounds(edges[field])
    if size(board) < 3:
        return
    made_edge, high, low = logarithms(
        (_odds(features.strength, one), features.nut_distance + _NEAR_NUTS, features.nut_low_distance + _NEAR_NUTS)
    )
    scaled.made_edge, scaled.nut_closeness = _within_bounds(made_edge), -high / 2
    scaled.nut_low_closeness = -low / 2 if features.has_low else 0
    ranks = 0
    for suit in range(SUITS):
        ranks |= ranks_in_suit(board, suit)
    most = 0
    for straight in range(len(STRAIGHT_SETS)):
        most = max(most, size(STRAIGHT_SETS[straight] & ranks))
    scaled.board_allows[0] = most >= 3
    scaled.board_allows[1], scaled.board_allows[2] = flush_suit(board) >= 0, size(ranks) < size(board)
    scaled.board_allows[3] = hi_lo and size(low_ranks(board)) >= 3


@inlined
def _odds(share: float, opponents: int) -> float:
    """Over those of a fair share. An edge is their logarithm."""
    return opponents * (share + 0.01) / (1.01 - share)


@inlined
def _within_bounds(edge: np.float32) -> np.float32:
    return min(max(edge, -_WIDEST_EDGE), _WIDEST_EDGE)
