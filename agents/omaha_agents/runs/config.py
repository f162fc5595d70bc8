"""The settings that every run has, and the recipes and TOML files that hold them."""

import dataclasses
import difflib
import os
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, TypeAlias

from omaha_agents.commands import without_arguments
from omaha_agents.loading import played_rules
from omaha_agents.runs.settings import List, Pair, Positive, Table, Text, keys_of, settings, whole
from omaha_env import PRESETS, SPOTS, ActionMenu, Rules
from omaha_env.checks import one_of, shown, unknown
from omaha_env.files import CONFIGS, read_config
from omaha_env.game.rules import FIELDS
from omaha_env.limits import MAX_CHIPS

CONFIG_FORMAT = 1
_MATCH_SEEDS = 2**40  # and up, apart from the seeds that people choose for their own matches
_FIRST_RULES = {
    *("players", "betting", "hi_lo", "hole_cards", "courchevel", "blinds", "ante", "big_blind_ante", "straddle"),
    *("stacks", "bet_cap", "odd_chips", "dead_small_blind"),
}
"""The fields that every run has recorded. Any later one has a default that keeps the play of those runs."""


@settings
class Matches:
    """The matches that draw the learning curve. They have no effect on the policy."""

    opponents: List[Text] = ("call", "random", "maniac", "equity")
    count: Annotated[int, whole(1, 10_000)] = 10
    """How many times in the run, at most."""
    hands: Annotated[int, whole(100, 10**8)] = 5000


@settings
class RunConfig:
    """The fields are the keys and tables of its TOML file. Each kind of run adds its own."""

    COMMAND: ClassVar[str]
    ACTIVITY: ClassVar[str]
    """The folder of its recipes, and the word for it in a run folder."""

    game: Text = "plo"
    rules: Table[dict[Any, Any]] = dataclasses.field(default_factory=dict)
    """Changes to the game's rules."""
    pot_fractions: List[Positive] | None = None
    stack_range: Pair[Annotated[int, whole(1, MAX_CHIPS)]] | None = None
    seed: Annotated[int, whole(0, 2**63 - 1)] = 0
    steps: Annotated[int, whole(1, 10**15)] | None = None
    """Rounded up to a whole update."""
    minutes: Positive | None = None
    """A time limit. Schedules follow whichever of steps and time is further on."""
    checkpoint_every: Annotated[int, whole(1)] = 16
    """Updates between checkpoints."""
    matches: Table[Matches] = dataclasses.field(default_factory=Matches)

    @classmethod
    def recipes(cls) -> tuple[str, ...]:
        return tuple(sorted(path.stem for path in (CONFIGS / cls.ACTIVITY).glob("*.toml")))

    @classmethod
    def load(cls, source: "ConfigSource", **changes: Any) -> Self:
        """From a recipe's or a game's name, `Rules`, a TOML file or a dict like it, with any top-level keys changed.

        `players`, `stacks`, `rake` and `rake_cap` change the game's rules.
        """
        given = {**cls._read(source), **changes}
        rules = {name: given.pop(name) for name in ("players", "stacks", "rake", "rake_cap") if name in changes}
        if "stacks" in changes and "stack_range" not in changes:
            given.pop("stack_range", None)
        cls._check_places(given)
        config = cls(**{str(key): value for key, value in given.items()})
        config = dataclasses.replace(config, rules=config.rules | rules)
        config._check_game()
        if changes.get("rake_cap") and not config.game_rules().rake:
            raise ValueError("a rake cap limits a rake, and this game has none: give a rake too, such as 0.05")
        return config

    def game_rules(self) -> Rules:
        # Rules given in full need no game file, which may have moved since the run began.
        complete = self.rules.keys() >= _FIRST_RULES
        return Rules.from_dict(self.rules) if complete else Rules.preset(Rules.preset(self.game), **self.rules)

    def match_rules(self) -> Rules:
        """The game of its matches, at a depth that it plays."""
        return played_rules(self.game_rules(), self.stack_range)

    @property
    def match_seed(self) -> int:
        return _MATCH_SEEDS + self.seed

    def menu(self) -> ActionMenu:
        return ActionMenu(self.game_rules(), self.pot_fractions)

    @property
    def libraries(self) -> tuple[str, ...]:
        """Those of the `train` extra that the run needs."""
        return "torch", "tensorboard", "matplotlib", "filelock"

    @property
    def step_name(self) -> str:
        """What its steps are."""
        return "decisions"

    @property
    def step_limit(self) -> int | None:
        return self.steps

    @property
    def opponents(self) -> tuple[str, ...]:
        """All the agents that it plays, to learn or for its curve."""
        return self.match_opponents

    @property
    def match_opponents(self) -> tuple[str, ...]:
        return self.matches.opponents

    def lent_menu(self) -> ActionMenu | None:
        """The menu of opponents that have none of their own, if it is not the default one."""
        return None

    def public(self) -> dict[str, Any]:
        """The settings as a run's files hold them, which is without the arguments of programs."""
        return without_arguments(self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """Every setting, in values that TOML can hold."""
        rules = {name: "none" if value is None else value for name, value in self.rules.items()}  # as a bet_cap may be
        return _without_none(dataclasses.asdict(self) | {"rules": rules})

    def _check_game(self) -> None:
        self.menu()
        if self.stack_range and self.game_rules().start:
            raise ValueError("a spot's line of betting needs its own stacks, so it takes no stack_range")
        if self.stack_range and self.stack_range[0] > self.stack_range[1]:
            raise ValueError(f"stack_range must be the least and then the most chips, not {list(self.stack_range)}")

    @classmethod
    def _check_places(cls, given: Mapping[str, Any]) -> None:
        """Say where a key belongs if it stands under the wrong heading."""
        homes: dict[str, Container[str]] = {"before the first table": keys_of(cls)}
        homes |= {f"in [{name}]": keys_of(table) for name, table in keys_of(cls).items() if table}
        homes["in [rules]"] = FIELDS
        tables = {f"in [{name}]": keys for name, keys in given.items() if isinstance(keys, Mapping)}
        for place, keys in ({"before the first table": given} | tables).items():
            for key in keys if place in homes else ():
                if key not in homes[place] and (home := next((at for at in homes if key in homes[at]), None)):
                    raise ValueError(f"the key {key!r} belongs {home}")

    @classmethod
    def _read(cls, source: "ConfigSource") -> Mapping[str, Any]:
        if isinstance(source, Rules):
            return {"rules": source.to_dict()}
        if isinstance(source, RunConfig):
            return source.to_dict()
        if isinstance(source, Mapping):
            return source
        if not isinstance(source, str | os.PathLike) or not (name := os.fspath(source).strip()):
            raise ValueError(f"the config must be text, not {shown(source)}")
        path = Path(name) if os.path.isfile(name) else cls._named_file(name)  # noqa: PTH113 (it never raises)
        if path.parent in (CONFIGS, CONFIGS / "spots"):
            return {"game": path.stem}
        given = read_config(path, CONFIG_FORMAT)
        try:
            return cls.load(given).to_dict()
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    @classmethod
    def _named_file(cls, name: str) -> Path:
        """A recipe answers to its path in a clone too, so that the same command works from an installed package."""
        short = name.removeprefix(f"configs/{cls.ACTIVITY}/").removesuffix(".toml")
        is_toml = name.lower().endswith(".toml")
        try:
            found = one_of("recipe or game", short, (*cls.recipes(), *PRESETS, *SPOTS))
        except ValueError as error:
            if is_toml:
                return Path(name)
            if difflib.get_close_matches(short, cls.recipes()):
                raise ValueError(f"{unknown('recipe', short, cls.recipes())}, or give a game or a TOML file") from None
            raise ValueError(f"{error}, or give a TOML file") from None
        if found in cls.recipes():
            return CONFIGS / cls.ACTIVITY / f"{found}.toml"
        return Path(name) if is_toml else CONFIGS / ("spots" if found in SPOTS else "") / f"{found}.toml"


ConfigSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | RunConfig | Rules


def _without_none(table: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _without_none(value) if isinstance(value, dict) else value
        for key, value in table.items()
        if value is not None
    }
