"""Tuning exploiters on pilot hands, and the interval that covers their differences."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from omaha_agents.evaluation.best_response.batches import batches, first_pilot_hand, play_pilot
from omaha_agents.evaluation.best_response.exploiter import Strategy
from omaha_agents.evaluation.best_response.values import Lessons, Valuation
from omaha_agents.evaluation.execution.jobs import Progress, run_in_order
from omaha_agents.evaluation.execution.pools import Pool, Work
from omaha_agents.evaluation.play.schedule import Schedule
from omaha_agents.evaluation.results.tally import Moments

_PILOT_ROUNDS = 3


class Runner:
    """Plays jobs on a pool, and reports their hands."""

    def __init__(
        self, pool: Pool, schedule: Schedule, batch_hands: int, total_hands: int, progress: Progress | None
    ) -> None:
        self.schedule, self._batch_hands = schedule, batch_hands
        self._pool, self._total_hands, self._progress, self._hands = pool, total_hands, progress, 0

    def play(self, work: Work, hands: range, strategy: Strategy) -> Iterator[Any]:
        """What `work` makes of each batch of these hands."""
        return self.run(work, batches(self.schedule, hands, strategy, self._batch_hands))

    def run(self, work: Work, jobs: Iterator[Any]) -> Iterator[Any]:
        """The results come in order, whichever worker is first."""
        for job, future in run_in_order(self._pool, work, jobs):
            yield future.result()
            self._hands += len(job.hands)
            if self._progress:
                self._progress(self._hands, self._total_hands)


def tuned(strategy: Strategy, runner: Runner, hands: int, tuning: int) -> Strategy:
    """Each round plays with what the earlier ones taught, so the values come to be those of the tuned exploiter."""
    first, lessons = first_pilot_hand(runner.schedule) + tuning * (hands + hands % 2), list[Lessons]()
    for start, end in itertools.pairwise(first + hands * part // _PILOT_ROUNDS for part in range(_PILOT_ROUNDS + 1)):
        hasty = strategy._replace(range_size=(strategy.range_size + 1) // 2)
        lessons += itertools.chain.from_iterable(runner.play(play_pilot, range(start, end), hasty))
        strategy = strategy._replace(valuation=Valuation.fit(lessons))
    return strategy


def covering_interval(rates: Sequence[float], of_deals: float) -> float:
    """Student's, with each exploiter as a sample. A few may agree by chance, so it is never below that `of_deals`."""
    return max(of_deals, round(float(Moments.of(np.array(rates)).ci95(widest=of_deals)), 10))
