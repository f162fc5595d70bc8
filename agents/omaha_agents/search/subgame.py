"""One public state with two players left, and all that one of them has solved from there."""

from collections.abc import Iterator

import numpy as np

from omaha_agents.belief.cards import card_flags
from omaha_agents.belief.readers import StrategyReader
from omaha_agents.belief.states import Orders, PublicStates
from omaha_agents.belief.tree import BettingTree, Node
from omaha_agents.search.model import Model
from omaha_agents.search.safety import Improvement, Resolver
from omaha_agents.search.trees import search_tree
from omaha_agents.translation import nearest
from omaha_env import Hand
from omaha_env.cards import parse_cards
from omaha_env.game.moves import RIVER, TURN
from omaha_env.game.opening import opening_orders

_RIVER_ITERATIONS, _LISTED_ITERATIONS, _TURN_ITERATIONS = 100, 200, (16, 32)
_TURN_TRUST = 0.5  # a sampled turn is a rough model, so it only corrects the policy's balance
_MOST_WHOLE_CELLS, _MOST_WHOLE_NODES = 150_000, 3000  # decisions times columns, and times rivers
_MOST_NESTED = (2, 6)  # solves from a turn, and from a river. To keep to its time, it then plays as the policy
_STRAY = 2e-4  # where less of its range comes, a solution is a guess. The policy was trained on wild lines
_LEAST_REACH = 0.005  # of each group, when a solve starts in mid-round


class Subgame:
    def __init__(self, blueprint: StrategyReader, root: Hand, model: Model, seat: int) -> None:
        self.sample, self._blueprint, self._root, self._model = model.sample, blueprint, PublicStates.of(root), model
        self._place, self._board = model.seats.index(seat), parse_cards(root.board)
        self._is_rough = len(self.sample.rivers) > 1 and not self.sample.is_listed
        self._is_dealt_here = len(root.orders) == len(opening_orders(root.rules))  # so the rules fix the ranges
        self._solutions = dict[Orders, Improvement]()

    def strategy(self, line: Orders, river: int, holdings: np.ndarray) -> tuple[Orders, np.ndarray]:
        """The searcher's moves after `line`, and their chances by holding. A bet that the tree lacks starts a new one.

        `river` is the place among the sample's of the one that has come, if any has.
        """
        solution, first, nested, share = self._solution(()), 0, 0, 1.0
        for made, order in enumerate((*line, None)):
            node = solution.tree.nodes[line[first:made]]
            is_new = order is not None and order not in node.orders
            nested += is_new
            reach = share * solution.share(self._place, node)
            if reach < _STRAY or nested > _MOST_NESTED[len(self.sample.rivers) == 1]:
                (moves,) = self._blueprint.moves(self._showing(self._root.following([line]), river), [holdings])
                return tuple(moves), np.array(list(moves.values()))
            if is_new:
                solution, first, share = self._solution(line[: made + 1], *self._inherited(solution, node)), made, reach
        line, columns = line[first:], river * self._model.size + self._model.groups.of(holdings)
        chances = solution.strategy[node.rows][:, columns].astype(float)
        if solution.trust < 1:
            chances = self._mixed(solution, line, river, holdings, columns)
        return node.orders, chances / chances.sum(axis=0)

    def _mixed(
        self, solution: Improvement, line: Orders, river: int, held: np.ndarray, columns: np.ndarray
    ) -> np.ndarray:
        """The policy's part and the solution's, each by how likely it is to have played the `line`."""
        tree, parts = solution.tree, np.array([1 - solution.trust, solution.trust])[:, None, None]
        ours = [line[:made] for made in range(len(line) + 1) if tree.nodes[line[:made]].seat == self._place]
        for before, policy in zip(ours, self._policy(tree, ours, river, held), strict=True):
            node = tree.nodes[before]
            parts = parts * (np.array([policy, solution.strategy[node.rows][:, columns]]) + 1e-9)
            if before != line:
                parts = parts[:, node.orders.index(line[len(before)]), None]
        return parts.sum(axis=0)

    def _inherited(self, solution: Improvement, node: Node) -> tuple[list[np.ndarray], np.ndarray | None]:
        """The ranges at a node, and the opponent's claims there: a new size must win no more than the tree's moves."""
        pairs, share = zip(solution.ranges, node.sequences, strict=True), solution.share(self._place, node)
        weights = [own[sequence] + _LEAST_REACH * own[0] for own, sequence in pairs]
        has_claims = node.seat != self._place and share > _LEAST_REACH and not self._is_rough
        return weights, solution.worths[node.rows].max(axis=0) / share if has_claims else None

    def _solution(
        self, line: Orders, weights: list[np.ndarray] | None = None, claims: np.ndarray | None = None
    ) -> Improvement:
        """From the root, or from just before the last bet of `line`, which is then the only size."""
        if line not in self._solutions:
            model, root, columns = self._model, self._root.following([line[:-1]]), len(self._model.weights[0])
            most_whole = (
                min(_MOST_WHOLE_CELLS // columns, _MOST_WHOLE_NODES // len(self.sample.rivers)) * self.sample.is_listed
            )
            tree = search_tree(root, self._blueprint.menu, model.seats, model.seats[self._place], line[-1:], most_whole)
            resolver = Resolver(tree, model, [np.resize(own, columns) for own in weights or model.weights], self._place)
            kept = model.size if self._is_rough else columns  # a rough turn's columns are alike for every river
            self._solutions[line] = self._improvement(resolver, bool(line), claims).compact(kept)
        return self._solutions[line]

    def _improvement(self, resolver: Resolver, is_nested: bool, claims: np.ndarray | None) -> Improvement:
        tree, iterations = resolver.tree, _LISTED_ITERATIONS if self.sample.is_listed else _RIVER_ITERATIONS
        if self._is_rough:
            beneath = resolver.complete(self._by_group(tree), tree.rounds[self._place][-1].spans, _TURN_ITERATIONS[0])
            return resolver.improve(beneath, _TURN_TRUST, _TURN_ITERATIONS[1])
        if is_nested or self._is_dealt_here:
            return resolver.solve(iterations, claims)
        return resolver.improve(tree.plan(self._place, self._by_group(tree)), 1.0, iterations)

    def _by_group(self, tree: BettingTree) -> np.ndarray:
        """The policy as a strategy in the tree. A rough turn leaves out its rivers."""
        holdings, place, strategies = self.sample.hands.holdings, self._place, []
        on_turn = np.ones((tree.sizes[place], len(holdings)), np.float32)
        self._write_policy(tree, TURN, 0, np.ones(len(holdings), bool), on_turn)
        for river, board in enumerate(self.sample.rivers[: 1 if self._is_rough else None].tolist()):
            strategy = on_turn.copy()
            if not self._is_rough:
                self._write_policy(tree, RIVER, river, holdings & board == 0, strategy)
            strategies.append(tree.strategy(place, self._model.averaged(place, tree.plan(place, strategy))))
        return np.tile(np.hstack(strategies), len(self.sample.rivers) // len(strategies))

    def _write_policy(self, tree: BettingTree, street: int, river: int, fits: np.ndarray, strategy: np.ndarray) -> None:
        """At the searcher's nodes on one street, for the sample's hands that fit the board."""
        lines = [line for line, node in tree.nodes.items() if (node.seat, node.street) == (self._place, street)]
        answers = self._policy(tree, lines, river, self.sample.hands.holdings[fits])
        for line, chances in zip(lines, answers, strict=False):
            strategy[tree.nodes[line].rows, fits] = chances

    def _policy(self, tree: BettingTree, lines: list[Orders], river: int, holdings: np.ndarray) -> Iterator[np.ndarray]:
        """After each line: its chances by move and holding. A size that the tree lacks counts as the nearest."""
        answers = self._blueprint.moves(self._showing(tree.root.following(lines), river), [holdings] * len(lines))
        for line, moves in zip(lines, answers, strict=True):
            chances = np.zeros((len(orders := tree.nodes[line].orders), len(holdings)))
            for order, own in moves.items():
                chances[nearest(order, orders)] += own
            yield chances

    def _showing(self, states: PublicStates, river: int) -> PublicStates:
        cards = np.flatnonzero(card_flags(self.sample.rivers[river, None])).tolist()
        return states.showing(np.array([*self._board, *(card for card in cards if card not in self._board)]))
