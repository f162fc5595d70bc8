"""Reading the hands of a PHH file."""

import os
from collections.abc import Callable, Iterator

from omaha_env.checks import shown
from omaha_env.files import read_text
from omaha_env.history.errors import HandError
from omaha_env.history.replay import Replay
from omaha_env.limits import MAX_PHH_BYTES
from omaha_env.phh.record import replay_fields
from omaha_env.phh.sections import Section, sections

_ERRORS_LISTED = 10


def read(
    path: str | os.PathLike[str],
    *,
    unfinished: bool = False,
    on_error: Callable[[HandError], object] | None = None,
    progress: Callable[[float, float], object] | None = None,
) -> Iterator[Replay]:
    """Replay a file's hands one by one, checking every action and the stated result.

    A bad hand never stops the rest. It goes to `on_error`, or else is raised once the good hands have been read.
    A hand with no result counts as bad, unless `unfinished` is true. `progress` gets the work done and the total.
    """
    file, text = os.fspath(path), _text(path)

    def replays() -> Iterator[Replay]:
        errors: list[HandError] = []
        for section in _sections(file, text):
            try:
                yield _replay(file, section, unfinished)
            except HandError as error:
                (on_error or errors.append)(error.with_traceback(None))
            if progress:
                progress(section.end, len(text))
        if len(errors) == 1:
            raise errors[0]
        if errors:
            raise ValueError("\n".join([f"{len(errors):,} hands are bad:", *map(str, errors[:_ERRORS_LISTED])]))

    return replays()


def read_hand(path: str | os.PathLike[str], hand: str | int | None = None, *, unfinished: bool = True) -> Replay:
    """Replay the hand that the file labels `hand`, or else its first. It may be `unfinished`."""
    file, labels = os.fspath(path), []
    for section in _sections(file, _text(path)):
        label = section.label or "1"
        if hand is None or label == str(hand):
            return _replay(file, section, unfinished)
        labels.append(label)
    choices = ", ".join(labels) if len(labels) <= _ERRORS_LISTED else f"{labels[0]} to {labels[-1]}"
    raise HandError(f"there is no hand {shown(hand)}; choose from {choices}", None, file)


def _text(path: str | os.PathLike[str]) -> str:
    try:
        return read_text(path, MAX_PHH_BYTES).replace("\n\ufeff", "\n")  # files joined together keep their BOMs
    except ValueError as error:
        reason = str(error).replace(str(path), "the file", 1)
        raise HandError(reason, None, os.fspath(path)) from None


def _sections(file: str, text: str) -> Iterator[Section]:
    section = None
    for section in sections(text):
        yield section
    if section is None:
        raise HandError("there are no hands in this file", None, file)


def _replay(file: str, section: Section, unfinished: bool) -> Replay:
    reason, action = section.problem, None
    if reason is None:
        try:
            replay = replay_fields(section.fields, file, section.label)
        except HandError as error:
            reason, action = error.reason, error.action
        except ValueError as error:
            reason = str(error)
        else:
            if unfinished or replay.unfinished is None:
                return replay
            reason = replay.unfinished
    raise HandError(reason, action, file, section.label)
