"""The gradient of a network's layers in self-play, from some batches of walks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from omaha_agents.belief.walks.deals import Seating
from omaha_agents.belief.walks.kernels.nodes import Emphasis
from omaha_agents.belief.walks.networks import LayerArrays, dealt_networks
from omaha_agents.belief.walks.walker import Walker
from omaha_agents.evaluation.execution.chunks import reuse_memory
from omaha_agents.solving.balance import add_balance
from omaha_agents.solving.rivers.starts import RiverStarts
from omaha_agents.solving.rivers.trees import RiverTrees
from omaha_agents.solving.tables import TableMix
from omaha_env import ActionMenu
from omaha_env.kernels import RIVER

DEALS = 16
"""In a batch. Their walks about fill the processor's cache."""
EMPHASIS = Emphasis(
    exploring=0.4,
    wandering=0.08,
    least_followed=0.35,
    rare_line_power=0.3,
    reach_power=0.25,
    own_trust=0.7,
    faint_line=0.05,
    persistence=0.12,
    river_warmth=0.008,
)
_WHOLE_RIVER_WEIGHT = 20_000  # their gradient is then about twenty times as long as the walks', which is far noisier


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
    regularisation: Regularisation
    generators: Sequence[np.random.Generator]
    """One for each batch."""
    is_polish: bool = False


def lesson_gradient(lesson: Lesson, agents: object = None) -> LayerArrays:
    """It takes `agents` as all the work of a pool does."""
    reuse_memory()

    def batch(rng: np.random.Generator) -> LayerArrays:
        seating, opposing_menu = lesson.tables.draw(rng)
        # The opponents share one tremble. Or a full table would raise with nothing so often that loose play paid.
        emphasis = EMPHASIS._replace(tremble=lesson.regularisation.tremble / (seating.players - 1))
        walker = Walker(seating, lesson.tables.menu, DEALS, lesson.walks, emphasis, opposing_menu)
        with np.errstate(over="ignore", invalid="ignore"):  # the update reports an overflow
            walked = batch_gradient(walker, lesson.fast, lesson.slow, lesson.regularisation, rng)
            return _for_polish(walked, seating, lesson.tables.menu, lesson.fast, rng) if lesson.is_polish else walked

    return summed(map(batch, lesson.generators))


def summed(gradients: Iterator[LayerArrays]) -> LayerArrays:
    whole = next(gradients)
    for each in gradients:
        whole = {name: whole[name] + each[name] for name in whole}
    return whole


def batch_gradient(
    walker: Walker, fast: LayerArrays, slow: LayerArrays, regularisation: Regularisation, rng: np.random.Generator
) -> LayerArrays:
    cards = walker.deal(rng)
    networks = dealt_networks(fast, cards)
    walker.sample(networks, dealt_networks(slow, cards), rng)
    walker.decide(networks, regularisation.temperature, regularisation.magnet)
    if regularisation.balance:
        add_balance(walker.walks, walker.count, walker.deals.records, regularisation.balance)
    return walker.gradients()


def _for_polish(
    walked: LayerArrays, seating: Seating, menu: ActionMenu, layers: LayerArrays, rng: np.random.Generator
) -> LayerArrays:
    """Only the river learns. The walks keep up what whole rivers leave out: odd sizes, wars and multiway pots."""
    for gradient in walked.values():
        gradient[:RIVER] = 0
    if len((starts := RiverStarts.draw(seating, menu, layers, rng)).weights):
        for name, gradient in RiverTrees(starts, menu).gradients(layers).items():
            walked[name][RIVER] += _WHOLE_RIVER_WEIGHT * gradient
    return walked
