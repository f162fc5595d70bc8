"""The compiled parts. `nodes` are one seat's `spans` of a `BettingTree`, and arrays are by sequence and hand."""

import numpy as np

from omaha_agents.belief.kernels.sequences import fill
from omaha_env.kernels import threaded_entry


@threaded_entry
def add_regrets(
    nodes: np.ndarray,
    strategy: np.ndarray,
    values: np.ndarray,
    kept: np.ndarray,
    expected: np.ndarray,
    regrets: np.ndarray,
) -> None:
    """Pass the values up. `kept` is what stays of a negative regret afterwards, and of a positive one."""
    for node in range(len(nodes) - 1, -1, -1):
        fill(expected, 0)
        for move in range(nodes[node, 1], nodes[node, 2]):
            chance, value = strategy[move], values[move]
            for hand in range(len(expected)):
                expected[hand] += chance[hand] * value[hand]
        negative, positive = kept[0], kept[1]
        for move in range(nodes[node, 1], nodes[node, 2]):
            regret, value = regrets[move], values[move]
            for hand in range(len(expected)):
                total = regret[hand] + value[hand] - expected[hand]
                regret[hand] = total * (positive if total > 0 else negative)
        parent = values[nodes[node, 0]]
        for hand in range(len(expected)):
            parent[hand] += expected[hand]


@threaded_entry
def write_card_removal(ours: np.ndarray, theirs: np.ndarray, out: np.ndarray) -> None:
    """The chance that two groups' hands share no card, from how often ours holds each, and theirs by card."""
    for group in range(len(ours)):
        meets, one = out[group], out.dtype.type(1)
        for other in range(len(meets)):
            meets[other] = one
        for card in range(len(theirs)):
            held, others = ours[group, card], theirs[card]
            for other in range(len(meets)):
                meets[other] *= max(one - held * others[other], one - one)
