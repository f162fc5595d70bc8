"""Self-play PPO on `Tables` with a centralised critic, in one file. It needs only torch beside this package.

One policy plays every seat from its own observation. The critic sees every card, which takes the luck of the deal out
of the advantages, and is thrown away after training.
"""

import argparse

import numpy as np
import torch
from torch import nn

import omaha_agents
from omaha_env import Tables, sample_actions

TABLES, WIDTH, BATCH, EPOCHS = 2048, 64, 1024, 2
CLIP, ENTROPY, LEARNING_RATE, LAMBDA = 0.2, 0.03, 2e-3, 0.7
REWARD_SCALE = 0.05  # pots reach hundreds of big blinds


def network(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, outputs)
    )


class Player(omaha_agents.Agent):
    def __init__(self, tables: Tables) -> None:
        super().__init__(tables.rules)
        self.network = network(self.layout.size, self.menu.size)

    def log_chances(self, observations: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        return self.network(observations).masked_fill(masks == 0, -1e9).log_softmax(dim=1)

    @torch.no_grad()
    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return self.log_chances(torch.from_numpy(observations), torch.from_numpy(masks)).exp().numpy()


def full_view(tables: Tables, rows: np.ndarray) -> np.ndarray:
    """The state, and each other seat's equities, which a critic would take long to learn from its bare cards."""
    others = (tables.observe(np.full(len(rows), seat), rows) for seat in range(1, tables.rules.players))
    return np.hstack([tables.state(rows), *(seen[:, tables.layout.slices["edge"]] for seen in others)])


@torch.no_grad()
def play(tables: Tables, player: Player, critic: nn.Module, rng: np.random.Generator) -> dict[str, torch.Tensor]:
    """One whole hand at every table. Values and returns have a column for each seat."""
    step, rows, turns = tables.reset(), np.arange(len(tables)), []
    returns = np.zeros((len(tables), tables.rules.players), np.float32)
    while len(rows):
        seen, masks, actors = (column[~step.done] for column in step[:3])
        chances, states = player.probabilities(seen, masks), full_view(tables, rows)
        actions = sample_actions(chances, rng)
        turn = {"rows": rows, "seen": seen, "masks": masks, "actors": actors, "states": states, "actions": actions}
        turns.append(turn | {"chances": chances[np.arange(len(rows)), actions]})
        step = tables.step(actions, rows)
        returns[rows] += REWARD_SCALE * step.reward
        rows = rows[~step.done]

    for turn in reversed(turns):  # TD(lambda), back from each hand's end
        rows, values = turn["rows"], critic(torch.from_numpy(turn["states"])).numpy()
        turn["returns"] = returns[rows]
        turn["advantages"] = (returns[rows] - values)[np.arange(len(rows)), turn["actors"]]
        returns[rows] = LAMBDA * returns[rows] + (1 - LAMBDA) * values
    return {name: torch.from_numpy(np.concatenate([turn[name] for turn in turns])) for name in turns[0]}


def learn(played: dict[str, torch.Tensor], player: Player, critic: nn.Module, optimiser: torch.optim.Optimizer) -> None:
    played["advantages"] /= played["advantages"].std()
    for _ in range(EPOCHS):
        for picked in torch.randperm(len(played["rows"])).chunk(max(len(played["rows"]) // BATCH, 1)):
            batch = {name: column[picked] for name, column in played.items()}
            logs = player.log_chances(batch["seen"], batch["masks"])
            ratios = logs.gather(1, batch["actions"][:, None])[:, 0].exp() / batch["chances"]
            gain = torch.minimum(ratios * batch["advantages"], ratios.clamp(1 - CLIP, 1 + CLIP) * batch["advantages"])
            entropy = -(logs.exp() * logs).sum(dim=1)
            error = (critic(batch["states"]) - batch["returns"]).square()
            optimiser.zero_grad()
            (error.mean() - gain.mean() - ENTROPY * entropy.mean()).backward()
            optimiser.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="plo")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--steps", type=int, default=1_000_000, help="decisions to train on (%(default)s)")
    parser.add_argument("--hands", type=int, default=4000, help="hands in each match against equity (%(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.manual_seed(arguments.seed)
    rng, table = np.random.default_rng(arguments.seed), {"players": arguments.players, "auto_reset": False}
    tables = Tables(arguments.game, TABLES, arguments.seed, all_in_ev=True, runouts=16, **table)
    tables.reset()
    player, critic = Player(tables), network(full_view(tables, np.arange(1)).shape[1], tables.rules.players)
    optimiser = torch.optim.Adam([*player.network.parameters(), *critic.parameters()], LEARNING_RATE)

    def report(title: str) -> None:
        ours = omaha_agents.match([player, "equity"], tables.rules, arguments.hands, arguments.seed).agents[0]
        print(f"{title}, in bb/100: {ours.bb_per_100:+.0f} ± {ours.ci95:.0f} against equity")

    report("Untrained")
    steps = 0
    while steps < arguments.steps:
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - steps / arguments.steps)
        played = play(tables, player, critic, rng)
        learn(played, player, critic, optimiser)
        steps += len(played["rows"])
    report(f"After {steps:,} steps")


if __name__ == "__main__":
    main()
