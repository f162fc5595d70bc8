"""The settings of a PPO run."""

import dataclasses
import itertools
import math
from typing import Annotated, ClassVar

from omaha_agents.policies import Encoder, archive
from omaha_agents.runs.config import RunConfig
from omaha_agents.runs.settings import (
    FirstAndLast,
    Flag,
    Number,
    Positive,
    Proportion,
    Table,
    Text,
    length,
    settings,
    whole,
)
from omaha_env import ActionMenu
from omaha_env.limits import MAX_RUNOUTS, MAX_TABLES, MAX_THREADS

MAX_ROLLOUT = 2**24
"""Decisions between updates."""
MAX_ROLLOUT_BYTES = 2**32
MAX_WIDTH, MAX_DEPTH, MAX_SNAPSHOTS = 4096, 8, 1000
_NUMBER_BYTES = 4
_OTHER_COLUMNS = 8  # of a rollout: the action, its reward, its value and so on
_USUAL_AGENTS = {"equity": 0.1, "call": 0.01, "maniac": 0.02, "random": 0.02}


@settings
class PPO:
    """The learner. A pair of values falls in a straight line from the start of the run to its end."""

    layers: Annotated[tuple[Annotated[int, whole(1, MAX_WIDTH)], ...], length(1, MAX_DEPTH)] = (128, 128)
    """The hidden layers of the policy, and of the separate value network."""
    tables: Annotated[int, whole(1, MAX_TABLES)] = 2048
    rollout: Annotated[int, whole(2)] = 8
    """Decisions at each table between updates."""
    batch_size: Annotated[int, whole(2)] = 1024
    epochs: Annotated[int, whole(1, 1000)] = 1
    learning_rate: FirstAndLast[Number] = (2e-3, 2e-5)
    entropy: FirstAndLast[Number] = (0.045, 0.02)
    size_mixing: Number = 4
    """How much more the entropy bonus cares for an even mix of bet sizes, which keeps them from showing the hand."""
    clip_range: Positive = 0.2
    gae_lambda: Proportion = 0.4
    reward_scale: Positive = 0.05
    """What a big blind is worth to the value network."""
    pot_power: Proportion = 0.5
    """Advantages are divided by the pot to this power, so that big pots do not drown out small ones."""
    runouts: Annotated[int, whole(0, MAX_RUNOUTS)] = 16
    """An all-in pays its mean over this many boards. With 0 it pays the chips won."""

    def __post_init__(self) -> None:
        decisions = self.tables * self.rollout
        if decisions > MAX_ROLLOUT:
            raise ValueError(f"tables times rollout is {decisions:,}, over the limit of {MAX_ROLLOUT:,}")
        if decisions > self.batch_size and decisions % self.batch_size:
            raise ValueError(
                f"batch_size must divide tables times rollout, {decisions:,}, and {self.batch_size:,} does not"
            )


@settings
class Tuning:
    """For a run with a `start`, which has play to keep. The last two take the place of those in [ppo]."""

    warm_up: Annotated[int, whole(0)] = 2
    """Updates in which only the new value network learns."""
    pace: Proportion = 0.5
    """The policy's learning rate, as a share of the value network's."""
    entropy: FirstAndLast[Number] = (0.03, 0.003)
    size_mixing: Number = 0.5


@settings
class LeagueMix:
    """Who fills the other seats, by weight."""

    current: Number = 0.4
    bluffer: Number = 0.33
    """The current policy, made to bet and raise far more often. It teaches the learner not to fold too much."""
    bluffer_gives_up: Flag = False
    """Whether it plays as usual once its bet is raised, which teaches the learner to raise as well as call."""
    past: Number = 0.13
    agents: Table[dict[Text, Number]] = dataclasses.field(default_factory=_USUAL_AGENTS.copy)
    """Fixed opponents, named as for `load`."""
    snapshots: Annotated[int, whole(1, MAX_SNAPSHOTS)] = 24
    """How many past policies are kept."""

    def __post_init__(self) -> None:
        if not self.current + self.bluffer + self.past + sum(self.agents.values()):
            raise ValueError("the weights are all 0, which leaves nobody to play against")


@settings
class Config(RunConfig):
    """Everything that decides a run's result. Its steps are the learner's decisions."""

    COMMAND: ClassVar = "train"
    ACTIVITY: ClassVar = "training"

    steps: Annotated[int, whole(1, 10**15)] = 10_000_000
    against: Text | None = None
    """One frozen agent that takes the place of the league, and of the opponents in matches."""
    start: Text | None = None
    """A policy to go on from, whose network takes the place of `layers`."""
    device: Text = "cpu"
    threads: Annotated[int, whole(1, MAX_THREADS)] = 1
    ppo: Table[PPO] = dataclasses.field(default_factory=PPO)
    tuning: Table[Tuning] = dataclasses.field(default_factory=Tuning)
    league: Table[LeagueMix] = dataclasses.field(default_factory=LeagueMix)

    @property
    def opponents(self) -> tuple[str, ...]:
        return (self.against,) if self.against else (*self.league.agents, *self.matches.opponents)

    @property
    def match_opponents(self) -> tuple[str, ...]:
        return (self.against,) if self.against else self.matches.opponents

    def lent_menu(self) -> ActionMenu | None:
        return None if self.pot_fractions is None else self.menu()

    def check_rollout_size(self) -> None:
        decisions = self.ppo.tables * self.ppo.rollout
        encode = Encoder(self.game_rules())
        inputs = encode.size + encode.layout.size * bool(self.start)
        needed = decisions * (inputs + self.menu().size + _OTHER_COLUMNS) * _NUMBER_BYTES
        if needed > MAX_ROLLOUT_BYTES:
            raise ValueError(
                f"tables times rollout is {decisions:,} decisions, which take {needed / 2**30:.1f} GiB to hold, "
                f"over the limit of {MAX_ROLLOUT_BYTES / 2**30:g} GiB: lower either"
            )

    def check_checkpoint_size(self) -> None:
        """It holds two networks, each with two more copies for Adam, and a policy for each snapshot."""
        widths = Encoder(self.game_rules()).size, *self.ppo.layers, self.menu().size
        weights = sum((inputs + 1) * outputs for inputs, outputs in itertools.pairwise(widths))
        rounds = math.ceil(self.steps / (self.ppo.tables * self.ppo.rollout * self.checkpoint_every))
        snapshots = min(self.league.snapshots, rounds) if self.league.past and not self.against else 0
        if (needed := (6 + snapshots) * weights * _NUMBER_BYTES) > archive.MAX_ARCHIVE_BYTES:
            raise ValueError(
                f"the checkpoint would grow to {needed / 2**30:.1f} GiB, over the limit of "
                f"{archive.MAX_ARCHIVE_BYTES / 2**30:g} GiB: use smaller layers, or fewer snapshots"
            )


RECIPES = Config.recipes()
