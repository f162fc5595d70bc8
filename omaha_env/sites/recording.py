"""From a site's hand to a `Record`: who sits where, which blinds are out of turn, and what the house took."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from decimal import ROUND_UP, Decimal
from typing import Any

from omaha_env.checks import shown
from omaha_env.game.cards import HIDDEN
from omaha_env.game.moves import board_sizes
from omaha_env.game.rules import Rules
from omaha_env.history.amounts import Amount, amount, in_chips, unit_for
from omaha_env.history.record import CALL, DEAL_BOARD, DEAL_HOLE, FOLD, MUCK, RAISE, Action, Payout, Record
from omaha_env.history.replay import Replay, replay_record
from omaha_env.limits import MAX_RAKE
from omaha_env.sites.hand import ANTE, BIG_BLIND, DEAD, SMALL_BLIND, STRADDLE, Post, Seat, SiteHand

_VERBS = {"fold": FOLD, "check": CALL, "call": CALL, "raise": RAISE}


def replay_site_hand(hand: SiteHand, file: str) -> Replay:
    """Raises ValueError for a hand that is wrong."""
    try:
        replay = replay_record(_record(hand, False), hand.fields, file, hand.label)
    except ValueError as error:
        if all(post.kind != STRADDLE for post in hand.posts):
            raise
        try:
            replay = replay_record(_record(hand, True), hand.fields, file, hand.label)
        except ValueError:
            raise error from None
    if not hand.cashed_out or replay.net is None:
        return replay
    net, notes = list(replay.net), list(replay.notes)
    for name, paid in hand.cashed_out.items():
        net[replay.names.index(name)] += paid - hand.collected.get(name, 0)
        notes.append(f"{name} cashed out for {paid:,}, which `net` counts in place of what the cards won.")
    return dataclasses.replace(replay, net=tuple(net), notes=tuple(notes))


def _record(hand: SiteHand, short_straddles: bool) -> Record:
    """With `short_straddles`, one that is all-in fell short of twice the last blind, which no site says."""
    seats = _dealt_in(hand)
    names = [seat.name for seat in seats]
    if strangers := {*hand.collected, *hand.cashed_out} - {*names}:
        raise ValueError(f"{shown(min(strangers))} is paid, and was not in the hand")
    deducted = [] if hand.deducted is None else [hand.deducted]
    amounts = [*hand.blinds, hand.cash_drop, *hand.collected.values(), *hand.pots, *deducted]
    amounts += (
        [seat.stack for seat in seats] + [each.amount for each in hand.posts] + [each.amount for each in hand.steps]
    )
    unit = unit_for([amount("an amount", each) for each in amounts])
    if "currency" in hand.fields:
        unit = min(unit, Decimal("0.01"))  # whole dollars are still split to the cent
    stacks = [in_chips(seat.stack, unit) for seat in seats]
    posts = _Posts(hand, seats, unit)
    rules = Rules(
        players=len(seats),
        stacks=stacks,
        bet_cap=None,
        **hand.game,
        **posts.rules(short_straddles),
        **_rake(hand, unit),
    )
    collected: list[Amount] = [hand.collected.get(name, 0) for name in names]
    return Record(
        rules=rules,
        seats=list(range(len(seats))),
        stacks=stacks,
        names=tuple(names),
        unit=unit,
        actions=list(_actions(hand, names, rules)),
        payout=Payout([posts.total(name) * unit for name in names], collected, hand.deducted, list(hand.pots)),
    )


def _dealt_in(hand: SiteHand) -> list[Seat]:
    """From the left of the button, which is where the first blind sits, whoever holds the button."""
    playing = {each.name for each in hand.posts} | {each.name for each in hand.steps}
    seats = sorted(
        (seat for seat in hand.seats if seat.name in playing), key=lambda seat: (seat.number <= hand.button, seat)
    )
    names = [seat.name for seat in seats]
    if strangers := playing - {*names}:
        raise ValueError(f"{shown(min(strangers))} has no seat")
    if len(names) != len(playing):
        raise ValueError("two seats have the same name")
    if len(names) < 2:
        raise ValueError("fewer than two players are in the hand")
    blinds = [post for post in hand.posts if post.kind in (SMALL_BLIND, BIG_BLIND)]
    if len(names) == 2 or not blinds:
        return seats
    first = names.index(blinds[0].name)
    # A site lists the blinds in turn before any others, unless the first seat has one too.
    first = 0 if any(post.name == names[0] for post in blinds) else first
    return seats[first:] + seats[:first]


class _Posts:
    def __init__(self, hand: SiteHand, seats: list[Seat], unit: Decimal) -> None:
        self._hand, self._unit, self._names = hand, unit, [seat.name for seat in seats]
        self._stacks = {seat.name: in_chips(seat.stack, unit) for seat in seats}
        self._antes, self._live, self._dead = (defaultdict[str, int](int) for _ in range(3))
        bigs = [name for name in self._names if self._posted(name, BIG_BLIND)]
        first, last = self._names[0], self._names[-1]
        in_turn = (last, first) if len(seats) == 2 else (first,)
        self._small = next((name for name in in_turn if self._posted(name, SMALL_BLIND) and bigs != [name]), None)
        if self._small == first and self._posted(first, BIG_BLIND) and len(seats) > 2:
            self._small = None
        self._big = next((name for name in bigs if name != self._small), None)
        for post in hand.posts:
            self._count(post)
        if self._small:
            due = self._names[(self._names.index(self._small) + 1) % len(seats)]
            self._big = due if self._antes[due] == self._stacks[due] else self._big  # the ante took every chip

    def _posted(self, name: str, kind: str) -> bool:
        return any((post.name, post.kind) == (name, kind) for post in self._hand.posts)

    def _count(self, post: Post) -> None:
        chips = in_chips(post.amount, self._unit)
        if post.kind == ANTE:
            self._antes[post.name] += chips
        elif post.kind == DEAD or (post.kind == SMALL_BLIND and post.name != self._small):
            self._dead[post.name] += chips
        else:
            self._live[post.name] = chips + self._live[post.name] * (post.kind != STRADDLE)

    def total(self, name: str) -> int:
        return self._antes[name] + self._live[name] + self._dead[name]

    def rules(self, short_straddles: bool) -> dict[str, Any]:
        names, (small, big) = self._names, (in_chips(blind, self._unit) for blind in self._hand.blinds)
        ante = self._usual(
            [name for name in names if name != self._big], self._antes, max(self._antes.values(), default=0)
        )
        rules: dict[str, Any] = {"ante": ante, "cash_drop": in_chips(self._hand.cash_drop, self._unit)}
        if self._big is None:
            if any(self._live.values()) or not ante:
                raise ValueError("nobody posts the big blind")
            return rules | {"blinds": (small, big), "bomb_pot": True}
        if self._small and self._posted(self._small, STRADDLE) and self._live[self._small] > self._live[self._big]:
            raise ValueError("a straddle by the small blind is not supported")
        big = self._usual([self._big], self._live, big)
        small = self._usual([self._small], self._live, small) if self._small else small * (len(names) > 2)
        dead = {name: self._dead[name] + max(self._antes[name] - ante, 0) for name in names}
        rules |= {"blinds": (min(small, big), big), "big_blind_ante": dead.pop(self._big)}
        rules["dead_posts"] = [dead.get(name, 0) for name in names]
        if len(names) == 2:
            return rules | {"small_blind_first": self._big == names[1]}
        later = names[names.index(self._big) + 1 :]
        straddlers, last = [name for name in later if self._live[name] > big or self._posted(name, STRADDLE)], big
        sizes = {}
        for name in straddlers:
            is_short = short_straddles and self.total(name) == self._stacks[name]
            sizes[name] = last = max(self._live[name], 2 * last * is_short)
        if straddlers != later[: len(straddlers)] and straddlers[-1] == later[-1]:
            rules["button_straddle"] = sizes[straddlers.pop()]
        if straddlers != later[: len(straddlers)]:
            raise ValueError("a straddle that is neither next to the last blind nor on the button is not supported")
        return rules | {
            "dead_small_blind": self._small is None,
            "straddle": [sizes[name] for name in straddlers],
            "posts": [self._live[name] * (name in later and name not in sizes) for name in names],
        }

    def _usual(self, names: list[str], paid: dict[str, int], otherwise: int) -> int:
        """What these players had to pay, which only those who have chips left show."""
        return min((paid[name] for name in names if self.total(name) < self._stacks[name]), default=otherwise)


def _rake(hand: SiteHand, unit: Decimal) -> dict[str, Any]:
    """Sites state the chips and not their rule, so this is a rule that takes just those."""
    if not hand.deducted:
        return {}
    share = (hand.deducted / (hand.deducted + sum(hand.collected.values()))).quantize(Decimal("0.001"), ROUND_UP)
    return {"rake": min(float(share), MAX_RAKE), "rake_cap": in_chips(hand.deducted, unit)}


def _actions(hand: SiteHand, names: list[str], rules: Rules) -> Iterator[Action]:
    """Every known card counts as dealt face up, since sites let players show at any time."""
    for player, name in enumerate(names):
        cards = sorted(hand.holes.get(name, ()))
        hidden = [HIDDEN] * (rules.hole_cards - len(cards))
        yield Action((0, f"{name} holds {' '.join(cards)}"), DEAL_HOLE, player, (*cards, *hidden))
    board, dealt = hand.boards[0] if hand.boards else (), 0
    for step in hand.steps:
        if (size := board_sizes(rules.courchevel)[step.street]) > dealt:
            yield from _deal(board[dealt:size])
            dealt = size
        verb = _VERBS[step.kind]
        size_of = {"amount": step.amount} if verb == RAISE else {"called": step.amount} if verb == CALL else {}
        yield Action(step.source, verb, names.index(step.name), **size_of)  # type: ignore[arg-type]
    yield from _deal(board[dealt:])
    for further in hand.boards[1:]:
        yield from _deal(tuple(card for place, card in enumerate(further) if board[place : place + 1] != (card,)))
    for player, name in enumerate(names):
        is_hidden = len(hand.holes.get(name, ())) < rules.hole_cards
        if (is_hidden or name in hand.mucked) and not hand.collected.get(name) and hand.collected:
            yield Action((0, f"{name} mucks"), MUCK, player)


def _deal(cards: tuple[str, ...]) -> Iterator[Action]:
    if cards:
        yield Action((0, f"the board's {' '.join(cards)}"), DEAL_BOARD, cards=cards)
