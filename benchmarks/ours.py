"""Our side: random legal play at 100 big blinds, with an observation and a mask for every decision."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from pettingzoo import AECEnv

from benchmarks.timing import Work
from omaha_env import Rules, Tables, equity, sample_actions

HANDS = ["AsKsQdJd", "9h9c8h7c"]


def agent_iter_loop(game: AECEnv, episodes: int, stock_sampler: bool = False) -> Work:
    """PettingZoo's usual loop, for any environment. The closing steps of finished agents are timed but not counted.

    Actions are drawn in plain Python, or by Gymnasium's `Discrete.sample`, and never by either side's own spaces.
    """
    game.reset(seed=0)
    rng, actions = random.Random(0), Discrete(game.action_space(game.agent_selection).n, seed=0)
    sample: Callable[[np.ndarray], Any] = (
        actions.sample if stock_sampler else lambda mask: rng.choice(np.flatnonzero(mask))
    )

    def work() -> int:
        decisions = 0
        for _ in range(episodes):
            game.reset()
            for _ in game.agent_iter():
                observation: Any
                observation, _, terminated, truncated, _ = game.last()
                if terminated or truncated:
                    game.step(None)
                else:
                    game.step(sample(observation["action_mask"]))
                    decisions += 1
        return decisions

    return work


def tables(game: str = "plo", players: int = 2, count: int = 1024, **options: Any) -> Work:
    """Choosing the random actions is timed too."""
    batch, rng = Tables(Rules.preset(game, players=players), count, seed=0, **options), np.random.default_rng(0)
    step, steps = batch.reset(), max(50_000 // count, 1)

    def work() -> int:
        nonlocal step
        for _ in range(steps):
            step = batch.step(sample_actions(step.action_mask, rng))
        return steps * count

    return work


def sampled_equity(threads: int = 1, hi_lo: bool = False) -> Work:
    return lambda: equity(HANDS, hi_lo=hi_lo, samples=1_000_000, threads=threads).samples
