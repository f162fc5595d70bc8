"""An update's batches, shared among threads or processes. Workers import this, so it must not load torch."""

import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from omaha_agents.belief.walks.networks import LayerArrays
from omaha_agents.evaluation.execution.pools import Pool
from omaha_agents.solving.gradients import Lesson, lesson_gradient, summed

Map: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

_FAST, _SLOW, _GRADIENTS = range(3)  # places in the shared file
_PARTS_PER_WORKER = 4  # so that one that is ahead takes more


def on_threads(threaded_map: Map, lesson: Lesson) -> LayerArrays:
    return summed(threaded_map(lesson_gradient, _parts(lesson, len(lesson.generators))))


def on_ray(pool: Pool, lesson: Lesson) -> LayerArrays:
    """A worker is sent the networks once for all its batches."""
    jobs = [pool.submit(lesson_gradient, part) for part in _parts(lesson, pool.workers)]
    return summed(job.result() for job in jobs)


class OnProcesses:
    """Networks and gradients pass through a file that all map, since pipes would take a tenth of the time."""

    def __init__(self, pool: Pool, folder: str) -> None:
        self._pool, self._path = pool, Path(folder, "layers.npy")
        self._shared: list[LayerArrays] = []

    def __call__(self, lesson: Lesson) -> LayerArrays:
        most_parts = _PARTS_PER_WORKER * self._pool.workers
        if not self._shared:
            fields = [(name, layer.dtype, layer.shape) for name, layer in lesson.fast.items()]
            np.save(self._path, np.zeros(_GRADIENTS + most_parts, fields))
            self._shared = _mapped(self._path)
        _copy(lesson.fast, self._shared[_FAST])
        _copy(lesson.slow, self._shared[_SLOW])
        parts = enumerate(_parts(lesson._replace(fast={}, slow={}), most_parts), _GRADIENTS)
        jobs = [self._pool.submit(_write_gradient, (part, self._path, place)) for place, part in parts]
        return summed(self._shared[job.result()] for job in jobs)


def _parts(lesson: Lesson, most: int) -> list[Lesson]:
    count = min(most, len(lesson.generators))
    return [lesson._replace(generators=lesson.generators[first::count]) for first in range(count)]


def _write_gradient(job: tuple[Lesson, Path, int], agents: object) -> int:
    lesson, path, place = job
    shared = _mapped_once(path)
    _copy(lesson_gradient(lesson._replace(fast=shared[_FAST], slow=shared[_SLOW])), shared[place])
    return place


def _mapped(path: Path) -> list[LayerArrays]:
    records = np.asarray(np.load(path, mmap_mode="r+"))
    return [{name: record[name] for name in record.dtype.names} for record in records]


_mapped_once = functools.lru_cache(1)(_mapped)


def _copy(source: LayerArrays, target: LayerArrays) -> None:
    for name, layer in source.items():
        target[name][:] = layer
