"""Reading the text files that people write, and writing files that are never left half done."""

import contextlib
import errno
import logging
import os
import re
import secrets
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import toml_rs

from omaha_env.checks import shown, whole_number
from omaha_env.limits import MAX_CONFIG_BYTES, MAX_NESTING

# tomllib's time and memory grow with the square of a dotted key's length, so such keys are refused before it runs.
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?>(?:[^"\\\n]|\\.)*)"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(f"(?:{_KEY_PART}){{{MAX_NESTING + 1}}}")
_NESTING = frozenset([dict, list])
_SMALL_LENGTH, _FEW_BRACKETS = 2**12, 100
_SAMPLE_LENGTH = 256

_PACKAGE = Path(__file__).parent
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
"""The project's configs/ folder. A wheel carries it inside the package."""


logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # or it prints a warning of its own for an empty file


class NotText(ValueError):
    """A file of another kind, such as a picture."""


def read_text(path: str | os.PathLike[str], max_bytes: int, if_larger: str = "") -> str:
    """A file's `decoded` text. `if_larger` ends the error for one that is over the limit."""
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            data = b"" if size > max_bytes else file.read(size or max_bytes + 1)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    if max(size, len(data)) > max_bytes:
        raise ValueError(f"{path} is larger than the limit of {max_bytes:,} bytes{if_larger}")
    if "\0" in (text := decoded(data))[:_SAMPLE_LENGTH]:
        raise NotText(f"{path} is not a text file, or is UTF-16 with no byte-order mark; save it as UTF-8")
    return text


def decoded(data: bytes) -> str:
    """With plain newlines, from UTF-8 or Windows-1252, or from UTF-16 or UTF-32 with a byte-order mark."""
    from bs4 import UnicodeDammit  # slow to import, and many processes read no file

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    """Like `tomllib.loads` and far faster, but every failure is a ValueError that names its cause."""
    too_deep = f"values are nested more than {MAX_NESTING} deep"
    try:
        document = _toml_document(text, parse_float)
    except RecursionError:
        raise ValueError(too_deep) from None
    except (ValueError, ArithmeticError) as error:
        place = re.search(r"line (\d+), column", str(error))
        line = ": " + shown(text.split("\n")[int(place[1]) - 1]) if place else ""
        raise ValueError(f"not valid TOML: {error}{line}") from None
    if _is_deeper(document, MAX_NESTING):
        raise ValueError(too_deep)
    return document


def _toml_document(text: str, parse_float: Callable[[str], Any]) -> dict[str, Any]:
    """Deep nesting crashes the compiled parser and vast numbers stall it. So tomllib takes large texts, and errors."""
    if len(text) <= _SMALL_LENGTH and text.count("[") + text.count("{") <= _FEW_BRACKETS:
        with contextlib.suppress(ValueError):
            return toml_rs.loads(text, parse_float=parse_float, toml_version="1.0.0")
    if _LONG_KEY.search(text):
        raise RecursionError
    return tomllib.loads(text, parse_float=parse_float)


def _is_deeper(document: dict[str, Any], levels: int) -> bool:
    level: list[Any] = [document.values()]
    for _ in range(levels + 1):
        parents = [members for members in level if not _NESTING.isdisjoint(map(type, members))]
        if not parents:
            return False
        inner = [member for members in parents for member in members if type(member) in _NESTING]
        level = [member.values() if type(member) is dict else member for member in inner]
    return True


def read_config(path: str | os.PathLike[str], newest_format: int) -> dict[str, Any]:
    """The settings in a TOML file, after checking and removing its optional `format` version."""
    text = read_text(path, MAX_CONFIG_BYTES)
    try:
        settings = parse_toml(text)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if not settings:
        raise ValueError(f"{path} holds no settings")
    version = whole_number(f"{path}: format", settings.pop("format", 1), 1)
    if version > newest_format:
        raise ValueError(f"{path} has format {version!r}; this release reads formats up to {newest_format}")
    return settings


@contextlib.contextmanager
def atomic_write(path: str | os.PathLike[str], durable: bool = True) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of `path` only once the block has ended well.

    If `durable`, it is on the disk by then, which a power cut would otherwise undo.
    """
    target = Path(path)
    draft = None
    try:
        if target.exists() and not target.is_file():  # a device or pipe must not be replaced
            with target.open("wb") as file:
                yield file
            return
        target = target.resolve()
        draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
        with draft.open("xb") as file:
            yield file
            file.flush()
            if durable:
                os.fsync(file.fileno())
        draft.replace(target)
        if durable:
            sync_folder(target.parent)
    except OSError as error:
        if error.errno is None or error.filename not in (None, str(draft), str(target)):
            raise
        raise OSError(error.errno, f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft:
            with contextlib.suppress(OSError):
                draft.unlink()


def sync_folder(folder: Path) -> None:
    """Put a folder's names on the disk, which syncing the files that bear them does not."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EINVAL, errno.ENOTSUP):  # Windows and some file systems cannot
            raise
