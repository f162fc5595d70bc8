"""The fast and the slow network, and one update of them. Importing this loads torch."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch

from omaha_agents.belief.walks.deals import Seating
from omaha_agents.belief.walks.walker import Walker, even_usage
from omaha_agents.solving.gradients import BatchGradient, Regularisation, batch_gradient
from omaha_agents.solving.optimiser import Soap, Tensors
from omaha_env import ActionMenu

Map: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""Like `map`, perhaps on several threads."""

DEALS = 16
"""In a batch. Their walks about fill the processor's cache."""
_WARM_UP = 20  # updates
_USAGE_MEMORY = 0.95
_LARGE_BLOCK_BYTES = 30 * 2**20


class UpdateSettings(NamedTuple):
    batches: int
    learning_rate: float
    weight_decay: float
    regularisation: Regularisation
    lag: float


class NetworkPair:
    """Threads never change its results."""

    def __init__(self, layers: Tensors, seating: Seating, menu: ActionMenu, walks: int, map_batches: Map) -> None:
        self.fast, self.slow = ({name: layer.clone() for name, layer in layers.items()} for _ in range(2))
        self.usage = even_usage(menu)
        self.updates = 0
        self._optimisers = {name: Soap(layer) for name, layer in self.fast.items()}
        self._setup, self._map = (seating, menu, DEALS, walks), map_batches
        self._of_thread = threading.local()

    def update(self, settings: UpdateSettings, rng: np.random.Generator) -> int:
        """Returns the number of deals played."""

        def learn(rng: np.random.Generator) -> BatchGradient:
            return batch_gradient(self._walker(), self.fast, self.slow, self.usage, settings.regularisation, rng)

        def step(name: str) -> None:
            rate = settings.learning_rate * min((self.updates + 1) / _WARM_UP, 1)
            self.fast[name].mul_(max(1 - settings.weight_decay * rate, 0))
            self._optimisers[name].step(gradients[name] / settings.batches, rate, self.updates)
            self.slow[name].lerp_(self.fast[name], 1 / min(settings.lag, 1 + self.updates / 5))

        batches = self._map(learn, rng.spawn(settings.batches))
        gradients, usage = next(batches)
        for batch in batches:
            usage += batch.usage
            for name, gradient in gradients.items():
                gradient += batch.gradients[name]
        if not all(gradient.square().sum().isfinite() for gradient in gradients.values()):
            raise ValueError(f"the network overflowed in update {self.updates + 1:,}: lower learning_rate")
        list(self._map(step, reversed(self.fast)))  # the largest first, so that threads finish together
        self.usage = _USAGE_MEMORY * self.usage + usage / settings.batches + 1e-6
        self.updates += 1
        return settings.batches * DEALS

    def warm_up(self) -> None:
        """Have the walk compiled, which on a first run would otherwise use up the time limit."""
        rng = np.random.default_rng(0)
        batch_gradient(self._walker(), self.fast, self.slow, self.usage, Regularisation(balance=1.0), rng)

    def state(self) -> dict[str, np.ndarray]:
        tensors = {name: tensor.numpy() for name, tensor in self._tensors().items()}
        return tensors | {"usage": self.usage, "updates": np.array(self.updates)}

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        for name, tensor in self._tensors().items():
            tensor.copy_(torch.tensor(arrays[name]).reshape_as(tensor))
        self.usage, self.updates = arrays["usage"].astype(float).reshape(self.usage.shape), int(arrays["updates"])

    def _tensors(self) -> Tensors:
        tensors: Tensors = {}
        for name, optimiser in self._optimisers.items():
            tensors |= {f"fast/{name}": self.fast[name], f"slow/{name}": self.slow[name]}
            tensors |= {f"soap/{name}/{key}": tensor for key, tensor in optimiser.state.items()}
        return tensors

    def _walker(self) -> Walker:
        if not hasattr(self._of_thread, "walker"):
            self._of_thread.walker = Walker(*self._setup)
        return self._of_thread.walker


@contextlib.contextmanager
def thread_map(threads: int) -> Iterator[Map]:
    """Whole batches are spread over the threads. Torch's own would share out matrices too small to gain by it."""
    # Once glibc has freed a block this large it keeps smaller ones, instead of mapping every tensor afresh.
    np.empty(_LARGE_BLOCK_BYTES, np.uint8)
    earlier = torch.get_num_threads()
    torch.set_num_threads(1)
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield map if threads == 1 else pool.map
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(earlier)
