"""The best answer to an agent on the river, for one hand, over the whole betting tree and against any number of seats.

The tree grows a level at a time, for many decisions at once. It carries *entries*: a node, a deal of the opposing hands
that comes there, and that deal's chance of doing so. The agent is asked about just those.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.kernels.payoffs import write_results
from omaha_agents.belief.opponents import OpposingDeals, uniforms_of
from omaha_agents.belief.ranges import ranked
from omaha_agents.belief.readers import StrategyReader
from omaha_agents.belief.states import PublicStates
from omaha_env import ActionMenu, Hand
from omaha_env.kernels import NOBODY

_POTS, _DEALS = (2, 10, 40), (1.2, 2, 3.5)  # by big blinds in the pot, and for each hand of `range_size`
_CELLS_AT_ONCE = 2**17  # deals times actions
_FAINT = 0.05  # entries that are less likely are thinned out, and the rest stand for them
_MOST_LATER_BETS, _MOST_LEVELS = 5, 40


class _Entries(NamedTuple):
    nodes: np.ndarray
    deals: np.ndarray
    chances: np.ndarray

    def where(self, wanted: np.ndarray) -> "_Entries":
        places = np.flatnonzero(wanted)
        return _Entries(*(part[places] for part in self))


class _Branches(NamedTuple):
    """Moves from some nodes of a level, and the entries that make them."""

    parents: np.ndarray
    actions: np.ndarray
    orders: np.ndarray
    entries: _Entries
    """Their nodes count among these moves."""

    @classmethod
    def of(cls, states: PublicStates, menu: ActionMenu, entries: _Entries, chances: np.ndarray) -> "_Branches":
        """`chances` are by entry and action, and 0 where the entry does not follow it."""
        rows, actions = np.nonzero(chances)
        cells = entries.nodes[rows] * menu.size + actions
        is_made = np.bincount(cells, minlength=1) > 0
        parents, made = np.divmod(np.flatnonzero(is_made), menu.size)
        children = _Entries((is_made.cumsum() - 1)[cells], entries.deals[rows], chances[rows, actions])
        return cls(parents, made, states.dealer.orders(menu, parents, made), children)


class RiverAnswers:
    """Its own moves are from `menu`: all sizes now and up to a first raise, and later the least and the most."""

    def __init__(self, reader: StrategyReader, menu: ActionMenu, range_size: int) -> None:
        self._reader, self._menu, self._range_size = reader, menu, range_size

    def actions(self, hands: Sequence[Hand]) -> np.ndarray:
        """The best for each hand's actor, or a check or call if that is as good."""
        values = self.values(hands)
        return np.where(values[:, ActionMenu.CALL] >= values.max(axis=1) - 1e-9, ActionMenu.CALL, values.argmax(axis=1))

    def regrets(self, hands: Sequence[Hand], chances: np.ndarray) -> np.ndarray:
        """The big blinds that the best action would add to these `chances`, which are by hand and action."""
        values = self.values(hands)
        return (np.nan_to_num(values.max(axis=1, keepdims=True) - values, posinf=0) * chances).sum(axis=1)

    def values(self, hands: Sequence[Hand]) -> np.ndarray:
        """By hand and action: the big blinds that it wins beyond a showdown now. Only the actor's cards are read."""
        pots = [hand.pot / hand.rules.big_blind for hand in hands]
        counts = np.ceil(self._range_size * np.interp(pots, _POTS, _DEALS)).astype(np.int64)
        cuts = np.flatnonzero(np.diff(counts.cumsum() * self._reader.menu.size // _CELLS_AT_ONCE)) + 1
        parts = np.split(np.arange(len(hands)), cuts)
        return np.vstack([self._values([hands[row] for row in rows], counts[rows]) for rows in parts])

    def _values(self, hands: Sequence[Hand], counts: np.ndarray) -> np.ndarray:
        roots, deals = PublicStates.of(hands), OpposingDeals.draw(self._reader, hands, counts)
        high, low = ranked(deals.holdings, roots.board_sets[deals.owners], roots.rules.hi_lo)
        faint = _FAINT / counts[deals.owners] / deals.weights
        least = faint * uniforms_of(deals.holdings.sum(axis=1), 0)

        def results(states: PublicStates, at: _Entries) -> np.ndarray:
            seats, out = roots.actors[deals.owners[at.deals]], np.empty(len(at.nodes))
            write_results(states.dealer.records, at.nodes, seats, at.deals, high, low, out)
            return out

        # Results count from a showdown now, so the thinning adds no noise for what is in the pot already.
        states, owners, entries = roots, roots.rows, _Entries(deals.owners, np.arange(len(faint)), np.ones(len(faint)))
        shown_down, levels = results(roots, entries), list[tuple[np.ndarray, _Branches, np.ndarray]]()
        while len(owners):
            seats = roots.actors[owners]
            is_over = (states.actors == NOBODY) | (states.live >> seats & 1 == 0) | (len(levels) == _MOST_LEVELS)
            is_ours, ended = ~is_over & (states.actors == seats), entries.where(is_over[entries.nodes])
            weights = deals.weights[ended.deals] * np.maximum(ended.chances, faint[ended.deals])
            values = np.bincount(ended.nodes, weights * (results(states, ended) - shown_down[ended.deals]), len(owners))

            masks = self._masks(states, np.flatnonzero(is_ours), roots, owners)
            asked = entries.where(is_ours[entries.nodes])
            ours = _Branches.of(states, self._menu, asked, masks[asked.nodes] * asked.chances[:, None])
            asked, rows = entries.where((is_theirs := ~is_over & ~is_ours)[entries.nodes]), np.flatnonzero(is_theirs)
            holdings = deals.holdings[asked.deals, states.actors[asked.nodes]]
            chances = self._reader.ask(states.take(rows), (is_theirs.cumsum() - 1)[asked.nodes], holdings)
            chances *= asked.chances[:, None]
            theirs = _Branches.of(states, self._reader.menu, asked, chances * (chances > least[asked.deals, None]))

            levels.append((np.where(is_ours, -np.inf, values), ours, theirs.parents))
            parents = np.concatenate([ours.parents, theirs.parents])
            states, owners = states.children(parents, np.concatenate([ours.orders, theirs.orders])), owners[parents]
            later = theirs.entries._replace(nodes=theirs.entries.nodes + len(ours.parents))
            entries = _Entries(*map(np.concatenate, zip(ours.entries, later, strict=True)))

        below = np.zeros(0)
        for values, ours, parents in reversed(levels):
            of_ours, of_theirs = np.split(below, [len(ours.parents)])
            np.maximum.at(values, ours.parents, of_ours)
            below = values + np.bincount(parents, of_theirs, len(values))
        found = np.where(np.arange(self._menu.size) == ActionMenu.CALL, np.zeros((len(hands), 1)), -np.inf)
        found[ours.parents, ours.actions] = of_ours
        return found / roots.rules.big_blind

    def _masks(self, states: PublicStates, rows: np.ndarray, roots: PublicStates, owners: np.ndarray) -> np.ndarray:
        """The actions that it weighs at these `rows` of a level."""
        masks = np.zeros((len(owners), self._menu.size), np.int8)
        masks[rows] = states.dealer.masks(self._menu, rows)
        if states is not roots:
            bets = states.raises_on(states.streets)
            actions, most = np.arange(self._menu.size), self._menu.size - 1 - masks[:, ::-1].argmax(axis=1)
            is_extreme = (actions == ActionMenu.LEAST) | (actions == most[:, None])
            may_raise = bets - roots.raises_on(roots.streets)[owners] <= _MOST_LATER_BETS
            masks *= (actions < ActionMenu.LEAST) | (bets <= 1)[:, None] | (is_extreme & may_raise[:, None])
        return masks
