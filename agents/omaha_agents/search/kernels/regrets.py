"""Regret matching over one seat's sequences, whose `nodes` are the `spans` of a `BettingTree`."""

import numpy as np

from omaha_agents.belief.kernels.sequences import fill
from omaha_env.kernels import threaded_entry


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
        fill(usual, 0)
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
