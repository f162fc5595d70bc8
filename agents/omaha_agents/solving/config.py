"""The settings of a solving run."""

import dataclasses
import math
from functools import lru_cache
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator

from omaha_agents.belief.spots import check_solvable
from omaha_agents.runs.config import Matches, RunConfig
from omaha_agents.runs.settings import (
    AnyText,
    FirstAndLast,
    Flag,
    List,
    Number,
    Positive,
    Proportion,
    Table,
    Text,
    length,
    number,
    settings,
    whole,
)
from omaha_env import ActionMenu, Rules
from omaha_env.game.options import table_options
from omaha_env.limits import MAX_SEATS, MAX_THREADS

DEFAULT_DEALS = 100_000
MAX_WIDTH = 512
MAX_TRAITS = 64
MAX_LOCKS = 10_000
_DEALS_A_MINUTE = 20_000  # a plan goes by no clock, so that a seed repeats
_POLISH, _POLISHED_FROM = 0.1, 40_000  # deals: a shorter run would give it too few updates


def _as_mixture(play: Any) -> Any:
    return {play: 1} if isinstance(play, str) else play


@settings
class MethodSettings:
    """A pair of values runs from the first at the start of the run to the second at its end."""

    temperature: FirstAndLast[Positive] | None = None
    """The share of the pot that makes one action e times as likely as another. By default it goes by `start`."""
    magnet: Number = 0.3
    """The pull, in the same units, towards the slow network, which keeps self-play from cycling."""
    lag: Annotated[int, whole(1)] = 20
    """About how many updates the slow network trails by."""
    balance: Number = 25.0
    """How far the opponent answers the range on each river itself: the shift in logits for an advantage of one pot."""
    tremble: Proportion = 0.005
    """An opponent's chance, with any hand, of a raise that it would never make. So every raise gets an answer."""
    learning_rate: FirstAndLast[Number] = (5e-3, 0.0)
    weight_decay: Number = 0.15
    batch: FirstAndLast[Annotated[int, whole(1, 2**16)]] | None = None
    """Deals in an update, rounded to a multiple of 32. By default from 32 to 128, or to fewer in a short run."""
    walks: Annotated[int, whole(1, 24)] = 2
    """On each deal, with the learner's seat going round the table."""
    polish: Proportion | None = None
    """The last part of the run, in which only the river learns. By default a tenth, but none if short or in a spot."""
    sharpen: Annotated[float, number(most=10, zero=False)] = 1.0
    """The flop's and the turn's logits are multiplied by this when the polish begins."""


@settings
class NetworkSettings:
    """The widths of each street's layers."""

    board: Annotated[int, whole(1, MAX_WIDTH)] = 64
    hand: Annotated[int, whole(1, MAX_WIDTH)] = 96
    hand_top: Annotated[int, whole(1, MAX_WIDTH)] = 64
    line: Annotated[int, whole(1, MAX_WIDTH)] = 128
    traits: Annotated[int, whole(2, MAX_TRAITS)] = 32


@settings
class LockSettings:
    """It fixes how the seat to act plays at one decision of a spot."""

    play: Annotated[Table[dict[Text, Proportion]], BeforeValidator(_as_mixture)]
    """A move, or a table of moves and their chances."""
    actions: AnyText = ""
    """The moves since the spot's start."""
    board: AnyText = ""
    """The cards that have come since. By default any."""
    hands: Text = "*"
    """A range."""


@settings
class SolveMatches(Matches):
    opponents: List[Text] = ("equity",)
    count: Annotated[int, whole(1, 10_000)] = 5
    exploit_hands: Annotated[int, whole(0, 10**6)] | None = None
    """Spent on the best response each time. By default it takes under a tenth of the run, and 0 turns it off."""


@settings
class SolveConfig(RunConfig):
    """Everything that decides a run's result. Its steps are deals, or with CFR iterations."""

    COMMAND: ClassVar = "solve"
    ACTIVITY: ClassVar = "solving"

    checkpoint_every: Annotated[int, whole(1)] = 40
    least_players: Annotated[int, whole(2, MAX_SEATS)] | None = None
    """The policy also learns the tables from this size up to the game's."""
    seat_weights: List[Positive] | None = None
    """How often it plays each of those sizes. By default they are all alike."""
    real_tables: Proportion = 0
    """The share of hands with a random rake and forced bets in place of the game's."""
    own_stacks: Proportion = 0
    """With a `stack_range`, the share of hands that keep the game's own stacks."""
    start: Text | None = None
    """An agent to start from."""
    start_game: Text | None = None
    """The game whose `pretrained` policy that is, if not this one."""
    exact: Flag | None = None
    """Whether to use CFR in place of a network. By default for a small enough spot, with no setting for a network."""
    target: Annotated[float, number(most=50, zero=False)] = 0.1
    """The exploitability at which CFR stops, in percent of the pot."""
    locks: Annotated[tuple[Table[LockSettings], ...], length(0, MAX_LOCKS)] = ()
    threads: Annotated[int, whole(1, MAX_THREADS)] = 1
    method: Table[MethodSettings] = dataclasses.field(default_factory=MethodSettings)
    network: Table[NetworkSettings] | None = None
    """By default that of `start`, if it was solved."""
    matches: Table[SolveMatches] = dataclasses.field(default_factory=SolveMatches)

    @property
    def is_exact(self) -> bool:
        if self.exact is not None:
            return self.exact
        for_network = self.start or self.network or self.method != MethodSettings()
        return (self._has_target or bool(self.locks) or not for_network) and not self._why_not_exact

    @property
    def merges(self) -> bool:
        """Whether CFR may take hands that differ only in idle suits for one. A lock's range may tell them apart."""
        return all(lock.hands == "*" for lock in self.locks)

    @property
    def seats(self) -> range:
        players = self.game_rules().players
        return range(self.least_players or players, players + 1)

    @property
    def _has_target(self) -> bool:
        return self.target != SolveConfig.target

    @property
    def _why_not_exact(self) -> str | None:
        return _why_not_solvable(self.game_rules(), tuple(self.menu().pot_fractions), self.merges)

    @property
    def match_opponents(self) -> tuple[str, ...]:
        return () if self.is_exact else self.matches.opponents

    @property
    def libraries(self) -> tuple[str, ...]:
        return tuple(name for name in super().libraries if name != "torch" or not self.is_exact)

    @property
    def step_name(self) -> str:
        return "iterations" if self.is_exact else "deals"

    @property
    def step_limit(self) -> int | None:
        return self.steps or (None if self.minutes else DEFAULT_DEALS)

    @property
    def temperature(self) -> tuple[float, ...]:
        """A fresh policy starts warm, since a cold one cycles."""
        return self.method.temperature or (0.012 if self.start else 0.04, 0.008)

    @property
    def planned_deals(self) -> float:
        """Roughly, if it has a time limit."""
        return min(self.step_limit or math.inf, (self.minutes or math.inf) * _DEALS_A_MINUTE)

    @property
    def polish(self) -> float:
        if self.method.polish is not None:
            return self.method.polish
        return _POLISH * (self.planned_deals >= _POLISHED_FROM and not self.game_rules().start)

    def _check_game(self) -> None:
        super()._check_game()
        rules = self.game_rules()
        if (self.least_players or 0) > rules.players:
            raise ValueError(f"least_players is {self.least_players}, and the game has only {rules.players} players")
        if rules.start and self.least_players not in (None, rules.players):
            raise ValueError("a spot's line of betting needs all its players, so it takes no least_players")
        if rules.start and self.real_tables:
            raise ValueError("a spot's line of betting needs its own blinds, so it takes no real_tables")
        if rules.start and self.polish:
            raise ValueError("the polish plays hands from the blinds, so a spot takes none")
        if self.method.sharpen != 1 and not self.polish:
            raise ValueError("sharpen takes effect when the polish begins, and this run has none: give a polish")
        if self.seat_weights is not None and len(self.seat_weights) != len(self.seats):
            raise ValueError(f"seat_weights needs {len(self.seats)} numbers: one for each size from least_players up")
        if self.is_exact and self._why_not_exact:
            raise ValueError(self._why_not_exact)
        if self.is_exact and self.start:
            raise ValueError("CFR starts afresh, so it takes no agent to start from; --no-exact trains a network")
        if not self.is_exact and (self._has_target or self.locks):
            cause = f": {self._why_not_exact}" if self.exact is None else ""
            power = "can keep to locks" if self.locks else "knows its exploitability and so can have a target"
            raise ValueError(f"only CFR {power}{cause}")
        if self.start_game and not self.start:
            raise ValueError("start_game says which game the agent in start plays, and no start is given")
        table_options(rules, self.stack_range)


@lru_cache(8)
def _why_not_solvable(rules: Rules, pot_fractions: tuple[float, ...], merge: bool) -> str | None:
    try:
        check_solvable(rules, ActionMenu(rules, pot_fractions), merge)
    except ValueError as error:
        return str(error)
    return None


RECIPES = SolveConfig.recipes()
