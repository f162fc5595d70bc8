"""Refusing, before any work, a run that would outgrow its checkpoint or the memory."""

import itertools
import math

from omaha_agents.policies import Encoder, archive
from omaha_agents.training.config import Config

MAX_ROLLOUT_BYTES = 2**32
_NUMBER_BYTES = 4
_OTHER_COLUMNS = 8  # of a rollout: the action, its reward, its value and so on


def check_rollout(config: Config) -> None:
    decisions = config.ppo.tables * config.ppo.rollout
    needed = decisions * (Encoder(config.game_rules()).size + config.menu().size + _OTHER_COLUMNS) * _NUMBER_BYTES
    if needed > MAX_ROLLOUT_BYTES:
        raise ValueError(
            f"tables times rollout is {decisions:,} decisions, which take {needed / 2**30:.1f} GiB to hold, over the "
            f"limit of {MAX_ROLLOUT_BYTES / 2**30:g} GiB: lower either"
        )


def check_checkpoint(config: Config) -> None:
    """It holds two networks, each with two more copies for Adam, and a policy for each snapshot."""
    widths = Encoder(config.game_rules()).size, *config.ppo.layers, config.menu().size
    weights = sum((inputs + 1) * outputs for inputs, outputs in itertools.pairwise(widths))
    rounds = math.ceil(config.steps / (config.ppo.tables * config.ppo.rollout * config.checkpoint_every))
    snapshots = min(config.league.snapshots, rounds) if config.league.past and not config.against else 0
    if (needed := (6 + snapshots) * weights * _NUMBER_BYTES) > archive.MAX_ARCHIVE_BYTES:
        raise ValueError(
            f"the checkpoint would grow to {needed / 2**30:.1f} GiB, over the limit of "
            f"{archive.MAX_ARCHIVE_BYTES / 2**30:g} GiB: use smaller layers, or fewer snapshots"
        )
