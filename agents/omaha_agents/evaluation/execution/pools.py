"""Where chunks are played: in this process, in worker processes, or on Ray."""

import contextlib
import dataclasses
import functools
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import cloudpickle
import psutil

from omaha_agents.agent import Agent
from omaha_agents.bots.process import is_alive
from omaha_agents.evaluation.entrants import Entrant
from omaha_agents.evaluation.execution.ray_cluster import connected_ray
from omaha_agents.evaluation.limits import MAX_WORKERS
from omaha_agents.loading import load
from omaha_agents.mixtures import MixtureAgent
from omaha_env.checks import whole_number

Work: TypeAlias = Callable[[Any, Sequence[Agent]], Any]
"""A function of a job and the entrants' agents."""

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_JOBS_PER_WORKER = 2  # so that none waits for its next


class Pool(NamedTuple):
    submit: Callable[[Work, Any], Future]
    width: int
    """How many jobs to keep in flight."""

    @property
    def workers(self) -> int:
        return max(self.width // _JOBS_PER_WORKER, 1)


@contextlib.contextmanager
def open_pool(entrants: Sequence[Entrant], workers: int = 1, ray: bool | str = False) -> Iterator[Pool]:
    """`ray` is True for an instance on this machine, or the address of a cluster."""
    workers = whole_number("workers", workers, 1, MAX_WORKERS)
    if ray:
        yield from _ray_pool(_packed(entrants), workers, ray)
    elif workers > 1:
        yield from _process_pool(_packed(entrants), workers)
    else:
        agents = [entrant.agent for entrant in entrants]
        yield Pool(lambda work, job: finished(work, job, agents), 1)


def finished(function: Callable[..., Any], *arguments: Any) -> Future:
    """A future that holds what the call returned or raised."""
    future: Future = Future()
    try:
        future.set_result(function(*arguments))
    except Exception as error:
        future.set_exception(error)
    return future


def _process_pool(packed: bytes, workers: int) -> Iterator[Pool]:
    import loky  # unlike multiprocessing, it neither forks nor needs a guard in the user's script

    environment = ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "4e9"}  # or it takes a worker's caches for a leak
    executor = loky.ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(os.getpid(),), env=environment)
    try:
        yield Pool(lambda work, job: executor.submit(_work_on, work, job, packed), _JOBS_PER_WORKER * workers)
    except BrokenExecutor as error:
        raise ChildProcessError("a worker process died: it ran out of memory, or a bot ended it") from error
    finally:
        executor.shutdown(kill_workers=True)


def _ray_pool(packed: bytes, workers: int, address: bool | str) -> Iterator[Pool]:
    with connected_ray(address, workers if workers > 1 else None) as ray:
        task, shared = ray.remote(_work_on), ray.put(packed)
        workers = workers if workers > 1 else max(int(ray.cluster_resources().get("CPU", 1)), 1)
        running: dict[Future, Any] = {}

        def submit(work: Work, job: Any) -> Future:
            for future in [future for future in running if future.done()]:
                del running[future]
            reference = task.remote(work, job, shared)
            running[future := reference.future()] = reference
            return future

        try:
            yield Pool(submit, _JOBS_PER_WORKER * workers)
        except ray.exceptions.RayTaskError as error:
            raise error.cause from None
        except ray.exceptions.RayError as error:
            raise ChildProcessError(f"Ray could not finish the work: {error}") from error
        finally:
            for reference in running.values():
                ray.cancel(reference)


def _packed(entrants: Sequence[Entrant]) -> bytes:
    """The agents for another process. A bot that was named by its module or file is imported there again."""
    parts = []
    for entrant in entrants:
        agent = entrant.agent
        try:
            parts.append(cloudpickle.dumps((_portable(entrant), agent.name, agent.rules, entrant.seed, agent.menu)))
        except Exception as error:
            raise ValueError(
                f"agent {entrant.label!r} cannot be sent to another process ({error}): give it as file.py:attribute"
            ) from error
    return cloudpickle.dumps(parts)


def _portable(entrant: Entrant) -> Any:
    if isinstance(entrant.agent, MixtureAgent):
        return dataclasses.replace(entrant.agent.mixture, agents=list(map(_portable, entrant.members)))
    if not entrant.is_imported:
        return entrant.agent
    source, _, attribute = entrant.source.rpartition(":")
    return f"{Path(source).resolve() if source.endswith('.py') else source}:{attribute}"


@functools.lru_cache(1)
def _unpacked(packed: bytes) -> list[Agent]:
    agents = []
    for source, name, rules, seed, menu in map(cloudpickle.loads, cloudpickle.loads(packed)):
        agents.append(source if isinstance(source, Agent) else load(source, rules, seed, menu))
        agents[-1].name = name
    return agents


def _work_on(work: Work, job: Any, packed: bytes) -> Any:
    return work(job, _unpacked(packed))


def _start_worker(parent: int) -> None:
    """Keep what bots print out of the result. A parent that is killed cannot stop its workers, so watch for that."""
    sys.stdout = sys.stderr

    def watch() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):  # on Windows, os.getppid() never changes
            process = psutil.Process(parent)
            while is_alive(process):
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
