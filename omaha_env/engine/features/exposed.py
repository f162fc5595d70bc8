"""Prospects beside Courchevel's exposed card. Each takes 1,820 run-outs, so it is kept for the life of the process."""

import numpy as np

from omaha_env.engine.bits import RANKS, lowest_rank
from omaha_env.engine.compiling import atomics
from omaha_env.engine.compiling.jit import Record, compiled, shared_record
from omaha_env.engine.features.prospects import RANK_PROSPECTS, weigh_ranks
from omaha_env.engine.lookup import ROWS
from omaha_env.engine.ranking import rank_row
from omaha_env.engine.state import BOARD_CARDS

_ENTRY = np.dtype([("is_known", np.int64, (1,)), ("prospects", RANK_PROSPECTS)], align=True)
_TABLE = np.zeros(1, [("entries", _ENTRY, (2, ROWS, RANKS))])  # only the pages of a game in use take memory
_table = shared_record("omaha_env_exposed", _TABLE)


@compiled
def exposed_prospects(odds: Record, hole: int, exposed: int) -> Record:
    """The RANK_PROSPECTS, which must not be changed. Threads that find them at once write the same numbers."""
    entry = _table().entries[np.int64(odds.hi_lo), rank_row(hole), lowest_rank(exposed)]
    if not atomics.read(entry.is_known, 0):
        weigh_ranks(odds, hole, exposed, rank_row(exposed), BOARD_CARDS - 1, odds.hi_lo, entry.prospects)
        atomics.write(entry.is_known, 0, 1)
    return entry.prospects
