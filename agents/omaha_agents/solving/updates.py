"""A run's networks, and one update of them. Importing this loads torch."""

import contextlib
import functools
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import torch

from omaha_agents.belief.walks.networks import LayerArrays
from omaha_agents.evaluation.execution.pools import Pool, open_pool
from omaha_agents.solving import sharing
from omaha_agents.solving.gradients import DEALS, Lesson, Regularisation
from omaha_agents.solving.optimiser import Soap, Tensors
from omaha_agents.solving.tables import TableMix
from omaha_env.extras import require

_STEPPING_THREADS = 4  # the largest layer is about a quarter of a step


class Helpers(NamedTuple):
    """Who shares a run's work. All wait for each step, since a gradient that is one step old makes self-play cycle."""

    map: sharing.Map
    """Perhaps on several threads."""
    gradient: Callable[[Lesson], LayerArrays]
    pool: Pool | None = None
    """Other processes, which then walk all the batches."""

    @property
    def workers(self) -> int:
        return self.pool.workers if self.pool else 1


class UpdateSettings(NamedTuple):
    batches: int
    learning_rate: float
    weight_decay: float
    regularisation: Regularisation
    lag: float
    recency: float
    """This update's part in the mean."""
    is_polish: bool = False


class Networks:
    """The `fast` one learns, and is pulled towards the `slow` one. Their long cycles cancel in the `mean`."""

    def __init__(self, layers: Tensors, tables: TableMix, walks: int, helpers: Helpers) -> None:
        self.fast, self.slow, self.mean = ({name: layer.clone() for name, layer in layers.items()} for _ in range(3))
        self.updates = 0
        self._optimisers = {name: Soap(layer) for name, layer in self.fast.items()}
        self._tables, self._walks, self._helpers = tables, walks, helpers

    def update(self, settings: UpdateSettings, rng: np.random.Generator) -> int:
        """Returns the number of deals played."""

        def step(name: str) -> None:
            gradient = torch.from_numpy(gradients[name] / settings.batches)
            if not gradient.square().sum().isfinite():
                raise ValueError(f"the network overflowed in update {self.updates + 1:,}: lower learning_rate")
            self.fast[name].mul_(max(1 - settings.weight_decay * settings.learning_rate, 0))
            self._optimisers[name].step(gradient, settings.learning_rate, self.updates)
            self.slow[name].lerp_(self.fast[name], 1 / min(settings.lag, 1 + self.updates / 5))
            self.mean[name].lerp_(self.fast[name], settings.recency)

        gradients = self._gradient(settings.regularisation, rng.spawn(settings.batches), settings.is_polish)
        list(self._helpers.map(step, reversed(self.fast)))  # the largest first, so that threads finish together
        self.updates += 1
        return settings.batches * DEALS

    def warm_up(self, with_polish: bool) -> None:
        """Have the walk compiled, which on a first run would otherwise use up the time limit."""
        self._gradient(Regularisation(balance=1.0), np.random.default_rng(0).spawn(self._helpers.workers), with_polish)

    def state(self) -> dict[str, np.ndarray]:
        return {name: tensor.numpy() for name, tensor in self._tensors().items()} | {"updates": np.array(self.updates)}

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        arrays = {f"mean/{name}": arrays[f"slow/{name}"] for name in self.mean} | dict(arrays)  # 0.2 stored no mean
        for name, tensor in self._tensors().items():
            tensor.copy_(torch.tensor(arrays[name]).reshape_as(tensor))
        self.updates = int(arrays["updates"])

    def _tensors(self) -> Tensors:
        tensors: Tensors = {}
        for name, optimiser in self._optimisers.items():
            tensors |= {
                f"fast/{name}": self.fast[name],
                f"slow/{name}": self.slow[name],
                f"mean/{name}": self.mean[name],
            }
            tensors |= {f"soap/{name}/{key}": tensor for key, tensor in optimiser.state.items()}
        return tensors

    def _gradient(
        self, regularisation: Regularisation, generators: list[np.random.Generator], is_polish: bool = False
    ) -> LayerArrays:
        fast, slow = ({name: layer.numpy() for name, layer in each.items()} for each in (self.fast, self.slow))
        lesson = Lesson(self._tables, self._walks, fast, slow, regularisation, generators, is_polish)
        return self._helpers.gradient(lesson)


@contextlib.contextmanager
def open_helpers(threads: int, workers: int = 1, ray: bool | str = False) -> Iterator[Helpers]:
    """Whole batches are spread over the threads. The matrices are too small to gain by the libraries' own threads."""
    limits, earlier = require("threadpoolctl", "train").threadpool_limits, torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        scratch = tempfile.TemporaryDirectory(prefix="omaha-", ignore_cleanup_errors=True)  # Windows keeps mapped files
        with limits(1, "blas"), scratch as folder, open_pool([], workers, ray) as pool:
            threads = max(threads, min(pool.workers, _STEPPING_THREADS))
            with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as executor:
                threaded_map: sharing.Map = executor.map if threads > 1 else map
                if ray:
                    yield Helpers(threaded_map, functools.partial(sharing.on_ray, pool), pool)
                elif workers > 1:
                    yield Helpers(threaded_map, sharing.OnProcesses(pool, folder), pool)
                else:
                    yield Helpers(threaded_map, functools.partial(sharing.on_threads, threaded_map))
    finally:
        torch.set_num_threads(earlier)
