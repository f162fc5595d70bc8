"""Small runs and policies that the tests of training share."""

from pathlib import Path

import numpy as np

from omaha_agents.policies import Encoder, Policy
from omaha_env import ActionMenu, Layout, Rules, Tables, sample_actions

FIXTURES = Path(__file__).parent / "fixtures"

UPDATE = 128
TINY = {
    "steps": 8 * UPDATE,
    "checkpoint_every": 2,
    "ppo": {"layers": [8], "tables": 32, "rollout": 4, "batch_size": 64},
    "league": {"snapshots": 2, "agents": {"call": 0.2}},
    "matches": {"opponents": []},
}
"""Four rounds of two updates."""


def random_policy(game="plo", pot_fractions=None, **changes):
    rules, rng = Rules.preset(game, **changes), np.random.default_rng(0)
    menu = ActionMenu(rules, pot_fractions)
    shapes = (8, Encoder(rules).size), (menu.size, 8)
    layers = [[rng.normal(0, 0.2, size).astype(np.float32) for size in (shape, shape[0])] for shape in shapes]
    return Policy(rules, menu, tuple(map(tuple, layers)))


def decisions(rules, tables=32, steps=10, **options):
    """Observations and masks from random play that calls often enough to reach every street."""
    game, rng = Tables(rules, tables, seed=1, **options), np.random.default_rng(2)
    game.dealer.seed(np.arange(tables), 1, game.rules.players - 1)  # as when the fixtures' answers were taken
    seen = [game.reset()]
    for _ in range(steps - 1):
        weights = seen[-1].action_mask.astype(float)
        weights[:, 1] *= 8
        seen.append(game.step(sample_actions(weights, rng)))
    return np.vstack([step.observation for step in seen]), np.vstack([step.action_mask for step in seen])


def with_other_suits(observations, rules):
    renamed = observations.copy()
    for name in ("hole", "flop", "turn", "river"):
        at = Layout(rules).slices[name]
        renamed[:, at] = np.roll(observations[:, at], 13, axis=1)
    return renamed


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
