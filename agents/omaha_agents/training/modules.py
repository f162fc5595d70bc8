"""A shipped, solved or trained policy as a torch module, and back. It needs the `train` extra."""

import dataclasses
import os
from typing import TYPE_CHECKING, Any

import numpy as np

from omaha_agents.belief.runouts import runouts_of
from omaha_agents.commands import public_name
from omaha_agents.loading import load, rules_for, stored_policy
from omaha_agents.policies import Encoder, Policy, PolicyAgent, SolvedPolicy
from omaha_agents.policies.inputs import Inputs
from omaha_agents.policies.network import networks_of
from omaha_agents.policies.solved import decision_logits, keep_live_hands
from omaha_agents.policies.stored import StoredPolicy
from omaha_agents.search.observations import moves_from
from omaha_agents.search.policy import SpotPolicy
from omaha_env import ActionMenu, Layout, Rules
from omaha_env.checks import shown
from omaha_env.extras import require
from omaha_env.game.rules import Game

if TYPE_CHECKING:
    import torch
else:
    torch = require("torch", "train")

__all__ = ["PolicyModule"]

NEVER = -1e8
"""The logit of an action that is ruled out. Unlike minus infinity, it leaves an entropy finite."""
_LEAST_CHANCE = 1e-7


def network_of(agent: Any, rules: Rules) -> StoredPolicy:
    policy = agent.policy if isinstance(agent, PolicyAgent) else stored_policy(agent, rules)
    name = public_name(agent) if isinstance(agent, str) else getattr(agent, "name", "this agent")
    if type(policy) not in _NETWORKS:
        if isinstance(agent, str) and ":" not in agent:
            load(agent, rules)  # which says if there is no such agent
        raise ValueError(
            f"{shown(name)} has no weights that training can read: give pretrained, a policy file or a run folder. "
            "`omaha solve --from` imitates any other agent"
        )
    return PolicyAgent(policy, rules, name=name).policy  # type: ignore[arg-type]  # which refuses another game


class PolicyModule(torch.nn.Module):
    """From a batch of observations to logits, whose softmax is just how the agent plays.

    `agent` is "pretrained", a policy file or a run folder, and `game` is by default its own. The first step, from
    observations to the network's inputs, is compiled code on the processor, so gradients reach only the weights.
    """

    def __init__(self, agent: Any, game: "Game | None" = None) -> None:
        super().__init__()
        self.rules = agent.rules if game is None and isinstance(agent, PolicyAgent) else rules_for(game, [agent])
        policy = network_of(agent, self.rules)
        self.menu, self.network = policy.menu, _NETWORKS[type(policy)](policy, self.rules)
        self._plain = Layout(self.rules, plain=True)

    def forward(self, observations: Any, masks: Any = None) -> torch.Tensor:
        """Both are arrays or tensors, in any layout of the game. Without `masks` it works them out, which is slow."""
        if torch.jit.is_tracing() or torch.compiler.is_exporting():  # which would bake in one batch's inputs
            raise RuntimeError(
                "a PolicyModule cannot be traced or exported, since compiled code makes its inputs: `save` it, "
                "or train a network of your own to give its logits, and export that"
            )
        seen = _array(observations).astype(np.float32, copy=False)
        if (plain := self._plain.convert(seen)).ndim != 2:
            raise ValueError(f"a module takes a batch of observations, not shape {seen.shape}")
        if masks is None:
            masks = np.reshape([self.menu.mask(self._plain.view(row).to_hand()) for row in plain], (-1, self.menu.size))
        if (masks := _array(masks)).shape != (len(seen), self.menu.size):
            raise ValueError(f"each row of observations needs a mask of {self.menu.size} actions, not {masks.shape}")
        logits = self.network(seen, masks)
        return logits.masked_fill(torch.as_tensor(masks == 0, device=logits.device), NEVER)

    def policy(self) -> StoredPolicy:
        """A copy as it is now, which `load` and every function take as an agent."""
        return dataclasses.replace(self.network.policy(), training={})

    def save(self, path: str | os.PathLike[str]) -> None:
        """As a policy file. A solved network's weights are rounded to 16 bits there."""
        policy = self.policy()
        if not all(np.isfinite(array).all() for array in policy.arrays().values()):
            raise ValueError("the weights are no longer finite, so they make no policy: lower the learning rate")
        policy.save(path)


class _Trained(torch.nn.Module):
    def __init__(self, policy: Policy, rules: Rules) -> None:
        super().__init__()
        self._policy, self._encode = policy, Encoder(rules)
        self.weights, self.biases = (
            torch.nn.ParameterList(map(_parameter, each)) for each in zip(*policy.layers, strict=True)
        )

    def forward(self, observations: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        values = _like(self.weights[0], self._encode(observations))
        for depth, layer in enumerate(zip(self.weights, self.biases, strict=True)):
            values = torch.nn.functional.linear(values.relu() if depth else values, *layer)
        return values

    def policy(self) -> Policy:
        layers = (
            tuple(_array(each).astype(np.float32) for each in layer)
            for layer in zip(self.weights, self.biases, strict=True)
        )
        return dataclasses.replace(self._policy, layers=tuple(layers))  # type: ignore[arg-type]


class _Solved(torch.nn.Module):
    def __init__(self, policy: SolvedPolicy, rules: Rules) -> None:
        super().__init__()
        self._policy, self._inputs = policy, Inputs(rules)
        self.layers = torch.nn.ParameterDict({name: _parameter(layer) for name, layer in policy.layers.items()})

    def forward(self, observations: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        sample, layout = self.layers["board"], self._inputs.layout
        networks = networks_of(dict(self.layers), torch.relu_)
        logits = sample.new_zeros(masks.shape)
        for rows, found in decision_logits(
            networks, self._inputs, observations, masks, lambda each: _like(sample, each)
        ):
            logits[rows] = found
        odds, prices = np.ones(masks.shape), observations[:, layout.slices["pot_odds"].start]
        keep_live_hands(odds, prices, lambda rows: layout.named_features(observations[rows])["equity"][:, 0])
        stays = np.flatnonzero(odds[:, ActionMenu.FOLD] == 0)
        logits[stays, ActionMenu.CALL] = logits[stays, : ActionMenu.LEAST].logsumexp(dim=1)
        logits[stays, ActionMenu.FOLD] = NEVER
        return logits

    def policy(self) -> SolvedPolicy:
        with np.errstate(over="ignore"):
            layers = {name: _array(self.layers[name]).astype(np.float16) for name in self._policy.layers}
        return dataclasses.replace(self._policy, layers=layers)


class _Table(torch.nn.Module):
    """A spot that CFR solved has a logit for each move and hand. A copy that holds their places looks them up."""

    def __init__(self, policy: SpotPolicy, rules: Rules) -> None:
        super().__init__()
        chances = np.concatenate([[1, 1], *(each.ravel() for each in policy.strategies)])
        self._policy = policy
        self._layout = policy.layout(rules)
        self.logits = _parameter(np.log(chances + _LEAST_CHANCE))
        self._places, first = list[np.ndarray](), 2  # off its tree the look-up gives 1, for a call
        for seat, strategy in enumerate(policy.strategies):
            self._places.append(places := first + np.arange(strategy.size).reshape(strategy.shape))
            for street, _, rows in policy.tree.rounds[seat]:  # run-outs that look alike so far share their logits
                alike = places.reshape(
                    len(places), -1, runouts_of(policy.rules).alike[street], len(policy.holdings[seat])
                )
                alike[rows] = alike[rows, :, :1]
            first += strategy.size
        self._look_up = dataclasses.replace(policy, strategies=tuple(self._places)).range_strategy

    def forward(self, observations: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        found = moves_from(self._look_up, self._policy.menu, self._layout, self._layout.convert(observations))
        cells = [np.array([rows * masks.shape[1] + action, places], np.int64) for rows, action, places in found]
        at, places = torch.as_tensor(np.hstack([np.zeros((2, 0), np.int64), *cells]), device=self.logits.device)
        odds = self.logits.new_full((masks.size,), _LEAST_CHANCE**2).index_add(0, at, self.logits[places].exp())
        return odds.log().reshape(masks.shape)

    def policy(self) -> SpotPolicy:
        odds, tree = np.exp(_array(self.logits).astype(np.float64)), self._policy.tree
        strategies = (tree.strategy(seat, odds[places]).astype(np.float32) for seat, places in enumerate(self._places))
        return dataclasses.replace(self._policy, strategies=tuple(strategies))


_NETWORKS: dict[type, Any] = {Policy: _Trained, SolvedPolicy: _Solved, SpotPolicy: _Table}


def _parameter(array: np.ndarray) -> torch.nn.Parameter:
    return torch.nn.Parameter(torch.tensor(array, dtype=torch.float32))


def _like(tensor: torch.Tensor, array: np.ndarray) -> torch.Tensor:
    return torch.as_tensor(array, dtype=tensor.dtype, device=tensor.device)


def _array(values: Any) -> np.ndarray:
    return values.detach().cpu().numpy() if isinstance(values, torch.Tensor) else np.asarray(values)
