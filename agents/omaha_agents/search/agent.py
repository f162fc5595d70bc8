"""The agent `search`: the shipped policy up to the river, and there a solution of that very river."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.belief.lines import Orders
from omaha_agents.belief.ranges import RankedRange
from omaha_agents.belief.readers import StrategyReader, reader_for
from omaha_agents.belief.states import PublicStates
from omaha_agents.belief.tree import BettingTree, Sequences
from omaha_agents.policies import PolicyAgent
from omaha_agents.policies.pretrained import pretrained_policy
from omaha_agents.search.cfr import Cfr
from omaha_agents.search.groups import GroupShowdowns, HandGroups
from omaha_agents.search.observations import probabilities_from
from omaha_agents.search.ranges import river_ranges
from omaha_agents.translation import nearest
from omaha_env import ActionMenu, Hand, Layout
from omaha_env.cards import card_set, parse_cards
from omaha_env.forks import cached_property
from omaha_env.game.moves import RIVER, STREETS
from omaha_env.game.rules import Game
from omaha_env.kernels import CALL_ORDER

SEARCH, BLUEPRINT = "search", "pretrained-v1"
_ITERATIONS = 100
_RIVERS_KEPT, _TREES_KEPT = 1024, 512  # a match has some hundreds of rivers in play at once
# The sizes in the tree as shares of the pot, by the bets so far. None is all of the menu's.
_OWN_SIZES = ((0.33, 0.5, 1), (1,))
_OTHERS_SIZES = (None, (0, 0.5, 1), (1,))
_LEAST_REACH = 0.005  # of each group, when a solve starts in mid-river


class _Solution(NamedTuple):
    tree: BettingTree
    weights: list[np.ndarray]
    strategies: list[np.ndarray]
    """By seat, sequence and group."""


@dataclass(frozen=True)
class _Keyed:
    """A hand as the argument of a cached function, to which all with an equal key are the same."""

    hand: Hand = field(compare=False)
    key: Hashable


class _River:
    """One public state as the river begins, with all that has been solved from there."""

    def __init__(self, blueprint: StrategyReader, menu: ActionMenu, start: _Keyed) -> None:
        root, self._menu = start.hand, menu
        self.groups = HandGroups(river_ranges(blueprint, root), root.rules.hi_lo)
        self._betting = _Keyed(root, (root.rules, root.stacks, root.invested))
        self._solutions = dict[tuple[int, Orders], _Solution]()

    def strategy(self, seat: int, line: Orders) -> tuple[Orders, np.ndarray]:
        """The seat's moves after this line, and their chances by group. A bet that the tree lacks starts a new one."""
        solution, first = self._solution(seat, (), self.groups.weights), 0
        for made, order in enumerate(line):
            tree, weights, strategies = solution
            if order not in (node := tree.nodes[line[first:made]]).orders:
                plans = (tree.plan(each, own.astype(np.float32)) for each, own in enumerate(strategies))
                reaches = (plan[sequence] for plan, sequence in zip(plans, node.sequences, strict=True))
                weights = [own * (reach + _LEAST_REACH) for own, reach in zip(weights, reaches, strict=True)]
                solution, first = self._solution(seat, line[: made + 1], weights), made
        node = solution.tree.nodes[line[first:]]
        return node.orders, solution.strategies[seat][node.rows]

    def _solution(self, seat: int, line: Orders, weights: list[np.ndarray]) -> _Solution:
        """From the start of the river, or from just before the last bet of `line`, which is then the only size."""
        if (seat, line) not in self._solutions:
            cfr = Cfr(_tree(self._betting, self._menu, seat, line), GroupShowdowns(self.groups, weights))
            cfr.iterate(_ITERATIONS)
            strategies = [cfr.strategy(each).astype(np.float16) for each in (0, 1)]
            self._solutions[seat, line] = _Solution(cfr.tree, weights, strategies)
        return self._solutions[seat, line]


class SearchAgent(Agent):
    """Its answers depend on the observation alone. The caches only save time."""

    def __init__(self, rules: Game, seed: int | None = 0, menu: ActionMenu | None = None) -> None:
        super().__init__(rules, seed, menu)
        if self.rules.players != 2:
            raise ValueError(f"{SEARCH} plays heads-up, and this game has {self.rules.players} players")
        self.blueprint = PolicyAgent(pretrained_policy(self.rules, BLUEPRINT), self.rules, menu=menu, name=SEARCH)
        self.layout = Layout(self.rules, features=False)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_river_at"}

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        observations, out = self.layout.convert(observations), np.zeros(masks.shape)
        on_river = observations[:, self.layout.slices["street"].start + RIVER] > 0
        searched = on_river & (np.count_nonzero(masks, axis=1) > 1)
        if not searched.all():
            plain = self.layout.without_features(observations[~searched])
            out[~searched] = self.blueprint.probabilities(plain, masks[~searched])
        out[searched] = probabilities_from(self._strategy, self.menu, self.layout, observations[searched])
        return out

    @cached_property
    def _river_at(self) -> Callable[[_Keyed], _River]:
        return lru_cache(_RIVERS_KEPT)(partial(_River, reader_for(self.blueprint), self.menu))

    def _strategy(self, hand: Hand, holdings: np.ndarray) -> tuple[Orders, np.ndarray]:
        line, earlier = hand.orders, sum(move.street != STREETS[RIVER] for move in hand.actions)
        river = self._river_at(_Keyed(hand.rewound(earlier), (hand.starting_stacks, hand.board, line[:earlier])))
        orders, by_group = river.strategy(hand.actor or 0, line[earlier:])
        groups = river.groups.of(RankedRange.of(holdings, card_set(parse_cards(hand.board)), self.rules.hi_lo))
        chances = by_group[:, groups].astype(float)
        return orders, chances / chances.sum(axis=0)


@lru_cache(_TREES_KEPT)
def _tree(start: _Keyed, menu: ActionMenu, seat: int, line: Orders) -> BettingTree:
    return BettingTree(PublicStates.of(start.hand).following([line[:-1]]), partial(_sizes, menu, seat, line[-1:]))


def _sizes(
    menu: ActionMenu, seat: int, off_tree: Orders, states: PublicStates, sequences: list[Sequences]
) -> Iterator[list[int]]:
    """The tree's moves. A bet or raise that was `off_tree` is the only one at its root."""
    records = states.dealer.records
    facts = states.actors, states.raises_on(states.streets), records["price"], records["pot"] + states.prices[:, 0]
    for orders, own, (actor, bets, price, pot) in zip(
        states.legal_orders(menu), sequences, np.column_stack(facts).tolist(), strict=True
    ):
        passive = [each for each in orders if each <= CALL_ORDER]
        raises = orders[len(passive) :]
        by_bets = _OWN_SIZES if actor == seat else _OTHERS_SIZES
        if off_tree and not any(own):
            yield [*passive, *off_tree]
        elif (shares := by_bets[min(bets, len(by_bets) - 1)]) is None or not raises:
            yield orders
        elif bets >= 2 * len(_OTHERS_SIZES) and actor == seat:  # without a cap, fixed limit would go on and on
            yield passive
        else:
            yield passive + sorted({raises[nearest(max(price + round(share * pot), 1), raises)] for share in shares})
