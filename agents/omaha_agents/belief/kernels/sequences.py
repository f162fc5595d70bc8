"""One seat's passes over a `BettingTree`. Arrays are by its sequence and hand, and `nodes` are its `spans`."""

import numpy as np

from omaha_env.kernels import inlined, threaded_entry


@threaded_entry
def gather(leaf_values: np.ndarray, sequences: np.ndarray, values: np.ndarray) -> None:
    """Sum the values of the leaves by the sequence that each ends."""
    for row in range(len(values)):
        fill(values[row], 0)
    for leaf in range(len(sequences)):
        value, gained = values[sequences[leaf]], leaf_values[leaf]
        for hand in range(len(value)):
            value[hand] += gained[hand]


@inlined
def fill(row: np.ndarray, value: float) -> None:
    for hand in range(len(row)):
        row[hand] = value


@threaded_entry
def write_plan(nodes: np.ndarray, strategy: np.ndarray, plan: np.ndarray) -> None:
    """How likely each hand is to make all the moves of each sequence."""
    fill(plan[0], 1)
    tiny = plan.dtype.type(1e-15)  # smaller numbers would soon be subnormal, which is slow
    for node in range(len(nodes)):
        before = plan[nodes[node, 0]]
        for move in range(nodes[node, 1], nodes[node, 2]):
            chance, after = strategy[move], plan[move]
            for hand in range(len(before)):
                after[hand] = before[hand] * chance[hand] * (chance[hand] > tiny) * (before[hand] > tiny)


@threaded_entry
def write_shares(nodes: np.ndarray, amounts: np.ndarray, totals: np.ndarray, shares: np.ndarray) -> None:
    """Each move's share of the positive amounts at its node, or even shares if there are none."""
    zero, tiny = amounts.dtype.type(0), amounts.dtype.type(1e-30)
    for node in range(len(nodes)):
        fill(totals, 0)
        for move in range(nodes[node, 1], nodes[node, 2]):
            amount, share = amounts[move], shares[move]
            for hand in range(len(totals)):
                share[hand] = max(amount[hand], zero) + tiny
                totals[hand] += share[hand]
        for move in range(nodes[node, 1], nodes[node, 2]):
            share = shares[move]
            for hand in range(len(totals)):
                share[hand] /= totals[hand]
