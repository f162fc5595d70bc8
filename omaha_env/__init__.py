"""Omaha poker for reinforcement learning. The names here are the public interface."""

from omaha_env.envs.aec import OmahaEnv, env
from omaha_env.envs.parallel import parallel_env
from omaha_env.envs.registry import register_all
from omaha_env.game.actions import ActionMenu, sample_actions
from omaha_env.game.events import Event
from omaha_env.game.hand import Hand, View
from omaha_env.game.hand_value import HandValue, evaluate
from omaha_env.game.moves import Move, Pot
from omaha_env.game.observation import Layout
from omaha_env.game.rules import PRESETS, SPOTS, Rules
from omaha_env.game.tables import Step, Tables
from omaha_env.old_pickles import register_old_paths
from omaha_env.ranges import Range
from omaha_env.ranges.equity import Equity, equity

__all__ = [
    "PRESETS",
    "SPOTS",
    "ActionMenu",
    "Equity",
    "Event",
    "Hand",
    "HandValue",
    "Layout",
    "Move",
    "OmahaEnv",
    "Pot",
    "Range",
    "Rules",
    "Step",
    "Tables",
    "View",
    "env",
    "equity",
    "evaluate",
    "parallel_env",
    "sample_actions",
]

register_all()
register_old_paths()
