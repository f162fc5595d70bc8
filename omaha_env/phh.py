"""Hand histories: PHH (`.phh` holds one hand, and `.phhs` many), Open Hand History and PokerStars text."""

from omaha_env.histories.errors import HandError
from omaha_env.histories.reading import read, read_hand
from omaha_env.histories.replay import Replay
from omaha_env.histories.story import describe
from omaha_env.histories.writing import write

__all__ = ["HandError", "Replay", "describe", "read", "read_hand", "write"]
