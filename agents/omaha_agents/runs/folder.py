"""A run's folder: who may write there, and its records."""

import contextlib
import json
import os
import platform
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import tomli_w

from omaha_agents.loading import known_name, meant
from omaha_agents.policies.pretrained import FIRST_GENERATION, GENERATIONS, newest_generation
from omaha_agents.policies.stored import POLICY_FILE, StoredPolicy
from omaha_agents.runs.config import CONFIG_FORMAT, RunConfig
from omaha_agents.shell import command_line
from omaha_env.extras import require
from omaha_env.files import atomic_write

RUN_FORMAT = 1
CONFIG_FILE = "config.toml"
_LOCK_FILE = ".lock"
_UNSAVED, _SAVED = ".new-run", ".saved-run"
"""The folder of a run that replaces another, before and after its first checkpoint. The renaming is what counts."""
_HEADING = "# The settings of a {} run, as `omaha {}` recorded them."
_ANY_HEADING = re.compile(_HEADING.format(r"\w+", r"(\w+)").encode())
# The rules speak for the game, and the checkpoint for `exact`.
_MAY_CHANGE = ("steps", "minutes", "device", "threads", "target", "matches", "game", "exact")
_PACKAGES = ("omaha-env", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib")


class RunFolder:
    """Making one completes any replacement that a kill has cut short."""

    def __init__(self, path: str | os.PathLike[str], resume: bool = False, overwrite: bool = False) -> None:
        self.path, self._resume, self._overwrite = Path(path), resume, overwrite
        self._events = f"events.out.tfevents.{time.time_ns()}"  # new, since a kill may have torn the end of the last
        self._write_in(self.path)
        if (self.path / _SAVED).is_dir():
            with self._locked():
                self._move_in()

    def holds_run(self) -> bool:
        """A config.toml that somebody else wrote does not count."""
        return self._command() is not None

    def resumes(self) -> bool:
        """Whether the run will go on from a checkpoint."""
        return self._resume and self.checkpoint.exists()

    def pretrained(self, config: RunConfig) -> str | None:
        """The generation that `pretrained` means. A run that resumes keeps the one that it began with."""
        record = self._read_record() if self.resumes() else {}
        meaning = record.get("pretrained", FIRST_GENERATION) if record else None
        return meaning if meaning in list(GENERATIONS) else newest_generation(config.game_rules())

    def is_finished(self) -> bool:
        return self._read_record().get("finished") is True

    def check_kind(self, kind: type[RunConfig]) -> None:
        if (command := self._command()) != kind.COMMAND:
            raise ValueError(
                f"the run in {self.path} was made by `omaha {command}`, so `omaha {kind.COMMAND}` cannot continue it"
                f"; {command_line(['--from', self.path])} starts a new run from its policy"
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
        """Make the folder, keep other runs out of it, and clear away what a kill has left.

        A run that is to be overwritten stays whole until `replace_old_run`. Till then the new one writes elsewhere.
        """
        self.path.mkdir(parents=True, exist_ok=True)
        with self._locked():
            self._move_in()
            self.check_free(config)
            for draft in self._drafts():
                draft.unlink()
            shutil.rmtree(unsaved := self.path / _UNSAVED, ignore_errors=True)
            try:
                if self._overwrite and self.holds_run():
                    unsaved.mkdir()
                    self._write_in(unsaved)
                    if any(map(self._is_own_policy, config.opponents)):
                        StoredPolicy.load(self.path).save(self._replaced_policy)
                yield
            finally:
                shutil.rmtree(unsaved, ignore_errors=True)

    @property
    def is_replacing(self) -> bool:
        return self.config.parent != self.path

    def replace_old_run(self) -> None:
        """Call it once the new run has saved."""
        if self.is_replacing:
            self.config.parent.rename(self.path / _SAVED)
            self._write_in(self.path)
            self._move_in()

    def opponent(self, name: str, config: RunConfig) -> str:
        """What that name stood for when the run began, even if it is the run that this one has replaced."""
        is_replaced = self.resumes() and self._replaced_policy.exists() and self._is_own_policy(name)
        return str(self._replaced_policy) if is_replaced else meant(name, self.pretrained(config))

    def write_config(self, config: RunConfig) -> None:
        heading = _HEADING.format(config.ACTIVITY, config.COMMAND)
        with atomic_write(self.config) as file:
            file.write(f"{heading}\n{tomli_w.dumps({'format': CONFIG_FORMAT, **config.public()})}".encode())

    def write_record(self, record: dict[str, Any]) -> None:
        with atomic_write(self.record) as file:
            file.write(json.dumps({"format": RUN_FORMAT, **record}, indent=1).encode() + b"\n")

    def write_scalars(self, steps: int, scalars: Mapping[str, float]) -> None:
        """Append one event for TensorBoard. Its own writer uses a thread, where a full disk would not stop the run."""
        from tensorboard.compat.proto.event_pb2 import Event
        from tensorboard.summary.writer.record_writer import RecordWriter

        values = [{"tag": tag, "simple_value": value} for tag, value in scalars.items()]
        event, path = Event(wall_time=time.time(), step=steps, summary={"value": values}), self.logs / self._events
        try:
            self.logs.mkdir(exist_ok=True)
            with path.open("ab") as file:
                RecordWriter(file).write(event.SerializeToString())
        except OSError as error:
            raise OSError(error.errno, f"cannot write {path}: {error.strerror}") from None

    def _write_in(self, home: Path) -> None:
        self.config = home / CONFIG_FILE
        self.record = home / "run.json"
        self.checkpoint = home / "checkpoint.npz"
        self.policy = home / POLICY_FILE
        self.curve = home / "curve.png"
        self.logs = home / "tensorboard"
        self._replaced_policy = home / "replaced-policy.npz"

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        filelock = require("filelock", "train")
        lock = filelock.FileLock(self.path / _LOCK_FILE, timeout=0)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise ValueError(f"another process is training in {self.path}") from None
        try:
            yield
        finally:
            lock.release()

    def _move_in(self) -> None:
        """It can be repeated from any point. The folder has a whole policy at all times."""
        if not (saved := self.path / _SAVED).is_dir():
            return
        if (saved / CONFIG_FILE).exists():  # it moves first, so the files here are still the old run's
            shutil.rmtree(self.logs, ignore_errors=True)
            for file in (self.curve, self.record, self.checkpoint, self._replaced_policy):
                file.unlink(missing_ok=True)
            (saved / CONFIG_FILE).replace(self.config)
        for file in [path for path in sorted(saved.rglob("*")) if path.is_file()]:
            target = self.path / file.relative_to(saved)
            target.parent.mkdir(exist_ok=True)
            file.replace(target)
        shutil.rmtree(saved)

    def _is_own_policy(self, name: str) -> bool:
        own = map(os.path.realpath, (self.path, self.path / POLICY_FILE))
        return not known_name(name) and os.path.realpath(os.path.expanduser(name)) in own  # noqa: PTH111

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
            _flat(each.public() | {"rules": each.game_rules().to_dict()}) for each in (config.load(self.config), config)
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
