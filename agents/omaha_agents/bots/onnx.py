"""A network in an ONNX file as an agent. Nothing here imports ONNX Runtime until there is one."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from omaha_agents.agent import Agent
from omaha_agents.policies.policy import masked_softmax
from omaha_env import ActionMenu, Layout, Rules
from omaha_env.extras import require
from omaha_env.forks import cached_property

_TYPES = {
    "float": "f4",
    "double": "f8",
    "float16": "f2",
    "bool": "?",
    "int8": "i1",
    "uint8": "u1",
    "int32": "i4",
    "int64": "i8",
}


def is_onnx(agent: Any) -> bool:
    return isinstance(agent, str | os.PathLike) and os.fspath(agent).lower().endswith(".onnx")


class OnnxAgent(Agent):
    """It samples from the softmax of the legal actions' logits. The input's size tells which layout it takes."""

    def __init__(self, path: str, rules: Rules, seed: int | None, menu: ActionMenu | None) -> None:
        self.path = Path(os.path.expanduser(path)).resolve()  # noqa: PTH111 (it never raises)
        if not self.path.is_file():
            raise ValueError(f"cannot load agent {path!r}: there is no such file")
        super().__init__(rules, seed, self._own_menu(rules) or menu)
        layouts = [Layout(rules, features, plain=plain) for plain in (False, True) for features in (True, False)]
        inputs, outputs = self._session.get_inputs(), self._session.get_outputs()
        by_size, actions = {layout.size: layout for layout in layouts}, self.menu.size
        # A width that the file leaves open fits anything.
        masks = [each for each in inputs if len(inputs) == 2 and (_width(each) == actions or "mask" in each.name)]
        seen = [each for each in inputs if each not in masks and _width(each) in (*by_size, None)]
        fitting = [each for each in outputs if _width(each) == actions] or [
            each for each in outputs if not _width(each)
        ]
        logits = [each for each in fitting if each.name == "logits"] or fitting
        wanted = (
            f"For {rules.name} with {rules.players} seats it needs an input of floats in the shape [batch, "
            f"{layouts[0].size}], or {', '.join(str(each.size) for each in layouts[1:])} for another layout, and an "
            f"output of logits in the shape [batch, {actions}]. A second input may take the mask, in that shape too"
        )
        if len(seen) != 1 or len(inputs) != 1 + len(masks) or not logits or not all(map(_is_plain, inputs)):
            raise ValueError(f"{path} takes {_shapes(inputs)} and gives {_shapes(outputs)}. {wanted}")
        self.layout, self._output = by_size[_width(seen[0]) or layouts[0].size], logits[0].name
        self.plain = self.layout.plain
        self._inputs = [(each.name, _TYPES[each.type[7:-1]], each.shape[:-1]) for each in seen + masks]
        try:
            self._logits(np.zeros((2, self.layout.size), np.float32), np.ones((2, actions), np.int8))
        except Exception as error:  # ONNX Runtime's errors have no base of their own
            raise ValueError(f"{path} fails on a batch of observations: {error}. {wanted}") from error

    @property
    def files(self) -> list[Path]:
        """With the weights that torch saves beside it."""
        return [path for path in (self.path, self.path.with_name(f"{self.path.name}.data")) if path.is_file()]

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return masked_softmax(self._logits(observations, masks).T, masks)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_session"}

    def _logits(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """A file may fix the size of its batches, or take no batch at all."""
        batch = self._inputs[0][2]
        step = 1 if not batch else batch[0] if isinstance(batch[0], int) else max(len(masks), 1)
        logits = np.empty(masks.shape)
        for first in range(0, len(masks), step):
            rows = np.minimum(np.arange(first, first + step), len(masks) - 1)
            given = zip(self._inputs, (observations, masks), strict=False)
            feed = {name: array[rows if shape else first].astype(kind) for (name, kind, shape), array in given}
            logits[rows] = self._session.run([self._output], feed)[0].reshape(step, self.menu.size)
        return logits

    def _own_menu(self, rules: Rules) -> ActionMenu | None:
        if (sizes := self._session.get_modelmeta().custom_metadata_map.get("pot_fractions")) is None:
            return None
        try:
            return ActionMenu(rules, json.loads(sizes))
        except ValueError:
            raise ValueError(f'the pot_fractions of {self.path} must be a list such as "[0.5, 0.75]"') from None

    @cached_property
    def _session(self) -> Any:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or the library reports its use to its makers
        runtime = require("onnxruntime", "onnx")
        options = runtime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4  # workers share the cores; we report errors
        try:
            return runtime.InferenceSession(self.path, options, providers=["CPUExecutionProvider"])
        except Exception as error:
            raise ValueError(f"cannot load {self.path} as an ONNX model: {error}") from None


def _width(port: Any) -> int | None:
    return port.shape[-1] if port.shape and isinstance(port.shape[-1], int) else None


def _is_plain(port: Any) -> bool:
    return len(port.shape) in (1, 2) and port.type[7:-1] in _TYPES


def _shapes(ports: list[Any]) -> str:
    shapes = (", ".join(str(size or "?") for size in port.shape) for port in ports)
    return " and ".join(f"{port.name} [{shape}]" for port, shape in zip(ports, shapes, strict=True)) or "nothing"
