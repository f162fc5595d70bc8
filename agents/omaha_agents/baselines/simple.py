"""The four baselines that never look at their cards."""

import numpy as np

from omaha_agents.agent import Agent
from omaha_env import ActionMenu


class FoldAgent(Agent):
    """Folds to any bet, and otherwise checks."""

    plain = True

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return _always(masks.argmax(axis=1), masks)


class CallAgent(Agent):
    """Always checks or calls."""

    plain = True

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return _always(ActionMenu.CALL, masks)


class RandomAgent(Agent):
    """Takes each legal action equally often."""

    plain = True

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return masks / np.maximum(masks.sum(axis=1, keepdims=True), 1)


class ManiacAgent(Agent):
    """Always puts in the most that it may."""

    plain = True

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return _always(masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1), masks)


def _always(actions: np.ndarray | int, masks: np.ndarray) -> np.ndarray:
    out = np.zeros(masks.shape)
    out[np.arange(len(masks)), actions] = 1
    return out
