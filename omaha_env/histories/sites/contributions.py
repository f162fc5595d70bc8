"""A running count of what each player has put into a hand."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from typing import Generic, TypeVar

from omaha_env.histories.sites.hand import ANTE, DEAD, STRADDLE

_N = TypeVar("_N", int, Decimal)


class Contributions(Generic[_N]):
    """By name, in whole chips or in the file's amounts. `live` is over the whole hand, and `bets` over this round."""

    def __init__(self, number: type[_N]) -> None:
        self.antes: defaultdict[str, _N] = defaultdict(number)
        self.dead: defaultdict[str, _N] = defaultdict(number)
        self.live: defaultdict[str, _N] = defaultdict(number)
        self.bets: defaultdict[str, _N] = defaultdict(number)

    def post(self, name: str, kind: str, chips: _N) -> None:
        """As in a `Post`. A blind counts as live, so one that is not must come as DEAD."""
        if kind == ANTE:
            self.antes[name] += chips
        elif kind == DEAD:
            self.dead[name] += chips
        else:
            self.bet(name, chips - self.bets[name] if kind == STRADDLE else chips)

    def bet(self, name: str, chips: _N) -> None:
        self.bets[name] += chips
        self.live[name] += chips

    def of(self, name: str) -> _N:
        return self.live[name] + self.antes[name] + self.dead[name]

    def total(self) -> _N | int:
        return sum(self.live.values()) + sum(self.antes.values()) + sum(self.dead.values())


def uncalled(bets: Mapping[str, Decimal]) -> dict[str, Decimal]:
    """The part of the largest that nobody matched, under its player's name. Empty if there is none."""
    second = sorted([Decimal(0), Decimal(0), *bets.values()])[-2]
    return {name: chips - second for name, chips in bets.items() if chips > second}
