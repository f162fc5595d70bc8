"""The nodes of a batch of walks. A node is a decision, and always comes after its parent.

A *walk* is one random sample of the betting on one deal, from the blinds to the river, as in Monte Carlo CFR. Unlike a
`belief.tree.BettingTree` it has no shape apart from its cards: which lines it has depends on what the network does with
this deal's ranges, and on draws made on the way down. It serves for one gradient, and is then written over.
"""

from typing import NamedTuple

import numpy as np

from omaha_agents.belief.walks.kernels.lanes import HANDS, combine, exp, load, spread, store
from omaha_agents.belief.walks.kernels.payoffs import RANGE
from omaha_env.kernels import TABLE, compiled, larger

NO_PARENT = -1
SETTLED, SAMPLED = range(2)
"""An opponent's node has two values: of the actions that end the hand, and of the one that was followed."""

NODE = np.dtype(
    [
        ("order", np.int64),  # the move that led here
        ("parent", np.int32),
        ("slot", np.int32),  # which of the parent's values this node gives
        ("deal", np.int32),
        ("sample", np.int32),  # from which the actor's hands come
        ("weight", np.float32),  # of its gradient, as far as the opponents' play sets that
        ("scale", np.float32),  # turns its value into its part of the parent's
        ("stakes", np.float32),  # in big blinds: what the temperature is measured against
        ("pot", np.float32),
        ("bonus", np.float32),  # in big blinds: what the learner's play from here is worth beyond what the walk shows
        ("trembled", np.float32),  # how much of the range behind this round's last opposing re-raise is a mistake
        ("learner", np.int8),
        ("street", np.int8),
        ("learning", np.bool_),  # whether the learner is to act
        ("facing_bet", np.bool_),
        ("wandering", np.bool_),
        ("waiting", np.bool_),  # for its children
    ],
    align=True,
)


class Emphasis(NamedTuple):
    """Which lines a walk follows, and how much each counts. Only the last two change what is best on a line."""

    exploring: float
    """The part of a lone opponent's choice of a line that ignores its strategy."""
    wandering: float = 0.0
    """The share of walks in which most of every opponent's choice does, and all lines count alike."""
    least_followed: float = 0.15
    """The least chance of following an opponent's raise when its call would end the hand."""
    rare_line_power: float = 0.5
    """At 1 an opponent's line counts as often as it is played, and at 0 as often as it is drawn."""
    reach_power: float = 0.3
    """Likewise for the learner's own."""
    own_trust: float = 0.9
    """The part of the learner's choice of a size to follow that goes by its strategy. The rest is even."""
    faint_line: float = 0.0
    """A raise that less than this share of the learner's first range would make is followed only now and then."""
    tremble: float = 0.0
    """An opponent's chance, with any hand, of a raise that it never makes. It fades for one that it does make."""
    persistence: float = 0.0
    """The chance that a hand which re-raised by mistake makes each later raise of the round, as a bluffer would."""
    river_warmth: float = 0.0
    """Added to the temperature there. Close choices that are mixed keep each board's range nearer to balance."""


class SampledWalks(NamedTuple):
    """A row for each node. The last five are by action."""

    nodes: np.ndarray
    tables: np.ndarray
    ranges: np.ndarray
    """By seat."""
    undecided: np.ndarray
    """At an opponent's node: each hand's reach times its chances of a fold and a call, or its chance of a check."""
    masks: np.ndarray
    importance: np.ndarray
    """At the learner's nodes: one over the chance that the action was followed, or 0 if it was not."""
    values: np.ndarray
    chances: np.ndarray
    penalties: np.ndarray
    """At the learner's nodes: what the temperature and the magnet take off each value, as a share of the stakes."""


def empty_walks(rows: int, players: int, actions: int) -> SampledWalks:
    return SampledWalks(
        np.empty(rows, NODE),
        np.empty(rows, TABLE),
        np.empty((rows, players), RANGE),
        np.empty((rows, HANDS), np.float32),
        np.empty((rows, actions), np.int8),
        np.empty((rows, actions), np.float32),
        *(np.empty((rows, actions, HANDS), np.float32) for _ in range(3)),
    )


@compiled
def write_logits(mask: np.ndarray, line: np.ndarray, traits: np.ndarray, out: np.ndarray) -> None:
    for action in range(len(mask)):
        if mask[action]:
            store(out[action], combine(line[action], traits))


@compiled
def softmax(mask: np.ndarray, starts: np.ndarray, logits: np.ndarray) -> None:
    """Turn each hand's logits for the legal actions into chances, in place."""
    top, whole = spread(-np.inf), spread(0)
    for action in range(len(mask)):
        if mask[action]:
            top = larger(top, load(logits[action]) + starts[action])
    for action in range(len(mask)):
        if mask[action]:
            store(logits[action], exp(load(logits[action]) + starts[action] - top))
            whole += load(logits[action])
    part = 1 / whole
    for action in range(len(mask)):
        if mask[action]:
            store(logits[action], load(logits[action]) * part)
