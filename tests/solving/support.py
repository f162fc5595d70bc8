"""Small runs and policies that the tests of solving share."""

import numpy as np

from omaha_agents.policies import SolvedPolicy
from omaha_agents.policies.network import Widths
from omaha_agents.solving.starting import new_layers
from omaha_env import ActionMenu

UPDATE = 32
NETWORK = {"board": 4, "hand": 8, "hand_top": 8, "line": 8, "traits": 4}
TINY = {
    "rules": {"stacks": 20},
    "steps": 6 * UPDATE,
    "checkpoint_every": 2,
    "method": {"batch": UPDATE, "walks": 1},
    "network": NETWORK,
    "matches": {"opponents": [], "exploit_hands": 0},
}
"""Three rounds of two updates."""


def random_layers(menu, seed=0):
    """They play each hand and line differently."""
    layers = new_layers(Widths(**NETWORK), menu, np.random.default_rng(seed))
    layers["line_out"].numpy()[:] = np.random.default_rng(seed).normal(0, 2, layers["line_out"].shape)
    return {name: layer.half().float().numpy() for name, layer in layers.items()}


def as_policy(layers, rules, menu=None):
    arrays = {name: layer.astype(np.float16) for name, layer in layers.items()}
    return SolvedPolicy(rules, menu or ActionMenu(rules), arrays, rules.players)
