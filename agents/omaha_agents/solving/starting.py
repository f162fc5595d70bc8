"""The network that a run starts with: a new one, an earlier policy's, or one that imitates another agent."""

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from omaha_agents.agent import Agent
from omaha_agents.commands import public_name
from omaha_agents.loading import load, stored_policy
from omaha_agents.play.asking import consult, needs_moves
from omaha_agents.play.seating import Seats, seated
from omaha_agents.policies import SolvedPolicy
from omaha_agents.policies.inputs import INPUTS, Inputs
from omaha_agents.policies.network import Widths, layer_shapes, networks_of, version_of, widths_of
from omaha_agents.policies.solved import decision_logits
from omaha_agents.policies.stored import StoredPolicy
from omaha_agents.solving.config import NetworkSettings, SolveConfig
from omaha_agents.solving.optimiser import Soap, Tensors
from omaha_agents.translation import in_nearest_actions, nearest_columns
from omaha_env import ActionMenu, Rules, Tables, sample_actions

# The last layer starts at 0, so that play starts from the plain odds of `write_lines`.
_GAINS = {"line_out": 0.0, "hand_out": 0.5, "board_for_hand": 0.5, "board_for_line": 0.5}
_IMITATION_UPDATES, _IMITATION_TABLES, _IMITATION_RATE = 200, 1024, 0.01
_SMOOTHING = 0.03  # an action that the teacher never takes must stay within reach
_WANDERING = 0.3  # the share of moves that lead off the teacher's own lines


def new_layers(widths: Widths, menu: ActionMenu, rng: np.random.Generator) -> Tensors:
    layers = {}
    for name, shape in layer_shapes(widths, menu.size).items():
        layers[name] = torch.tensor(rng.standard_normal(shape, np.float32) * _GAINS.get(name, 1) / shape[1] ** 0.5)
        layers[name][:, -1] = 0
    return layers


def upgraded(layers: Mapping[str, np.ndarray], actions: int) -> dict[str, np.ndarray]:
    """Layers that play the same, and read today's inputs. Those of version 1 also gain the trait that guards."""
    if version_of(layers) == INPUTS:
        return dict(layers)
    widths = widths_of(layers)
    lines = layers["line_out"].reshape(*layers["line_out"].shape[:2], actions, widths.traits)
    wider = {**layers, "line_out": np.pad(lines, [(0, 0)] * 3 + [(0, 1)]).reshape(*lines.shape[:2], -1)}
    grown = {}
    for name, shape in layer_shapes(widths._replace(traits=widths.traits + 1), actions).items():
        grown[name], (_, inputs, outputs) = np.zeros(shape, np.float32), wider[name].shape
        grown[name][:, [*range(inputs - 1), -1], :outputs] = wider[name]
    return grown


class StartingPoint:
    """Making one finds and checks the agent. `layers` does the work."""

    def __init__(self, config: SolveConfig) -> None:
        self._config, self._rules, self._menu = config, config.game_rules(), config.menu()
        self._widths = Widths(**vars(config.network or NetworkSettings()))
        self._solved: SolvedPolicy | None = None
        self._teacher: Agent | None = None
        if not config.start:
            return
        if config.start_game:
            policy = _of_another_game(config.start, Rules.preset(config.start_game), self._rules.players)
        else:
            policy = stored_policy(config.start, self._rules)
        if isinstance(policy, SolvedPolicy) and (not config.network or widths_of(policy.layers) == self._widths):
            self._solved = policy
        elif config.start_game:
            raise ValueError(
                f"{public_name(config.start)} cannot start a run of another game; only a solved policy of the same "
                "widths can: leave out --from-game (start_game)"
            )
        else:
            self._teacher = load(config.start, self._rules, config.seed)

    def layers(self, rng: np.random.Generator) -> Tensors:
        if self._solved:
            adapted = upgraded(self._solved.adapted(self._rules, self._menu).layers, self._menu.size)
            return {name: torch.tensor(layer, dtype=torch.float32) for name, layer in adapted.items()}
        layers = new_layers(self._widths, self._menu, rng)
        if self._teacher:
            with seated([self._teacher], np.zeros((_IMITATION_TABLES, self._rules.players), np.int64)) as teachers:
                self._imitate(teachers, layers, rng)
        return layers

    def _imitate(self, teachers: Seats, layers: Tensors, rng: np.random.Generator) -> None:
        options: dict[str, Any] = {name: getattr(self._config, name) for name in ("pot_fractions", "stack_range")}
        options["keep_moves"] = needs_moves(teachers.bots[0])
        tables = Tables(self._rules, _IMITATION_TABLES, plain=True, **options)
        tables.dealer.seed(np.arange(_IMITATION_TABLES), int(rng.integers(2**63)), self._rules.players - 1)
        step, inputs = tables.reset(), Inputs(self._rules)
        optimisers = {name: Soap(layer) for name, layer in layers.items()}
        for update in range(_IMITATION_UPDATES):
            masks = step.action_mask
            answers = np.zeros(masks.shape)
            for teacher, rows in teachers.by_bot(np.arange(len(masks)), step.actor):
                answers[rows] = _in_our_actions(teacher, tables, rows, masks[rows])
            even = masks / masks.sum(axis=1, keepdims=True)
            targets = torch.tensor((1 - _SMOOTHING) * answers + _SMOOTHING * even)
            leaves = {name: layer.detach().requires_grad_() for name, layer in layers.items()}
            groups = decision_logits(
                networks_of(leaves, torch.relu_), inputs, step.observation, masks, torch.from_numpy
            )
            likelihood = torch.stack([(logits.log_softmax(1) * targets[rows]).sum() for rows, logits in groups]).sum()
            rate = _IMITATION_RATE * min((update + 1) / 10, 1 - update / _IMITATION_UPDATES)
            for name, gradient in zip(leaves, torch.autograd.grad(likelihood, list(leaves.values())), strict=True):
                optimisers[name].step(gradient, rate, update)
            wandering = (even + (np.arange(self._menu.size) == ActionMenu.CALL)) / 2
            step = tables.step(sample_actions((1 - _WANDERING) * answers + _WANDERING * wandering, rng))


def _of_another_game(agent: str, game: Rules, most_players: int) -> StoredPolicy | None:
    """At the largest table that it has a policy for."""
    for players in range(most_players, game.players, -1):
        with contextlib.suppress(ValueError):
            return stored_policy(agent, Rules.preset(game, players=players))
    return stored_policy(agent, game)


def _in_our_actions(teacher: Agent, tables: Tables, rows: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Each of the teacher's moves counts for the legal action that is nearest to it."""
    theirs, ours = consult(teacher, tables.dealer, rows), tables.dealer.orders(tables.menu, rows)
    return in_nearest_actions(theirs.probabilities, nearest_columns(theirs.orders, ours, masks), masks.shape[1])
