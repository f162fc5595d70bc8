"""A run's folder: who may write there, and its records."""

import contextlib
import json
import os
import platform
import re
import shutil
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

import tomli_w

from omaha_agents.policies.pretrained import FIRST_GENERATION, GENERATIONS
from omaha_agents.policies.stored import POLICY_FILE
from omaha_agents.runs.config import CONFIG_FORMAT, RunConfig
from omaha_agents.shell import command_line
from omaha_env.extras import require
from omaha_env.files import atomic_write

RUN_FORMAT = 1
CONFIG_FILE = "config.toml"
_LOCK_FILE = ".lock"
_HEADING = "# The settings of a {} run, as `omaha {}` recorded them."
_ANY_HEADING = re.compile(_HEADING.format(r"\w+", r"(\w+)").encode())
_MAY_CHANGE = ("steps", "minutes", "device", "threads", "target", "matches", "game")  # the rules speak for the game
_PACKAGES = ("omaha-env", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib")


class RunFolder:
    def __init__(self, path: str | os.PathLike[str], resume: bool = False, overwrite: bool = False) -> None:
        self.path, self._resume, self._overwrite = Path(path), resume, overwrite
        self.config = self.path / CONFIG_FILE
        self.record = self.path / "run.json"
        self.checkpoint = self.path / "checkpoint.npz"
        self.policy = self.path / POLICY_FILE
        self.curve = self.path / "curve.png"
        self.logs = self.path / "tensorboard"

    def holds_run(self) -> bool:
        """A config.toml that somebody else wrote does not count."""
        return self._command() is not None

    def resumes(self) -> bool:
        """Whether the run will go on from a checkpoint."""
        return self._resume and self.checkpoint.exists()

    def pretrained(self) -> str | None:
        """The generation that `pretrained` has meant so far, in a run that resumes."""
        record = self._read_record() if self.resumes() else {}
        meaning = record.get("pretrained", FIRST_GENERATION) if record else None
        return meaning if meaning in list(GENERATIONS) else None

    def is_finished(self) -> bool:
        return self._read_record().get("finished") is True

    def check_kind(self, kind: type[RunConfig]) -> None:
        if (command := self._command()) != kind.COMMAND:
            raise ValueError(
                f"the run in {self.path} was made by `omaha {command}`, so `omaha {kind.COMMAND}` cannot continue it"
                + f"; {command_line(['--from', self.path])} starts a new run from its policy"
                * (kind.COMMAND == "solve")
            )

    def check_free(self, config: RunConfig) -> None:
        """Refuse a folder whose contents this run would spoil."""
        if self._resume and self._overwrite:
            raise ValueError("a run is either resumed or overwritten, not both")
        if self.path.exists() and not self.path.is_dir():
            raise ValueError(f"{self.path} is a file, and a run needs a folder")
        if not self.holds_run():
            if self.path.exists() and set(self.path.iterdir()) - {self.path / _LOCK_FILE, *self._drafts()}:
                raise ValueError(f"{self.path} holds files that are not a run's: choose an empty or new folder")
        elif self._resume:
            self._check_same(config)
            if self.policy.exists() and not self.checkpoint.exists():
                raise ValueError(f"{self.checkpoint} is gone, so the run cannot resume; its policy can still play")
        elif not self._overwrite:
            raise ValueError(
                f"{self.path} already holds a run: continue it with --resume, replace it with --overwrite, "
                "or choose another --out"
            )

    @contextlib.contextmanager
    def claimed(self, config: RunConfig) -> Iterator[None]:
        """Make the folder, keep other runs out of it, and clear away what a kill or `overwrite` leaves unwanted."""
        filelock = require("filelock", "train")
        self.path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path / _LOCK_FILE, timeout=0)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise ValueError(f"another process is training in {self.path}") from None
        try:
            self.check_free(config)
            for draft in self._drafts():
                draft.unlink()
            if self._overwrite:
                for file in (self.policy, self.checkpoint, self.record, self.curve):
                    file.unlink(missing_ok=True)
                shutil.rmtree(self.logs, ignore_errors=True)
            yield
        finally:
            lock.release()

    def write_config(self, config: RunConfig) -> None:
        heading = _HEADING.format(config.ACTIVITY, config.COMMAND)
        with atomic_write(self.config) as file:
            file.write(f"{heading}\n{tomli_w.dumps({'format': CONFIG_FORMAT, **config.to_dict()})}".encode())

    def write_record(self, record: dict[str, Any]) -> None:
        with atomic_write(self.record) as file:
            file.write(json.dumps({"format": RUN_FORMAT, **record}, indent=1).encode() + b"\n")

    def _read_record(self) -> dict[str, Any]:
        with contextlib.suppress(OSError, ValueError, TypeError):
            return dict(json.loads(self.record.read_bytes()))
        return {}

    def _command(self) -> str | None:
        if not self.config.is_file():
            return None
        with self.config.open("rb") as file:
            heading = _ANY_HEADING.fullmatch(file.readline(200).strip())
        return heading[1].decode() if heading else None

    def _drafts(self) -> list[Path]:
        files = (self.config, self.record, self.checkpoint, self.policy, self.curve)
        return [draft for file in files for draft in self.path.glob(f".{file.name}.*.part")]

    def _check_same(self, config: RunConfig) -> None:
        self.check_kind(type(config))
        then, now = (
            _flat(each.to_dict() | {"rules": each.game_rules().to_dict()})
            for each in (config.load(self.config), config)
        )
        changes = [
            f"{key} was {then.get(key, 'not set')} and is now {now.get(key, 'not set')}"
            for key in then | now
            if then.get(key) != now.get(key) and key.partition(".")[0] not in _MAY_CHANGE
        ]
        if changes:
            raise ValueError(
                f"the run in {self.path} has other settings: {'; '.join(changes)}. "
                f"`{command_line(['omaha', config.COMMAND, self.path, '--resume'])}` continues it with its own"
            )


def versions() -> dict[str, str]:
    found = {"python": platform.python_version(), "platform": f"{platform.system()} {platform.machine()}"}
    for package in _PACKAGES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    return found


def _flat(settings: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
