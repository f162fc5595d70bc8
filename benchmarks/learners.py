"""What agents that learn come to win: `python -m benchmarks.learners --help`."""

import tempfile
import time

from benchmarks.script import print_row, run
from omaha_agents import match, train
from omaha_agents.evaluation.results import Rate
from omaha_agents.training import Config


def adaptive() -> None:
    """What `adaptive` wins as its sessions go on."""
    for opponent in ("maniac", "call", "tight"):
        first = match(["adaptive", opponent], hands=32_000, seed=7, session_hands=200).agents[0]
        assert first.by_hand
        spans = (first.by_hand[place] for place in (0, 1, 4, 9))
        print_row(f"`{opponent}`", *spans, Rate(first.bb_per_100, first.ci95))


def stock_ppo(steps: int = 2_000_000) -> None:
    """What Stable-Baselines3's MaskablePPO wins from `equity`, on the observations as they come."""
    from sb3_contrib import MaskablePPO

    from omaha_agents.envs.sb3 import OmahaVecEnv

    tables = OmahaVecEnv("plo", 1024, opponents="equity")
    model = MaskablePPO(
        "MlpPolicy", tables, seed=1, n_steps=8, batch_size=1024, n_epochs=2, gamma=1, ent_coef=0.05, learning_rate=1e-3
    )
    print(match([model.learn(steps), "equity"], "plo"))


def tuning(against: str = "pretrained-v0", start: str = "pretrained-v1", steps: int = 655_360) -> None:
    """What PPO wins as it goes: from `start`, afresh, and afresh for three times the steps."""
    print(match([start, against], hands=10_000, reruns=False))
    for origin, length, count in (start, steps, 5), (None, steps, 5), (None, 3 * steps, 6):
        began, matches = time.process_time(), {"count": count, "hands": 10_000}
        config = Config.load("best-response", against=against, start=origin, checkpoint_every=4, matches=matches)
        with tempfile.TemporaryDirectory() as folder:
            scores = train(config, folder, steps=length).scores
        rates = (f"{score.steps:,}: {Rate(score.bb_per_100, score.ci95)}" for score in scores)
        print_row(origin or "afresh", *rates, f"{time.process_time() - began:.0f} s")


if __name__ == "__main__":
    run(adaptive, stock_ppo, tuning)
