"""Train TorchRL's PPO in the PettingZoo parallel environment, against `equity` or by self-play."""

import torch
from common import REWARD_SCALE, evaluate, network, options, scripted
from tensordict.nn import TensorDictModule, TensorDictSequential
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import omaha_agents
import omaha_env

SEATS = "seats"
SEEN, MASK, VALUE = (SEATS, "observation", "observation"), (SEATS, "action_mask"), (SEATS, "state_value")
LOGITS = SEATS, "logits"
ROLLOUT, BATCH, EPOCHS = 1024, 256, 4


def main() -> None:
    parser = options(__doc__, steps=50_000)
    parser.add_argument("--self-play", action="store_true", help="both seats learn, which takes far more steps")
    arguments = parser.parse_args()
    torch.manual_seed(arguments.seed)
    game = omaha_env.parallel_env(arguments.game, illegal="raise", all_in_ev=True, runouts=16)
    env = PettingZooWrapper(game, group_map={SEATS: game.possible_agents}, use_mask=True, categorical_actions=True)
    env.set_seed(arguments.seed)

    logits, rival = network(game.layout.size, game.menu.size), omaha_agents.load("equity", game.rules)

    def with_rival(ours: torch.Tensor, seen: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        theirs = ours[..., 1, :] if arguments.self_play else scripted(rival, seen[..., 1, :], masks[..., 1, :])
        return torch.stack([ours[..., 0, :], theirs], dim=-2)

    policy = TensorDictSequential(
        TensorDictModule(logits, [SEEN], [LOGITS]), TensorDictModule(with_rival, [LOGITS, SEEN, MASK], [LOGITS])
    )
    actor = ProbabilisticActor(
        policy,
        in_keys={"logits": LOGITS, "mask": MASK},
        out_keys=[env.action_key],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
        default_interaction_type="random",
    )
    critic = TensorDictModule(network(game.layout.size, 1), [SEEN], [VALUE])
    # Other players' moves count as steps, so nothing is discounted. A waiting seat has one action, and so no gradient.
    advantages = GAE(gamma=1.0, lmbda=0.9, value_network=critic)
    loss = ClipPPOLoss(actor, critic, entropy_coeff=0.01 * REWARD_SCALE, normalize_advantage=False)
    keys = {"reward": env.reward_key, "value": VALUE, "done": (SEATS, "done"), "terminated": (SEATS, "terminated")}
    advantages.set_keys(**keys)
    loss.set_keys(action=env.action_key, **keys)
    optimiser = torch.optim.Adam(loss.parameters(), 1e-3)

    evaluate("Untrained", logits, arguments)
    steps = 0
    while steps < arguments.steps:
        with torch.no_grad():
            played = env.rollout(ROLLOUT, actor, break_when_any_done=False)
            played["next", *env.reward_key] *= REWARD_SCALE
            advantages(played)
        for _ in range(EPOCHS):
            for picked in torch.randperm(ROLLOUT).split(BATCH):
                parts = loss(played[picked])
                optimiser.zero_grad()
                (parts["loss_objective"] + parts["loss_critic"] + parts["loss_entropy"]).backward()
                optimiser.step()
        steps += ROLLOUT
    evaluate(f"After {steps:,} steps", logits, arguments)


if __name__ == "__main__":
    main()
