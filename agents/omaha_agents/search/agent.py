"""The agent `search`: the shipped policy up to the river, and there a solution of that very river."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.belief.lines import Orders, line_of, nearest, rewound
from omaha_agents.belief.ranges import RankedRange
from omaha_agents.belief.readers import reader_for
from omaha_agents.belief.states import PublicStates
from omaha_agents.belief.tree import BettingTree, Sequences
from omaha_agents.policies import PolicyAgent
from omaha_agents.policies.pretrained import pretrained_policy
from omaha_agents.search.cfr import Cfr
from omaha_agents.search.groups import GroupShowdowns, HandGroups
from omaha_agents.search.implied import implied_ranges
from omaha_agents.search.public import as_actions, by_public_state, holdings_in
from omaha_env import ActionMenu, Hand, Layout
from omaha_env.game.cards import card_set, parse_cards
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


class _River:
    """One public state as the river begins, with all that has been solved from there."""

    def __init__(self, groups: HandGroups) -> None:
        self.groups, self.solutions = groups, dict[tuple[int, Orders], _Solution]()
        """By the solving seat, and the line that ends with a bet which the earlier trees lack."""


class SearchAgent(Agent):
    """Its answers depend on the observation alone. The caches only save time."""

    def __init__(self, rules: Game, seed: int | None = 0, menu: ActionMenu | None = None) -> None:
        super().__init__(rules, seed, menu)
        if self.rules.players != 2:
            raise ValueError(f"{SEARCH} plays heads-up, and this game has {self.rules.players} players")
        self._blueprint = PolicyAgent(pretrained_policy(self.rules, BLUEPRINT), self.rules, menu=menu, name=SEARCH)
        self._reader = reader_for(self._blueprint)
        self.layout = Layout(self.rules, features=False)
        self._rivers: dict[Any, _River] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_rivers": {}}

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        observations, out = self.layout.convert(observations), np.zeros(masks.shape)
        searched = (observations[:, self.layout.slices["street"].start + RIVER] > 0) & (
            np.count_nonzero(masks, axis=1) > 1
        )
        if not searched.all():
            out[~searched] = self._blueprint.probabilities(
                self.layout.without_features(observations[~searched]), masks[~searched]
            )
        for places, hand in by_public_state(self.layout, observations[searched]):
            rows = np.flatnonzero(searched)[places]
            out[rows] = self._on_river(hand, holdings_in(self.layout, observations[rows]))
        return out

    def _on_river(self, hand: Hand, holdings: np.ndarray) -> np.ndarray:
        orders, seat = line_of(hand), hand.actor or 0
        before = sum(move.street != STREETS[RIVER] for move in hand.actions)
        root = rewound(hand, before)
        river, line = self._river(root), orders[before:]
        solution, first = self._solution(river, root, seat, (), river.groups.weights), 0
        for made, order in enumerate(line):
            if order not in (node := solution.tree.nodes[line[first:made]]).orders:
                plans = [solution.tree.plan(each, solution.strategies[each].astype(np.float32)) for each in range(2)]
                weights = [
                    own * (plan[row] + _LEAST_REACH)
                    for own, plan, row in zip(solution.weights, plans, node.sequences, strict=True)
                ]
                solution, first = self._solution(river, root, seat, line[: made + 1], weights), made
        node = solution.tree.nodes[line[first:]]
        groups = river.groups.of(RankedRange.of(holdings, card_set(parse_cards(hand.board)), self.rules.hi_lo))
        chances = solution.strategies[seat][node.rows, groups].astype(float)
        return as_actions(self.menu, hand, node.orders, chances / chances.sum(axis=0))

    def _river(self, root: Hand) -> _River:
        key = root.starting_stacks, root.board, line_of(root)
        river = self._rivers.pop(key, None)
        if river is None:
            river = _River(HandGroups(implied_ranges(self._reader, root), self.rules.hi_lo))
        self._rivers[key] = river
        if len(self._rivers) > _RIVERS_KEPT:
            del self._rivers[next(iter(self._rivers))]
        return river

    def _solution(self, river: _River, root: Hand, seat: int, line: Orders, weights: list[np.ndarray]) -> _Solution:
        """From the start of the river, or from just before the last bet of `line`, which is then the only size."""
        if (seat, line) not in river.solutions:
            tree = _tree(_RiverStart(root), self.menu, seat, line)
            cfr = Cfr(tree, GroupShowdowns(river.groups, weights))
            cfr.iterate(_ITERATIONS)
            river.solutions[seat, line] = _Solution(
                tree, weights, [cfr.strategy(each).astype(np.float16) for each in range(2)]
            )
        return river.solutions[seat, line]


class _RiverStart:
    """A river's first moment, as a key that is equal wherever the betting from there on is."""

    def __init__(self, hand: Hand) -> None:
        self.hand, self._key = hand, (hand.rules, hand.stacks, hand.invested)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _RiverStart) and self._key == other._key


@lru_cache(_TREES_KEPT)
def _tree(start: _RiverStart, menu: ActionMenu, seat: int, line: Orders) -> BettingTree:
    return BettingTree(PublicStates.of(start.hand).following([line[:-1]]), partial(_sizes, menu, seat, line[-1:]))


def _sizes(
    menu: ActionMenu, seat: int, surprise: Orders, states: PublicStates, sequences: list[Sequences]
) -> Iterator[list[int]]:
    """The tree's moves. A `surprise` is the only bet or raise at its root."""
    records = states.dealer.records
    facts = states.actors, states.raises_on(states.streets), records["price"], records["pot"] + states.prices[:, 0]
    for orders, own, (actor, bets, price, pot) in zip(
        states.legal_orders(menu), sequences, np.column_stack(facts).tolist(), strict=True
    ):
        meek, raises = [each for each in orders if each <= CALL_ORDER], [each for each in orders if each > CALL_ORDER]
        by_bets = _OWN_SIZES if actor == seat else _OTHERS_SIZES
        if surprise and not any(own):
            yield [*meek, *surprise]
        elif (shares := by_bets[min(bets, len(by_bets) - 1)]) is None or not raises:
            yield orders
        elif bets >= 2 * len(_OTHERS_SIZES) and actor == seat:  # without a cap, fixed limit would go on and on
            yield meek
        else:
            yield meek + sorted({raises[nearest(max(price + round(share * pot), 1), raises)] for share in shares})
