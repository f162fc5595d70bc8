"""Networks in ONNX files."""

import json
import pickle
import sys

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from omaha_agents import load, match
from omaha_agents.policies.policy import masked_softmax
from omaha_env import ActionMenu, Layout, Tables
from omaha_env.extras import MissingExtraError
from tests.support import omaha_here


def write_network(path, size=475, actions=7, batch=("batch",), kind=np.float32, mask=False, seed=0, **metadata):
    """One linear layer, after an output of another width. It returns the weights."""
    weights = np.random.default_rng(seed).normal(0, 0.2, (size, actions)).astype(kind)
    floats = helper.np_dtype_to_tensor_dtype(weights.dtype)
    inputs = [helper.make_tensor_value_info("mask", TensorProto.BOOL, [*batch, actions])] * mask
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["x", "v"], ["value"]), helper.make_node("MatMul", ["x", "w"], ["y"])],
        "network",
        [*inputs, helper.make_tensor_value_info("x", floats, [*batch, size])],
        [
            helper.make_tensor_value_info(name, floats, [*batch, width])
            for name, width in (("value", 1), ("y", actions))
        ],
        [numpy_helper.from_array(weights, "w"), numpy_helper.from_array(weights[:, :1], "v")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    helper.set_model_props(model, metadata)
    path.with_name(f"{path.name}.data").unlink(missing_ok=True)
    onnx.save(model, path, save_as_external_data=True, location=f"{path.name}.data")
    return weights


@pytest.mark.parametrize(
    "form", [{}, {"size": 272}, {"batch": (1,)}, {"batch": (4,)}, {"batch": ()}, {"kind": np.float64}, {"mask": True}]
)
def test_it_plays_the_softmax_of_its_legal_logits(form, tmp_path):
    weights, step = write_network(tmp_path / "net.onnx", **form), Tables("plo", 9).reset(seed=0)
    agent = pickle.loads(pickle.dumps(load(tmp_path / "net.onnx", "plo")))
    expected = masked_softmax(
        (Layout("plo", plain=len(weights) < 475).convert(step.observation) @ weights).T, step.action_mask
    )
    assert agent.checked_probabilities(step.observation, step.action_mask) == pytest.approx(expected, abs=1e-5)


def test_commands_take_it_and_it_may_name_its_bet_sizes(tmp_path):
    write_network(path := tmp_path / "my net.ONNX", actions=5, pot_fractions="[0.5]")
    assert load(path, "plo").menu == ActionMenu("plo", [0.5])
    for command in ["match", path, "call", "--hands", 20], ["exploit", path, "--game", "river-textbook", "--exact"]:
        result = omaha_here(*command, "--json")
        assert result.returncode == 0 and json.loads(result.stdout), result.stderr


@pytest.mark.parametrize(
    ("form", "found"),
    [({"size": 100}, "x .batch, 100."), ({"actions": 3}, "y .batch, 3."), ({"batch": (2, 2)}, "2, 2")],
)
def test_wrong_shapes_are_told_the_right_ones(form, found, tmp_path):
    write_network(tmp_path / "net.onnx", **form)
    with pytest.raises(ValueError, match=rf"{found}.*\[batch, 475\].*272.*\[batch, 7\]"):
        load(tmp_path / "net.onnx", "plo")


def test_a_missing_or_damaged_file_or_extra_is_named(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="no such file"):
        load(path := tmp_path / "net.onnx", "plo")
    path.write_text("no network")
    with pytest.raises(ValueError, match="as an ONNX model"):
        match([path, "call"])
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(MissingExtraError, match='"onnx" extra'):
        load(path, "plo")
