"""A batch of walks: deal, sample the betting against the opponents' network, and work out the learner's gradient."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch

from omaha_agents.policies.inputs import Inputs
from omaha_agents.policies.network import StreetNetwork
from omaha_agents.solving.deals import Deals, Seating
from omaha_agents.solving.kernels import learning, sampling
from omaha_agents.solving.kernels.balance import add_balance
from omaha_agents.solving.kernels.walks import empty_walks
from omaha_env import ActionMenu
from omaha_env.game.moves import board_sizes
from omaha_env.game.opening import opening_orders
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
"""In a batch. Their walks about fill the processor's cache."""


class Regularisation(NamedTuple):
    """What keeps self-play from cycling. See `MethodSettings`."""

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
        self._seating, self._menu, self._walk_count = seating, menu_record(menu), DEALS * walks_per_deal
        self._inputs = Inputs(seating.rules)
        self._deals: np.ndarray
        self._line = np.array(opening_orders(seating.rules), np.int64)
        self.walks, self.count = empty_walks(self._walk_count, seating.rules.players, menu.size), 0

    def learn(
        self,
        layers: Layers,
        slow_layers: Layers,
        opponents: Layers | None,
        usage: np.ndarray,
        regularisation: Regularisation,
        rng: np.random.Generator,
    ) -> BatchGradient:
        """The gradient of `layers` in play against `opponents`, or else against themselves."""
        cards = self._deal(rng)
        leaves = {name: layer.detach().requires_grad_() for name, layer in layers.items()}
        fast = _dealt_networks(leaves, cards)
        slow = _dealt_networks(slow_layers, cards) if regularisation.magnet else fast
        self._sample(_dealt_networks(opponents, cards) if opponents else fast, usage, rng)
        decisions = self._decide(fast, slow, regularisation.temperature, regularisation.magnet)
        learning.pass_reach_down(self.walks, self.count, self._deals)
        if regularisation.balance:
            add_balance(self.walks, self.count, self._deals, regularisation.balance)
        learning.back_up(self.walks, self.count, self._deals, np.zeros(self._walk_count))
        used = np.zeros_like(usage)
        learning.write_logit_gradients(self.walks, self.count, self._deals, used)

        outputs, output_gradients = list[torch.Tensor](), list[torch.Tensor]()
        for network, (rows, lines) in zip(fast, decisions, strict=True):
            pair = torch.zeros_like(lines), torch.zeros_like(network.traits)
            learning.add_gradients(self.walks, rows, *map(_array, (lines, network.traits, *pair)))
            outputs += lines, network.traits
            output_gradients += pair
        gradients = torch.autograd.grad(outputs, list(leaves.values()), output_gradients)
        return BatchGradient(dict(zip(leaves, gradients, strict=True)), used)

    def results(
        self, learners: Sequence[Layers], opponents: Layers, usage: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """What each of `learners` wins in each of the same walks, in big blinds."""
        cards = self._deal(rng)
        self._sample(_dealt_networks(opponents, cards), usage, rng)
        results = np.zeros((len(learners), self._walk_count))
        for layers, row in zip(learners, results, strict=True):
            networks = _dealt_networks(layers, cards)
            self._decide(networks, networks, 0.0, 0.0)
            learning.back_up(self.walks, self.count, self._deals, row)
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
    def _sample(self, opponents: Sequence[_DealtNetwork], usage: np.ndarray, rng: np.random.Generator) -> None:
        streams = rng.integers(2**63, size=1).view(STREAM)
        as_bytes(self.walks.tables)[: self._walk_count] = as_bytes(empty_records(self._inputs.rules, self._walk_count))
        seatings, stacks = self._seating.draw(DEALS, self._walk_count // DEALS, rng)
        self.count = sampling.start_walks(
            self.walks, forced_record(self._inputs.rules), self._menu, self._deals, seatings, stacks, self._line
        )
        while True:
            rows = np.empty(self.count, np.int64)
            rows = rows[: sampling.next_to_expand(self.walks.nodes[: self.count], rows)]
            if not len(rows):
                return
            self._make_room(self.count + len(rows) * sampling.MOST_CHILDREN + 1)
            common, first = (self.walks, self.count, rows, self._menu, self._deals), self.walks.nodes[rows[0]]
            if first["learning"]:
                self.count = sampling.expand_learner(*common, usage, streams)
            else:
                network, (inputs, starts, deals) = opponents[first["street"]], self._betting(rows)
                lines = _array(network.lines(inputs, deals))
                self.count = sampling.expand_opponents(*common, lines, starts, _array(network.traits), streams)

    def _decide(
        self, fast: Sequence[_DealtNetwork], slow: Sequence[_DealtNetwork], temperature: float, magnet: float
    ) -> list[tuple[np.ndarray, torch.Tensor]]:
        """Returns the learner's nodes on each street, and the network's outputs there."""
        nodes, decisions = self.walks.nodes[: self.count], []
        for street in range(STREETS):
            rows = np.flatnonzero(nodes["learning"] & (nodes["street"] == street))
            rows = rows[np.argsort(nodes["deal"][rows], kind="stable")]
            inputs, starts, deals = self._betting(rows)
            lines = fast[street].lines(inputs, deals)
            slow_lines = slow[street].lines(inputs, deals) if magnet else lines
            outputs = _array(lines), _array(fast[street].traits), _array(slow_lines), _array(slow[street].traits)
            learning.decide(self.walks, rows, starts, *outputs, temperature, magnet)
            decisions.append((rows, lines))
        return decisions

    def _betting(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        layout = self._inputs.layout
        observations = np.zeros((len(rows), layout.size), np.float32)
        sampling.observe(self.walks.tables, rows, layout_record(layout), observations)
        return *self._inputs.lines(observations, self.walks.masks[rows]), self.walks.nodes["deal"][rows]

    def _make_room(self, rows: int) -> None:
        if rows > len(self.walks.nodes):
            old, self.walks = self.walks, empty_walks(2 * rows, self.walks.ranges.shape[1], self.walks.masks.shape[1])
            for before, after in zip(old, self.walks, strict=True):
                after[: self.count] = before[: self.count]


def street_networks(layers: Layers) -> list[StreetNetwork]:
    parts = {name: [each.split(len(each) - 1) for each in layer.unbind()] for name, layer in layers.items()}
    return [StreetNetwork({name: parts[name][street] for name in parts}, torch.relu_) for street in range(STREETS)]


def _dealt_networks(layers: Layers, cards: Sequence[_Cards]) -> list[_DealtNetwork]:
    return [_DealtNetwork(*pair) for pair in zip(street_networks(layers), cards, strict=True)]


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().numpy()
