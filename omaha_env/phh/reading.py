"""Reading the hands of a file or a folder, in whichever format each file has."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, NoReturn, TypeAlias

from omaha_env.checks import shown
from omaha_env.files import read_lines, read_text
from omaha_env.history.errors import HandError
from omaha_env.history.replay import Replay
from omaha_env.limits import MAX_PHH_BYTES, MAX_PHH_HAND_CHARACTERS
from omaha_env.phh.folders import files_in
from omaha_env.phh.record import replay_fields
from omaha_env.phh.sections import sections
from omaha_env.sites import ohh, pokerstars
from omaha_env.sites.hand import SiteHand, Skipped
from omaha_env.sites.recording import replay_site_hand

HANDS_AT_A_TIME = 32
"""A stage of the work runs faster over several hands, as its code stays in the processor's caches."""
_ERRORS_LISTED, _HEAD_CHARACTERS = 10, 2**16
_PHH_SUFFIXES = (".phh", ".phhs")
_PHH_FIELD = re.compile(r"""^[ \t]*["']?(variant|starting_stacks|actions)["']?[ \t]*=""", re.MULTILINE)
_NO_FORMAT = "this is not PHH, Open Hand History, or the text of PokerStars or GGPoker"

Handler: TypeAlias = Callable[[HandError], object]


class _Skip(HandError):
    """What is no hand of Omaha, and so no fault."""


class _Entry(NamedTuple):
    file: str
    label: str
    replay: Callable[[], Replay]
    done: float
    """The share of the reading that it brings to an end."""
    numbered: str = "action"
    """What its errors count."""


def read(
    path: str | os.PathLike[str],
    *,
    unfinished: bool = False,
    on_error: Handler | None = None,
    on_skip: Handler | None = None,
    progress: Callable[[float, float], object] | None = None,
) -> Iterator[Replay]:
    """Replay the hands of a file or a folder one by one, checking every action and the stated result.

    A bad hand never stops the rest. It goes to `on_error`, or else is raised once the good hands have been read.
    A hand with no result counts as bad, unless `unfinished` is true. `on_skip` hears of a site's other games and
    cancelled hands, and of a folder's other files. `progress` gets the work done and the total.
    """
    return _replays(_entries(os.fspath(path)), unfinished, on_error, on_skip, progress)


def read_together(
    paths: Iterable[str | os.PathLike[str]],
    unfinished: bool,
    on_error: Handler,
    on_skip: Handler,
    progress: Callable[[float, float], object] | None,
) -> Iterator[Replay]:
    """Like `read`, with each file once however it is reached, and in an order that does not depend on that of `paths`.

    PHH comes last, since a site's own record of the same hand says more.
    """
    found = []
    for path in paths:
        inside = files_in(path)
        found += [(True, str(file)) for file in inside] or [(False, os.fspath(path))]
    files = {os.path.realpath(file): (file, in_folder) for in_folder, file in sorted(found, reverse=True)}
    order = sorted(files, key=lambda real: (real.lower().endswith(_PHH_SUFFIXES), Path(real)))
    return _replays(_entries_of([files[real] for real in order]), unfinished, on_error, on_skip, progress)


def _replays(
    entries: Iterable[_Entry],
    unfinished: bool,
    on_error: Handler | None,
    on_skip: Handler | None,
    progress: Callable[[float, float], object] | None,
) -> Iterator[Replay]:
    errors: list[HandError] = []
    bad = 0
    for entry in entries:
        try:
            yield _replay(entry, unfinished)
        except _Skip as skip:
            if on_skip:
                on_skip(skip.with_traceback(None))
        except HandError as error:
            if on_error:
                on_error(error.with_traceback(None))
            elif (bad := bad + 1) <= _ERRORS_LISTED:
                errors.append(error.with_traceback(None))
        if progress:
            progress(entry.done, 1)
    if bad == 1:
        raise errors[0]
    if bad:
        raise ValueError("\n".join([f"{bad:,} hands are bad:", *map(str, errors)]))


def read_hand(path: str | os.PathLike[str], hand: str | int | None = None, *, unfinished: bool = True) -> Replay:
    """Replay the hand that has the label or the site's number `hand`, or else the first. It may be `unfinished`."""
    labels, last, skip = list[str](), "", None
    for entry in _entries(os.fspath(path)):
        last = entry.label or "1"
        if hand is None or last == str(hand).lstrip("#"):
            try:
                return _replay(entry, unfinished)
            except _Skip as error:
                skip = skip or error
        labels += [last] * (len(labels) <= _ERRORS_LISTED)
    choices = ", ".join(labels) if len(labels) <= _ERRORS_LISTED else f"{labels[0]} to {last}"
    raise skip or HandError(f"there is no hand {shown(hand)}; choose from {choices}", None, os.fspath(path))


def _replay(entry: _Entry, unfinished: bool) -> Replay:
    kind, action = HandError, None
    try:
        replay = entry.replay()
    except HandError as error:
        kind, reason, action = type(error), error.reason, error.action
    except ValueError as error:
        reason = str(error)
    else:
        if unfinished or replay.unfinished is None:
            return replay
        reason = replay.unfinished
    raise kind(reason, action, entry.file, entry.label, entry.numbered)


def _entries(path: str) -> Iterable[_Entry]:
    """A file or a folder that cannot be read at all is refused at once."""
    if files := files_in(path):
        return _entries_of([(str(file), True) for file in files])
    return _file_entries(path, in_folder=False)


def _entries_of(files: list[tuple[str, bool]]) -> Iterator[_Entry]:
    """Each comes with whether it was found in a folder. One that cannot be read does not stop the rest."""
    for index, (file, in_folder) in enumerate(files):
        try:
            for entry in _file_entries(file, in_folder):
                yield entry._replace(done=(index + entry.done) / len(files))
        except HandError as error:
            yield _Entry(file, "", partial(_refuse, error), (index + 1) / len(files))


def _file_entries(file: str, in_folder: bool) -> Iterable[_Entry]:
    if os.path.isdir(file) and os.access(file, os.R_OK):  # noqa: PTH112 (it never raises)
        if in_folder:
            raise _Skip("this is a link to a folder above the one that was given", None, file)
        raise HandError("there are no files in this folder", None, file)
    try:
        # A pipe can be read only once.
        text = None if os.path.isfile(file) else read_text(file, MAX_PHH_BYTES)  # noqa: PTH113 (it never raises)
        head = _head(_lines(file, text))
        is_phh = _PHH_FIELD.search(head)
        if (
            site := None
            if is_phh
            else next((each for each in (ohh, pokerstars) if each.recognises(_plain(head))), None)
        ):
            return _site_entries(file, text, site)
        if not is_phh and Path(file).suffix.lower() not in _PHH_SUFFIXES:
            if in_folder:
                raise _Skip(_NO_FORMAT, None, file)
            if head.strip() and "=" not in head and "\0" not in head:
                raise ValueError(_NO_FORMAT)
        text = read_text(file, MAX_PHH_BYTES) if text is None else text
    except _Skip:
        raise
    except ValueError as error:
        raise HandError(str(error).replace(file, "the file", 1), None, file) from None
    return _phh_entries(file, text.replace("\n\ufeff", "\n"))  # files joined together keep their BOMs


def _lines(file: str, text: str | None, longest: int = MAX_PHH_HAND_CHARACTERS + 1) -> Iterator[tuple[str, float]]:
    if text is None:
        return read_lines(file, longest)
    lines = text.split("\n")
    return ((line, number / len(lines)) for number, line in enumerate(lines, 1))


def _plain(text: str) -> str:
    """Text that is copied from a web page has no-break spaces."""
    return text.replace("\u00a0", " ")


def _head(lines: Iterator[tuple[str, float]]) -> str:
    head, size = [], 0
    for line, _ in lines:
        head.append(line)
        if (size := size + len(line) + 1) >= _HEAD_CHARACTERS:
            break
    return "\n".join(head)[:_HEAD_CHARACTERS]


def _phh_entries(file: str, text: str) -> Iterator[_Entry]:
    section, unread = None, sections(text)
    batches = iter(lambda: [*islice(unread, HANDS_AT_A_TIME)], [])
    for section in chain.from_iterable(batches):
        replay = partial(replay_fields, section.fields, file, section.label)
        refusal = section.problem and partial(_refuse, HandError(section.problem))
        yield _Entry(file, section.label, refusal or replay, section.end / len(text))
    if section is None:
        raise HandError("there are no hands in this file", None, file)


def _site_entries(file: str, text: str | None, site: ModuleType) -> Iterator[_Entry]:
    done = 0.0

    def lines() -> Iterator[str]:
        nonlocal done
        # JSON may have all its hands on one line.
        for line, done in _lines(file, text, MAX_PHH_BYTES) if site is ohh else _lines(file, text):  # noqa: B007 (the entries read it)
            yield line if site is ohh else _plain(line)

    for hand in site.hands(lines()):
        if isinstance(hand, SiteHand):
            replay: Callable[[], Replay] = partial(replay_site_hand, hand, file)
        else:
            fault = _Skip(hand.reason) if isinstance(hand, Skipped) else HandError(hand.reason, hand.source)
            replay = partial(_refuse, fault)
        yield _Entry(file, hand.label, replay, done, "line" if site is pokerstars else "action")


def _refuse(error: HandError) -> NoReturn:
    raise error
