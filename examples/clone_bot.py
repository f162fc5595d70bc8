"""Behaviour cloning from hand histories, in one file. It needs only torch beside this package.

A bot plays a match, and its hands are saved. A network that sees nothing but that file learns to play as the bot does.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import torch
from torch import nn

import omaha_agents
from omaha_agents.study import Decisions
from omaha_env import PRESETS

WIDTH, BATCH, LEARNING_RATE, WEIGHT_DECAY = 128, 256, 3e-3, 0.3
HELD_OUT = 10  # one hand in so many


class Clone(omaha_agents.Agent):
    def __init__(self, game: str) -> None:
        super().__init__(game)
        hidden = [nn.Linear(self.layout.size, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()]
        self.network, self.name = nn.Sequential(*hidden, nn.Linear(WIDTH, self.menu.size)), "clone"

    def logits(self, observations: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        return self.network(torch.from_numpy(observations)).masked_fill(torch.from_numpy(masks) == 0, -1e9)

    @torch.no_grad()
    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return self.logits(observations, masks).softmax(dim=1).numpy()


def fit(clone: Clone, data: Decisions, rows: np.ndarray, epochs: int) -> None:
    batches = -(-len(rows) // BATCH)
    optimiser = torch.optim.AdamW(clone.network.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=epochs * batches)
    for _ in range(epochs):
        for batch in np.array_split(clone.rng.permutation(rows), batches):
            logits = clone.logits(data.observations[batch], data.masks[batch])
            optimiser.zero_grad()
            nn.functional.cross_entropy(logits, torch.from_numpy(data.actions[batch])).backward()
            optimiser.step()
            schedule.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="plo", choices=PRESETS)
    parser.add_argument("--bot", default="tight", help="the agent to clone (%(default)s)")
    parser.add_argument("--saved", type=int, default=10_000, help="hands to learn from (%(default)s)")
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--hands", type=int, default=10_000, help="hands in each closing match (%(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    game, seed = arguments.game, arguments.seed
    torch.manual_seed(seed)
    torch.set_num_threads(1)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "hands.phhs"
        # Raw deals are all different, so no held-out cards have been seen in training.
        sides = {"original": arguments.bot, "rival": "equity"}
        omaha_agents.match(sides, game, arguments.saved, seed, raw=True, save_hands=path)
        data = omaha_agents.decisions(path, player="original")
    held = data.hands % HELD_OUT == 0
    print(f"{(~held).sum():,} decisions to train on, and {held.sum():,} held out")

    clone, original = Clone(game), omaha_agents.load(arguments.bot, game)

    def report(title: str, agent: omaha_agents.Agent) -> None:
        likeliest = agent.checked_probabilities(data.observations[held], data.masks[held]).argmax(axis=1)
        line = f"{title}: its likeliest action is the saved one in {(likeliest == data.actions[held]).mean():.1%}"
        if agent is not original:
            result = omaha_agents.match([agent, original], game, arguments.hands, seed + 1).agents[0]
            line += f", and it wins {result.bb_per_100:+.1f} ± {result.ci95:.1f} bb/100 from the original"
        print(line)

    report("The original", original)
    report("Untrained", clone)
    fit(clone, data, np.flatnonzero(~held), arguments.epochs)
    report("The clone", clone)


if __name__ == "__main__":
    main()
