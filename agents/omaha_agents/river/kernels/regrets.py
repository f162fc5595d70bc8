"""One player's passes over a tree. A row is a *sequence* of that player's own moves, and row 0 is the empty one.

A node is its parent sequence, and the first and the end of its own. Nodes come after their parents.
"""

import numpy as np

from omaha_env.kernels import inlined, threaded_entry


@threaded_entry
def gather(terminal_values: np.ndarray, sequences: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(values)):
        _fill(values[row], 0)
    for terminal in range(len(sequences)):
        value, gained = values[sequences[terminal]], terminal_values[terminal]
        for hand in range(len(value)):
            value[hand] += gained[hand]


@inlined
def _fill(row: np.ndarray, value: float) -> None:
    for hand in range(len(row)):
        row[hand] = value


@threaded_entry
def write_shares(nodes: np.ndarray, amounts: np.ndarray, totals: np.ndarray, shares: np.ndarray) -> None:
    """Each move's share of the positive amounts at its node, or even shares if there are none."""
    zero, tiny = amounts.dtype.type(0), amounts.dtype.type(1e-30)
    for node in range(len(nodes)):
        _fill(totals, 0)
        for move in range(nodes[node, 1], nodes[node, 2]):
            amount, share = amounts[move], shares[move]
            for hand in range(len(totals)):
                share[hand] = max(amount[hand], zero) + tiny
                totals[hand] += share[hand]
        for move in range(nodes[node, 1], nodes[node, 2]):
            share = shares[move]
            for hand in range(len(totals)):
                share[hand] /= totals[hand]


@threaded_entry
def write_plan(nodes: np.ndarray, strategy: np.ndarray, plan: np.ndarray) -> None:
    """How likely each hand is to make all the moves of each sequence."""
    _fill(plan[0], 1)
    tiny = plan.dtype.type(1e-15)  # smaller numbers would soon be subnormal, which is slow
    for node in range(len(nodes)):
        before = plan[nodes[node, 0]]
        for move in range(nodes[node, 1], nodes[node, 2]):
            chance, after = strategy[move], plan[move]
            for hand in range(len(before)):
                after[hand] = before[hand] * chance[hand] * (chance[hand] > tiny) * (before[hand] > tiny)


@threaded_entry
def add_regrets(
    nodes: np.ndarray,
    strategy: np.ndarray,
    values: np.ndarray,
    kept: np.ndarray,
    usual: np.ndarray,
    regrets: np.ndarray,
) -> None:
    """Pass the values up. `kept` is what stays of a negative regret afterwards, and of a positive one."""
    for node in range(len(nodes) - 1, -1, -1):
        _fill(usual, 0)
        for move in range(nodes[node, 1], nodes[node, 2]):
            chance, value = strategy[move], values[move]
            for hand in range(len(usual)):
                usual[hand] += chance[hand] * value[hand]
        negative, positive = kept[0], kept[1]
        for move in range(nodes[node, 1], nodes[node, 2]):
            regret, value = regrets[move], values[move]
            for hand in range(len(usual)):
                total = regret[hand] + value[hand] - usual[hand]
                regret[hand] = total * (positive if total > 0 else negative)
        parent = values[nodes[node, 0]]
        for hand in range(len(usual)):
            parent[hand] += usual[hand]
