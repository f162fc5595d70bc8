"""Going through many files of hands, and finding a player's decisions in them."""

import difflib
import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

from omaha_env import Hand, Move, Rules, phh
from omaha_env.checks import shown
from omaha_env.histories.reading import Handler, Progress, read_together

Files: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_NAMES_KEPT, _NAMES_LISTED = 10_000, 8


def replays(
    files: Files, on_error: Handler, on_skip: Handler | None, progress: Progress | None = None, unfinished: bool = False
) -> Iterator[phh.Replay]:
    """The good hands of all the files, in whatever order those are given. A file that holds none is one bad hand."""
    paths = list(files) if isinstance(files, Iterable) and not isinstance(files, str) else [files]
    if not paths or not all(isinstance(each, str | os.PathLike) for each in paths):
        raise ValueError(f"give a hand history, a folder or a list of them, not {shown(files)}")
    for path in paths:
        Path(path).stat()  # a misspelt name should not wait for the files before it
    return read_together(paths, unfinished, on_error, on_skip, progress)


def seats_of(replay: phh.Replay, player: str | None) -> list[int]:
    """Several, if a bot of a match had more than one seat. None stands for everyone."""
    stacks = replay.start.starting_stacks
    return [seat for seat, name in enumerate(replay.names) if stacks[seat] and player in (name, None)]


def known_turns(replay: phh.Replay, firsts: Mapping[int, int]) -> Iterator[tuple[int, Hand, Move]]:
    """Each move of these seats from their `firsts` on, with its number and the hand before it, if the board is known.

    They end where the hand leaves our rules. The hand is played on afterwards, so it must be copied to be kept.
    """
    moves, hand = replay.moves[: replay.left_rules_at], replay.start
    wanted = {number for number, move in enumerate(moves) if number >= firsts.get(move.seat, len(moves))}
    for number, move in enumerate(moves[: max(wanted, default=-1) + 1]):
        if number:
            hand.apply(moves[number - 1])  # the last may be the one that our rules forbid
        if number in wanted and hand.board == replay.known_board[: len(hand.board)]:
            yield number, hand, move


def count_unreachable(replay: phh.Replay, seats: Collection[int]) -> int:
    """The decisions of these seats that no legal hand reaches."""
    if replay.left_rules_at is None:
        return 0
    return sum(move.seat in seats for move in replay.moves[replay.left_rules_at :])


def table_kind(rules: Rules) -> str:
    return f"{rules.name} with {rules.players} players"


class SeenPlayers:
    """Who was at the tables, for the error when the wanted player was not."""

    def __init__(self) -> None:
        self._hands = Counter[str]()

    def __bool__(self) -> bool:
        return bool(self._hands)

    def add(self, replay: phh.Replay) -> None:
        self._hands.update(dict.fromkeys(filter(None, replay.names), 1))
        if len(self._hands) > 2 * _NAMES_KEPT:
            self._hands = Counter(dict(self._hands.most_common(_NAMES_KEPT)))

    def missing(self, player: str | None) -> ValueError:
        commonest = ", ".join(f"{name!r} ({hands:,})" for name, hands in self._hands.most_common(_NAMES_LISTED))
        choices = f"those with the most hands are {commonest}"
        if player is None:
            return ValueError(f"the files do not say whose they are, so give --player (in Python, player=); {choices}")
        folded = {name.casefold(): name for name in self._hands}
        nearest = difflib.get_close_matches(str(player)[:100].casefold(), folded, n=1)
        hint = f" (did you mean {folded[nearest[0]]!r}?)" if nearest else ""
        return ValueError(f"no hand has the player {shown(player)}{hint}; {choices}")
