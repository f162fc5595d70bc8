"""Cutting a text into hands, and reading each one."""

import re
from collections.abc import Iterator
from decimal import Decimal

from omaha_env.histories.errors import TOO_LONG, HandError, Skipped
from omaha_env.histories.pokerstars.body import BodyReader
from omaha_env.histories.pokerstars.header import DATE, HEADER, limit_blinds, read_header
from omaha_env.histories.pokerstars.ledger import Ledger
from omaha_env.histories.pokerstars.lines import CHATTER, SEAT
from omaha_env.histories.record import Entry
from omaha_env.histories.sites.hand import MOST_POSTS, SiteHand
from omaha_env.limits import MAX_HAND_CHARACTERS, MAX_SEATS

_LONGEST_LINE = 1000
"""Only chat is longer. It bounds the work of every pattern."""
_LINE = re.compile("^.*", re.MULTILINE)
_TABLES = ("Table '", "Table ID '")
_GLUED = re.compile(r"(?:PokerStars|PPPoker|CoinPoker|Poker)(?: Zoom| Home Game)? (?:Hand|Game) #\w{1,40}:")
_CANCELLED = re.compile(r"Hand (?:was )?cancell?ed\b", re.IGNORECASE)
_SUMMARY = re.compile(r"\*\*\* ?SUMMARY ?\*\*\*", re.IGNORECASE)


def recognises(head: str) -> bool:
    """Other sites begin a hand with similar words, so an unknown one must go on with PokerStars' second line."""
    lines = [line.lstrip() for line, _ in _lines(head) if line]
    return any(
        HEADER.match(line) and (line.startswith(("PokerStars ", "Poker Hand ")) or following.startswith(_TABLES))
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
    )


def entries(text: str) -> Iterator[Entry[SiteHand]]:
    """Each hand is labelled with the site's number. Whatever stands between hands is passed over."""
    header, body, size, indent = None, list[str](), 0, ""
    for line, start in _lines(text):
        following = HEADER.match(line[:_LONGEST_LINE]) if "#" in line else None
        if following and not (header and _is_of_a_player(following, body)):
            if header:
                yield Entry(header[2], _parse(header, body, size), start)
            header, body, size, indent = following, [], 0, line[: following.start(1)]  # archives indent whole hands
        elif header and size <= MAX_HAND_CHARACTERS:
            size += len(line) + 1
            body.append(line.removeprefix(indent) if len(line) <= _LONGEST_LINE else "")
    if header:
        yield Entry(header[2], _parse(header, body, size), len(text))


def _is_of_a_player(header: re.Match[str], body: list[str]) -> bool:
    """Whether a name only makes the line look like a hand's first, which goes on with stakes and a date."""
    line = header.string.lstrip().removeprefix("Dealt to ")
    name = max(filter(line.startswith, _names(body)), key=len, default="")
    return not DATE.search(line, len(name)) and bool(name or not ("/" in line or _GLUED.match(line)))


def _names(body: list[str]) -> tuple[str, ...]:
    seats = (SEAT.match(line) for line in body[: 2 * (MAX_SEATS + 2)])
    return tuple(seat[2] for seat in seats if seat)


def _is_named(line: str, notice: re.Pattern[str], body: list[str]) -> bool:
    """Whether the line only begins with the words of a `notice` because a player's name does."""
    return not notice.fullmatch(line) and any(line.startswith(name) and notice.match(name) for name in _names(body))


def _is_cancellation(notice: re.Match[str], body: list[str]) -> bool:
    line, rest = notice.string, notice.string[notice.end() :]
    is_of_an_onlooker = rest.startswith(" ") and CHATTER.match(rest)
    return not (_is_named(line, _CANCELLED, body) or _is_chat(line) or is_of_an_onlooker)


def _lines(text: str) -> Iterator[tuple[str, int]]:
    """Each with its start. Joined files have byte-order marks within, or a first line glued to the last of another."""
    for found in _LINE.finditer(text.replace("\u00a0", " ")):  # text that is copied from a web page has no-break spaces
        line, start = found[0], found.start()
        if "#" not in line and "\ufeff" not in line:
            yield line.rstrip(), start
            continue
        for part in line.lstrip("\ufeff").split("\ufeff"):
            may_be_glued = part.startswith(("Seat ", "Hand ended")) and DATE.search(part)
            glued = _GLUED.search(part, len("Seat 10: ") + 1) if may_be_glued else None  # past the start of a name
            if glued:
                yield part[: glued.start()].rstrip(), start
            yield part[glued.start() if glued else 0 :].rstrip(), start


def _parse(header: re.Match[str], body: list[str], size: int) -> SiteHand | HandError:
    try:
        hand, cap = read_header(header)
        if size > MAX_HAND_CHARACTERS:
            return HandError(TOO_LONG)
        if any(_is_cancellation(notice, body) for notice in map(_CANCELLED.match, body) if notice):
            return Skipped("cancelled")
        return _read(hand, cap, body)
    except HandError as error:
        return error
    except ValueError as error:  # the other lines name themselves
        return HandError(str(error), (1, header.string))


def _is_chat(line: str) -> bool:
    return line.endswith('"') and ' said, "' in line


def _read(hand: SiteHand, cap: Decimal | None, body: list[str]) -> SiteHand:
    ledger, in_summary = Ledger(hand), False
    reader = BodyReader(hand, ledger, body)
    for source in enumerate(body, start=2):
        line = source[1]
        if not line or (line[-1] == '"' and _is_chat(line)):
            continue
        try:
            if line[0] == "*" and _SUMMARY.match(line) and not _is_named(line, _SUMMARY, body):
                in_summary = True
            elif in_summary:
                ledger.read_summary(source)
            else:
                reader.read(source)
        except ValueError as error:
            raise HandError(str(error), source) from None
        if len(hand.posts) > MOST_POSTS:
            raise HandError(f"a hand has at most {MOST_POSTS} blinds and antes", source)
    if reader.is_double_board:
        raise Skipped("a double-board game")
    ledger.settle()
    if hand.game["betting"] == "fixed-limit":
        hand.blinds = limit_blinds(hand)
    if cap := ledger.paid.of(reader.capped) if reader.capped else cap:
        hand.seats = [seat._replace(stack=min(seat.stack, cap)) for seat in hand.seats]
    if heroes := reader.dealt_face_up if len(reader.dealt_face_up) == 1 else reader.dealt_face_up & {"Hero"}:
        hand.fields["hero"] = min(heroes)
    sizes = {len(cards) for cards in hand.holes.values() if len(cards) >= 4}
    if hand.game["hole_cards"] == 4 and sizes in ({5}, {6}) and hand.fields["venue"] != "PokerStars":
        hand.game["hole_cards"] = sizes.pop()  # some apps call every size Omaha
    return hand
