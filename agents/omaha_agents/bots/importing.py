"""Finding the bot that `module:attribute` or `file.py:attribute` names."""

import hashlib
import importlib
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from omaha_agents.agent import BOT_FAULTS, described
from omaha_env.checks import unknown

_imported_here: set[str] = set()


class BotFile(NamedTuple):
    """It keeps the text, so that an edit does not change a match that is under way."""

    path: Path
    text: bytes
    attribute: str
    package: str = ""

    def bot(self, seat: int | None = None) -> Any:
        """The file is run once for each seat, which so has globals and class attributes of its own."""
        return _found(f"{self.path}:{self.attribute}", partial(_import_file, self.path, self.text, seat, self.package))


def import_bot(spec: str) -> Any:
    """The object that `module:attribute` or `file.py:attribute` names."""
    if spec.rpartition(":")[0].endswith(".py") and (file := bot_file(spec)):
        return _found(spec, partial(_import_file, file.path, file.text, None))
    return _found(spec, partial(_import_module, spec.rpartition(":")[0]))


def bot_file(spec: str) -> BotFile | None:
    """None for a module that the user's own program imported, and so may have set up in ways that its file does not."""
    source, _, attribute = spec.rpartition(":")
    package = ""
    if source in _imported_here and source in sys.modules:
        source, package = sys.modules[source].__file__ or "", sys.modules[source].__package__ or ""
    if not source.endswith(".py"):
        return None
    if not (path := Path(source)).is_file():
        raise ValueError(f"cannot load agent {spec!r}: there is no file {source}")
    try:
        return BotFile(path.resolve(), path.read_bytes(), attribute, package)
    except OSError as error:
        raise ValueError(f"cannot load agent {spec!r}: {error.strerror}") from None


def _found(spec: str, module: Callable[[], ModuleType]) -> Any:
    source, _, attribute = spec.rpartition(":")
    try:
        found: Any = module()
    except BOT_FAULTS as error:
        raise ValueError(f"cannot load agent {spec!r}: {described(error)}") from error
    for name in attribute.split("."):
        if not hasattr(found, name):
            raise unknown(f"attribute of {source}", name, (each for each in dir(found) if not each.startswith("_")))
        found = getattr(found, name)
    return found


def _import_module(name: str) -> ModuleType:
    _add_to_path(Path.cwd())  # as `python -m` would; a console script does not
    is_new, module = name not in sys.modules, importlib.import_module(name)
    if is_new and getattr(module, "__file__", None):
        _imported_here.add(name)
    return module


def _import_file(path: Path, source: bytes, seat: int | None, package: str = "") -> ModuleType:
    # Named by its path and text, so that neither a namesake nor an earlier draft is taken for it.
    digest = hashlib.sha256(bytes(path) + source).hexdigest()[:12]
    name = f"omaha_bot_{digest}" if seat is None else f"omaha_bot_{digest}_seat_{seat}"
    if name not in sys.modules:
        if not package:
            _add_to_path(path.parent)
        module = sys.modules[name] = ModuleType(name)
        module.__file__, module.__package__ = str(path), package
        try:
            exec(compile(source, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _add_to_path(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
