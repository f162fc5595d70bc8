"""Reading the text files that people write, and writing files that are never left half done."""

import codecs
import contextlib
import errno
import io
import os
import re
import secrets
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from omaha_env.checks import shown, whole_number
from omaha_env.limits import MAX_CONFIG_BYTES, MAX_NESTING

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)

# tomllib's time and memory grow with the square of a dotted key's length, so such keys are refused before it runs.
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(f"(?:{_KEY_PART}){{{MAX_NESTING + 1}}}")

_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")

_PACKAGE = Path(__file__).parent
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
"""The project's configs/ folder. A wheel carries it inside the package."""


def read_text(path: str | os.PathLike[str], max_bytes: int) -> str:
    """A file's text with plain newlines, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    try:
        with Path(path).open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > max_bytes
            data = b"" if too_large else file.read(max_bytes + 1)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    if too_large or len(data) > max_bytes:
        raise ValueError(f"{path} is larger than the limit of {max_bytes:,} bytes")
    for encoding in _likely_encodings(data):
        with contextlib.suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if "\0" not in text:
                return text.replace("\r\n", "\n").replace("\r", "\n")
    raise ValueError(f"{path} is not a text file; save it as UTF-8")


def read_lines(path: str | os.PathLike[str], longest: int) -> Iterator[tuple[str, float]]:
    """The same line by line, each with the share of the file that has been read. A longer line comes in pieces."""
    try:
        with Path(path).open("rb") as file:
            size, encodings = os.fstat(file.fileno()).st_size, _likely_encodings(file.peek(4))
            # Of two encodings, each line takes the first that fits it.
            with io.TextIOWrapper(file, encodings[0], "surrogateescape" if encodings[1:] else "replace") as text:
                done = 0.0
                for count, line in enumerate(iter(partial(text.readline, longest), "")):
                    if not line.isascii() and _ESCAPED_BYTE.search(line):
                        line = line.encode(errors="surrogateescape").decode(encodings[-1], "replace")
                    if not count % 32:  # asking costs more than reading a line
                        done = min(file.tell() / (size or 1), 1)
                    yield line.removesuffix("\n"), done
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return (encoding,)
    if b"\0" in data[:2]:
        return ("utf-16-be" if data[0] == 0 else "utf-16-le",)
    return "utf-8", "cp1252"


def parse_toml(text: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    """Like `tomllib.loads`, but every failure is a ValueError that names its cause."""
    too_deep = ValueError(f"values are nested more than {MAX_NESTING} deep")
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        document = tomllib.loads(text, parse_float=parse_float)
    except RecursionError:
        raise too_deep from None
    except (ValueError, ArithmeticError) as error:
        place = re.search(r"line (\d+), column", str(error))
        line = ": " + shown(text.split("\n")[int(place[1]) - 1]) if place else ""
        raise ValueError(f"not valid TOML: {error}{line}") from None
    level: list[Any] = [document]
    for _ in range(MAX_NESTING + 1):
        members = (member for parent in level for member in (parent.values() if type(parent) is dict else parent))
        level = [member for member in members if type(member) in (dict, list)]
        if not level:
            return document
    raise too_deep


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
