"""What the training examples share: their options, a network, and the matches with which they end."""

import argparse
from collections.abc import Callable

import numpy as np
import torch
from torch import nn

import omaha_agents
from omaha_env import PRESETS

REWARD_SCALE = 0.05
"""Pots reach hundreds of big blinds, and value networks learn best on returns near 1."""

Logits = Callable[[torch.Tensor], torch.Tensor]
"""From a batch of observations to a score for every action, legal or not."""


def options(description: str | None, steps: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="plo", choices=PRESETS)
    parser.add_argument("--steps", type=int, default=steps, help="decisions to train on (%(default)s)")
    parser.add_argument("--hands", type=int, default=4000, help="hands in each closing match (%(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    return parser


def network(inputs: int, outputs: int, width: int = 64) -> nn.Module:
    layers = [nn.Linear(inputs, width), nn.Tanh(), nn.Linear(width, width), nn.Tanh(), nn.Linear(width, outputs)]
    return nn.Sequential(*layers)


def masked(logits: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
    """Logits that give illegal actions no probability. They stay finite, or entropies would be NaN."""
    return logits.masked_fill(masks == 0, -1e9)


def scripted(agent: omaha_agents.Agent, observations: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
    """An agent's play as logits, for a library that wants a network in every seat."""
    rows = (each.reshape(-1, each.shape[-1]).numpy() for each in (observations, masks))
    return torch.from_numpy(agent.checked_probabilities(*rows)).float().log().clamp(min=-1e9).reshape(masks.shape)


class Trained(omaha_agents.Agent):
    """A network as an agent. It gives its probabilities, as the likeliest action alone would lose a mixed strategy."""

    def __init__(self, game: str, logits: Logits) -> None:
        super().__init__(game)
        self.logits = logits

    @torch.no_grad()
    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        inputs, legal = torch.from_numpy(observations), torch.from_numpy(masks)
        return masked(self.logits(inputs), legal).softmax(dim=1).numpy()


def evaluate(title: str, logits: Logits, arguments: argparse.Namespace) -> None:
    scores = []
    for opponent in ("random", "call", "equity"):
        agents = [Trained(arguments.game, logits), opponent]
        ours = omaha_agents.match(agents, arguments.game, arguments.hands, arguments.seed).agents[0]
        scores.append(f"{ours.bb_per_100:+.0f} ± {ours.ci95:.0f} against {opponent}")
    print(f"{title}, in bb/100: {', '.join(scores)}")
