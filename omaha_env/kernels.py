"""The interface for other packages' compiled code. Nothing else of `omaha_env.engine` is theirs to import.

A kernel is a Numba function over the engine's records. Read their fields by name, since a release may add more, and
check every input first, since compiled code checks none. docs/architecture.md has an example.
"""

from typing import TYPE_CHECKING

import numpy as np

from omaha_env.engine.actions import CALL_ACTION, FOLD_ACTION, LEAST_ACTION, MAX_ACTIONS, order_of, write_mask
from omaha_env.engine.betting import CALL_ORDER, FOLD_ORDER, play, raise_range, to_call
from omaha_env.engine.bits import (
    ALL_RANKS,
    CARDS,
    DECK,
    DEUCES,
    RANKS,
    SUITS,
    count_of_rank,
    has,
    highest,
    lowest,
    lowest_rank,
    ranks_in_suit,
    size,
    without_lowest,
)
from omaha_env.engine.compiling.cache import cache_folder
from omaha_env.engine.compiling.jit import Record, compiled, entry, inlined, instruction, scratch_record, threaded_entry
from omaha_env.engine.compiling.vectors import VectorType, equal, larger, shuffled, vector_functions
from omaha_env.engine.features.hands import FEATURES, describe_equity, describe_hand
from omaha_env.engine.features.observing import cards_at
from omaha_env.engine.features.odds import odds_for
from omaha_env.engine.features.prospects import FIELDS
from omaha_env.engine.forced import start_hand
from omaha_env.engine.lookup import FLUSH, LOW_SETS, STRAIGHT, STRAIGHT_SETS, lookup
from omaha_env.engine.observation import OFFSETS, write_observation
from omaha_env.engine.pots import (
    cut_pots,
    new_showdown,
    pay_pot,
    uncontested_winnings,
    write_even_shares,
    write_winnings,
)
from omaha_env.engine.ranking import best_high, best_low, flush_suit, low_ranks, rank_row
from omaha_env.engine.sampling import choose
from omaha_env.engine.state import (
    BOARD_CARDS,
    FLOP,
    MAX_SEATS,
    NOBODY,
    PREFLOP,
    RIVER,
    STREETS,
    TABLE,
    as_bytes,
    board_set,
    chips_in,
    face_up_on,
    held_cards,
)
from omaha_env.engine.streams import STREAM, draw_cards, new_stream, random_bits, subkey

if TYPE_CHECKING:  # or an edit to any of the game would renew every kernel's cache
    from omaha_env.game.actions import ActionMenu
    from omaha_env.game.hand import Hand
    from omaha_env.game.observation import Layout
    from omaha_env.game.rules import Rules
    from omaha_env.game.tables import Tables


# fmt: off
__all__ = [  # noqa: RUF022 (grouped by subject)
    # Compiling
    "Record", "cache_folder", "compiled", "entry", "inlined", "instruction", "scratch_record", "threaded_entry",
    # Vectors
    "VectorType", "equal", "larger", "shuffled", "vector_functions",
    # Records
    "OFFSETS", "TABLE", "as_bytes", "empty_records", "forced_record", "hand_record", "layout_record",
    "menu_record", "table_records", "move_log", "turns_record", "fill_features",
    # The table
    "BOARD_CARDS", "FLOP", "MAX_SEATS", "NOBODY", "PREFLOP", "RIVER", "STREETS", "board_set", "chips_in", "face_up_on",
    "held_cards",
    # Betting
    "CALL_ACTION", "CALL_ORDER", "FOLD_ACTION", "FOLD_ORDER", "LEAST_ACTION", "MAX_ACTIONS",
    "order_of", "play", "raise_range", "start_hand", "to_call", "write_mask", "write_observation",
    # Pots
    "cut_pots", "new_showdown", "pay_pot", "uncontested_winnings", "write_even_shares",
    "write_winnings",
    # Sets of cards and seats
    "ALL_RANKS", "CARDS", "DECK", "DEUCES", "RANKS", "SUITS",
    "cards_at", "count_of_rank", "has", "highest", "lowest", "lowest_rank", "ranks_in_suit", "size", "without_lowest",
    # Hands
    "FEATURES", "FIELDS", "FLUSH", "LOW_SETS", "STRAIGHT", "STRAIGHT_SETS",
    "best_high", "best_low", "describe_equity", "describe_hand", "flush_suit", "lookup", "low_ranks", "odds_for",
    "rank_row",
    # Chance
    "STREAM", "choose", "draw_cards", "new_stream", "random_bits", "subkey",
]
# fmt: on


def hand_record(hand: "Hand") -> np.ndarray:
    """Its one TABLE record, not a copy."""
    return hand._table


def move_log(hand: "Hand") -> list[tuple[int, int, int, int, bool]]:
    """Its moves, not a copy: seat, street, kind, amount and all-in. A move made in its record must be added here."""
    return hand._log


def turns_record(hand: "Hand") -> np.ndarray:
    """The order of its moves, as an observation tells it."""
    return hand._turns()


def table_records(tables: "Tables") -> np.ndarray:
    """Their TABLE records, not copies."""
    return tables.dealer.records


def empty_records(rules: "Rules", count: int) -> np.ndarray:
    """TABLE records of a game, with no stacks and no hand dealt."""
    return np.frombuffer(bytearray(rules._empty_table) * count, TABLE)


def forced_record(rules: "Rules") -> np.ndarray:
    """The game's forced bets, for `start_hand`."""
    return rules._forced


def menu_record(menu: "ActionMenu") -> np.ndarray:
    """For `write_mask` and `order_of`."""
    return menu._record


def layout_record(layout: "Layout") -> np.ndarray:
    """Where each field of the observation starts, for `write_observation`."""
    return layout._offsets


def fill_features(layout: "Layout", observations: np.ndarray) -> np.ndarray:
    """Write the hand features into a batch of this layout's observations, if it has them, and return the batch."""
    return layout._with_features(observations)
