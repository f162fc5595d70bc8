"""Stable-Baselines3's MaskablePPO at the tables, and its state as plain arrays. Importing this loads torch."""

import contextlib
import dataclasses
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import get_device

from omaha_agents.agent import Agent
from omaha_agents.commands import public_name
from omaha_agents.envs.sb3 import OmahaVecEnv
from omaha_agents.policies import Policy, PolicyAgent, SolvedPolicy
from omaha_agents.policies.stored import StoredPolicy
from omaha_agents.runs.loop import Learner
from omaha_agents.runs.run import Run
from omaha_agents.training.config import Config
from omaha_agents.training.league import League
from omaha_agents.training.modules import NEVER, PolicyModule, network_of
from omaha_agents.training.objective import EncodedTables, PokerNetwork, PotScaledBuffer, TunedNetwork

_ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")
_RAMP_UPDATES = 8  # a tuned policy comes up to its pace over so many, since a sudden start costs it its play
_LARGEST_LOGIT = 1e5  # SB3 masks an action with a logit of -1e8, which a network that has diverged can outdo


class PpoLearner(Learner):
    """It plays the league, which gains a snapshot at each checkpoint. `meant` resolves an agent's name."""

    CHECKPOINT = "checkpoint"

    def __init__(self, config: Config, meant: Callable[[str], str] = str, resumed: Path | None = None) -> None:
        """`resumed` is the run's own policy file, which stands in for a `start` that may since have changed."""
        self.league, ppo, self._tuning = League(config, meant), config.ppo, config.tuning
        self._actor = _start_of(config, resumed or meant(config.start)) if config.start else None
        network: dict[str, Any] = {"net_arch": list(ppo.layers)}
        if self._actor:
            ppo = dataclasses.replace(ppo, entropy=self._tuning.entropy, size_mixing=self._tuning.size_mixing)
            network = {"net_arch": {"pi": [], "vf": list(ppo.layers)}, "actor": self._actor}
        self._settings = ppo
        self._env = OmahaVecEnv(
            config.game_rules(),
            ppo.tables,
            "call",
            seed=config.seed,
            pot_fractions=config.pot_fractions,
            stack_range=config.stack_range,
            all_in_ev=ppo.runouts > 0,
            runouts=max(ppo.runouts, 1),
            keep_moves=self.league.needs_moves,
            features=True,
            plain=True,
            redeal=True,
        )
        device = _checked_device(config.device)
        self.model = MaskablePPO(
            TunedNetwork if self._actor else PokerNetwork,
            EncodedTables(self._env, ppo.reward_scale, with_plain=bool(self._actor)),
            n_steps=ppo.rollout,
            batch_size=ppo.batch_size,
            n_epochs=ppo.epochs,
            gamma=1,
            gae_lambda=ppo.gae_lambda,
            clip_range=ppo.clip_range,
            rollout_buffer_class=PotScaledBuffer,
            rollout_buffer_kwargs={"pot_power": ppo.pot_power},
            policy_kwargs={
                **network,
                "activation_fn": torch.nn.ReLU,
                "size_mixing": ppo.size_mixing,
                # SB3 sets this eps itself only when it is given no other option.
                "optimizer_kwargs": {"eps": 1e-5, "fused": device.type in ("cpu", "cuda")},
            },
            seed=config.seed % 2**32,
            device=device,
        )
        self.model.set_logger(Logger(None, []))

    def begin_round(self, run: Run, rng: np.random.Generator) -> None:
        """Drop the hands in play and seed every generator, so that what follows depends only on the checkpoint."""
        self.model.set_random_seed(int(rng.integers(2**32)))
        self.model._last_obs = None

    def update(self, run: Run, rng: np.random.Generator) -> int:
        self.learn_against(*self.league.lineup(self.policy(), rng), run.progress)
        return self.model.num_timesteps

    def end_round(self, run: Run, rng: np.random.Generator) -> None:
        self.league.remember(run.steps, self.policy(), rng)

    def learn_against(self, opponents: Sequence[Agent], weights: Sequence[float], progress: float) -> None:
        """Play one rollout and learn from it. `progress` runs from 0 to 1 and sets the schedules."""
        ppo, model = self._settings, self.model
        learning_rate, entropy = (float(np.interp(progress, (0, 1), ends)) for ends in (ppo.learning_rate, ppo.entropy))
        model.lr_schedule, model.ent_coef = lambda _: learning_rate, entropy
        if isinstance(model.policy, TunedNetwork):
            learnt = model.num_timesteps // (ppo.tables * ppo.rollout) + 1 - self._tuning.warm_up
            model.policy.pace = self._tuning.pace * float(np.clip(learnt / _RAMP_UPDATES, 0, 1))
        self._env.solo.set_opponents(opponents, weights)
        model.learn(ppo.tables * ppo.rollout, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        if self._has_diverged():
            raise ValueError(
                f"the network overflowed at step {model.num_timesteps:,}: lower learning_rate or reward_scale"
            )

    def statistics(self) -> dict[str, float]:
        """What SB3 measured in the last update."""
        return {name: float(value) for name, value in self.model.logger.name_to_value.items()}

    def record(self) -> dict[str, Any]:
        return {"league": [*self.league.snapshots]}

    def policy(self) -> StoredPolicy:
        if self._actor:
            return self._actor.policy()
        layers = tuple((_array(each.weight), _array(each.bias)) for each in self.model.policy.actor_layers)  # type: ignore[union-attr]
        return Policy(self._env.solo.rules, self._env.solo.menu, layers)

    def state(self) -> dict[str, np.ndarray]:
        """Both networks, the optimiser and the league. SB3's own `save` is no use here, as loading it unpickles."""
        arrays = {}
        for name, parameter in self.model.policy.named_parameters():
            arrays[f"network/{name}"] = _array(parameter)
            arrays |= {
                f"adam/{name}/{key}": _array(self.model.policy.optimizer.state[parameter][key]) for key in _ADAM_STATE
            }
        return arrays | self.league.state()

    def restore(self, arrays: Mapping[str, np.ndarray], run: Run) -> None:
        network, adam = self.model.policy, self.model.policy.optimizer.state_dict()
        parameters = dict(network.named_parameters())
        network.load_state_dict({name: torch.tensor(arrays[f"network/{name}"]) for name in parameters})
        for index, (name, parameter) in enumerate(parameters.items()):
            adam["state"][index] = state = {key: torch.tensor(arrays[f"adam/{name}/{key}"]) for key in _ADAM_STATE}
            if not state["exp_avg"].shape == state["exp_avg_sq"].shape == parameter.shape:  # fused Adam does not check
                raise ValueError(f"the optimiser's state does not fit {name}")
        network.optimizer.load_state_dict(adam)
        self.model.num_timesteps = run.steps
        self.league.restore(arrays, self.policy())

    def close(self) -> None:
        """Stop the programs at the tables, where each seat has a copy of its own."""
        self._env.close()

    @torch.no_grad()
    def _has_diverged(self) -> bool:
        network, seen = self.model.policy, torch.as_tensor(self.model._last_obs, device=self.model.device)
        logits, _ = network.logits_and_values(seen, self._env.action_masks())  # type: ignore[operator]
        largest = logits.masked_fill(logits == NEVER, 0).abs().max()
        return not (largest < _LARGEST_LOGIT and all(each.isfinite().all() for each in network.parameters()))


@contextlib.contextmanager
def borrowed_globals(threads: int) -> Iterator[None]:
    """SB3 draws on the global generators. Set torch up for training, and afterwards put everything back."""
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    earlier_threads, validating = torch.get_num_threads(), _validates_arguments()
    torch.set_num_threads(threads)
    torch.distributions.Distribution.set_default_validate_args(False)
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
        torch.set_num_threads(earlier_threads)
        torch.distributions.Distribution.set_default_validate_args(validating)


def _start_of(config: Config, start: Any) -> PolicyModule:
    """A solved policy's bet sizes give way to the run's."""
    rules, menu = config.game_rules(), config.menu()
    policy = network_of(start, rules)
    policy = policy.adapted(rules, menu) if isinstance(policy, SolvedPolicy) else policy
    policy = dataclasses.replace(policy, rules=rules) if isinstance(policy, Policy) else policy
    PolicyAgent(policy, rules, menu=menu, name=public_name(str(start)))  # which refuses other bet sizes
    return PolicyModule(policy, rules)


def _validates_arguments() -> bool:
    """Torch has a setter for this, and no getter."""
    try:
        torch.distributions.Normal(0, -1)
    except ValueError:
        return True
    return False


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy().copy()


def _checked_device(device: str) -> torch.device:
    """SB3 would fall back to the CPU in silence."""
    try:
        if device != "auto":
            torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ValueError(f"torch cannot use the device {device!r}: {str(error).splitlines()[0]}") from None
    return get_device(device)
