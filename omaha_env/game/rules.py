"""Which game is played: its rules from presets, files and dicts."""

import dataclasses
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self, TypeAlias

from omaha_env.checks import instance_of, one_of, shown, unknown
from omaha_env.files import CONFIGS, read_config
from omaha_env.game.opening import opening_of
from omaha_env.game.start import Start
from omaha_env.game.structure import Structure

PRESETS = tuple(sorted(path.stem for path in CONFIGS.glob("*.toml")))
SPOTS = tuple(sorted(path.stem for path in (CONFIGS / "spots").glob("*.toml")))
"""The presets that start every hand in mid-play, and so have a table of their own."""
GAME_FORMAT = 1

Game: TypeAlias = "str | os.PathLike[str] | Rules"
"""Wherever a game is asked for: a preset's name, a TOML file, or `Rules`."""


@dataclasses.dataclass(frozen=True)
class Rules(Structure):
    """One game at one table, with the fields of `Structure`. Amounts are whole chips.

    >>> Rules.preset("plo8", players=6).name
    'pot-limit Omaha hi-lo'
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.start:
            opening_of(self)  # which refuses a spot that cannot be dealt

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

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FIELDS}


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


def changed_rules(game: Game, changes: Mapping[str, Any], options: Iterable[str]) -> Rules:
    """For a class that takes the fields of `Rules` beside its own `options`."""
    for name in changes.keys() - FIELDS:
        raise unknown("option", name, (*FIELDS, *options))
    return Rules.preset(game, **changes) if changes else as_rules(game)


def as_rules(game: Game) -> Rules:
    return game if isinstance(game, Rules) else Rules.preset(game)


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


def _game_file(name: str) -> Path:
    try:
        preset = one_of("game", name, (*PRESETS, *SPOTS))
        return CONFIGS / ("spots" if preset in SPOTS else "") / f"{preset}.toml"
    except ValueError as error:
        if name.lower().endswith(".toml") or os.path.isfile(name):  # noqa: PTH113 (it never raises)
            return Path(name)
        raise ValueError(f"{error}, or give a TOML file") from None
