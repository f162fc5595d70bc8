"""The fields of a game's rules: their checks, the blinds that follow from them, and their engine records."""

import dataclasses
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from omaha_env.cards import card_set, parse_cards
from omaha_env.checks import as_list, flag, one_of, shown, whole_number
from omaha_env.engine.bits import DECK
from omaha_env.engine.forced import FORCED
from omaha_env.engine.state import TABLE
from omaha_env.forks import cached_property
from omaha_env.game.start import Start
from omaha_env.limits import MAX_BET_CAP, MAX_CHIPS, MAX_RAKE, MAX_SEATS

_FLAGS = ("hi_lo", "courchevel", "dead_small_blind", "bomb_pot", "small_blind_first")
_EXTRA_BETS = ("ante", "big_blind_ante", "button_straddle", "cash_drop")
BETTING = ("pot-limit", "no-limit", "fixed-limit")
SEATS_BY_HOLE_CARDS = {4: 10, 5: 9, 6: 7}
_FAMILIES = {4: "Omaha", 5: "five-card Omaha", 6: "six-card Omaha"}

AnyStructure = TypeVar("AnyStructure", bound="Structure")


@dataclasses.dataclass(frozen=True)
class Structure:
    """All that it takes to play a hand from the blinds. `Rules` adds the check of a spot, which plays one."""

    players: int = 2
    betting: str = "pot-limit"
    """Or "no-limit" or "fixed-limit"."""
    hi_lo: bool = False
    hole_cards: int = 4
    courchevel: bool = False
    blinds: tuple[int, int] = (1, 2)
    ante: int = 0
    big_blind_ante: int = 0
    straddle: int | Sequence[int] = 0
    """Left of the big blind. Several go on from there, each larger than the last."""
    stacks: int | Sequence[int] = 200
    """One number, or one for each seat."""
    bet_cap: int | None = 4
    """The most bets in a fixed-limit round, or None for no cap."""
    odd_chips: str = "first"
    """Among tied hands they all go to the "first" left of the button, or are "spread" one each."""
    dead_small_blind: bool = False
    """No small blind is posted and the big blind sits left of the button, as after a player has left."""
    start: Start | None = None
    """Makes the game a spot, whose `stacks` then go by position as its ranges do. A dict of its fields will do."""
    rake: float = 0
    """The house's share of the called chips, in hands that see a flop. 0.05 is 5%."""
    rake_cap: int | None = None
    """The most rake in a hand, in chips."""
    button_straddle: int = 0
    posts: Sequence[int] = ()
    """Live chips by position, from the button's left round to the button. Any above the big blind are a straddle."""
    dead_posts: Sequence[int] = ()
    """Likewise, chips that go into the main pot and count towards no call."""
    bomb_pot: bool = False
    """Everyone pays the `ante`, nobody a blind, and the betting begins on the flop."""
    small_blind_first: bool = False
    """With two players the button is the big blind, so the small blind acts first in every round."""
    cash_drop: int = 0
    """Chips that the house adds to the main pot. Only a `Hand` takes them."""

    def __post_init__(self) -> None:
        """Each meaning is given one form, so that equal games are equal."""
        clean: dict[str, Any] = {name: flag(name, getattr(self, name)) for name in _FLAGS}
        clean |= {name: whole_number(name, getattr(self, name), 0, MAX_CHIPS) for name in _EXTRA_BETS}
        clean["players"] = whole_number("players", self.players, 2, MAX_SEATS)
        clean["hole_cards"] = whole_number("hole_cards", self.hole_cards, 4, 6)
        clean["betting"] = one_of("betting", self.betting, BETTING)
        clean["odd_chips"] = one_of("odd_chips", self.odd_chips, ("first", "spread"))
        clean["blinds"] = _blinds(self.blinds)
        clean["stacks"] = _stacks(self.stacks, clean["players"])
        if self.bet_cap is not None:
            clean["bet_cap"] = whole_number("bet_cap", self.bet_cap, 1, MAX_BET_CAP)
        clean["rake"], clean["straddle"] = _rake(self.rake), _straddle(self.straddle)
        if self.rake_cap is not None:
            clean["rake_cap"] = whole_number("rake_cap", self.rake_cap, 1, MAX_CHIPS)
        clean |= {name: _by_position(name, getattr(self, name), clean["players"]) for name in ("posts", "dead_posts")}
        if self.start is not None:
            clean["start"] = Start.checked(self.start)
        vars(self).update(clean)
        self._check_seats()
        self._check_blinds()
        self._check_straddles()
        self._check_posts()

    @property
    def big_blind(self) -> int:
        return self.blinds[1]

    @property
    def straddles(self) -> tuple[int, ...]:
        """From the big blind's left. The button's own is apart."""
        return (self.straddle,) * bool(self.straddle) if isinstance(self.straddle, int) else tuple(self.straddle)

    @property
    def seat_stacks(self) -> tuple[int, ...]:
        """The starting stack of each seat."""
        return (self.stacks,) * self.players if isinstance(self.stacks, int) else tuple(self.stacks)

    @property
    def name(self) -> str:
        """The game in words."""
        family = "Courchevel" if self.courchevel else _FAMILIES[self.hole_cards]
        return f"{self.betting} {family}{' hi-lo' if self.hi_lo else ''}"

    @cached_property
    def _empty_table(self) -> bytes:
        table = np.zeros(1, TABLE)
        record = table["rules"]
        for name in ("players", "hole_cards", "hi_lo", "courchevel", "big_blind"):
            record[name] = getattr(self, name)
        _set_rake(record, self.rake, self.rake_cap)
        record["betting"] = BETTING.index(self.betting)
        record["bet_cap"] = (self.bet_cap or 0) if self.betting == "fixed-limit" else 0
        if self.start and self.start.bet_cap:
            record["bet_cap"] = self.start.bet_cap
        if self.start and self.start.to_come:
            record["never_comes"] = DECK & ~card_set(parse_cards(self.start.to_come))
        record["spread_odd_chips"] = self.odd_chips == "spread"
        return table.tobytes()

    @cached_property
    def _forced(self) -> np.ndarray:
        record = np.zeros(1, FORCED)
        for name in (*_EXTRA_BETS, "dead_small_blind", "small_blind_first", "bomb_pot"):
            record[name] = getattr(self, name)
        record["small_blind"] = self.blinds[0]
        record["largest"] = max(*self.blinds, *self.straddles, self.button_straddle, *self.posts)
        record["straddles"][0, : len(self.straddles)] = self.straddles
        record["posts"][0, : len(self.posts)] = self.posts
        record["dead_post"], record["has_posts"] = max(self.dead_posts, default=0), bool(self.posts or self.dead_posts)
        record["dead_posters"] = sum(1 << position for position, chips in enumerate(self.dead_posts) if chips)
        return record

    def _check_seats(self) -> None:
        seats = SEATS_BY_HOLE_CARDS[self.hole_cards]
        if self.players > seats:
            raise ValueError(
                f"the deck seats 2 to {seats} players with {self.hole_cards} hole cards, not {self.players}"
            )
        if self.courchevel and self.hole_cards != 5:
            raise ValueError(f"courchevel is played with hole_cards=5, not {self.hole_cards}")

    def _check_blinds(self) -> None:
        if self.small_blind_first and self.dead_small_blind:
            raise ValueError("small_blind_first needs a small blind, so it cannot go with dead_small_blind")
        if self.dead_small_blind and self.players < 3:
            raise ValueError("dead_small_blind needs three or more players")
        if self.bomb_pot:
            if not self.ante:
                raise ValueError("a bomb pot needs an ante, which everyone pays")
            for name in ("big_blind_ante", "straddle", "button_straddle", "posts", "dead_posts"):
                if getattr(self, name):
                    raise ValueError(f"a bomb pot has only its ante, so it takes no {name}")

    def _check_straddles(self) -> None:
        straddles = [*self.straddles, *[self.button_straddle] * bool(self.button_straddle)]
        if straddles and (self.players < 3 or self.betting == "fixed-limit"):
            raise ValueError("a straddle needs three or more players, and pot-limit or no-limit betting")
        if straddles and straddles[0] <= self.big_blind:
            raise ValueError(f"straddle must be more than the big blind of {self.big_blind}, not {straddles[0]}")
        if any(later <= earlier for earlier, later in pairwise(straddles)):
            raise ValueError(
                f"each straddle must be larger than the last, with the button's the largest, not {straddles}"
            )
        if len(straddles) > (seats := self.players - 2 + self.dead_small_blind):
            raise ValueError(f"there are {len(straddles)} straddles, and the blinds leave seats for {seats}")

    def _check_posts(self) -> None:
        straddles = [chips for chips in (*self.straddles, self.button_straddle, *self.posts) if chips > self.big_blind]
        if straddles and self.betting == "fixed-limit":
            raise ValueError("a post above the big blind is a straddle, which needs pot-limit or no-limit betting")
        if len({*straddles}) < len(straddles):
            raise ValueError(f"a post above the big blind is a straddle, and no two of those may be alike: {straddles}")
        if len({*self.dead_posts} - {0}) > 1:
            raise ValueError(f"all dead_posts must be of one size, not {list(self.dead_posts)}")


def empty_tables(rules: Structure, count: int = 1) -> np.ndarray:
    """Engine records for `count` tables of this game, with no hand dealt."""
    return np.frombuffer(bytearray(rules._empty_table) * count, TABLE)


def with_stakes(rules: AnyStructure, stacks: int | tuple[int, ...], rake: float, rake_cap: int | None) -> AnyStructure:
    """The same game with stacks and a rake that are known to be valid. Checking it all again takes far longer."""
    twin = object.__new__(type(rules))
    vars(twin).update(vars(rules), _empty_table=rules._empty_table, _forced=rules._forced, stacks=stacks)
    if (rake, rake_cap) != (rules.rake, rules.rake_cap):
        table = empty_tables(rules)
        _set_rake(table["rules"], rake, rake_cap)
        vars(twin).update(rake=rake, rake_cap=rake_cap, _empty_table=table.tobytes())
    return twin


def blinds_by_position(rules: Structure, seated: int) -> dict[int, str]:
    """The names of the blinds and straddles that the engine posts, in their order. The button is the last position."""
    if rules.bomb_pot:
        return {}
    if seated == 2 and not rules.small_blind_first:
        return {0: "big blind"} if rules.dead_small_blind else {1: "small blind", 0: "big blind"}
    names = ["small blind"] * (not rules.dead_small_blind) + ["big blind"] + ["straddle"] * len(rules.straddles)
    blinds = dict(enumerate(names[:seated]))
    return blinds | {seated - 1: "straddle"} if rules.button_straddle and seated > 2 else blinds


def blind_sizes(rules: Structure, seated: int) -> dict[int, int]:
    """What each of `blinds_by_position` asks for."""
    sizes, straddles = {}, iter(rules.straddles)
    for position, kind in blinds_by_position(rules, seated).items():
        if kind == "straddle":
            sizes[position] = (position == seated - 1 and rules.button_straddle) or next(straddles)
        else:
            sizes[position] = rules.blinds[kind == "big blind"]
    return sizes


@lru_cache(256)
def _rake_share(rake: float) -> Fraction:
    """The fraction that was meant, so that 0.29 of 100 chips is 29, and 1/30 of 30 is 1."""
    return Fraction(rake).limit_denominator(10**6)


def _set_rake(record: np.ndarray, rake: float, cap: int | None) -> None:
    record["rake_parts"], record["rake_whole"] = _rake_share(rake).as_integer_ratio()
    record["rake_cap"] = MAX_SEATS * MAX_CHIPS if cap is None else cap


def _rake(rake: Any) -> float:
    is_number = isinstance(rake, int | float | Decimal | Fraction | np.floating) and not isinstance(rake, bool)
    if not is_number or rake != rake or not 0 <= rake <= MAX_RAKE:
        raise ValueError(f"rake must be a share from 0 to {MAX_RAKE}, such as 0.05 for 5%, not {shown(rake)}")
    return float(rake)


def _straddle(straddle: Any) -> int | tuple[int, ...]:
    listed = as_list(straddle)
    each = tuple(whole_number("straddle", chips, 0, MAX_CHIPS) for chips in ([straddle] if listed is None else listed))
    return each if len(each) > 1 else sum(each)


def _by_position(name: str, value: Any, players: int) -> tuple[int, ...]:
    if (listed := as_list(value)) is None or len(listed) not in (0, players):
        raise ValueError(
            f"{name} must list the chips of each of the {players} positions, from the button's left round to the "
            f"button, not {shown(value)}"
        )
    each = tuple(whole_number(f"each of {name}", chips, 0, MAX_CHIPS) for chips in listed)
    return each if any(each) else ()


def _blinds(blinds: Any) -> tuple[int, int]:
    pair = as_list(blinds) or ()
    if len(pair) != 2:
        raise ValueError(f"blinds must be a small and a big blind, such as [1, 2], not {shown(blinds)}")
    big = whole_number("blinds: the big blind", pair[1], 1, MAX_CHIPS)
    return whole_number("blinds: the small blind", pair[0], 0, big), big


def _stacks(stacks: Any, players: int) -> int | tuple[int, ...]:
    if (listed := as_list(stacks)) is None:
        return whole_number("stacks", stacks, 1, MAX_CHIPS)
    each = tuple(whole_number("each of stacks", stack, 1, MAX_CHIPS) for stack in listed)
    if len(each) != players:
        raise ValueError(f"stacks must be one number, or one for each of the {players} players, not {len(each)}")
    return each
