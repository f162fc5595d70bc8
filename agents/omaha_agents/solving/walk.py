"""A batch of walks: deal, grow the trees against the opponents' network, and work out the learner's gradient."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch

from omaha_agents.policies.inputs import Inputs
from omaha_agents.policies.network import StreetNetwork
from omaha_agents.solving.deals import Deals
from omaha_agents.solving.kernels import growing, learning
from omaha_agents.solving.kernels.balance import add_balance
from omaha_agents.solving.kernels.tree import empty_tree
from omaha_agents.solving.seating import Seating
from omaha_env import ActionMenu
from omaha_env.game.hand import opening_orders
from omaha_env.game.moves import board_sizes
from omaha_env.kernels import (
    BOARD_CARDS,
    STREAM,
    STREETS,
    as_bytes,
    empty_records,
    forced_record,
    layout_record,
    menu_record,
)

Layers = Mapping[str, torch.Tensor]
DEALS = 16
"""In a batch. Their trees about fill the processor's cache."""


class Restraint(NamedTuple):
    """What keeps self-play from cycling. See `Method`."""

    temperature: float = 0.0
    magnet: float = 0.0
    balance: float = 0.0


class BatchGradient(NamedTuple):
    gradients: dict[str, torch.Tensor]
    usage: np.ndarray
    """How much each action was played, by street and by whether there was a bet to face."""


class _Cards(NamedTuple):
    """The inputs of one street."""

    hands: torch.Tensor
    boards: torch.Tensor


class _DealtNetwork:
    """One street's network, once it has seen the cards."""

    def __init__(self, network: StreetNetwork, cards: _Cards) -> None:
        self._network = network
        for_hand, self._for_line = network.board(cards.boards)
        self.traits = network.hand(cards.hands, for_hand[:, None]).mT.contiguous()

    def lines(self, inputs: np.ndarray, deals: np.ndarray) -> torch.Tensor:
        return self._network.line(torch.from_numpy(inputs), self._for_line.index_select(0, torch.from_numpy(deals)))


class Walker:
    """It keeps its memory from batch to batch, so each thread needs its own."""

    def __init__(self, seating: Seating, menu: ActionMenu, walks_per_deal: int) -> None:
        self._seating, self._menu, self._walks = seating, menu_record(menu), DEALS * walks_per_deal
        self._inputs = Inputs(seating.rules)
        self._deals: np.ndarray
        self._line = np.array(opening_orders(seating.rules), np.int64)
        self.tree, self.count = empty_tree(self._walks, seating.rules.players, menu.size), 0

    def learn(
        self,
        layers: Layers,
        slow_layers: Layers,
        opponents: Layers | None,
        usage: np.ndarray,
        restraint: Restraint,
        rng: np.random.Generator,
    ) -> BatchGradient:
        """The gradient of `layers` in play against `opponents`, or else against themselves."""
        cards = self._deal(rng)
        leaves = {name: layer.detach().requires_grad_() for name, layer in layers.items()}
        fast = _views(leaves, cards)
        slow = _views(slow_layers, cards) if restraint.magnet else fast
        self._grow(_views(opponents, cards) if opponents else fast, usage, rng)
        decisions = self._decide(fast, slow, restraint.temperature, restraint.magnet)
        learning.pass_reach_down(self.tree, self.count, self._deals)
        if restraint.balance:
            add_balance(self.tree, self.count, self._deals, restraint.balance)
        learning.back_up(self.tree, self.count, self._deals, np.zeros(self._walks))
        used = np.zeros_like(usage)
        learning.write_pulls(self.tree, self.count, self._deals, used)

        outputs, pulls = list[torch.Tensor](), list[torch.Tensor]()
        for view, (rows, lines) in zip(fast, decisions, strict=True):
            pair = torch.zeros_like(lines), torch.zeros_like(view.traits)
            learning.add_gradients(self.tree, rows, *map(_array, (lines, view.traits, *pair)))
            outputs += lines, view.traits
            pulls += pair
        gradients = torch.autograd.grad(outputs, list(leaves.values()), pulls)
        return BatchGradient(dict(zip(leaves, gradients, strict=True)), used)

    def results(
        self, learners: Sequence[Layers], opponents: Layers, usage: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """What each of `learners` wins in each of the same walks, in big blinds."""
        cards = self._deal(rng)
        self._grow(_views(opponents, cards), usage, rng)
        results = np.zeros((len(learners), self._walks))
        for layers, row in zip(learners, results, strict=True):
            views = _views(layers, cards)
            self._decide(views, views, 0.0, 0.0)
            learning.back_up(self.tree, self.count, self._deals, row)
        return results

    def _deal(self, rng: np.random.Generator) -> list[_Cards]:
        rules = self._inputs.rules
        boards, holes, self._deals = Deals.draw(rules, DEALS, rng)
        cards = []
        for face_up in board_sizes(rules.courchevel):
            shown = np.add.reduceat(boards * (np.arange(BOARD_CARDS) < face_up), [0, 3, 4], axis=1)
            inputs = self._inputs.hands(holes, shown), self._inputs.boards(shown)
            cards.append(_Cards(*map(torch.from_numpy, inputs)))
        return cards

    @torch.no_grad()
    def _grow(self, opponents: Sequence[_DealtNetwork], usage: np.ndarray, rng: np.random.Generator) -> None:
        streams = rng.integers(2**63, size=1).view(STREAM)
        as_bytes(self.tree.tables)[: self._walks] = as_bytes(empty_records(self._inputs.rules, self._walks))
        walks, stacks = self._seating.draw(DEALS, self._walks // DEALS, rng)
        self.count = growing.plant(
            self.tree, forced_record(self._inputs.rules), self._menu, self._deals, walks, stacks, self._line
        )
        while True:
            rows = np.empty(self.count, np.int64)
            rows = rows[: growing.next_to_grow(self.tree.nodes[: self.count], rows)]
            if not len(rows):
                return
            self._make_room(self.count + len(rows) * growing.MOST_CHILDREN + 1)
            common, first = (self.tree, self.count, rows, self._menu, self._deals), self.tree.nodes[rows[0]]
            if first["learning"]:
                self.count = growing.branch(*common, usage, streams)
            else:
                view, (inputs, starts, deals) = opponents[first["street"]], self._betting(rows)
                lines = _array(view.lines(inputs, deals))
                self.count = growing.respond(*common, lines, starts, _array(view.traits), streams)

    def _decide(
        self, fast: Sequence[_DealtNetwork], slow: Sequence[_DealtNetwork], temperature: float, magnet: float
    ) -> list[tuple[np.ndarray, torch.Tensor]]:
        """Returns the learner's nodes on each street, and the network's outputs there."""
        nodes, decisions = self.tree.nodes[: self.count], []
        for street in range(STREETS):
            rows = np.flatnonzero(nodes["learning"] & (nodes["street"] == street))
            rows = rows[np.argsort(nodes["deal"][rows], kind="stable")]
            inputs, starts, deals = self._betting(rows)
            lines = fast[street].lines(inputs, deals)
            slow_lines = slow[street].lines(inputs, deals) if magnet else lines
            outputs = _array(lines), _array(fast[street].traits), _array(slow_lines), _array(slow[street].traits)
            learning.decide(self.tree, rows, starts, *outputs, temperature, magnet)
            decisions.append((rows, lines))
        return decisions

    def _betting(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        layout = self._inputs.layout
        observations = np.zeros((len(rows), layout.size), np.float32)
        growing.observe(self.tree.tables, rows, layout_record(layout), observations)
        return *self._inputs.lines(observations, self.tree.masks[rows]), self.tree.nodes["deal"][rows]

    def _make_room(self, rows: int) -> None:
        if rows > len(self.tree.nodes):
            old, self.tree = self.tree, empty_tree(2 * rows, self.tree.ranges.shape[1], self.tree.masks.shape[1])
            for before, after in zip(old, self.tree, strict=True):
                after[: self.count] = before[: self.count]


def street_networks(layers: Layers) -> list[StreetNetwork]:
    parts = {name: [each.split(len(each) - 1) for each in layer.unbind()] for name, layer in layers.items()}
    return [StreetNetwork({name: parts[name][street] for name in parts}, torch.relu_) for street in range(STREETS)]


def _views(layers: Layers, cards: Sequence[_Cards]) -> list[_DealtNetwork]:
    return [_DealtNetwork(*pair) for pair in zip(street_networks(layers), cards, strict=True)]


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().numpy()
