"""What a solved policy is told of its cards: the hand features, and the blockers and outs that those leave out."""

import math

import numpy as np

from omaha_agents.policies.inputs.board import height, paired_ranks, ranks_of, without_highest
from omaha_env.kernels import (
    ALL_RANKS,
    BOARD_CARDS,
    CARDS,
    DEUCES,
    FEATURES,
    FIELDS,
    FLUSH,
    LOW_SETS,
    RANKS,
    STRAIGHT,
    STRAIGHT_SETS,
    SUITS,
    Record,
    compiled,
    count_of_rank,
    describe_hand,
    flush_suit,
    has,
    highest,
    inlined,
    lookup,
    low_ranks,
    lowest_rank,
    rank_row,
    ranks_in_suit,
    scratch_record,
    size,
    threaded_entry,
    without_lowest,
)

_TIERS = 3  # of the opponent's holdings, flushes aside: good, very good, and the best
_SUITS_TOLD = 2


def _numbers(*names: str) -> list[tuple[str, type]]:
    return [(name, np.float32) for name in names]


_SUIT = np.dtype(_numbers("shown", "one_held", "two_held", "three_held", "top_card", "top_flush"))
HAND = np.dtype(
    [
        ("features", FEATURES),
        *_numbers("equity_odds", "crowd_equity_odds", "strength_odds", "near_nuts", "near_nut_low"),
        ("ranks", np.float32, RANKS),
        *_numbers("pair", "second_pair", "repeats", "connected", "wraps"),
        *_numbers("overpair", "hits_top", "hits_second", "hits_rest", "hits_pair"),
        ("suits", _SUIT, _SUITS_TOLD),
        ("blocks", np.float32, _TIERS),
        *_numbers("blocks_draws", "blocks_lows"),
        *_numbers("nut_outs", "clean_nut_outs", "straight_outs", "next_strong", "next_very_strong"),
        ("cannot_lose", np.float32),  # new in version 2
    ]
)
_new_survey = scratch_record(
    np.dtype(
        [
            ("blocks", np.float32, (_TIERS, RANKS)),  # the share of a tier's holdings that one card rules out
            ("draws", np.float32, RANKS),  # likewise of the straight draws, live or missed
            ("next_nuts", np.int64, RANKS),  # the best hand, flushes aside, after a card of each rank
            ("flush_cards", np.int64),  # those after which the board allows a flush
            ("best_lows", np.int64),  # the two low ranks that make the nut low
        ],
        align=True,
    )
)


@threaded_entry
def write_hands(all_odds: np.ndarray, holes: np.ndarray, boards: np.ndarray, out: np.ndarray) -> None:
    """Fill zeroed HAND records. `holes` and `out` have a row for each board."""
    odds, survey, surveyed = all_odds[0], _new_survey(), 0
    for row in range(len(boards)):
        board = boards[row, 0] | boards[row, 1] | boards[row, 2]
        if size(board) >= 3 and board != surveyed:
            survey, surveyed = _new_survey(), board
            _survey_holdings(odds, board, survey)
            _survey_draws(board, board & ~boards[row, 2], survey)
        for column in range(holes.shape[1]):
            hole, hand = holes[row, column], out[row, column]
            describe_hand(odds, hole, board, hand.features)
            _spread_features(odds.hi_lo, size(board) >= 3, hand)
            hand.cannot_lose = cannot_lose(hand.features, size(board))
            _write_ranks(hole, board, hand)
            _write_suits(hole, board, hand)
            if size(board) >= 3:
                _write_blockers(odds.hi_lo, hole, survey, hand)
            if 3 <= size(board) < BOARD_CARDS:
                _write_outs(odds, hole, board, survey, hand)


@inlined
def cannot_lose(features: Record, shown: int) -> bool:
    """The nuts on the river. Before it, the nuts with a full house or better, which hardly any card can undo."""
    return features.nuts > 0 and (
        shown == BOARD_CARDS or features.category[-3] + features.category[-2] + features.category[-1] > 0
    )


@compiled
def _survey_holdings(odds: Record, board: int, survey: Record) -> None:
    row = rank_row(board)
    nuts = _best_possible(row)
    for first in range(RANKS):
        for second in range(RANKS):
            partners = max(SUITS - count_of_rank(board, second) - (first == second), 0)
            good = odds.beaten[row, RANKS * first + second] ** 3
            survey.blocks[0, first] += partners * good
            survey.blocks[1, first] += partners * good**4
            survey.blocks[2, first] += partners * (lookup().high[row, RANKS * first + second] == nuts)
    for tier in range(_TIERS):
        holdings = 1e-9
        for rank in range(RANKS):
            holdings += survey.blocks[tier, rank] * (SUITS - count_of_rank(board, rank)) / 2
        for rank in range(RANKS):
            survey.blocks[tier, rank] /= holdings
    lows = LOW_SETS - 1 & ~low_ranks(board)
    survey.best_lows = lows ^ without_lowest(without_lowest(lows))


@compiled
def _survey_draws(board: int, before_river: int, survey: Record) -> None:
    ranks = ranks_of(before_river)
    for straight in STRAIGHT_SETS:
        if size(ranks & straight) == 2:
            for rank in range(RANKS):
                survey.draws[rank] += has(straight & ~ranks_of(board), rank) / 4
    if size(board) < BOARD_CARDS:
        row = rank_row(board)
        for rank in range(RANKS):
            survey.next_nuts[rank] = _best_possible(lookup().next_row[row, rank])
        for suit in range(SUITS):
            survey.flush_cards |= (size(ranks_in_suit(board, suit)) == 2) * ALL_RANKS << RANKS * suit
        survey.flush_cards |= -(flush_suit(board) >= 0)


@inlined
def _best_possible(row: int) -> int:
    best = np.uint16(0)
    for pair in range(RANKS * RANKS):
        best = max(best, lookup().high[row, pair])
    return int(best)


@inlined
def _log_odds(share: float) -> float:
    share = min(max(share, 0), 1)
    return math.log((share + 0.005) / (1.005 - share)) / 2


@inlined
def _closeness(distance: float) -> float:
    """Spreads out the hands near the nuts, where big pots are decided."""
    return -math.log(distance + 0.001) / 2 - 1.5


@compiled
def _spread_features(hi_lo: bool, made: bool, hand: Record) -> None:
    features = hand.features
    hand.equity_odds = _log_odds(features.equity[0])
    hand.crowd_equity_odds = _log_odds(features.equity[FIELDS - 2]) + 1
    if made:
        hand.strength_odds, hand.near_nuts = _log_odds(features.strength), _closeness(features.nut_distance)
        hand.near_nut_low = _closeness(features.nut_low_distance) if hi_lo and features.has_low else 0
    for field in range(FIELDS):
        features.equity[field] = 4 * features.equity[field] - 2 / (field + 1)
    features.nut_distance *= 2
    features.straight_chance *= 3
    features.flush_chance *= 3
    features.nut_flush_chance *= 3
    features.full_house_chance *= 3
    features.low_chance *= 2
    features.nut_low_chance *= 3
    features.low_equity *= 6


@compiled
def _write_ranks(hole: int, board: int, hand: Record) -> None:
    ranks, pairs, shown = ranks_of(hole), paired_ranks(hole), ranks_of(board)
    for rank in range(RANKS):
        hand.ranks[rank] = count_of_rank(hole, rank) - 0.3
    hand.pair, hand.second_pair = 2 * height(pairs), 2 * height(without_highest(pairs))
    hand.repeats = size(hole) - size(ranks) - size(pairs)
    for straight in STRAIGHT_SETS:
        hand.connected = max(hand.connected, size(ranks & straight) - 2)
        hand.wraps += (size(ranks & straight & ~shown) >= 3 and size(shown & straight) >= min(size(board), 2)) / 2
    if shown:
        below_top = without_highest(shown)
        hand.overpair = pairs >> highest(shown) > 1
        hand.hits_top = count_of_rank(hole, highest(shown))
        hand.hits_second = count_of_rank(hole, highest(below_top)) if below_top else 0
        hand.hits_rest = size(ranks & without_highest(below_top))
        hand.hits_pair = size(ranks & paired_ranks(board))


@compiled
def _write_suits(hole: int, board: int, hand: Record) -> None:
    """The suits that matter most: by the board's cards, and then by ours."""
    told = 0
    for place in range(_SUITS_TOLD):
        chosen, best = 0, -1
        for suit in range(SUITS):
            held, shown = ranks_in_suit(hole, suit), ranks_in_suit(board, suit)
            merit = ((2 * size(shown) + (size(held) >= 2)) << RANKS | held) << RANKS | shown
            if merit > best and not has(told, suit):
                chosen, best = suit, merit
        told |= 1 << chosen
        held, shown, out = ranks_in_suit(hole, chosen), ranks_in_suit(board, chosen), hand.suits[place]
        out.shown = size(shown) - 2 if board else 0
        out.one_held, out.two_held, out.three_held = size(held) == 1, size(held) >= 2, max(size(held) - 2, 0)
        if held:
            out.top_card = 2 / (1 + size((ALL_RANKS & ~shown) >> highest(held) + 1))
            out.top_flush = out.top_card * out.two_held


@compiled
def _write_blockers(hi_lo: bool, hole: int, survey: Record, hand: Record) -> None:
    rest = hole
    while rest:
        for tier in range(_TIERS):
            hand.blocks[tier] += (6 - 2 * tier) * survey.blocks[tier, lowest_rank(rest)]
        hand.blocks_draws += survey.draws[lowest_rank(rest)]
        rest = without_lowest(rest)
    hand.blocks[0] -= 1
    hand.blocks_lows = size(low_ranks(hole) & survey.best_lows) if hi_lo else 0


@compiled
def _write_outs(odds: Record, hole: int, board: int, survey: Record, hand: Record) -> None:
    """What the next card's rank can do, in units of about ten outs."""
    tables, board_row, unseen = lookup(), rank_row(board), CARDS - size(hole | board)
    for rank in range(RANKS):
        cards, row, best, rest = DEUCES << rank & ~(hole | board), tables.next_row[board_row, rank], 0, hole
        while without_lowest(rest):
            first, others = RANKS * lowest_rank(rest), without_lowest(rest)
            rest = others
            while others:
                pair = first + lowest_rank(others)
                best, others = max(best, tables.high[row, pair] << 8 | pair), without_lowest(others)
        strength, strong = best >> 8, odds.beaten[row, best & 255] ** 4
        if strength == survey.next_nuts[rank]:
            hand.nut_outs += size(cards) / 10
            hand.clean_nut_outs += size(cards & ~survey.flush_cards) / 10
        hand.straight_outs += (STRAIGHT <= strength < FLUSH) * size(cards) / 15
        hand.next_strong += 3 * strong * size(cards) / unseen
        hand.next_very_strong += 4 * strong**4 * size(cards) / unseen
