"""Hand histories in the Poker Hand History format: `.phh` holds one hand, and `.phhs` many."""

from omaha_env.history.errors import HandError
from omaha_env.history.replay import Replay
from omaha_env.history.story import describe
from omaha_env.phh.reading import read, read_hand
from omaha_env.phh.writing import write

__all__ = ["HandError", "Replay", "describe", "read", "read_hand", "write"]
