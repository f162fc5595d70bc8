"""Omaha poker for reinforcement learning. The names here are the public interface."""

from omaha_env.envs.aec import OmahaEnv, env
from omaha_env.envs.parallel import parallel_env
from omaha_env.envs.registry import register_all
from omaha_env.game.actions import ActionMenu, sample_actions
from omaha_env.game.events import Event
from omaha_env.game.hand import Hand, opening_of
from omaha_env.game.hand_value import HandValue, evaluate
from omaha_env.game.moves import Move, Pot
from omaha_env.game.observation import Layout
from omaha_env.game.player_view import View
from omaha_env.game.ranges import Range
from omaha_env.game.rules import PRESETS, SPOTS, Rules
from omaha_env.game.showdown_equity import Equity, equity
from omaha_env.game.tables import Step, Tables
from omaha_env.render.modes import notebook_display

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

Rules._check_start = lambda rules: opening_of(rules)  # type: ignore[method-assign, assignment]
register_all()
Hand._repr_mimebundle_ = notebook_display  # type: ignore[attr-defined]  # here, as the game knows nothing of pictures
