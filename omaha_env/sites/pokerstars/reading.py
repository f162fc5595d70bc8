"""Cutting a stream of lines into hands, and reading each one."""

import re
from collections.abc import Iterable, Iterator

from omaha_env.history.errors import HandError
from omaha_env.limits import MAX_PHH_HAND_CHARACTERS
from omaha_env.sites.hand import Parsed, Skipped, Unreadable
from omaha_env.sites.pokerstars.header import HEADER, Header, limit_blinds, read_header
from omaha_env.sites.pokerstars.ledger import Ledger
from omaha_env.sites.pokerstars.play import Play
from omaha_env.sites.pokerstars.summary import read_summary

_LONGEST_LINE = 1000
"""Only chat is longer. It bounds the work of every pattern."""
_MOST_POSTS = 100
_TABLES = ("Table '", "Table ID '")
_GLUED = re.compile(r"(?:PokerStars|PPPoker|CoinPoker|Poker)(?: Zoom| Home Game)? (?:Hand|Game) #\w{1,40}:")
_CANCELLED = re.compile(r"Hand (?:was )?cancell?ed\b", re.IGNORECASE)
_SUMMARY = re.compile(r"\*\*\* ?SUMMARY ?\*\*\*", re.IGNORECASE)


def recognises(head: str) -> bool:
    """Other sites begin a hand with similar words, so an unknown one must go on with PokerStars' second line."""
    lines = [line.lstrip() for line in _separate(head.splitlines()) if line]
    return any(
        HEADER.match(line) and (line.startswith(("PokerStars ", "Poker Hand ")) or following.startswith(_TABLES))
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
    )


def hands(lines: Iterable[str]) -> Iterator[Parsed]:
    """One result for each hand, in order. Whatever stands between hands is passed over."""
    header, body, size, indent = None, list[str](), 0, ""
    for line in _separate(lines):
        if "#" in line and (following := HEADER.match(line[:_LONGEST_LINE])):
            if header:
                yield _parse(header, body, size)
            header, body, size, indent = following, [], 0, line[: following.start(1)]  # archives indent whole hands
        elif header and size <= MAX_PHH_HAND_CHARACTERS:
            size += len(line) + 1
            body.append(line.removeprefix(indent) if len(line) <= _LONGEST_LINE else "")
    if header:
        yield _parse(header, body, size)


def _separate(lines: Iterable[str]) -> Iterator[str]:
    """Files that were joined have byte-order marks within, and a first line may be glued to the last of another."""
    for line in lines:
        if "#" not in line and "\ufeff" not in line:
            yield line.rstrip()
            continue
        for part in line.lstrip("\ufeff").split("\ufeff"):
            glued = _GLUED.search(part) if part.startswith(("Seat ", "Hand ended")) else None
            if glued:
                yield part[: glued.start()].rstrip()
            yield part[glued.start() if glued else 0 :].rstrip()


def _parse(first: re.Match[str], body: list[str], size: int) -> Parsed:
    label = first[2]
    try:
        header = read_header(first)
    except ValueError as error:
        return Unreadable(label, str(error), (1, first.string))
    if isinstance(header, Skipped):
        return header
    if size > MAX_PHH_HAND_CHARACTERS:
        return Unreadable(label, f"the hand is longer than the limit of {MAX_PHH_HAND_CHARACTERS:,} characters")
    if any(not _is_chat(cancel.string) for cancel in map(_CANCELLED.match, body) if cancel):
        return Skipped(label, "cancelled")
    try:
        return _read(header, body)
    except HandError as error:
        return Unreadable(label, error.reason, error.action)


def _is_chat(line: str) -> bool:
    return line.endswith('"') and ' said, "' in line


def _read(header: Header, body: list[str]) -> Parsed:
    hand, ledger, in_summary = header.hand, Ledger(), False
    play = Play(hand, ledger, body)
    for source in enumerate(body, start=2):
        line = source[1]
        if not line or _is_chat(line):
            continue
        try:
            if _SUMMARY.match(line):
                in_summary = True
            elif in_summary:
                read_summary(source, hand, ledger)
            else:
                play.read(source)
        except ValueError as error:
            raise HandError(str(error), source) from None
        if len(hand.posts) > _MOST_POSTS:
            raise HandError(f"a hand has at most {_MOST_POSTS} blinds and antes", source)
    if play.is_double_board:
        return Skipped(hand.label, "a double-board game")
    ledger.settle(hand)
    if hand.game["betting"] == "fixed-limit":
        hand.blinds = limit_blinds(hand)
    if cap := ledger.put_in(play.capped) if play.capped else header.cap:
        hand.seats = [seat._replace(stack=min(seat.stack, cap)) for seat in hand.seats]
    if heroes := play.dealt_face_up if len(play.dealt_face_up) == 1 else play.dealt_face_up & {"Hero"}:
        hand.fields["hero"] = min(heroes)
    sizes = {len(cards) for cards in hand.holes.values() if len(cards) >= 4}
    if hand.game["hole_cards"] == 4 and sizes in ({5}, {6}) and hand.fields["venue"] != "PokerStars":
        hand.game["hole_cards"] = sizes.pop()  # some apps call every size Omaha
    return hand
