"""The most that each seat could win at a raked showdown. The engine cuts the pots, since it rounds each one's rake."""

import numpy as np

from omaha_env.kernels import Record, compiled, cut_pots, entry, has, new_showdown


@entry
def write_winnable(tables: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(tables)):
        _write_table(tables[row], out[row])


@compiled
def _write_table(table: Record, out: np.ndarray) -> None:
    showdown = new_showdown()
    cut_pots(table, showdown)
    for seat in range(table.rules.players):
        out[seat] = 0
        for pot in range(showdown.pots):
            out[seat] += showdown.amount[pot] * has(showdown.eligible[pot], seat)
