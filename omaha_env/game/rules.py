"""Which game is played: a validated, immutable configuration."""

import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np

from omaha_env.checks import as_list, flag, instance_of, one_of, shown, unknown, whole_number
from omaha_env.engine.forks import cached_property
from omaha_env.engine.state import MAX_SEATS, TABLE
from omaha_env.files import CONFIGS, read_config
from omaha_env.game import stakes
from omaha_env.game.start import Start
from omaha_env.limits import MAX_BET_CAP, MAX_CHIPS

BETTING = ("pot-limit", "no-limit", "fixed-limit")
PRESETS = tuple(sorted(path.stem for path in CONFIGS.glob("*.toml")))
SPOTS = tuple(sorted(path.stem for path in (CONFIGS / "spots").glob("*.toml")))
"""The presets that start every hand in mid-play, and so have a table of their own."""
GAME_FORMAT = 1
_SEATS_BY_HOLE_CARDS = {4: 10, 5: 9, 6: 7}

Game: TypeAlias = "str | os.PathLike[str] | Rules"
"""Wherever a game is asked for: a preset's name, a TOML file, or `Rules`."""


@dataclasses.dataclass(frozen=True)
class Rules:
    """One game at one table. Amounts are whole chips.

    >>> Rules.preset("plo8", players=6).name
    'pot-limit Omaha hi-lo'
    """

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
        clean |= stakes.checked_fields(self, clean["players"])
        if self.start is not None:
            clean["start"] = Start.checked(self.start)
        vars(self).update(clean)
        self._check_combination()
        if self.start:
            self._check_start()

    def _check_start(self) -> object:
        """The package puts `hand.opening_of` here, since the check plays a `Hand`, which is built on these rules."""
        raise NotImplementedError

    def _check_combination(self) -> None:
        seats = _SEATS_BY_HOLE_CARDS[self.hole_cards]
        if self.players > seats:
            raise ValueError(
                f"the deck seats 2 to {seats} players with {self.hole_cards} hole cards, not {self.players}"
            )
        if self.courchevel and self.hole_cards != 5:
            raise ValueError(f"courchevel is played with hole_cards=5, not {self.hole_cards}")
        stakes.check_combination(self)
        if self.dead_small_blind and self.players < 3:
            raise ValueError("dead_small_blind needs three or more players")

    @classmethod
    def preset(cls, game: Game, **changes: Any) -> Self:
        """The rules of a preset, of a TOML file or of other `Rules`, with any fields changed."""
        if isinstance(game, Rules):
            return cls._from_fields(game.to_dict() | changes)
        if not isinstance(game, str | os.PathLike):
            raise ValueError(f"a game is a preset's name, a TOML file or Rules, not {shown(game)}")
        path = _game_file(os.fspath(game))
        settings = read_config(path, GAME_FORMAT)
        try:
            rules = cls._from_fields(settings | changes)
            if "start" not in changes and _is_stored_spot(settings):
                _check_one_reading(settings["start"])
            return rules
        except ValueError as error:
            if CONFIGS in path.parents[:2]:
                raise
            raise ValueError(f"{path}: {error}") from None

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> Self:
        """The inverse of `to_dict`. A misspelt key is refused with the nearest valid one."""
        instance_of("the rules", settings, Mapping)
        if _is_stored_spot(settings):
            settings = {**settings, "start": Start.checked(settings["start"], notation=1)}
        return cls._from_fields(settings)

    @classmethod
    def _from_fields(cls, settings: Mapping[str, Any]) -> Self:
        for key in settings:
            if key not in FIELDS:
                raise unknown("rule", key, FIELDS)
        uncapped: dict[str, Any] = {name: None for name in ("bet_cap", "rake_cap") if settings.get(name) == "none"}
        return cls(**dict(settings) | uncapped)

    def to_dict(self) -> dict[str, Any]:
        """The fields, as values that JSON and TOML can hold. Those from `start` on are left out unless they are set."""
        values = {name: getattr(self, name) for name in FIELDS} | {"bet_cap": self.bet_cap or "none"}
        values = {name: value for name, value in values.items() if name not in _OPTIONAL or value != _OPTIONAL[name]}
        values = {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}
        return values | ({"start": self.start.to_dict()} if self.start else {})

    def differences(self, other: "Rules") -> dict[str, tuple[Any, Any]]:
        """Each field in which the two differ, with this one's value and the other's, as `to_dict` gives them."""
        ours, theirs = self.to_dict(), other.to_dict()
        ours, theirs = _OPTIONAL | ours, _OPTIONAL | theirs
        return {name: (ours[name], theirs[name]) for name in FIELDS if ours[name] != theirs[name]}

    def game_differences(self, other: "Rules") -> dict[str, tuple[Any, Any]]:
        """The fields that make `other` another game, which an agent for this one cannot play. Stakes and stacks do not.

        >>> Rules().game_differences(Rules(hi_lo=True, ante=1))
        {'hi_lo': (False, True)}
        """
        pairs = ((name, getattr(self, name), getattr(other, name)) for name in _GAME_FIELDS)
        return {name: (ours, theirs) for name, ours, theirs in pairs if ours != theirs}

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
        family = (
            "Courchevel"
            if self.courchevel
            else {4: "Omaha", 5: "five-card Omaha", 6: "six-card Omaha"}[self.hole_cards]
        )
        return f"{self.betting} {family}{' hi-lo' if self.hi_lo else ''}"

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FIELDS}

    def _for_hand(self, stacks: int | tuple[int, ...], rake: float, rake_cap: int | None) -> Self:
        """The same game with stacks and a rake that are known to be valid. Checking it all again takes far longer."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _empty_table=self._empty_table, _forced=self._forced, stacks=stacks)
        if (rake, rake_cap) != (self.rake, self.rake_cap):
            table = self._empty_records(1)
            _set_rake(table["rules"], rake, rake_cap)
            vars(twin).update(rake=rake, rake_cap=rake_cap, _empty_table=table.tobytes())
        return twin

    def _empty_records(self, count: int) -> np.ndarray:
        return np.frombuffer(bytearray(self._empty_table) * count, TABLE)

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
        record["spread_odd_chips"] = self.odd_chips == "spread"
        return table.tobytes()

    @cached_property
    def _forced(self) -> np.ndarray:
        return stakes.pack_forced_bets(self)


FIELDS = tuple(field.name for field in dataclasses.fields(Rules))
_GAME_FIELDS = ("betting", "hi_lo", "hole_cards", "courchevel", "players")
REAL_TABLE_FIELDS = (
    "rake",
    "rake_cap",
    "button_straddle",
    "posts",
    "dead_posts",
    "bomb_pot",
    "small_blind_first",
    "cash_drop",
)
_OPTIONAL = {name: getattr(Rules, name) for name in ("start", *REAL_TABLE_FIELDS)}
_FLAGS = ("hi_lo", "courchevel", "dead_small_blind", "bomb_pot", "small_blind_first")
_EXTRA_BETS = ("ante", "big_blind_ante", "button_straddle", "cash_drop")


def changed_rules(game: Game, changes: Mapping[str, Any], options: Iterable[str]) -> Rules:
    """For a class that takes the fields of `Rules` beside its own `options`."""
    for name in changes.keys() - FIELDS:
        raise unknown("option", name, (*FIELDS, *options))
    return Rules.preset(game, **changes) if changes else as_rules(game)


def as_rules(game: Game) -> Rules:
    return game if isinstance(game, Rules) else Rules.preset(game)


def empty_tables(rules: Rules, count: int = 1) -> np.ndarray:
    """Engine records for `count` tables of this game, with no hand dealt."""
    return rules._empty_records(count)


def _is_stored_spot(settings: Mapping[str, Any]) -> bool:
    """Whether it has every key that `to_dict` gave a spot in release 0.2, which named no notation for its ranges."""
    start = settings.get("start")
    is_whole = settings.keys() >= set(FIELDS[: FIELDS.index("start")])
    return is_whole and isinstance(start, Mapping) and start.keys() >= {"board", "actions", "ranges"}


def _check_one_reading(start: Mapping[str, Any]) -> None:
    """Of a game file that may have been typed today, or saved from a report of release 0.2."""
    for then, now in zip(Start.checked(start, notation=1).ranges, Start.checked(start).ranges, strict=True):
        if then != now:
            raise ValueError(
                f"release 0.2 may have written this file, and it read the range {shown(now)} letter by letter: "
                "add `notation = 1` to [start] for that reading, or `notation = 2` for today's"
            )


def _set_rake(record: np.ndarray, rake: float, cap: int | None) -> None:
    record["rake_parts"], record["rake_whole"] = stakes.rake_share(rake).as_integer_ratio()
    record["rake_cap"] = MAX_SEATS * MAX_CHIPS if cap is None else cap


def _game_file(name: str) -> Path:
    try:
        preset = one_of("game", name, (*PRESETS, *SPOTS))
        return CONFIGS / ("spots" if preset in SPOTS else "") / f"{preset}.toml"
    except ValueError as error:
        if name.lower().endswith(".toml") or os.path.isfile(name):  # noqa: PTH113 (it never raises)
            return Path(name)
        raise ValueError(f"{error}, or give a TOML file") from None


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
