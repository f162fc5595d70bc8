"""Hand features: what one hand is, and may become, on a board."""

import numpy as np

from omaha_env.engine.bits import (
    ALL_RANKS,
    CARDS,
    DEUCES,
    RANKS,
    SUITS,
    count_of_rank,
    has,
    highest,
    lowest,
    ranks_in_suit,
    size,
    without_lowest,
)
from omaha_env.engine.compiling.jit import Record, compiled, inlined, scratch_record
from omaha_env.engine.compiling.vectors import places_above
from omaha_env.engine.features.exposed import exposed_prospects
from omaha_env.engine.features.prospects import (
    FIELDS,
    RANK_PROSPECTS,
    SUIT_PROSPECTS,
    share_beaten,
    suit_case,
    weigh_ranks,
    weigh_suits,
)
from omaha_env.engine.lookup import ACE, CATEGORIES, CATEGORY_STARTS, FLUSH, FULL_HOUSE, STRAIGHT_FLUSH, lookup
from omaha_env.engine.ranking import best_flush, best_high, best_low, flush_suit, low_ranks, rank_row
from omaha_env.engine.state import BOARD_CARDS

FEATURES = np.dtype(
    [
        # The hand as it stands; all 0 before the flop.
        ("category", np.float32, len(CATEGORIES)),
        ("strength", np.float32),
        ("nut_distance", np.float32),
        ("nuts", np.float32),
        ("has_low", np.float32),
        ("nut_low_distance", np.float32),
        ("nut_low", np.float32),
        ("flush_blocker", np.float32),
        # The chance of having each on the river.
        ("straight_chance", np.float32),
        ("flush_chance", np.float32),
        ("nut_flush_chance", np.float32),
        ("full_house_chance", np.float32),
        ("low_chance", np.float32),
        ("nut_low_chance", np.float32),
        # Shares of the pot at a showdown.
        ("equity", np.float32, FIELDS),
        ("low_equity", np.float32),
    ]
)
FEATURE_COUNT = FEATURES.itemsize // 4
_new_rank_prospects = scratch_record(RANK_PROSPECTS, zeroed=False)
_new_suit_prospects = scratch_record(SUIT_PROSPECTS)
_CATEGORY_COUNT = len(CATEGORIES)


@compiled
def describe_hand(odds: Record, hole: int, board: int, features: Record) -> None:
    """Fill a zeroed FEATURES record. Cards that cannot be a hand, as at an empty seat, leave it so."""
    if _is_hand(odds, hole, board):
        row = rank_row(board)
        high = _describe_made_hand(odds, hole, board, row, features) if size(board) >= 3 else 0
        _describe_prospects(odds, hole, board, row, high, features)


@compiled
def describe_equity(odds: Record, hole: int, board: int, features: Record) -> None:
    """As `describe_hand`, but quicker, for a caller that reads only `equity` and `strength`."""
    if _is_hand(odds, hole, board):
        row = rank_row(board)
        high = best_high(hole, board, row, flush_suit(board)) if size(board) >= 3 else 0
        _describe_prospects(odds, hole, board, row, high, features)
        if size(board) == BOARD_CARDS and not odds.hi_lo:
            features.strength = features.equity[0]
        elif high:
            features.strength = _strength(odds, hole, board, row, high)


@inlined
def _is_hand(odds: Record, hole: int, board: int) -> bool:
    return size(hole) == odds.hole_cards and size(board) <= BOARD_CARDS and not hole & board


@inlined
def _describe_prospects(odds: Record, hole: int, board: int, row: int, high: int, features: Record) -> None:
    to_come, ranks, suits = BOARD_CARDS - size(board), _new_rank_prospects(), _new_suit_prospects()
    if size(board) > 1:
        weigh_ranks(odds, hole, board, row, to_come, odds.hi_lo, ranks)
    elif board:
        ranks = exposed_prospects(odds, hole, board)
    else:
        ranks = odds.preflop[rank_row(hole)]
    weigh_suits(odds, hole, board, to_come, suits)
    features.straight_chance, features.full_house_chance = ranks.chances[0], ranks.chances[1]
    features.flush_chance, features.nut_flush_chance = suits.flush, suits.nut_flush
    features.low_chance, features.nut_low_chance = ranks.chances[2], ranks.chances[3]
    features.low_equity = ranks.low[0]
    for field in range(FIELDS):
        features.equity[field] = _high_share(high, ranks, suits, field) + ranks.low[field]


@inlined
def _high_share(high: int, ranks: Record, suits: Record, field: int) -> float:
    if high >= STRAIGHT_FLUSH:
        return ranks.high_half[field]
    without_flushes = ranks.plain[field] * (1 - suits.flushed[field])
    return ranks.boat[field] + without_flushes + ranks.suited[field] * suits.suited[field]


@inlined
def _strength(odds: Record, hole: int, board: int, row: int, high: int) -> float:
    """`_high_share` against one opponent, if no more cards came and no low counted."""
    if high >= STRAIGHT_FLUSH:
        return 1.0
    beaten = share_beaten(odds, hole, row)
    if high >= FULL_HOUSE:
        return float(beaten)
    suit = suit_case(odds, hole, board, 0, max(flush_suit(board), 0))
    return beaten * (1 - suit.flushed[0]) + odds.no_boat[row] * suit.suited[0]


@compiled
def _describe_made_hand(odds: Record, hole: int, board: int, row: int, features: Record) -> int:
    """Returns the high hand's strength."""
    high = best_high(hole, board, row, flush_suit(board))
    category = 0
    for later in range(1, _CATEGORY_COUNT):
        category += CATEGORY_STARTS[later] <= high
    features.category[category] = high > 0
    features.strength = _strength(odds, hole, board, row, high)

    unseen = CARDS - size(hole | board)
    holdings = unseen * (unseen - 1) / 2
    features.nut_distance = _better_highs(hole, board, row, high) / holdings
    features.nuts = features.nut_distance == 0
    if odds.hi_lo:
        low = best_low(hole, board)
        features.has_low = low > 0
        features.nut_low_distance = _better_lows(hole, board, low) / holdings
        features.nut_low = low > 0 and features.nut_low_distance == 0
    blockers = 0
    for suit in range(SUITS):
        shown = ranks_in_suit(board, suit)
        can_come = size(shown) >= max(size(board) - 2, 2)
        blockers += can_come & has(ranks_in_suit(hole, suit), highest(ALL_RANKS & ~shown))
    features.flush_blocker = blockers
    return high


@compiled
def _better_highs(hole: int, board: int, row: int, high: int) -> int:
    """How many pairs of unseen cards make a better high hand."""
    strengths, unseen, suit = lookup().high[row], ~(hole | board), flush_suit(board)
    rest = ranks_in_suit(unseen, suit) if suit >= 0 else 0
    twice = 0  # each pair is met from both of its cards
    for rank in range(RANKS):
        partners = places_above(strengths, RANKS * rank, high) & ALL_RANKS
        twice += count_of_rank(unseen, rank) * (size(partners * DEUCES & unseen) - has(partners, rank))
        twice += (has(rest, rank) & (high < FLUSH)) * size(rest & ~partners & ~(1 << rank))
    better, rest = twice // 2, rest * (high >= FLUSH)
    while rest:
        first = lowest(rest)
        rest = others = without_lowest(rest)
        while others:
            second = lowest(others)
            flush = best_flush(1 << first | 1 << second, ranks_in_suit(board, suit))
            better += strengths[RANKS * first + second] <= high < flush
            others = without_lowest(others)
    return better


@compiled
def _better_lows(hole: int, board: int, low: int) -> int:
    """How many pairs of unseen cards make a better low."""
    lows, better = lookup().low[low_ranks(board)], 0
    for first in range(8):
        left = SUITS - count_of_rank(hole | board, first - 1 if first else ACE)
        for second in range(first + 1, 8):
            better += (lows[1 << first | 1 << second] > low) * left * (SUITS - count_of_rank(hole | board, second - 1))
    return better
