"""Running matches to their end."""

from collections.abc import Iterator, Sequence

from omaha_agents.evaluation.execution.checkpoint import Checkpoint
from omaha_agents.evaluation.execution.chunks import Job, Outcome, run_job
from omaha_agents.evaluation.execution.contest import Contest
from omaha_agents.evaluation.execution.jobs import Progress, run_in_order
from omaha_agents.evaluation.execution.pools import Pool
from omaha_agents.evaluation.execution.replaying import match_error
from omaha_agents.evaluation.lines import Misplay


def run_contests(
    contests: Sequence[Contest],
    pool: Pool,
    checkpoint: Checkpoint | None,
    progress: Progress | None,
    keep_logs: bool = False,
) -> Iterator[tuple[Job, Outcome]]:
    """Play until every contest is over, and yield each chunk as it is counted."""
    by_lineup = {contest.lineup: contest for contest in contests}
    jobs = (
        job for contest in contests for job in (checkpoint.jobs_of(contest) if checkpoint else contest.jobs(keep_logs))
    )
    # A contest may reach its precision while some of its chunks are in flight.
    for job, future in run_in_order(pool, run_job, jobs, checkpoint, lambda job: not by_lineup[job.lineup].is_over):
        try:
            outcome = future.result()
        except Misplay as error:
            misplay = getattr(error, "cause", error)  # Ray wraps what a task raises
            raise match_error(misplay, by_lineup[job.lineup]) from misplay.__cause__
        by_lineup[job.lineup].add(outcome.totals)
        if progress:
            progress(
                sum(each.hands for each in contests), sum(max(each.expected_hands, each.hands) for each in contests)
            )
        yield job, outcome
    if checkpoint:
        checkpoint.explain_unfinished(contests)
