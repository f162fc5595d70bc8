"""Reading the hands of a file or a folder, in whichever format each file has."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from omaha_env.checks import shown
from omaha_env.files import NotText, decoded, read_text
from omaha_env.histories.errors import HandError, Skipped
from omaha_env.histories.folders import files_in
from omaha_env.histories.ohh import reading as ohh
from omaha_env.histories.other_formats import NO_FORMAT, first_other
from omaha_env.histories.phh import sections as phh
from omaha_env.histories.phh.fields import replay_fields
from omaha_env.histories.pokerstars import reading as pokerstars
from omaha_env.histories.record import Entry
from omaha_env.histories.replay import Replay
from omaha_env.histories.sites.recording import replay_site_hand
from omaha_env.limits import MAX_HISTORY_BYTES

HANDS_AT_A_TIME = 32
"""A stage of the work runs faster over several hands, as its code stays in the processor's caches."""
_ERRORS_LISTED, _HEAD_LENGTH, _LARGE_FILE_BYTES = 10, 2**16, 2**22
_PHH_SUFFIXES = (".phh", ".phhs")

Handler: TypeAlias = Callable[[HandError], object]
Progress: TypeAlias = Callable[[float, float], object]


class _Format(NamedTuple):
    recognises: Callable[[str], bool]
    """Given the start of a file."""
    entries: Callable[[str], Iterator[Entry[Any]]]
    replay: Callable[[Any, str, str], Replay]
    """Given an entry's hand, the file and the label."""
    numbered: str = "action"
    """What its errors count."""


_PHH = _Format(phh.recognises, phh.entries, replay_fields)
_FORMATS = (
    _PHH,
    _Format(ohh.recognises, ohh.entries, replay_site_hand),
    _Format(pokerstars.recognises, pokerstars.entries, replay_site_hand, "line"),
)


class _Found(NamedTuple):
    """An entry of some file, not yet replayed."""

    file: str
    label: str
    hand: Any
    done: float
    """The share of the reading that it brings to an end."""
    format: _Format = _PHH

    def replay(self, unfinished: bool) -> Replay:
        try:
            if isinstance(self.hand, HandError):
                raise self.hand
            replay = self.format.replay(self.hand, self.file, self.label)
            if replay.unfinished and not unfinished:
                raise HandError(replay.unfinished)
            return replay
        except ValueError as error:
            fault = error if isinstance(error, HandError) else HandError(str(error))
        raise type(fault)(fault.reason, fault.action, self.file, self.label, self.format.numbered)


def read(
    path: str | os.PathLike[str],
    *,
    unfinished: bool = False,
    on_error: Handler | None = None,
    on_skip: Handler | None = None,
    progress: Progress | None = None,
) -> Iterator[Replay]:
    """Replay the hands of a file or a folder one by one, checking every action and the stated result.

    A bad hand never stops the rest. It goes to `on_error`, or else is raised once the good hands have been read.
    A hand with no result counts as bad, unless `unfinished` is true. `on_skip` hears of a site's other games and
    cancelled hands, and of a folder's other files. `progress` gets the work done and the total.
    """
    return _replays(_in_path(os.fspath(path)), unfinished, on_error, on_skip, progress)


def read_together(
    paths: Iterable[str | os.PathLike[str]],
    unfinished: bool,
    on_error: Handler,
    on_skip: Handler | None,
    progress: Progress | None,
) -> Iterator[Replay]:
    """Like `read`, with each file once however it is reached, and in an order that does not depend on that of `paths`.

    PHH comes last, since a site's own record of the same hand says more.
    """
    found = []
    for path in paths:
        found += [(True, str(file)) for file in files_in(path)] or [(False, os.fspath(path))]
    files = {os.path.realpath(file): (file, in_folder) for in_folder, file in sorted(found, reverse=True)}
    order = sorted(files, key=lambda real: (real.lower().endswith(_PHH_SUFFIXES), Path(real)))
    return _replays(_in_files([files[real] for real in order]), unfinished, on_error, on_skip, progress)


def read_hand(path: str | os.PathLike[str], hand: str | int | None = None, *, unfinished: bool = True) -> Replay:
    """Replay the hand that has the label or the site's number `hand`, or else the first. It may be `unfinished`."""
    labels, last, skip = list[str](), "", None
    for found in _in_path(os.fspath(path)):
        last = found.label or "1"
        if hand is None or last == str(hand).lstrip("#"):
            try:
                return found.replay(unfinished)
            except Skipped as error:
                skip = skip or error
        if len(labels) <= _ERRORS_LISTED:
            labels.append(last)
    choices = ", ".join(labels) if len(labels) <= _ERRORS_LISTED else f"{labels[0]} to {last}"
    raise skip or HandError(f"there is no hand {shown(hand)}; choose from {choices}", None, os.fspath(path))


def _replays(
    hands: Iterable[_Found],
    unfinished: bool,
    on_error: Handler | None,
    on_skip: Handler | None,
    progress: Progress | None,
) -> Iterator[Replay]:
    errors, bad = list[HandError](), 0
    for found in hands:
        try:
            yield found.replay(unfinished)
        except Skipped as skip:
            if on_skip:
                on_skip(skip.with_traceback(None))
        except HandError as error:
            if on_error:
                on_error(error.with_traceback(None))
            elif (bad := bad + 1) <= _ERRORS_LISTED:
                errors.append(error.with_traceback(None))
        if progress:
            progress(found.done, 1)
    if bad == 1:
        raise errors[0]
    if bad:
        raise ValueError("\n".join([f"{bad:,} hands are bad:", *map(str, errors)]))


def _in_path(path: str) -> Iterator[_Found]:
    """A file or a folder that cannot be read at all is refused at once."""
    if files := files_in(path):
        return _in_files([(str(file), True) for file in files])
    return _in_text(path, *_opened(path, in_folder=False))


def _in_files(files: list[tuple[str, bool]]) -> Iterator[_Found]:
    """Each comes with whether it was found in a folder. One that cannot be read does not stop the rest."""
    for index, (file, in_folder) in enumerate(files):
        try:
            for found in _in_text(file, *_opened(file, in_folder)):
                yield found._replace(done=(index + found.done) / len(files))
        except HandError as error:
            yield _Found(file, "", error, (index + 1) / len(files))


def _in_text(file: str, text: str, format: _Format) -> Iterator[_Found]:
    entry, unread = None, format.entries(text)
    for entry in chain.from_iterable(iter(lambda: [*islice(unread, HANDS_AT_A_TIME)], [])):
        yield _Found(file, entry.label, entry.hand, entry.end / len(text), format)
    if entry is None:
        raise HandError("there are no hands in this file", None, file)


def _opened(file: str, in_folder: bool) -> tuple[str, _Format]:
    """A file's text and its format. A folder may hold anything, so its other files are skipped and not refused."""
    if os.path.isdir(file) and os.access(file, os.R_OK):  # noqa: PTH112 (it never raises)
        if in_folder:
            raise Skipped("this is a link to a folder above the one that was given", None, file)
        raise HandError("there are no files in this folder", None, file)
    is_named_phh = Path(file).suffix.lower() in _PHH_SUFFIXES
    may_skip = in_folder and not is_named_phh
    if may_skip and (reason := _refusal_if_large(file)):
        raise Skipped(reason, None, file)
    try:
        text = read_text(file, MAX_HISTORY_BYTES, "; split it between two hands, and give the folder of the parts")
    except ValueError as error:
        kind = Skipped if may_skip and isinstance(error, NotText) else HandError
        raise kind(str(error).replace(file, "the file", 1), None, file) from None
    text = text.replace("\n\ufeff", "\n")  # files joined together keep their byte-order marks
    format = _format_of(head := text[:_HEAD_LENGTH])
    if isinstance(format, _Format):
        return text, format
    if format == NO_FORMAT and not may_skip and (is_named_phh or phh.may_be_toml(head)):
        return text, _PHH  # whose reader says what is missing
    raise (Skipped if may_skip else HandError)(format, None, file)


def _format_of(head: str) -> _Format | str:
    """Or else why it is not read. What comes first decides, since a player's name may look like another format."""
    for part in (phh.before_first_key(head), head):
        end, refusal = first_other(part)
        if found := next((format for format in _FORMATS if format.recognises(part[:end])), refusal):
            return found
    return NO_FORMAT


def _refusal_if_large(file: str) -> str | None:
    """Told by its start, so that a tracker's database or a film is not read whole."""
    try:
        with Path(file).open("rb") as data:
            is_large = Path(file).stat().st_size > _LARGE_FILE_BYTES
            format = _format_of(decoded(data.read(_HEAD_LENGTH))) if is_large else None
    except OSError:
        return None
    return format if isinstance(format, str) else None
