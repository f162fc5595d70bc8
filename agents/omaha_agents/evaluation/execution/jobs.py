"""Running jobs on a pool. They come back in order, so it makes no difference who did them or when."""

import collections
import itertools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, Protocol, TypeAlias, TypeVar

from omaha_agents.evaluation.execution.pools import Pool, Work, finished

AnyJob = TypeVar("AnyJob")
Progress: TypeAlias = Callable[[float, float | None], None]
"""Called with the hands played so far, and how many are expected in all."""


class Store(Protocol):
    def load(self, job: Any) -> Any:
        """The job's result, or None."""

    def save(self, job: Any, result: Any) -> None: ...


def run_in_order(
    pool: Pool,
    work: Work,
    jobs: Iterable[AnyJob],
    store: Store | None = None,
    is_wanted: Callable[[AnyJob], bool] = lambda _: True,
) -> Iterator[tuple[AnyJob, Future]]:
    """Each job that is still wanted when its turn comes, with the future of its result.

    Jobs are drawn only as the pool has room. `store` spares those that it has, and gets each other as soon as it ends.
    """
    waiting, flights, unsaved = iter(jobs), collections.deque[tuple[AnyJob, Future]](), dict[Future, AnyJob]()
    while True:
        for job in itertools.islice(waiting, pool.width - len(flights)):
            if store and (result := store.load(job)):
                future = finished(lambda kept: kept, result)
            else:
                unsaved[future := pool.submit(work, job)] = job
            flights.append((job, future))
        if not flights:
            return
        job, future = flights.popleft()
        if not is_wanted(job):
            unsaved.pop(future, None)
            continue
        while future in unsaved:
            for done in wait(unsaved, return_when=FIRST_COMPLETED).done:
                done_job = unsaved.pop(done)
                if store and not done.exception():
                    store.save(done_job, done.result())
        yield job, future
