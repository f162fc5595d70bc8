"""SOAP (Vyas and others, 2024): Adam in the axes of a layer's gradients. Torch has no such optimiser.

What tells one board from another lies in directions that plain Adam hardly moves in.
"""

import torch

Tensors = dict[str, torch.Tensor]

_MOMENTUM, _MEMORY = 0.5, 0.99  # more momentum makes self-play cycle
_EARLY_TURNS, _STEPS_BETWEEN_TURNS = (2, 5, 10, 20), 40
_DAMPING = 1e-4  # of the mean square, or rounding errors in idle directions would be blown up
_CLIP, _CLIP_AFTER = 2, 10  # times the usual length of the gradient, once so many steps have shown it
_MATRIX = (1, 2)


class Soap:
    """Moves `layer`, a stack of matrices, up its gradient in place."""

    def __init__(self, layer: torch.Tensor) -> None:
        self._layer = layer
        self.state: Tensors = {"momentum": torch.zeros_like(layer), "squares": torch.zeros_like(layer)}
        for side, width in (("left", layer.shape[1]), ("right", layer.shape[2])):
            self.state[side] = torch.zeros(len(layer), width, width)
            self.state[f"{side}_axes"] = torch.eye(width).repeat(len(layer), 1, 1)

    def step(self, gradient: torch.Tensor, rate: float, steps_taken: int) -> None:
        state, novelty = self.state, max(1 - _MEMORY, 1 / (steps_taken + 1))
        if steps_taken > _CLIP_AFTER:
            usual, length = (each.sum(_MATRIX, keepdim=True).sqrt() for each in (state["squares"], gradient.square()))
            gradient = gradient * torch.where(usual > 0, _CLIP * usual / (length + 1e-20), 1).clamp(max=1)
        state["left"].baddbmm_(gradient, gradient.mT, beta=1 - novelty, alpha=novelty)
        state["right"].baddbmm_(gradient.mT, gradient, beta=1 - novelty, alpha=novelty)
        if steps_taken % _STEPS_BETWEEN_TURNS == 0 or steps_taken in _EARLY_TURNS:
            self._turn_axes()
        turned = state["left_axes"].mT @ gradient @ state["right_axes"]
        momentum = state["momentum"].lerp_(turned, 1 - _MOMENTUM)
        squares = state["squares"].lerp_(turned.square_(), novelty)
        direction = momentum * (squares + _DAMPING * squares.mean(_MATRIX, keepdim=True) + 1e-30).rsqrt_()
        self._layer.baddbmm_(state["left_axes"] @ direction, state["right_axes"].mT, alpha=rate)

    def _turn_axes(self) -> None:
        """Take the eigenvectors as the new axes, and carry the running means over to them."""
        state, turns = self.state, []
        for side in ("left", "right"):
            spread = (state[side] / (state[side].amax(_MATRIX, keepdim=True) + 1e-30)).double()
            axes = torch.linalg.eigh(spread + 1e-9 * torch.eye(spread.shape[1])).eigenvectors.float().contiguous()
            turns.append(state[f"{side}_axes"].mT @ axes)
            state[f"{side}_axes"] = axes
        left, right = turns
        state["momentum"] = left.mT @ state["momentum"] @ right
        state["squares"] = left.mT.square() @ state["squares"] @ right.square()
