"""Compiled steps of the league's play."""

import math

import numpy as np

from omaha_env.kernels import MAX_ACTIONS, Record, inlined, scratch_record, threaded_entry

_new_choices = scratch_record(np.dtype([(name, np.float32, MAX_ACTIONS) for name in ("chance", "log")]))
_ZERO = np.float32(0)


@threaded_entry
def add_and_rectify(values: np.ndarray, biases: np.ndarray) -> None:
    for row in range(len(values)):
        for column in range(len(biases)):
            value = values[row, column] + biases[column]
            values[row, column] = _ZERO if value < 0 else value


@inlined
def _weigh(logits: np.ndarray, mask: np.ndarray, choices: Record) -> None:
    top, total = np.float32(-np.inf), _ZERO
    for action in range(len(mask)):
        top = max(top, logits[action] if mask[action] else top)
    for action in range(len(mask)):
        choices.chance[action] = math.exp(min(logits[action] - top, _ZERO)) * mask[action]
        total += choices.chance[action]
    offset = top + math.log(total)
    for action in range(len(mask)):
        choices.chance[action] /= total
        choices.log[action] = logits[action] - offset


@threaded_entry
def draw_actions(
    logits: np.ndarray, masks: np.ndarray, uniforms: np.ndarray, actions: np.ndarray, log_chances: np.ndarray
) -> None:
    """Every action is legal, whatever the logits are."""
    choices = _new_choices()
    for row in range(len(masks)):
        _weigh(logits[row], masks[row], choices)
        passed = 0.0
        for action in range(masks.shape[1]):
            if masks[row, action] and not passed > uniforms[row]:
                actions[row], log_chances[row] = action, choices.log[action]
            passed += choices.chance[action]
