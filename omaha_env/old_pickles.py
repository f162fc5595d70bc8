"""The module paths that release 0.2's pickles name, and that no file has any more."""

import sys
from types import ModuleType
from typing import Any

from omaha_env.engine.compiling.thread_pool import ThreadPool
from omaha_env.game.buffers import BufferPool
from omaha_env.game.hand import View
from omaha_env.ranges import Range
from omaha_env.ranges.equity import Equity
from omaha_env.ranges.typed import from_notation


def _range_of_0_2(text: str, hole_cards: int, hi_lo: bool) -> Range:
    return Range(from_notation(1, text), hole_cards, hi_lo)


_NAMES: dict[str, dict[str, Any]] = {
    "omaha_env.game.player_view": {"View": View},
    "omaha_env.game.showdown_equity": {"Equity": Equity},
    "omaha_env.game.ranges": {},
    "omaha_env.game.ranges.range": {"Range": _range_of_0_2},
    # Pickled Tables are refused, but their parts must load before they can say so.
    "omaha_env.engine.crew": {"Crew": ThreadPool},
    "omaha_env.game.recycling": {"Recycler": BufferPool},
}


def register_old_paths() -> None:
    for path, names in _NAMES.items():
        vars(sys.modules.setdefault(path, ModuleType(path))).update(names)
