"""The figures of docs/bots.md and docs/environment.md: `python -m tests.bots.measure adaptive|coverage|learner`."""

import sys

import numpy as np

from omaha_agents import match
from omaha_agents.evaluation.results import Rate
from tests.bots.support import Moody
from tests.evaluation.bots import SHORT, Plodder, Weathervane, weathervane_against_plodder


def adaptive():
    for opponent in ("maniac", "call", "tight"):
        first = match(["adaptive", opponent], hands=32_000, seed=7, session_hands=200).agents[0]
        spans = [first.by_hand[place] for place in (0, 1, 4, 9)]
        print(f"| `{opponent}` | {' | '.join(map(str, spans))} | {Rate(first.bb_per_100, first.ci95)} |", flush=True)


def coverage():
    cases = {
        "exact": ([Weathervane, Plodder], SHORT, weathervane_against_plodder(), {"hands": 200, "session_hands": 10}),
        "moody": ([Moody, "fold"], "plo", None, {"hands": 200, "session_hands": 10, "raw": True}),
        "adaptive": (["adaptive", "call"], "plo", None, {"hands": 200, "session_hands": 20}),
    }
    for name, (agents, game, truth, options) in cases.items():
        firsts = [match(agents, game, seed=seed, **options).agents[0] for seed in range(200)]
        rates, margins = np.array([(first.bb_per_100, first.ci95) for first in firsts]).T
        print(name, options, f"{np.mean(np.abs(rates - (truth or rates.mean())) <= margins):.1%}", flush=True)


def learner():
    from sb3_contrib import MaskablePPO

    from omaha_agents.envs.sb3 import OmahaVecEnv

    tables = OmahaVecEnv("plo", 1024, opponents="equity", version=1)
    settings = {"n_steps": 8, "batch_size": 1024, "n_epochs": 2, "gamma": 1, "ent_coef": 0.05, "learning_rate": 1e-3}
    model = MaskablePPO("MlpPolicy", tables, seed=1, **settings).learn(2_000_000)
    print(match([model, "equity"], "plo"))


if __name__ == "__main__":
    {"adaptive": adaptive, "coverage": coverage, "learner": learner}[sys.argv[1]]()
