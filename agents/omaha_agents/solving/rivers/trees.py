"""The betting on a batch of rivers, the opponent's answer to a policy there, and the policy's gradient against it.

Every river has the same tree, in which an illegal move is one that no hand makes. A *side* is a place on one river, and
its opponent's is `side ^ 1`. Arrays are by side, node, action if they have one, and hand. A side acts at its own nodes,
and *waits* at its opponent's. Nodes are in *levels*, by the bets so far. So level 0 has one node: the first to act, or
the second after a check.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.ranges import ranked
from omaha_agents.belief.states import NO_ORDER, PublicStates
from omaha_agents.belief.walks.networks import CardInputs, DealtNetwork, LayerArrays
from omaha_agents.policies.inputs import Inputs
from omaha_agents.policies.inputs.line import ILLEGAL
from omaha_agents.policies.network import by_street
from omaha_agents.solving.rivers.starts import RiverStarts, other_seats, softmax
from omaha_env import ActionMenu
from omaha_env.kernels import CALL_ORDER, FOLD_ORDER, RIVER

FOLD, CALL, LEAST = ActionMenu.FOLD, ActionMenu.CALL, ActionMenu.LEAST
_MOST_SIZES = (6, 6, 1)  # of a bet, a raise and a re-raise. Others count as the next larger, and a fourth bet as a call
_SOFTNESS = 0.005  # the answer's temperature, as a share of the pot. The best play would chase the samples' noise
_LIKENESS = 0.5  # the part of the policy's logits that the answer starts from
_USUAL_POT, _WEIGHT_POWER = 6, 0.6  # in big blinds; keeps a few rivers from drowning out the rest
_RARE_MEETING = 0.01  # two narrow ranges may want the same cards
_FIRST, _SECOND = slice(0, None, 2), slice(1, None, 2)

Choice = Callable[[slice, np.ndarray, np.ndarray], np.ndarray]
"""The chances at one level's nodes, given their actions' values and the opposing mass."""


class _Level(NamedTuple):
    nodes: slice
    branches: np.ndarray
    """For each size of raise, which of a node's children it leads to."""

    @property
    def fan(self) -> int:
        return int(self.branches.max(initial=-1)) + 1


class Played(NamedTuple):
    """Values are in shares of the river's first pot, summed over the opposing hands that come there."""

    chances: np.ndarray
    advantages: np.ndarray
    """What each action wins beyond those chances."""
    results: np.ndarray
    """By side, for the whole range."""


class RiverTrees:
    def __init__(self, starts: RiverStarts, menu: ActionMenu) -> None:
        states, self._inputs = starts.states, Inputs(starts.states.rules)
        self._levels, self._opposite = _levels(menu.size - LEAST), np.arange(2 * len(states.rows)) ^ 1
        holes, boards = starts.holes.reshape(len(self._opposite), -1), states.board_parts.repeat(2, axis=0)
        self._cards = CardInputs(self._inputs.hands(holes, boards), self._inputs.boards(boards))
        self._ranges = starts.ranges.reshape(len(holes), 1, -1)
        self._meets, self._leads = _meetings(holes, boards.sum(axis=1), states.rules.hi_lo)
        self._met = (self._ranges[self._opposite] @ self._meets * self._ranges).sum(axis=(1, 2))
        self._weights = (starts.weights.repeat(2) / _USUAL_POT) ** _WEIGHT_POWER / np.maximum(self._met, _RARE_MEETING)
        self._grow(states, menu)

    def gradients(self, layers: LayerArrays) -> dict[str, np.ndarray]:
        """Of the river's layers: what the policy wins against the answer to it, with that held still."""
        network, lines, logits = self.logits(layers)
        policy = softmax(logits + self.starts)
        played = self.against(self.answer(policy, _LIKENESS * logits).chances, lambda nodes, *_: policy[:, nodes])
        reach = self._reaches(policy)[0] * self._weights.astype(np.float32)[:, None, None]
        of_logits = (played.advantages * policy * reach[:, :, None]).reshape(len(lines), lines.shape[1], -1)
        of_lines = (of_logits @ network.traits.swapaxes(1, 2)).reshape(*logits.shape[:3], -1)
        return network.gradients(of_lines[self._cells], lines.swapaxes(1, 2) @ of_logits)

    def logits(self, layers: LayerArrays) -> tuple[DealtNetwork, np.ndarray, np.ndarray]:
        """With the network, and its lines by side. They leave out the `starts`."""
        network = DealtNetwork(by_street(layers)[RIVER], self._cards)
        lines = np.zeros((*self.starts.shape[:3], network.traits.shape[1]), np.float32)
        lines[self._cells] = network.lines(self._lines, self._cells[0])
        lines = lines.reshape(len(lines), -1, lines.shape[3])
        return network, lines, (lines @ network.traits).reshape(*self.starts.shape[:3], -1)

    def answer(self, policy: np.ndarray, leaning: np.ndarray) -> Played:
        """Each side's nearly best play against the other's `policy`. `leaning` is added to its logits."""

        def choose(nodes: slice, values: np.ndarray, mass: np.ndarray) -> np.ndarray:
            logits = values / (_SOFTNESS * self._pots[:, nodes] * mass + 1e-20)[:, :, None]
            logits += leaning[:, nodes]
            logits += np.where(self.starts[:, nodes] <= ILLEGAL, -np.inf, self.starts[:, nodes])
            return softmax(logits)

        return self.against(policy, choose)

    def against(self, opposing: np.ndarray, choose: Choice) -> Played:
        """Pass each side's values up the tree."""
        acting, waiting = self._reaches(opposing)
        folding, calling, last = acting * opposing[:, :, FOLD], acting * opposing[:, :, CALL], self._levels[-1].nodes
        calling[:, last] = acting[:, last] - folding[:, last]
        calling[_FIRST, 0] = 0  # that check ends nothing
        waiting, folding, calling = (each[self._opposite] for each in (waiting, folding, calling))
        (own_ties, their_ties), (own_stakes, their_stakes) = self._ties, self._stakes
        mass, values, chances = waiting @ self._meets, np.empty_like(opposing), np.empty_like(opposing)
        values[:, :, FOLD] = mass * own_ties[FOLD]
        values[:, :, CALL] = mass * own_ties[CALL] + waiting @ self._leads * own_stakes[CALL]
        if_waiting = (folding * their_ties[FOLD] + calling * their_ties[CALL]) @ self._meets
        if_waiting += calling @ self._leads * their_stakes[CALL]

        if_acting = np.empty_like(mass)
        for level, below in reversed([*itertools.zip_longest(self._levels, self._levels[1:])]):
            nodes, shape = level.nodes, (len(mass), -1, level.fan, mass.shape[2])
            if below:
                values[:, nodes, LEAST:] = if_waiting[:, below.nodes].reshape(shape)[:, :, level.branches]
                if_waiting[:, nodes] += if_acting[:, below.nodes].reshape(shape).sum(axis=2)
            else:
                values[:, nodes, LEAST:] = values[:, nodes, CALL, None]
            if not nodes.start:
                values[_FIRST, 0, CALL] = if_waiting[_FIRST, 0]
            chances[:, nodes] = choose(nodes, values[:, nodes], mass[:, nodes])
            if_acting[:, nodes] = (chances[:, nodes] * values[:, nodes]).sum(axis=2)
        values -= if_acting[:, :, None]
        if_acting[_SECOND, 0] += if_waiting[_SECOND, 0]
        results = (if_acting[:, 0] * self._ranges[:, 0]).sum(axis=1) / np.maximum(self._met, _RARE_MEETING)
        return Played(chances, values, results)

    def _reaches(self, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each side's range where it acts, and where it waits."""
        acting, waiting = np.empty((2, *chances.shape[:2], chances.shape[3]), np.float32)
        acting[:, :1] = waiting[:, :1] = self._ranges
        waiting[_FIRST, 0] *= chances[_FIRST, 0, CALL]
        for level, below in itertools.pairwise(self._levels):
            members = (level.branches == np.arange(level.fan)[:, None]).astype(np.float32)
            raised = members @ chances[:, level.nodes, LEAST:] * acting[:, level.nodes, None]
            waiting[:, below.nodes] = raised.reshape(len(raised), -1, raised.shape[3])
            acting[:, below.nodes] = waiting[:, level.nodes].repeat(level.fan, axis=1)
        return acting, waiting

    def _grow(self, roots: PublicStates, menu: ActionMenu) -> None:
        """Have the engine play the legal lines, for the network's inputs and for what folds and calls pay."""
        sides, shape = np.arange(len(self._opposite)), (len(self._opposite), self._levels[-1].nodes.stop)
        states, nodes = roots.played(sides // 2, [np.where(sides % 2, CALL_ORDER, NO_ORDER)]), np.zeros_like(sides)
        first_pots, lines, cells = states.dealer.records["pot"].astype(float), [], []
        self.starts, self._pots = np.zeros((*shape, menu.size, 1), np.float32), np.ones((*shape, 1), np.float32)
        self._ties, self._stakes = np.zeros((2, 2, LEAST, *shape, 1), np.float32)
        """By whether the side acts or waits, and by fold or call: what a tie pays it, and what a win adds to that."""
        for level in self._levels:
            masks, at, first_pot = states.legal_actions(menu), level.nodes.start + nodes, first_pots[sides]
            inputs, self.starts[sides, at, :, 0] = self._inputs.lines(states.observations(self._inputs.layout), masks)
            self._pots[sides, at, 0] = (states.dealer.records["pot"] + states.prices[:, 0]) / first_pot
            lines.append(inputs)
            cells.append((sides, at))
            for action, order in [(CALL, CALL_ORDER), (FOLD, FOLD_ORDER)][: 1 + bool(level.nodes.start)]:
                for waits, (worst, best) in enumerate(_outcomes(states, order) / first_pot):
                    self._ties[waits, action, sides ^ waits, at, 0] = (best + worst) / 2
                    self._stakes[waits, action, sides ^ waits, at, 0] = (best - worst) / 2
            raises = (states.dealer.orders(menu, states.rows) * masks)[:, None, LEAST:]
            largest = (raises * (level.branches == np.arange(level.fan)[:, None])).max(axis=2)
            rows, branches = np.divmod(np.flatnonzero(largest), max(level.fan, 1))
            states = states.children(rows, largest[rows, branches])
            sides, nodes = sides[rows] ^ 1, nodes[rows] * level.fan + branches
        self._lines, self._cells = np.concatenate(lines), tuple(np.hstack(cells))


def _levels(sizes: int) -> list[_Level]:
    levels, first, width = [], 0, 1
    for most in (*_MOST_SIZES, 0):
        fan = min(most, sizes)
        # Counted from the top, so that the least bet keeps a branch of its own for as long as it can.
        levels.append(_Level(slice(first, first + width), fan - 1 - np.arange(sizes)[::-1] * fan // sizes))
        first, width = first + width, width * fan
    return levels


def _outcomes(states: PublicStates, order: int) -> np.ndarray:
    """For the actor and then its opponent: the net chips in each state after this order, at worst and at best."""
    seats = 1 + np.arange(states.rules.players)
    rankings, ends = np.array([seats, seats[::-1]]), states.children(states.rows, np.full(len(states.rows), order))
    paid = ends.payoffs(rankings, 0 * rankings)[0][np.array([states.actors, other_seats(states)]), states.rows]
    return np.sort(paid, axis=2).swapaxes(1, 2)


def _meetings(holes: np.ndarray, boards: np.ndarray, hi_lo: bool) -> tuple[np.ndarray, np.ndarray]:
    """By side, opposing hand and own hand: whether they share no card, and that times who wins, from -1 to 1."""
    high, low = (each.astype(np.float32) for each in ranked(holes, boards, hi_lo))
    meets = (holes[_SECOND, :, None] & holes[_FIRST, None] == 0).astype(np.float32)
    leads = np.sign(high[_FIRST, None] - high[_SECOND, :, None])
    if hi_lo:
        ours, theirs = low[_FIRST, None], low[_SECOND, :, None]
        leads = np.where(ours + theirs > 0, (leads + np.sign(ours - theirs)) / 2, leads)
    leads *= meets
    both = (meets, meets.swapaxes(1, 2)), (leads, -leads.swapaxes(1, 2))
    meets, leads = (np.stack(pair, axis=1).reshape(len(holes), *meets.shape[1:]) for pair in both)
    return meets, leads
