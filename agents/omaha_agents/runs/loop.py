"""The loop of a run.

A run is a series of rounds, each of a few updates and then a checkpoint. A round is seeded from the run's seed and its
first step, so a resumed run repeats the lost part of a round exactly, and ends with the same policy.
"""

import dataclasses
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from omaha_agents.bots.commands import public_name
from omaha_agents.bots.custom import unshared
from omaha_agents.evaluation import match
from omaha_agents.loading import load_lending, meant, played_rules
from omaha_agents.policies.archive import damaged, read_archive, write_archive
from omaha_agents.policies.pretrained import newest_generation
from omaha_agents.runs.config import Matches, RunConfig
from omaha_agents.runs.folder import RunFolder, versions
from omaha_agents.runs.logs import write_scalars
from omaha_agents.runs.run import Run, Score
from omaha_agents.showing import draw_curve
from omaha_env import ActionMenu

CHECKPOINT_FORMAT = 1
_MATCH_SEEDS = 2**40  # and up, apart from the seeds that people choose for their own matches


class Loop(ABC):
    """Making one checks the settings and the opponents, and writes nothing."""

    CHECKPOINT: ClassVar[str]
    """The kind of its archive."""
    MEASURES_EARLY: ClassVar[bool] = False
    """Whether the curve also has a point for the first round."""

    def __init__(
        self,
        config: RunConfig,
        matches: Matches,
        opponents: Sequence[str],
        folder: RunFolder,
        lent: ActionMenu | None = None,
    ) -> None:
        self._folder, self._matches, self._run = folder, matches, Run(folder.path, config)
        self._pretrained = folder.pretrained() or newest_generation(config.game_rules())
        self._match_rules = played_rules(config.game_rules(), config.stack_range)
        self._match_seed = _MATCH_SEEDS + config.seed
        self._rivals = {
            public_name(name): unshared(load_lending(self._meant(name), self._match_rules, lent)) for name in opponents
        }
        self._versions = versions()
        # A file for each sitting, since a kill may have torn the end of the last.
        self._events = f"events.out.tfevents.{time.time_ns()}"

    def finish(self, watch: Callable[[Run], None] | None) -> Run:
        """Carry on from the folder's checkpoint, if it has one, to the end."""
        run, watch = self._run, watch or (lambda _: None)
        with self._folder.claimed(run.config):
            if self._folder.checkpoint.exists():
                self._restore()
            run.is_replacing = self._folder.is_replacing
            self._folder.write_config(run.config)
            self._publish()
            watch(run)
            while run.progress < 1:
                self._play_round(watch)
        return run

    @abstractmethod
    def _update(self, rng: np.random.Generator) -> int:
        """Learn a little, and return the steps taken so far."""

    @abstractmethod
    def _policy(self) -> Any: ...

    @abstractmethod
    def _state(self) -> dict[str, np.ndarray]: ...

    @abstractmethod
    def _adopt(self, arrays: Mapping[str, np.ndarray]) -> None:
        """The inverse of `_state`."""

    @abstractmethod
    def _statistics(self) -> dict[str, float]:
        """For TensorBoard."""

    def _begin_round(self, rng: np.random.Generator) -> None:
        return

    def _end_round(self, rng: np.random.Generator) -> None:
        return

    def _exploit(self) -> Score | None:
        """What a best response takes from the policy, if this kind of run measures that."""
        return None

    def _record(self) -> dict[str, Any]:
        """What this kind of run adds to run.json."""
        return {}

    def _meant(self, opponent: str) -> str:
        """What that name stood for when the run began."""
        return meant(self._folder.opponent(opponent), self._pretrained)

    def _play_round(self, watch: Callable[[Run], None]) -> None:
        run = self._run
        rng = np.random.default_rng([run.config.seed, run.steps])
        self._begin_round(rng)
        began, progress_before = time.monotonic() - run.seconds, run.progress
        for _ in range(run.config.checkpoint_every):
            run.steps, run.seconds = self._update(rng), time.monotonic() - began
            watch(run)
            if run.progress == 1:
                break
        self._end_round(rng)

        results, count = dict[str, float](), self._matches.count
        is_early = self.MEASURES_EARLY and count > 1 and not progress_before
        if is_early or int(run.progress * count) > int(progress_before * count):
            results = self._measure()
            run.seconds = time.monotonic() - began  # if that ends the run, its final policy has just been measured
        self._save()
        self._publish(redraw=bool(results))
        write_scalars(
            self._folder.logs / self._events, run.steps, self._statistics() | results | {"time/seconds": run.seconds}
        )
        self._folder.replace_old_run()
        run.is_replacing = False
        watch(run)

    def _measure(self) -> dict[str, float]:
        run, policy, scores = self._run, self._policy(), []
        for name, rival in self._rivals.items():
            result = match([policy, rival], self._match_rules, self._matches.hands, self._match_seed, reruns=False)
            scores.append(Score(run.steps, name, result.agents[0].bb_per_100, result.agents[0].ci95))
        results = {f"bb_per_100/{score.opponent}": score.bb_per_100 for score in scores}
        if taken := self._exploit():
            run.exploitability.append(taken)
            results["exploitability"] = taken.bb_per_100
        run.scores += scores
        return results

    def _save(self) -> None:
        run = self._run
        header = {name: getattr(run, name) for name in ("steps", "seconds", "scores", "exploitability")}
        write_archive(self._folder.checkpoint, self.CHECKPOINT, CHECKPOINT_FORMAT, header, self._state())

    def _restore(self) -> None:
        run, path = self._run, self._folder.checkpoint
        header, arrays = read_archive(path, self.CHECKPOINT, CHECKPOINT_FORMAT)
        try:
            run.steps, run.seconds = int(header["steps"]), float(header["seconds"])
            scores = [Score(*score) for score in header["scores"]]
            run.scores = [score._replace(opponent=public_name(score.opponent)) for score in scores]
            run.exploitability = [Score(*score) for score in header.get("exploitability", ())]
            self._adopt(arrays)
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise damaged(path, self.CHECKPOINT, error) from None
        if run.scores != scores:  # releases 0.1 and 0.2 kept programs' whole commands
            self._save()

    def _publish(self, redraw: bool = True) -> None:
        """Write the files that follow from the checkpoint, so that resuming mends any that a kill left behind."""
        run = self._run
        facts = {"seed": run.config.seed, "steps": run.steps, "versions": self._versions}
        if run.steps:
            training = facts | {"config": run.config.public()}
            dataclasses.replace(self._policy(), training=training).save(self._folder.policy)
        state = {"finished": run.progress == 1, "seconds": round(run.seconds, 1), "pretrained": self._pretrained}
        curves = {name: [score._asdict() for score in getattr(run, name)] for name in ("scores", "exploitability")}
        self._folder.write_record(facts | state | self._record() | curves)
        if redraw and (run.scores or run.exploitability):
            draw_curve(self._folder.curve, run)
