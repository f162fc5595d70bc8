"""What each seat paid into a finished hand's pots, and so how much of the rake is put down to it."""

import numpy as np

from omaha_agents.belief.pots import dead_chips


def called_chips(records: np.ndarray, players: int) -> np.ndarray:
    """What each seat put in, less dead chips and any uncalled bet."""
    invested = records["seats"]["invested"][:, :players]
    return np.minimum(invested, np.sort(invested, axis=1)[:, -2:-1])


def contributions(records: np.ndarray, players: int) -> np.ndarray:
    return called_chips(records, players) + dead_chips(records, players)


def rake_paid(records: np.ndarray, payoffs: np.ndarray) -> np.ndarray:
    """What the payoffs fall short of 0, shared among the seats by their contributions, as trackers do."""
    paid = contributions(records, payoffs.shape[1])
    return paid * (-payoffs.sum(axis=1) / np.maximum(paid.sum(axis=1), 1))[:, None]
