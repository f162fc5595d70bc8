"""What the exploiter asks of a `StrategyReader`, or of one that stands for several."""

from typing import Protocol

import numpy as np

from omaha_agents.belief.readers import Notes, ObservationReader, reader_for
from omaha_agents.evaluation.best_response.tree import Spots

__all__ = ["Notes", "ObservationReader", "Reader", "reader_for"]


class Reader(Protocol):
    def notes(self, states: Spots, /) -> Notes: ...

    def answers(self, notes: Notes, places: np.ndarray, holdings: np.ndarray) -> np.ndarray: ...
