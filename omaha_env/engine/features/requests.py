"""Asking for hand features, a block of rows at a time. A kernel that asks compiles none of their code."""

import numpy as np

from omaha_env.engine.compiling.addresses import call_at
from omaha_env.engine.compiling.jit import CACHE_LINE, Record, inlined, prefetch_to_write, scratch_record, unsigned

BLOCK = 64
"""The most rows that are asked about together."""
_REQUEST = np.dtype([(name, np.int64) for name in ("row", "memo", "hole", "board")], align=True)
new_requests = scratch_record(np.dtype([("count", np.int64), ("each", _REQUEST, BLOCK)], align=True), zeroed=False)

Source = tuple[int, np.ndarray, int, int]
"""The address of the code that answers or else 0, the ODDS, and the features' first column and their number."""


@inlined
def request(requests: Record, memos: np.ndarray, row: int, memo: int, hole: int, board: int) -> None:
    """Within a block, one memo serves one set of cards."""
    asked = requests.each[unsigned(requests.count)]
    asked.row, asked.memo, asked.hole, asked.board = row, memo, hole, board
    requests.count += 1
    prefetch_to_write(memos, memo, 4 * CACHE_LINE)


@inlined
def answer(requests: Record, source: Source, memos: np.ndarray, out: np.ndarray) -> None:
    """Write the features into the rows that asked."""
    address, all_odds, column, count = source
    call_at(address, (requests, all_odds, memos, column, count, out))
