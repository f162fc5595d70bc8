"""PPO's gradients on the processor. For networks this small, torch's autograd would cost half as much again.

Torch multiplies the matrices, and compiled code does what lies between. A test holds the result to SB3's own.
"""

import math
from collections.abc import Sequence

import numpy as np
import torch

from omaha_env.kernels import LEAST_ACTION, MAX_ACTIONS, Record, inlined, scratch_record, threaded_entry

LOSS = np.dtype([(name, np.float64) for name in ("clip_range", "entropy_weight", "value_weight", "size_mixing")])
MEASURES = np.dtype(
    [
        (name, np.float64)
        for name in ("entropy_loss", "policy_gradient_loss", "value_loss", "approx_kl", "clip_fraction")
    ]
)
"""Sums over decisions, under SB3's names."""
_new_choices = scratch_record(np.dtype([(name, np.float32, MAX_ACTIONS) for name in ("chance", "log", "surprise")]))
_ZERO = np.float32(0)


class Stack:
    """Linear layers with a ReLU after all but the last. `backward` fills their parameters' `grad`."""

    def __init__(self, layers: Sequence[torch.nn.Linear]) -> None:
        self._layers = [(layer.weight.detach(), layer.bias.detach()) for layer in layers]
        self._gradients = [(torch.empty_like(weights), torch.empty_like(biases)) for weights, biases in self._layers]
        for layer, gradients in zip(layers, self._gradients, strict=True):
            layer.weight.grad, layer.bias.grad = gradients
        self._inputs: list[torch.Tensor] = []

    def forward(self, inputs: np.ndarray) -> np.ndarray:
        self._inputs = [torch.from_numpy(inputs)]
        for weights, biases in self._layers[:-1]:
            self._inputs.append(self._inputs[-1] @ weights.T)
            add_and_rectify(self._inputs[-1].numpy(), biases.numpy())
        weights, biases = self._layers[-1]
        return torch.addmm(biases, self._inputs[-1], weights.T).numpy()

    def backward(self, slopes: np.ndarray) -> None:
        """From the loss's slopes at the outputs of the last `forward`."""
        flowing = torch.from_numpy(slopes)
        torch.sum(flowing, dim=0, out=self._gradients[-1][1])
        for depth in reversed(range(len(self._layers))):
            torch.mm(flowing.T, self._inputs[depth], out=self._gradients[depth][0])
            if depth:
                flowing = flowing @ self._layers[depth][0]
                _gate_and_sum(flowing.numpy(), self._inputs[depth].numpy(), self._gradients[depth - 1][1].numpy())


@threaded_entry
def add_and_rectify(values: np.ndarray, biases: np.ndarray) -> None:
    for row in range(len(values)):
        for column in range(len(biases)):
            value = values[row, column] + biases[column]
            values[row, column] = _ZERO if value < 0 else value


@threaded_entry
def _gate_and_sum(slopes: np.ndarray, outputs: np.ndarray, sums: np.ndarray) -> None:
    for column in range(len(sums)):
        sums[column] = 0
    for row in range(len(slopes)):
        for column in range(len(sums)):
            slope = slopes[row, column] * np.float32(outputs[row, column] > 0)
            slopes[row, column] = slope
            sums[column] += slope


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


@threaded_entry
def write_slopes(
    losses: np.ndarray,
    masks: np.ndarray,
    actions: np.ndarray,
    old_log_chances: np.ndarray,
    advantages: np.ndarray,
    returns: np.ndarray,
    logits: np.ndarray,
    values: np.ndarray,
    all_measures: np.ndarray,
) -> None:
    """Replace a batch's `logits` and `values` by the loss's slopes there."""
    loss, measures, choices, share = losses[0], all_measures[0], _new_choices(), 1 / len(masks)
    for row in range(len(masks)):
        _weigh(logits[row], masks[row], choices)
        entropy = _entropy(masks[row], loss.size_mixing, choices)
        change, advantage = choices.log[actions[row]] - old_log_chances[row], advantages[row]
        ratio = math.exp(np.float64(change))  # as wide as its bounds, or rounding would part it from `clipped`
        clipped = min(max(ratio, 1 - loss.clip_range), 1 + loss.clip_range)
        pull = advantage * ratio * (advantage * ratio <= advantage * clipped)
        for action in range(masks.shape[1]):
            spreading = loss.entropy_weight * (choices.surprise[action] - entropy)
            logits[row, action] = share * (
                choices.chance[action] * (pull - spreading) - pull * (action == actions[row])
            )
        error = values[row, 0] - returns[row]
        values[row, 0] = share * loss.value_weight * 2 * error

        measures.entropy_loss -= entropy
        measures.policy_gradient_loss -= min(advantage * ratio, advantage * clipped)
        measures.value_loss += error * error
        measures.approx_kl += ratio - 1 - change
        measures.clip_fraction += ratio != clipped


@inlined
def _entropy(mask: np.ndarray, size_mixing: float, choices: Record) -> float:
    """That of `PokerNetwork`, as the mean of each action's `surprise`."""
    raising, sizes, entropy = np.float32(1e-12), _ZERO, 0.0
    for action in range(LEAST_ACTION, len(mask)):
        raising, sizes = raising + choices.chance[action], sizes + np.float32(mask[action])
    log_raising, log_sizes = math.log(raising), math.log(max(sizes, np.float32(1)))
    for action in range(len(mask)):
        log = choices.log[action]
        surprise = -log if action < LEAST_ACTION else -log_raising - size_mixing * (log - log_raising + log_sizes)
        choices.surprise[action] = surprise
        entropy += choices.chance[action] * surprise
    return entropy
