"""The loop of every run, whatever learns in it.

A run is a series of rounds, each of a few updates and then a checkpoint. A round is seeded from the run's seed and its
first step, so a resumed run repeats the lost part of a round exactly, and ends with the same policy.
"""

import dataclasses
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.bots.custom import unshared
from omaha_agents.commands import public_name
from omaha_agents.evaluation import match
from omaha_agents.loading import load_lending
from omaha_agents.policies.archive import damaged, read_archive, write_archive
from omaha_agents.runs.config import RunConfig
from omaha_agents.runs.folder import RunFolder, versions
from omaha_agents.runs.run import Run, Score
from omaha_agents.showing import draw_curve

CHECKPOINT_FORMAT = 1


class Learner(ABC):
    """An algorithm, as the loop drives it. Making one checks its settings, and writes nothing."""

    CHECKPOINT: ClassVar[str]
    """The kind of its archive."""
    MEASURES_EARLY: ClassVar[bool] = False
    """Whether the curve also has a point for the first round."""

    @abstractmethod
    def update(self, run: Run, rng: np.random.Generator) -> int:
        """Learn a little, and return the steps taken so far."""

    @abstractmethod
    def policy(self) -> Any:
        """A copy of its policy as it is now."""

    @abstractmethod
    def state(self) -> dict[str, np.ndarray]: ...

    @abstractmethod
    def restore(self, arrays: Mapping[str, np.ndarray], run: Run) -> None:
        """The inverse of `state`."""

    def begin_round(self, run: Run, rng: np.random.Generator) -> None:
        return

    def end_round(self, run: Run, rng: np.random.Generator) -> None:
        return

    def measure_exploitability(self, run: Run) -> None:
        """Add to `run.exploitability`, if it can tell what a best response takes."""
        return

    def statistics(self) -> dict[str, float]:
        """For TensorBoard."""
        return {}

    def record(self) -> dict[str, Any]:
        """What it adds to run.json."""
        return {}


def run_rounds(learner: Learner, config: RunConfig, folder: RunFolder, watch: Callable[[Run], None] | None) -> Run:
    """Carry on from the folder's checkpoint, if it has one, to the end."""
    run, watch, count = Run(folder.path, config), watch or (lambda _: None), config.matches.count
    pretrained, libraries = folder.pretrained(config), versions()
    rules, menu = config.match_rules(), config.lent_menu()
    opponents = {
        public_name(name): unshared(load_lending(folder.opponent(name, config), rules, menu))
        for name in config.match_opponents
    }

    def publish(policy: Any, redraw: bool) -> None:
        """Write the files that follow from the checkpoint, so that resuming mends any that a kill left behind."""
        facts = {"seed": config.seed, "steps": run.steps, "versions": libraries}
        if policy:
            dataclasses.replace(policy, training=facts | {"config": config.public()}).save(folder.policy)
        state = {"finished": run.progress == 1, "seconds": round(run.seconds, 1), "pretrained": pretrained}
        curves = {name: [score._asdict() for score in getattr(run, name)] for name in ("scores", "exploitability")}
        folder.write_record(facts | state | learner.record() | curves)
        if redraw and (run.scores or run.exploitability):
            draw_curve(folder.curve, run)

    with folder.claimed(config):
        if folder.checkpoint.exists():
            _restore(learner, run, folder.checkpoint)
        run.is_replacing = folder.is_replacing
        folder.write_config(config)
        publish(learner.policy() if run.steps else None, redraw=True)
        watch(run)

        while (progress_before := run.progress) < 1:
            rng = np.random.default_rng([config.seed, run.steps])
            learner.begin_round(run, rng)
            began = time.monotonic() - run.seconds
            for _ in range(config.checkpoint_every):
                run.steps, run.seconds = learner.update(run, rng), time.monotonic() - began
                watch(run)
                if run.progress == 1:
                    break
            learner.end_round(run, rng)

            policy, results = learner.policy(), dict[str, float]()
            is_early = learner.MEASURES_EARLY and count > 1 and not progress_before
            if is_early or int(run.progress * count) > int(progress_before * count):
                results = _measure(learner, policy, opponents, run)
                run.seconds = time.monotonic() - began  # if that ends the run, its final policy has just been measured

            _save(learner, run, folder.checkpoint)
            publish(policy, redraw=bool(results))
            folder.write_scalars(run.steps, learner.statistics() | results | {"time/seconds": run.seconds})
            folder.replace_old_run()
            run.is_replacing = False
            watch(run)
    return run


def _measure(learner: Learner, policy: Any, opponents: Mapping[str, Agent], run: Run) -> dict[str, float]:
    """Add a point to each of the run's curves. Returns the same for TensorBoard."""
    config, results = run.config, {}
    for name, opponent in opponents.items():
        played = match([policy, opponent], config.match_rules(), config.matches.hands, config.match_seed, reruns=False)
        run.scores.append(Score(run.steps, name, played.agents[0].bb_per_100, played.agents[0].ci95))
        results[f"bb_per_100/{name}"] = played.agents[0].bb_per_100
    learner.measure_exploitability(run)
    if run.exploitability and run.exploitability[-1].steps == run.steps:
        results["exploitability"] = run.exploitability[-1].bb_per_100
    return results


def _save(learner: Learner, run: Run, path: Path) -> None:
    header = {name: getattr(run, name) for name in ("steps", "seconds", "scores", "exploitability")}
    write_archive(path, learner.CHECKPOINT, CHECKPOINT_FORMAT, header, learner.state())


def _restore(learner: Learner, run: Run, path: Path) -> None:
    header, arrays = read_archive(path, learner.CHECKPOINT, CHECKPOINT_FORMAT)
    try:
        run.steps, run.seconds = int(header["steps"]), float(header["seconds"])
        scores = [Score(*score) for score in header["scores"]]
        run.scores = [score._replace(opponent=public_name(score.opponent)) for score in scores]
        run.exploitability = [Score(*score) for score in header.get("exploitability", ())]
        learner.restore(arrays, run)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise damaged(path, learner.CHECKPOINT, error) from None
    if run.scores != scores:  # releases 0.1 and 0.2 kept programs' whole commands
        _save(learner, run, path)
