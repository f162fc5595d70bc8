"""Who was dealt in, and in which order they act. A site's button may be dead or stale, so the blinds say more."""

from collections.abc import Iterator
from typing import NamedTuple

from omaha_env.checks import shown
from omaha_env.histories.sites.hand import ANTE, BIG_BLIND, POST, SMALL_BLIND, STRADDLE, Post, Seat, SiteHand


class Seating(NamedTuple):
    seats: list[Seat]
    """From the one who opens the betting after the flop."""
    notes: tuple[str, ...] = ()
    departure: str = ""
    """How the order differs from our rules, if it does."""
    first_blind: int = 0
    last: int | None = None
    """Both as in `LooseOpening`."""
    small_blind: str | None = None
    """Who posts it, if a player sits between the blinds."""


def usual_seating(hand: SiteHand) -> Seating:
    """From the first blind, whoever holds the button."""
    seats = _dealt_in(hand)
    names = [seat.name for seat in seats]
    if len(names) == 2 and (opener := next((move.name for move in hand.moves if move.street), None)):
        return Seating(seats if opener == names[0] else seats[::-1])  # whatever is said of the button
    if len(names) == 2 or not (blinds := _blinds(hand)):
        return Seating(seats)
    # A site lists the blinds in turn before any others, unless the first seat has one too.
    first = 0 if any(post.name == names[0] for post in blinds) else names.index(blinds[0].name)
    if first == 1 and blinds[0].kind == BIG_BLIND and Post(names[0], ANTE, seats[0].stack) in hand.posts:
        first = 0  # the ante left the small blind nothing to post
    return _from_seat(hand, seats, first)


def other_seatings(hand: SiteHand) -> Iterator[Seating]:
    """The orders that sites use with a newcomer near the blinds, or with a large post."""
    usual, seats, blinds = usual_seating(hand), _dealt_in(hand), _blinds(hand)
    if len(seats) == 2 or not blinds:
        return
    names = [seat.name for seat in seats]
    first = names.index(blinds[0].name)
    big = next((names.index(post.name) for post in blinds if post.kind != SMALL_BLIND), first)
    is_apart = blinds[0].kind == SMALL_BLIND and big not in (first, (first + 1) % len(seats))
    from_blinds = _from_seat(hand, seats, first)
    if is_apart:
        note = f"{names[(first + 1) % len(seats)]} sits between the blinds, which our rules do not allow."
        for opener in dict.fromkeys([first, 0]):
            yield Seating(seats[opener:] + seats[:opener], (), note, (big - opener) % len(seats), None, names[first])
        return
    if from_blinds != usual:
        yield from_blinds
    if first:
        note = f"{names[0]} acts first after the flop, where our rules begin with the first blind."
        yield Seating(seats, (), note, first)
    large = [post.name for post in hand.posts if post.kind == POST and post.amount > hand.blinds[1]]
    large += [post.name for post in hand.posts if post.kind == STRADDLE]
    for name in dict.fromkeys([names[big], *large] if large else ()):
        note = f"{name} acts last before the flop, where our rules have the largest blind last."
        yield Seating(from_blinds.seats, (), note, 0, (names.index(name) - first) % len(seats))


def _from_seat(hand: SiteHand, seats: list[Seat], first: int) -> Seating:
    if not first:
        return Seating(seats)
    note = f"The blinds begin left of {seats[first - 1].name}, who so counts as the button."
    return Seating(seats[first:] + seats[:first], (note,) * (seats[-1].number == hand.button))


def _blinds(hand: SiteHand) -> list[Post]:
    blinds = [post for post in hand.posts if post.kind in (SMALL_BLIND, BIG_BLIND)]
    return blinds or [post for post in hand.posts if post.kind == POST]


def _dealt_in(hand: SiteHand) -> list[Seat]:
    """From the left of the button."""
    playing = {each.name for each in hand.posts} | {each.name for each in hand.moves}
    seats = sorted(
        (seat for seat in hand.seats if seat.name in playing), key=lambda seat: (seat.number <= hand.button, seat)
    )
    if strangers := playing - {seat.name for seat in seats}:
        raise ValueError(f"{shown(min(strangers))} has no seat")
    if len(seats) != len(playing):
        raise ValueError("two seats have the same name")
    if len(seats) < 2:
        raise ValueError("fewer than two players are in the hand")
    return seats
