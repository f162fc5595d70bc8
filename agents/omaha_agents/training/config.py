"""The settings of a PPO run."""

import dataclasses
from functools import partial
from typing import Annotated, Any, ClassVar

from omaha_agents.bots.commands import public_name
from omaha_agents.runs.config import Matches, RunConfig
from omaha_agents.runs.settings import Section, list_of, number, positive, schedule, table, text, whole
from omaha_env import ActionMenu
from omaha_env.checks import flag
from omaha_env.limits import MAX_RUNOUTS, MAX_TABLES, MAX_THREADS

MAX_ROLLOUT = 2**24
"""Decisions between updates."""
MAX_WIDTH, MAX_DEPTH, MAX_SNAPSHOTS = 4096, 8, 1000
_USUAL_AGENTS = {"equity": 0.1, "call": 0.01, "maniac": 0.02, "random": 0.02}


def _weights(name: str, value: Any) -> dict[str, float]:
    return {
        text(name, agent): number(f"{name}.{public_name(str(agent))}", weight)
        for agent, weight in table(name, value).items()
    }


@dataclasses.dataclass(frozen=True)
class PPO(Section):
    """The learner. A pair of values falls in a straight line from the start of the run to its end."""

    layers: Annotated[tuple[int, ...], list_of(whole(1, MAX_WIDTH), 1, MAX_DEPTH)] = (128, 128)
    """The hidden layers of the policy, and of the separate value network."""
    tables: Annotated[int, whole(1, MAX_TABLES)] = 2048
    rollout: Annotated[int, whole(2)] = 8
    """Decisions at each table between updates."""
    batch_size: Annotated[int, whole(2)] = 1024
    epochs: Annotated[int, whole(1, 1000)] = 1
    learning_rate: Annotated[tuple[float, float], schedule] = (2e-3, 2e-5)
    entropy: Annotated[tuple[float, float], schedule] = (0.045, 0.02)
    size_mixing: Annotated[float, number] = 4
    """How much more the entropy bonus cares for an even mix of bet sizes, which keeps them from showing the hand."""
    clip_range: Annotated[float, positive] = 0.2
    gae_lambda: Annotated[float, partial(number, most=1)] = 0.4
    reward_scale: Annotated[float, positive] = 0.05
    """What a big blind is worth to the value network."""
    pot_power: Annotated[float, partial(number, most=1)] = 0.5
    """Advantages are divided by the pot to this power, so that big pots do not drown out small ones."""
    runouts: Annotated[int, whole(0, MAX_RUNOUTS)] = 16
    """An all-in pays its mean over this many boards. With 0 it pays the chips won."""

    def __post_init__(self) -> None:
        super().__post_init__()
        decisions = self.tables * self.rollout
        if decisions > MAX_ROLLOUT:
            raise ValueError(f"tables times rollout is {decisions:,}, over the limit of {MAX_ROLLOUT:,}")
        if decisions > self.batch_size and decisions % self.batch_size:
            raise ValueError(
                f"batch_size must divide tables times rollout, {decisions:,}, and {self.batch_size:,} does not"
            )


@dataclasses.dataclass(frozen=True)
class LeagueMix(Section):
    """Who fills the other seats, by weight."""

    current: Annotated[float, number] = 0.4
    bluffer: Annotated[float, number] = 0.33
    """The current policy, made to bet and raise far more often. It teaches the learner not to fold too much."""
    bluffer_gives_up: Annotated[bool, flag] = False
    """Whether it plays as usual once its bet is raised, which teaches the learner to raise as well as call."""
    past: Annotated[float, number] = 0.13
    agents: Annotated[dict[str, float], _weights] = dataclasses.field(default_factory=_USUAL_AGENTS.copy)
    """Fixed opponents, named as for `load`."""
    snapshots: Annotated[int, whole(1, MAX_SNAPSHOTS)] = 24
    """How many past policies are kept."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.current + self.bluffer + self.past + sum(self.agents.values()):
            raise ValueError("the weights are all 0, which leaves nobody to play against")


@dataclasses.dataclass(frozen=True)
class Config(RunConfig):
    """Everything that decides a run's result. Its steps are the learner's decisions."""

    COMMAND: ClassVar = "train"
    ACTIVITY: ClassVar = "training"
    STEPS: ClassVar = "decisions"

    steps: Annotated[int, whole(1, 10**15)] = 10_000_000
    against: Annotated[str | None, text] = None
    """One frozen agent that takes the place of the league, and of the opponents in matches."""
    device: Annotated[str, text] = "cpu"
    threads: Annotated[int, whole(1, MAX_THREADS)] = 1
    ppo: Annotated[PPO, PPO._from_table] = dataclasses.field(default_factory=PPO)
    league: Annotated[LeagueMix, LeagueMix._from_table] = dataclasses.field(default_factory=LeagueMix)
    matches: Annotated[Matches, Matches._from_table] = dataclasses.field(default_factory=Matches)

    @property
    def opponents(self) -> tuple[str, ...]:
        return (self.against,) if self.against else (*self.league.agents, *self.matches.opponents)

    def lent_menu(self) -> ActionMenu | None:
        """For opponents that have no menu of their own, if the run's is not the default one."""
        return None if self.pot_fractions is None else self.menu()


RECIPES = Config.recipes()
