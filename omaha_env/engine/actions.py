"""Numbered actions: which are legal now, and the order that each stands for."""

import numpy as np

from omaha_env.engine.betting import CALL_ORDER, FOLD_ORDER, Prices, pot_after_call, prices_for, raise_limits
from omaha_env.engine.compiling.jit import Record, inlined, numbers_from
from omaha_env.engine.state import NOBODY

FOLD_ACTION, CALL_ACTION, LEAST_ACTION, FIRST_FRACTION_ACTION = range(4)
EXACT_OFFSET = LEAST_ACTION - 1
"""In exact mode an action less this is the amount to raise to."""
MAX_FRACTIONS = 64
MAX_ACTIONS = FIRST_FRACTION_ACTION + MAX_FRACTIONS + 1
"""Outside exact mode."""

MENU = np.dtype(
    [("size", np.int64), ("exact", np.bool_), ("fractions", np.float64, MAX_FRACTIONS)],
    align=True,
)


@inlined
def _share_of(pot: int, fraction: float) -> int:
    return int(fraction * pot + 0.5)


@inlined
def write_mask(table: Record, menu: Record, mask: np.ndarray) -> None:
    """Mark the actor's legal actions in a zeroed mask, leaving out any that repeats another's amount."""
    if table.actor != NOBODY:
        write_priced_mask(table, prices_for(table, table.actor), menu, mask)


@inlined
def write_priced_mask(table: Record, prices: Prices, menu: Record, mask: np.ndarray) -> None:
    owed, least, most = prices
    price, pot, last = table.price, pot_after_call(table), menu.size - 1
    mask[FOLD_ACTION], mask[CALL_ACTION] = owed > 0, 1
    if not least:
        return
    if menu.exact:
        for amount in range(least, most + 1):
            mask[amount + EXACT_OFFSET] = 1
        return
    mask[np.uint64(last)] = most > least
    mask[LEAST_ACTION] = 1
    previous, legal, fractions = (
        least - price,
        numbers_from(mask, FIRST_FRACTION_ACTION),
        numbers_from(menu.fractions, 0),
    )
    for fraction in range(last - FIRST_FRACTION_ACTION):
        added = _share_of(pot, fractions[fraction])
        legal[fraction] = (previous < added) & (added < most - price)
        previous = max(previous, added)


@inlined
def order_of(table: Record, menu: Record, action: int) -> int:
    """The order for an action that the mask allows."""
    if action < LEAST_ACTION:
        return FOLD_ORDER if action == FOLD_ACTION else CALL_ORDER
    if menu.exact:
        return action - EXACT_OFFSET
    least, most = raise_limits(table)
    fraction = menu.fractions[np.uint64(action - FIRST_FRACTION_ACTION) % np.uint64(MAX_FRACTIONS)]
    between = table.price + _share_of(pot_after_call(table), fraction)  # whatever the action, to spare a branch
    return least if action == LEAST_ACTION else between if action < menu.size - 1 else most
