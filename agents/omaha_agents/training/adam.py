"""A step of torch's Adam, with its gradient clipped. For small tensors, torch's own spends its time getting ready."""

import math
from typing import Any

import numpy as np
import torch

from omaha_env.kernels import threaded_entry

_NEGLIGIBLE = np.float32(1e-30)  # a dead unit's mean would go on to the numbers that processors are slow with


class AdamSteps:
    """It works on the optimiser's own state, and on gradients that stay where they are."""

    def __init__(self, optimiser: torch.optim.Optimizer, longest: float) -> None:
        self._group, self._longest, self._arrays = optimiser.param_groups[0], longest, list[Any]()
        for parameter in self._group["params"]:
            state = optimiser.state[parameter]
            if not state:
                state["step"] = torch.tensor(0.0)
                state["exp_avg"], state["exp_avg_sq"] = torch.zeros_like(parameter), torch.zeros_like(parameter)
            tensors = state["step"], parameter.grad, state["exp_avg"], state["exp_avg_sq"], parameter.detach()
            self._arrays.append([tensor.view(-1).numpy() for tensor in tensors])

    def step(self) -> None:
        length = math.sqrt(sum(gradient @ gradient for _, gradient, *_ in self._arrays))
        scale, group = min(self._longest / (length + 1e-6), 1.0), self._group
        settings = scale, float(group["lr"]), *group["betas"], group["eps"]
        for steps, gradients, means, squares, weights in self._arrays:
            _step(steps, gradients, means, squares, weights, *settings)


@threaded_entry
def _step(
    steps: np.ndarray,
    gradients: np.ndarray,
    means: np.ndarray,
    squares: np.ndarray,
    weights: np.ndarray,
    scale: float,
    rate: float,
    mean_memory: float,
    square_memory: float,
    epsilon: float,
) -> None:
    steps[0] += 1
    stride = np.float32(rate / (1 - mean_memory ** steps[0]))
    correction = np.float32(1 / math.sqrt(1 - square_memory ** steps[0]))
    for index in range(len(weights)):
        gradient = gradients[index] * np.float32(scale)
        mean = means[index] + np.float32(1 - mean_memory) * (gradient - means[index])
        square = squares[index] + np.float32(1 - square_memory) * (gradient * gradient - squares[index])
        means[index], squares[index] = mean * np.float32(abs(mean) > _NEGLIGIBLE), square
        weights[index] -= stride * mean / (np.sqrt(square) * correction + np.float32(epsilon))
