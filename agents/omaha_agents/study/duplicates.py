"""Telling a hand that has been read before from one that only looks like it.

A hand is filed under its table and whatever singles it out there: its number, its whole deal, or else its place in a
file that begins the same way. Two records so filed are of one hand, unless they contradict each other.
"""

import contextlib
import hashlib
import itertools
import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, SupportsFloat

from omaha_agents.study.money import is_stated, money_of
from omaha_env import phh
from omaha_env.cards import HIDDEN
from omaha_env.histories.amounts import MAX_DECIMALS
from omaha_env.histories.errors import place
from omaha_env.histories.pokerstars.writing import is_ours, safe_names

_OPENING_HANDS = 32
_OCCASION = ("table", "year", "month", "day", "time")


class Occurrence(NamedTuple):
    """A record of a hand, with what it adds to the earlier ones. Two players' files each show other cards."""

    replay: phh.Replay
    hand_id: int
    """The same in all the records of a hand."""
    money: str
    copy_of: str | None
    """Where the hand was first read, unless that is here."""
    new_seats: list[int]
    """The wanted seats that no earlier record had."""
    earlier_seats: int
    """How many those had."""
    new_turns: dict[int, int]
    """The wanted seats whose cards are known, each with the first move that no earlier record showed with them."""


class _Remembered(NamedTuple):
    """What is kept of a record, to compare later ones with."""

    hand_id: int
    money: str
    place: str
    facts: list[str]
    shown: dict[str, int]
    """For each wanted player, how many moves it shows with that player's cards."""


def occurrences(replays: Iterable[phh.Replay], wanted: Callable[[phh.Replay], list[int]]) -> Iterator[Occurrence]:
    """`replays` come file by file, and `wanted` gives the seats that matter in each."""
    with contextlib.closing(sqlite3.connect("")) as index:  # it spills to a temporary file, so memory stays flat
        index.executescript("CREATE TABLE hands (key, file, label, filed); CREATE INDEX keys ON hands (key)")
        for number, (replay, keys) in enumerate(_with_keys(replays)):
            # What one file lists under two labels is two hands.
            rows = index.execute(
                "SELECT filed FROM hands WHERE key IN (?, ?) AND (file != ? OR label = ?) ORDER BY rowid",
                (keys[0], keys[-1], *(source := (ascii(replay.file), ascii(replay.label)))),
            )
            occurrence, filed = _compared(
                replay, number, wanted(replay), (_Remembered(*json.loads(row)) for (row,) in rows)
            )
            if not occurrence.copy_of or occurrence.new_seats or occurrence.new_turns:
                text = json.dumps(filed)
                index.executemany("INSERT INTO hands VALUES (?, ?, ?, ?)", [(key, *source, text) for key in keys])
            yield occurrence


def _compared(
    replay: phh.Replay, number: int, seats: list[int], alike: Iterable[_Remembered]
) -> tuple[Occurrence, _Remembered]:
    money, names, moves = money_of(replay), safe_names(replay.names), len(replay.moves)
    shown = {names[seat]: moves * (HIDDEN not in replay.known_holes[seat]) for seat in seats}
    own = _Remembered(number, money, place(replay.file, replay.label), _facts(replay, money), shown)
    before: dict[str, int] = {}
    earlier = [each for each in alike if all(map(_agree, each.facts, own.facts))]
    for name, count in itertools.chain.from_iterable(each.shown.items() for each in earlier):
        before[name] = max(before.get(name, 0), count)
    first = earlier[0] if earlier else own
    new = [seat for seat in seats if names[seat] not in before]
    turns = {seat: start for seat in seats if (start := before.get(names[seat], 0)) < shown[names[seat]]}
    copy_of = first.place if earlier else None
    return Occurrence(replay, first.hand_id, first.money, copy_of, new, len(before), turns), own


def _with_keys(replays: Iterable[phh.Replay]) -> Iterator[tuple[phh.Replay, list[bytes]]]:
    for _, of_file in itertools.groupby(replays, lambda replay: replay.file):
        opening = list(itertools.islice(of_file, _OPENING_HANDS))
        beginning = _digest([(each.fields, each.known_holes, each.moves) for each in opening])
        deals_recur = _deals_recur(opening)
        for replay in itertools.chain(opening, of_file):
            marks: list[object] = [number] if (number := _number(replay)) else []
            if not deals_recur and all(holes := _holes(replay)):
                marks.append(holes)
            table = _table(replay)
            yield replay, [_digest((table, mark)) for mark in marks or [(beginning, replay.label)]]


def _deals_recur(replays: list[phh.Replay]) -> bool:
    """In a spot the same cards come up again and again, so they do not single a hand out."""
    labels: dict[object, str] = {}
    return any(
        labels.setdefault((replay.names, cards), replay.label) != replay.label
        for replay in replays
        for cards in (*enumerate(_holes(replay)), (None, "".join(replay.known_board[:3])))
        if cards[1]
    )


def _table(replay: phh.Replay) -> object:
    start, names = replay.start, safe_names(replay.names)
    seats, stacks = start.seated, start.starting_stacks
    amounts = _amounts(replay, [start.rules.big_blind, start.pot, *(stacks[seat] for seat in seats)])
    return start.rules.name, [names[seat] for seat in seats], amounts


def _facts(replay: phh.Replay, money: str) -> list[str]:
    """Each is empty where the record does not say, and short where it stops early."""
    fields, moves = {} if is_ours(replay.fields) else replay.fields, replay.moves
    site = re.sub(r"\W", "", str(fields.get("venue", ""))).casefold()
    number = _number(replay) if fields else ""
    # Beside a site's own number these prove nothing, as formats differ over time zones and fees.
    loose = [fields.get(name) for name in _OCCASION]
    loose.append(replay.net and _amounts(replay, [replay.net[seat] / replay.unit for seat in replay.start.seated]))
    sizes = _amounts(replay, [move.amount for move in moves])
    return [
        site,
        *(f"{each};" if each else "" for each in (number, money if is_stated(replay) else None)),
        *(f"{each};" if each and not (site and number) else "" for each in loose),
        "".join(f"{move.kind} {size};" for move, size in zip(moves, sizes, strict=True)),
        "".join(replay.known_board).partition(HIDDEN)[0],
        *_holes(replay),
    ]


def _agree(fact: str, other: str) -> bool:
    return fact.startswith(other) or other.startswith(fact)


def _number(replay: phh.Replay) -> str:
    return str(replay.fields.get("hand", ""))


def _holes(replay: phh.Replay) -> list[str]:
    """From the left of the button, and empty where a card is unknown."""
    holes = (replay.known_holes[seat] for seat in replay.start.seated)
    return ["" if HIDDEN in hole else "".join(sorted(hole)) for hole in holes]


def _amounts(replay: phh.Replay, chips: Iterable[SupportsFloat]) -> list[float]:
    """As the file counts them, but the cents in the PokerStars text of release 0.2 are the chips that they were."""
    unit = 1 if is_ours(replay.fields) else float(replay.unit)
    return [round(float(each) * unit, MAX_DECIMALS) + 0.0 for each in chips]


def _digest(value: object) -> bytes:
    return hashlib.blake2b(ascii(value).encode(), digest_size=16).digest()
