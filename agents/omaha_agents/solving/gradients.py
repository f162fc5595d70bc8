"""The gradient of a network's layers in self-play, from some batches of walks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from omaha_agents.belief.walks.kernels.nodes import Emphasis
from omaha_agents.belief.walks.walker import CardInputs, Walker
from omaha_agents.evaluation.execution.chunks import reuse_memory
from omaha_agents.exploiting.descent import LayerArrays
from omaha_agents.policies.network import StreetNetwork
from omaha_agents.solving.balance import add_balance
from omaha_agents.solving.optimiser import Tensors
from omaha_agents.solving.tables import TableMix
from omaha_env.kernels import STREETS

DEALS = 16
"""In a batch. Their walks about fill the processor's cache."""
EMPHASIS = Emphasis(0.4, wandering=0.1, least_followed=0.4, rare_line_power=0.25, reach_power=0.2, river_warmth=2.0)


class Regularisation(NamedTuple):
    """What keeps self-play from cycling. See `MethodSettings`."""

    temperature: float = 0.0
    magnet: float = 0.0
    balance: float = 0.0
    tremble: float = 0.0


class Lesson(NamedTuple):
    """Some batches, as they are given to whichever thread or process walks them."""

    tables: TableMix
    walks: int
    fast: LayerArrays
    slow: LayerArrays
    usage: np.ndarray
    regularisation: Regularisation
    generators: Sequence[np.random.Generator]
    """One for each batch."""


class BatchGradient(NamedTuple):
    gradients: dict[str, np.ndarray]
    usage: np.ndarray
    """How much each action was played, by street and by whether there was a bet to face."""


class _TorchNetwork:
    """A `DealtNetwork` that keeps its traits and its latest lines as tensors, for autograd."""

    def __init__(self, network: StreetNetwork, cards: CardInputs) -> None:
        hands, boards = map(torch.from_numpy, cards)
        self._network, (for_hand, self._for_line) = network, network.board(boards)
        self._traits = network.hand(hands, for_hand[:, None]).mT.contiguous()
        self.traits = self._traits.detach().numpy()

    def lines(self, inputs: np.ndarray, deals: np.ndarray) -> np.ndarray:
        lines = self._network.line(torch.from_numpy(inputs), self._for_line.index_select(0, torch.from_numpy(deals)))
        self.outputs = lines, self._traits
        return lines.detach().numpy()


def lesson_gradient(lesson: Lesson, agents: object = None) -> BatchGradient:
    """It takes `agents` as all the work of a pool does."""
    reuse_memory()
    layers = [
        {name: torch.from_numpy(np.require(layer, requirements="W")) for name, layer in each.items()}
        for each in (lesson.fast, lesson.slow)
    ]

    def batch(rng: np.random.Generator) -> BatchGradient:
        seating, opposing_menu = lesson.tables.draw(rng)
        # The opponents share one tremble. Or a full table would raise with nothing so often that loose play paid.
        emphasis = EMPHASIS._replace(tremble=lesson.regularisation.tremble / (seating.players - 1))
        walker = Walker(seating, lesson.tables.menu, DEALS, lesson.walks, emphasis, opposing_menu)
        return batch_gradient(walker, layers[0], layers[1], lesson.usage, lesson.regularisation, rng)

    return summed(map(batch, lesson.generators))


def summed(batches: Iterator[BatchGradient]) -> BatchGradient:
    gradients, usage = next(batches)
    for batch in batches:
        gradients, usage = {name: gradients[name] + batch.gradients[name] for name in gradients}, usage + batch.usage
    return BatchGradient(gradients, usage)


def batch_gradient(
    walker: Walker,
    layers: Tensors,
    slow_layers: Tensors,
    usage: np.ndarray,
    regularisation: Regularisation,
    rng: np.random.Generator,
) -> BatchGradient:
    cards, leaves = walker.deal(rng), {name: layer.detach().requires_grad_() for name, layer in layers.items()}
    fast = dealt_networks(leaves, cards)
    slow = dealt_networks(slow_layers, cards) if regularisation.magnet else fast
    with torch.no_grad():
        walker.sample(fast, usage, rng)
    walker.decide(fast, slow, regularisation.temperature, regularisation.magnet)
    if regularisation.balance:
        add_balance(walker.walks, walker.count, walker.deals.records, regularisation.balance)
    used = np.zeros_like(usage)
    of_outputs = [torch.from_numpy(each) for pair in walker.gradients(used) for each in pair]
    outputs = [output for network in fast for output in network.outputs]
    gradients = torch.autograd.grad(outputs, list(leaves.values()), of_outputs)
    return BatchGradient({name: each.numpy() for name, each in zip(leaves, gradients, strict=True)}, used)


def street_networks(layers: Tensors) -> list[StreetNetwork]:
    parts = {name: [each.split(len(each) - 1) for each in layer.unbind()] for name, layer in layers.items()}
    return [StreetNetwork({name: parts[name][street] for name in parts}, torch.relu_) for street in range(STREETS)]


def dealt_networks(layers: Tensors, cards: Sequence[CardInputs]) -> list[_TorchNetwork]:
    return [_TorchNetwork(*pair) for pair in zip(street_networks(layers), cards, strict=True)]
