"""Numbered actions: which are legal now, and the order that each stands for."""

import numpy as np

from omaha_env.engine.betting import CALL_ORDER, FOLD_ORDER, pot_after_call, raise_range, to_call
from omaha_env.engine.jit import Record, compiled, inlined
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
def _fraction_amount(table: Record, menu: Record, action: int) -> int:
    return table.price + int(menu.fractions[action - FIRST_FRACTION_ACTION] * pot_after_call(table) + 0.5)


@inlined
def write_mask(table: Record, menu: Record, mask: np.ndarray) -> None:
    """Mark the actor's legal actions in a zeroed mask, leaving out any that repeats another's amount."""
    if table.actor == NOBODY:
        return
    mask[FOLD_ACTION] = to_call(table, table.actor) > 0
    mask[CALL_ACTION] = 1
    least, most = raise_range(table)
    if not least:
        return
    if menu.exact:
        for amount in range(least, most + 1):
            mask[amount + EXACT_OFFSET] = 1
        return
    mask[menu.size - 1] = most > least
    mask[LEAST_ACTION] = 1
    previous = least
    for action in range(FIRST_FRACTION_ACTION, menu.size - 1):
        amount = _fraction_amount(table, menu, action)
        mask[action] = (previous < amount) & (amount < most)
        previous = max(previous, amount)


@compiled
def order_of(table: Record, menu: Record, action: int) -> int:
    """The order for an action that the mask allows."""
    if action < LEAST_ACTION:
        return FOLD_ORDER if action == FOLD_ACTION else CALL_ORDER
    if menu.exact:
        return action - EXACT_OFFSET
    if LEAST_ACTION < action < menu.size - 1:
        return _fraction_amount(table, menu, action)
    least, most = raise_range(table)
    return least if action == LEAST_ACTION else most
