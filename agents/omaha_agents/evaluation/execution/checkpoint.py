"""A folder that keeps every finished chunk, so that interrupted work goes on where it stopped."""

import collections
import contextlib
import hashlib
import itertools
import json
import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from omaha_agents.commands import public_name
from omaha_agents.evaluation.entrants import Entrant
from omaha_agents.evaluation.execution.chunks import Job, Outcome
from omaha_agents.evaluation.execution.contest import Contest
from omaha_agents.evaluation.execution.fingerprint import fingerprint, is_other_search, is_same_agent
from omaha_agents.evaluation.results import Settings
from omaha_agents.evaluation.results.totals import MatchTotals
from omaha_agents.evaluation.schedule import Log, Schedule
from omaha_agents.policies.pretrained import FIRST_GENERATION, newest_generation
from omaha_env import Rules
from omaha_env.checks import shown
from omaha_env.files import atomic_write, read_text
from omaha_env.game.rules import REAL_TABLE_FIELDS, Game

CHECKPOINT_FORMAT = 2
"""It also rises when a seed comes to give other figures, so that two methods are never mixed."""
_SETTINGS_FILE = "settings.json"
_MAX_FILE_BYTES = 2**24


class Checkpoint:
    """It holds `settings.json`, and a file for each chunk. A damaged or misplaced chunk is played again."""

    def __init__(
        self,
        folder: str | os.PathLike[str],
        entrants: Sequence[Entrant],
        settings: Settings,
        contests: Sequence[Contest],
    ) -> None:
        self._folder = Path(folder)
        wanted = (
            {"session_hands": None}
            | settings.to_dict()
            | {
                "agents": [entrant.name for entrant in entrants],
                "hands": contests[0].most_hands,
                "line-ups": [list(contest.lineup) for contest in contests],
                "actions": " and ".join(dict.fromkeys(repr(entrant.agent.menu) for entrant in entrants)),
            }
        )
        methods = [[contest.settings.reruns, contest.settings.session_hands] for contest in contests]
        wanted["reruns and sessions by match"] = methods if methods.count(methods[0]) < len(methods) else None
        prints, path = [fingerprint(entrant) for entrant in entrants], self._folder / _SETTINGS_FILE
        found = _saved(folder)
        if found:
            saved = _without_arguments(found)
            self._check_same(saved, wanted, prints, entrants)
        else:
            self._make_folder()
            saved = {"settings": wanted, "fingerprints": prints, "pretrained": newest_generation(settings.rules)}
            _write(path, saved)
        if not os.access(self._folder, os.W_OK):
            raise PermissionError(f"cannot write to the checkpoint folder {self._folder}")
        if found and saved != found:
            _write(path, saved)
        self._identity = _identity(saved)
        self._retired = {
            place for place, old in enumerate(saved["fingerprints"]) if is_other_search(old, prints[place])
        }
        if _is_first_release(saved):
            self._drop_twins()

    def jobs_of(self, contest: Contest) -> Iterator[Job]:
        """All of them, or only the finished ones if an agent of the contest no longer plays as it did."""
        is_retired = self._retired & {*contest.lineup}
        return itertools.takewhile(lambda job: not is_retired or self.load(job), contest.jobs())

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
        try:
            saved = _read(self._path(job))
        except ValueError:
            return None
        is_own = saved["chunk"] == self._mark(job) if "chunk" in saved else self._seems_own(job, saved)
        if not is_own:
            return None
        return Outcome(MatchTotals.from_dict(saved if "slips" in saved else _from_format_1(saved, job.schedule)), [])

    def save(self, job: Job, result: Outcome) -> None:
        _write(self._path(job), result.totals.to_dict() | {"chunk": self._mark(job)})

    def _mark(self, job: Job) -> str:
        """Which chunk of which checkpoint this is, so that a file from elsewhere is not taken for it."""
        return f"{self._path(job).stem} of {self._identity}"

    def _seems_own(self, job: Job, saved: dict[str, Any]) -> bool:
        """The first release wrote no marks. Its chunk must at least hold this job's hands."""
        deals = len(job.hands) // len(job.lineup)
        return saved["winnings"][0] == deals and all(number in job.hands for _, number, _ in saved["largest"])

    def _drop_twins(self) -> None:
        """Of two unmarked chunks that are alike, one is a copy, and nothing tells which."""
        by_content = collections.defaultdict(list)
        for path in self._folder.glob("agents-*.json"):
            with contextlib.suppress(ValueError):
                by_content[_digest(_read(path))].append(path)
        for paths in by_content.values():
            for path in paths if len(paths) > 1 else ():
                path.unlink()

    def _path(self, job: Job) -> Path:
        return self._folder / f"agents-{'-'.join(map(str, job.lineup))}-from-{job.hands.start + 1}.json"

    def _make_folder(self) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OSError(error.errno, f"cannot make the checkpoint folder {self._folder}: {error.strerror}") from None
        if any(not path.name.startswith(".") for path in self._folder.iterdir()):
            raise ValueError(f"{self._folder} holds other files, and no checkpoint: name a new or an empty folder")

    def _check_same(
        self, saved: dict[str, Any], wanted: dict[str, Any], prints: list[dict[str, Any]], entrants: Sequence[Entrant]
    ) -> None:
        advice, defaults = "or name another folder to start afresh", {"carry_stacks": False, "on_illegal": "raise"}
        defaults |= {name: getattr(Rules, name) for name in REAL_TABLE_FIELDS}  # `to_dict` leaves out the unset ones
        old, new = (
            defaults | each | Rules.from_dict(each["rules"]).to_dict() | {"rules": None}
            for each in (saved["settings"], wanted)
        )
        for name, value in new.items():
            if old.get(name) != value:
                raise ValueError(
                    f"the checkpoint in {self._folder} was played with {name} {shown(old.get(name))}, "
                    f"not {shown(value)}: give the same settings, {advice}"
                )
        for entrant, before, now in zip(entrants, saved["fingerprints"], prints, strict=True):
            if not is_other_search(before, now) and not is_same_agent(before, now, entrant):
                raise ValueError(
                    f"agent {entrant.name!r} has changed since the checkpoint in {self._folder} was begun: "
                    f"restore it, {advice}"
                )


class CheckpointDefaults(NamedTuple):
    """What names and defaults meant when a checkpoint was begun."""

    pretrained: str | None = None
    by_first_release: bool = False

    @classmethod
    def of(cls, folder: str | os.PathLike[str] | None) -> Self:
        saved = _saved(folder)
        return cls(saved.get("pretrained", FIRST_GENERATION), _is_first_release(saved)) if saved else cls()

    def game(self, given: "Game | None") -> "Game | None":
        """The first release's default was always plo."""
        return "plo" if given is None and self.by_first_release else given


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


def _identity(saved: dict[str, Any]) -> str:
    return saved.get("identity") or _digest(saved)[:16]


def _without_arguments(saved: dict[str, Any]) -> dict[str, Any]:
    """Releases 0.1 and 0.2 kept programs' whole commands. The chunks are marked with a digest of that, which stays."""
    settings = saved["settings"] | {"agents": list(map(public_name, saved["settings"]["agents"]))}
    return saved if settings == saved["settings"] else saved | {"settings": settings, "identity": _identity(saved)}


def _is_first_release(saved: dict[str, Any]) -> bool:
    return "pretrained" not in saved


def _saved(folder: str | os.PathLike[str] | None) -> dict[str, Any] | None:
    if folder is None or not os.path.exists(path := Path(folder, _SETTINGS_FILE)):  # noqa: PTH110 (it never raises)
        return None
    return _read(path)


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _write(path: Path, content: dict[str, Any]) -> None:
    with atomic_write(path) as file:
        file.write(json.dumps({"format": CHECKPOINT_FORMAT, "sha256": _digest(content), "content": content}).encode())


def _read(path: Path) -> dict[str, Any]:
    text = read_text(path, _MAX_FILE_BYTES)
    try:
        saved = json.loads(text)
        version = saved["format"]
        is_whole = version not in (1, CHECKPOINT_FORMAT) or saved["sha256"] == _digest(saved["content"])
    except (ValueError, KeyError, TypeError, RecursionError):
        is_whole = False
    if not is_whole:
        raise ValueError(f"{path} is damaged, or is not a checkpoint's: name another folder to start afresh")
    if version not in (1, CHECKPOINT_FORMAT):
        raise ValueError(f"{path} has format {shown(version)}; this release resumes formats up to {CHECKPOINT_FORMAT}")
    return saved["content"]
