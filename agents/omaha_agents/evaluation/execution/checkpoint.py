"""A folder that keeps every finished chunk, so that interrupted work goes on where it stopped."""

import collections
import contextlib
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from omaha_agents.evaluation.execution.chunks import Job, Outcome
from omaha_agents.evaluation.execution.contest import Contest
from omaha_agents.evaluation.execution.record import CheckpointRecord
from omaha_agents.evaluation.execution.sealed import digest, read_sealed, write_sealed
from omaha_agents.evaluation.results import Settings
from omaha_agents.evaluation.results.totals import MatchTotals
from omaha_agents.evaluation.schedule import Log, Schedule


class Checkpoint:
    """It holds its record, and a file for each chunk. A damaged or misplaced chunk is played again.

    A match's last chunk may be short. With more hands, the rest of that chunk becomes a file of its own.
    """

    def __init__(self, record: CheckpointRecord, settings: Settings, contests: Sequence[Contest]) -> None:
        self._record, self._folder = record, record.folder
        self._read: dict[Path, dict[str, Any]] = {}
        """The chunk that `jobs_of` has just found, until `load` takes it. That is before the next is drawn."""
        record.save(settings, contests)
        if record.is_first_release:
            self._drop_twins()

    def jobs_of(self, contest: Contest) -> Iterator[Job]:
        """All of them, or only the finished ones if an agent of the contest no longer plays as it did."""
        for chunk in contest.jobs():
            first = chunk.hands.start
            while first < chunk.hands.stop:
                job = chunk._replace(hands=range(first, chunk.hands.stop))
                if saved := self._saved(job):
                    job = job._replace(hands=range(first, first + _hands_in(saved, job.schedule)))
                    self._read[self._path(job)] = saved
                elif self._record.retired & {*contest.lineup}:
                    return
                yield job
                first = job.hands.stop

    def explain_unfinished(self, contests: Sequence[Contest]) -> None:
        """For when the jobs are done. A match with no hands leaves no result, so the error has the others'."""
        cause = f"the checkpoint in {self._folder} cannot go on, since `search` plays otherwise in this release"
        if not all(contest.hands for contest in contests):
            finished = "".join(f"\n{contest.result()!r}" for contest in contests if contest.hands)
            raise ValueError(
                f"{cause}, and a match has no finished hands: name another folder to start afresh{finished}"
            )
        if not all(contest.is_over for contest in contests):
            logging.getLogger("omaha_agents").warning("%s: these are the hands that it had finished", cause)

    def load(self, job: Job) -> Outcome | None:
        if not (saved := self._read.pop(self._path(job), None)):
            return None
        return Outcome(MatchTotals.from_dict(saved if "slips" in saved else _from_format_1(saved, job.schedule)), [])

    def save(self, job: Job, result: Outcome) -> None:
        write_sealed(self._path(job), result.totals.to_dict() | {"chunk": self._mark(job)})

    def _saved(self, job: Job) -> dict[str, Any] | None:
        """The chunk that begins where the job does, wherever it ends."""
        try:
            saved = read_sealed(self._path(job))
        except ValueError:
            return None
        is_own = saved["chunk"] == self._mark(job) if "chunk" in saved else self._seems_own(job, saved)
        return saved if is_own else None

    def _mark(self, job: Job) -> str:
        """Which chunk of which checkpoint this is, so that a file from elsewhere is not taken for it."""
        return f"{self._path(job).stem} of {self._record.identity(job.lineup)}"

    def _seems_own(self, job: Job, saved: dict[str, Any]) -> bool:
        """The first release wrote no marks. Its chunk must at least hold the hands that it played from there."""
        first = job.hands.start
        hands = range(first, min(first + job.schedule.chunk_hands, self._record.first_hands(job.lineup)))
        return _hands_in(saved, job.schedule) == len(hands) and all(each in hands for _, each, _ in saved["largest"])

    def _drop_twins(self) -> None:
        """Of two unmarked chunks that are alike, one is a copy, and nothing tells which."""
        by_content = collections.defaultdict(list)
        for path in self._folder.glob("agents-*.json"):
            with contextlib.suppress(ValueError):
                by_content[digest(read_sealed(path))].append(path)
        for paths in by_content.values():
            for path in paths if len(paths) > 1 else ():
                path.unlink()

    def _path(self, job: Job) -> Path:
        numbers = "-".join(str(self._record.numbers[place]) for place in job.lineup)
        return self._folder / f"agents-{numbers}-from-{job.hands.start + 1}.json"


def _hands_in(chunk: dict[str, Any], schedule: Schedule) -> int:
    return chunk["winnings"][0] * schedule.agents * schedule.sample_deals


def _from_format_1(chunk: dict[str, Any], schedule: Schedule) -> dict[str, Any]:
    """It kept the actions of the one menu that all agents had, and knew neither sessions nor slips."""
    largest = []
    for pot, number, actions in chunk["largest"]:
        (hand,) = schedule.replay([Log(number, ())])
        for action in actions:
            schedule.menu.play(hand, action)
        largest.append((pot, Log(number, list(hand.orders))))
    samples, mean, squares = chunk["winnings"]
    return chunk | {"largest": largest, "slips": [0] * schedule.agents, "by_hand": [samples, [mean], [squares]]}
