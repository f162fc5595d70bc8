"""The rules that a hand's blinds, antes and straddles imply. Only the seats tell which are out of turn."""

from collections import defaultdict
from decimal import Decimal
from typing import Any

from omaha_env.histories.amounts import in_chips
from omaha_env.histories.record import straddles_in_turn
from omaha_env.histories.sites.contributions import Contributions
from omaha_env.histories.sites.hand import BIG_BLIND, DEAD, POST, SMALL_BLIND, STRADDLE, Post, Seat, SiteHand


class Posts:
    def __init__(self, hand: SiteHand, seats: list[Seat], unit: Decimal, small_blind: str | None = None) -> None:
        """`seats` go from the first blind's, or heads-up from the left of the button.

        A `small_blind` that is not next to the big one counts as a live post.
        """
        self._hand, self._unit, self._names = hand, unit, [seat.name for seat in seats]
        self._stacks = {seat.name: in_chips(seat.stack, unit) for seat in seats}
        self.paid, self._blinds = Contributions(int), defaultdict[str, int](int)
        self._kinds = kinds = {(post.name, post.kind) for post in hand.posts}
        bigs = [name for name in self._names if (name, BIG_BLIND) in kinds]
        bigs = bigs or [name for name in self._names if (name, POST) in kinds and (name, SMALL_BLIND) not in kinds][:1]
        self.matching_posts: dict[str, int] = {}
        """Those that only match a straddle. `rules` finds them, and has to leave them out."""
        self.extra_dead: dict[str, int] = {}
        """What dead posts have beyond the smallest. `rules` has only one size, and counts these as the house's."""
        first, last = self._names[0], self._names[-1]
        in_turn = (last, first) if len(seats) == 2 else (first,)
        self._small = next((name for name in in_turn if (name, SMALL_BLIND) in kinds and bigs != [name]), None)
        if self._small == first and first in bigs and len(seats) > 2:
            self._small = None
        self._big = next((name for name in bigs if name != self._small), None)
        for post in hand.posts:
            self._count(post._replace(kind=POST) if post[:2] == (small_blind, SMALL_BLIND) else post)
        self.notes: list[str] = []
        if self._small and (self._small, POST) in kinds:
            total = self.paid.live[self._small] * unit
            self.notes.append(f"{self._small} tops the small blind up to a post of {total:,}.")
        if not self._small and len(seats) > 2 and self._big == self._names[1] and self._is_out_of_chips(first):
            self._small = first
        if self._small:
            due = self._names[(self._names.index(self._small) + 1) % len(seats)]
            self._big = due if self._is_out_of_chips(due) else self._big

    def rules(self, short_straddles: bool) -> dict[str, Any]:
        """With `short_straddles`, one that is all-in fell short of twice the last blind."""
        names, (small, big) = self._names, (in_chips(blind, self._unit) for blind in self._hand.blinds)
        others = [name for name in names if name != self._big]
        all_pay_ante = all(self.paid.antes[name] for name in others)
        ante = self._usual(others, self.paid.antes, max(self.paid.antes.values()) * all_pay_ante)
        rules: dict[str, Any] = {"ante": ante, "cash_drop": in_chips(self._hand.cash_drop, self._unit)}
        if self._big is None:
            if any(self.paid.live.values()) or not ante:
                raise ValueError("nobody posts the big blind")
            return rules | {"blinds": (small, big), "bomb_pot": True}
        big = self._usual([self._big], self._blinds, max(big, self._blinds[self._big]))
        small = self._usual([self._small], self._blinds, small) if self._small else small * (len(names) > 2)
        dead = {name: self.paid.dead[name] + max(self.paid.antes[name] - ante, 0) for name in names}
        rules |= {"blinds": (min(small, big), big), "big_blind_ante": dead.pop(self._big)}
        least = min(filter(None, dead.values()), default=0)
        self.extra_dead = {name: chips - least for name, chips in dead.items() if chips > least}
        rules["cash_drop"] += sum(self.extra_dead.values())
        rules["dead_posts"] = tuple([min(dead.get(name, 0), least) for name in names])
        posts = {name: self.paid.live[name] for name in names}
        for name in filter(None, (self._small, self._big)):
            posts[name] *= (name, STRADDLE) in self._kinds or posts[name] > self._blinds[name]
        if max(posts.values()) > big:
            self._take_out_matching(posts, big)
        if len(names) == 2:
            rules["small_blind_first"] = self._big == names[1]
        else:
            rules |= {"dead_small_blind": self._small is None} | self._straddles(posts, big, short_straddles)
        for name in names:  # an all-in that only matches another straddle fell short of a larger one
            while (
                self.paid.of(name) == self._stacks[name]
                and posts[name] > big
                and [*posts.values()].count(posts[name]) > 1
            ):
                posts[name] += 1
        return rules | {"posts": tuple(posts.values())}

    def _take_out_matching(self, posts: dict[str, int], big: int) -> None:
        """Of several of one size the last straddle stays, or else the first post. An all-in may be a short straddle."""
        straddlers = [post.name for post in self._hand.posts if post.kind == STRADDLE]
        kept = set[int]()
        for name in dict.fromkeys([*reversed(straddlers), *posts]):
            if (chips := posts[name]) in kept:
                self.matching_posts[name], posts[name] = chips, 0
            elif chips > big and not (name in straddlers[1:] and self.paid.of(name) == self._stacks[name]):
                kept.add(chips)

    def _straddles(self, posts: dict[str, int], big: int, short_straddles: bool) -> dict[str, Any]:
        """If they go on from the big blind, or end on the button, take them out of `posts`. Others stay there."""
        sizes, last = {}, big
        for name, chips in posts.items():
            if chips > big or (short_straddles and (name, STRADDLE) in self._kinds):
                is_short = short_straddles and self.paid.of(name) == self._stacks[name]
                sizes[name] = last = max(chips, 2 * last * is_short)
        later = self._names[self._names.index(self._big or "") + 1 :]
        if sizes.keys() - later or not (in_turn := straddles_in_turn([sizes.get(name, 0) for name in later])):
            return {}
        posts.update(dict.fromkeys(sizes, 0))
        return {"straddle": tuple(in_turn[0]), "button_straddle": in_turn[1]}

    def _is_out_of_chips(self, name: str) -> bool:
        """Whether the ante left nothing for a blind."""
        return self.paid.antes[name] == self._stacks[name]

    def _count(self, post: Post) -> None:
        chips = in_chips(post.amount, self._unit)
        kind = DEAD if post.kind == SMALL_BLIND and post.name != self._small else post.kind
        self.paid.post(post.name, kind, chips)
        stands_for_big = kind == POST and post.name == self._big and not self._blinds[post.name]
        if kind in (SMALL_BLIND, BIG_BLIND) or stands_for_big:
            self._blinds[post.name] += chips

    def _usual(self, names: list[str], paid: dict[str, int], otherwise: int) -> int:
        """What these players had to pay, which only those who have chips left show."""
        return min([paid[name] for name in names if self.paid.of(name) < self._stacks[name]], default=otherwise)
