"""A policy that PPO made."""

import dataclasses
from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from omaha_agents.policies.encoding import ENCODING, Encoder
from omaha_agents.policies.stored import Player, StoredPolicy
from omaha_env import ActionMenu, Layout, Rules

Layers = tuple[tuple[np.ndarray, np.ndarray], ...]
"""The weights (outputs by inputs) and biases of each layer. A ReLU follows all but the last."""


@dataclasses.dataclass(frozen=True, eq=False)
class Policy(StoredPolicy):
    """A network from `Encoder`'s inputs to the logits of `menu`'s actions."""

    KIND: ClassVar = "policy"
    FORMAT: ClassVar = 1

    layers: Layers = dataclasses.field(repr=False)

    def logits(self, inputs: np.ndarray) -> np.ndarray:
        """A row for each action."""
        values = inputs.T
        for depth, (weights, biases) in enumerate(self.layers):
            if depth:
                np.maximum(values, 0, out=values)
            values = weights @ values
            values += biases[:, None]
        return values

    def player(self, rules: Rules) -> Player:
        return partial(self._play, Encoder(rules))

    def _play(self, encode: Encoder, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return masked_softmax(self.logits(encode(observations)), masks)

    def arrays(self) -> Mapping[str, np.ndarray]:
        return layers_to_arrays(self.layers)

    @classmethod
    def _input_versions(cls, rules: Rules) -> dict[str, Any]:
        fields = Layout(rules, features=True, plain=True).slices
        return {"layout": {name: f"{at.start}:{at.stop}" for name, at in fields.items()}, "encoding": ENCODING}

    @classmethod
    def _restored(
        cls, rules: Rules, menu: ActionMenu, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
    ) -> Self:
        layers, width = layers_from_arrays(arrays), Encoder(rules).size
        for depth, (weights, biases) in enumerate(layers):
            if biases.ndim != 1 or weights.shape != (len(biases), width):
                raise ValueError(f"layer {depth} has shapes {weights.shape} and {biases.shape}, for {width} inputs")
            if not all(array.dtype == np.float32 and np.isfinite(array).all() for array in (weights, biases)):
                raise ValueError(f"layer {depth} holds other than finite float32 numbers")
            width = len(biases)
        if width != menu.size:
            raise ValueError(f"the network has {width} outputs for {menu.size} actions")
        return cls(rules, menu, layers, training=dict(header["training"]))


def masked_softmax(logits: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """From logits with a row for each action to probabilities with a row for each decision."""
    legal = masks.T != 0
    logits = np.where(legal, logits, np.finfo(np.float32).min / 2).astype(np.float64)
    odds = np.exp(logits - logits.max(axis=0)) * legal
    return (odds / np.maximum(odds.sum(axis=0), 1)).T


def layers_to_arrays(layers: Layers) -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {}
    for depth, (weights, biases) in enumerate(layers):
        arrays |= {f"weights_{depth}": weights, f"biases_{depth}": biases}
    return arrays


def layers_from_arrays(arrays: Mapping[str, np.ndarray]) -> Layers:
    depths = range(max(sum(name.startswith("weights_") for name in arrays), 1))
    return tuple((arrays[f"weights_{depth}"], arrays[f"biases_{depth}"]) for depth in depths)
