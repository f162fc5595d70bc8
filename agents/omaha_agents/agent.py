"""What every agent is: a function from observations and masks to action probabilities."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from omaha_env import ActionMenu, Layout, sample_actions
from omaha_env.checks import instance_of, seed_number
from omaha_env.forks import cached_property
from omaha_env.game.observation import VERSION, checked_version
from omaha_env.game.rules import Game, as_rules

SUM_TOLERANCE = 1e-3
BOT_FAULTS = (Exception, SystemExit, GeneratorExit)
"""What a bot's code may raise. Its `sys.exit()` must not end our command as if all were well."""


def described(error: BaseException) -> str:
    is_bare_exit = isinstance(error, SystemExit) and not error.args
    return f"{type(error).__name__}: {'it called sys.exit' if is_bare_exit else error}"


class AgentError(ValueError):
    """An agent raised, or answered with something other than legal play."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row
        """The decision in the batch that went wrong, if that is known."""


class Agent(ABC):
    """A player that sees only observations and masks. Subclass it and write `probabilities`.

    `menu` is the environment's, if that has other than the default actions.
    """

    generation: str | None = None
    """Of a shipped policy: which it is, such as "pretrained-v1"."""
    plain: bool = False
    """Whether `probabilities` gets the plain fields alone, which is faster. The environment's options do not matter."""
    observation_version: int = VERSION
    """The version of the environment that it was written for. Any but 1 is refused."""
    _loaded_from: object = None
    """The name or path that `load` made it from, with its own menu."""
    _consulted: tuple["Agent", ...] = ()
    """Other agents that it asks, whose programs stop with it."""
    _members: tuple["Agent", ...] = ()
    """Of a mixture. Each seat has its own copies of them."""
    _session_weights: Sequence[float] | None = None
    """Their chances, if one is drawn for each session."""

    def __init__(self, rules: Game, seed: int | None = 0, menu: ActionMenu | None = None) -> None:
        self.rules = as_rules(rules)
        self.menu = menu or ActionMenu(self.rules)
        instance_of("menu", self.menu, ActionMenu)
        checked_version(self.observation_version)
        self.rng = np.random.default_rng(seed_number(seed))
        self.name = type(self).__name__

    @cached_property
    def layout(self) -> Layout:
        """Of the observations that `probabilities` gets."""
        return Layout(self.rules, plain=self.plain)

    @abstractmethod
    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """A row of action probabilities for each row of `observations`, with 0 wherever the mask is 0."""

    @property
    def has_memory(self) -> bool:
        """Whether it has `hand_finished(view)`, and so must be played in sessions."""
        return callable(getattr(self, "hand_finished", None))

    def act(self, observation: Mapping[str, np.ndarray]) -> int:
        """Draw an action for the observation that `game.last()` returns."""
        if not isinstance(observation, Mapping) or not {"observation", "action_mask"} <= observation.keys():
            raise ValueError('act takes the dict of "observation" and "action_mask" that game.last() returns first')
        rows = (np.asarray(observation[key])[None] for key in ("observation", "action_mask"))
        return int(self.act_batch(*rows)[0])

    def act_batch(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """Draw an action for each row, as for a step of `Tables`."""
        return sample_actions(self.checked_probabilities(observations, masks), self.rng)

    def checked_probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """`probabilities` as float64 rows that sum to 1, or an AgentError that names the agent and the fault.

        The observations may be in any layout of the game. The agent always gets its own.
        """
        answer, masks = self._answer(observations, masks), np.asarray(masks)
        totals = answer @ np.ones(self.menu.size)
        strays = (answer < 0) | ((answer != 0) & (masks == 0))
        wrong_totals = ~(np.abs(totals - 1) <= SUM_TOLERANCE)
        if strays.any() or wrong_totals.any():
            row = int((wrong_totals | strays.any(axis=1)).argmax())
            raise self._fault(answer[row], masks[row], row)
        return answer / totals[:, None]

    def _answer(self, observations: np.ndarray, masks: np.ndarray, forgiving: bool = False) -> np.ndarray:
        """What `probabilities` gives, checked only for its shape."""
        observations, masks = self.layout.convert(observations), np.asarray(masks)
        if observations.ndim != 2 or masks.shape != (len(observations), self.menu.size):
            raise ValueError(
                f"agent {self.name!r} takes a mask of {self.menu.size} actions for each observation, not shape "
                f"{masks.shape}; load it with the environment's menu"
            )
        with blamed(self):
            respond = self._forgiven if forgiving else self.probabilities
            answer = np.asarray(respond(observations.copy(), masks.copy()), np.float64)
        if answer.shape != masks.shape:
            raise AgentError(f"agent {self.name!r} returned probabilities of shape {answer.shape}, not {masks.shape}")
        return answer

    def _forgiven(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """Like `probabilities`, but an answer that is no action at all must be a row of NaN and not an error."""
        return self.probabilities(observations, masks)

    def _fault(self, answer: np.ndarray, mask: np.ndarray, row: int) -> ValueError:
        if not mask.any():
            return ValueError(f"agent {self.name!r} was given an empty mask: it is not this player's turn")
        if not np.isfinite(answer).all():
            fault = "returned NaN or infinite probabilities"
        elif (answer < 0).any():
            fault = "returned a negative probability"
        elif answer[mask == 0].any():
            legal = np.array2string(np.flatnonzero(mask), separator=", ", threshold=20)
            fault = f"chose the illegal action {(answer * (mask == 0)).argmax()}; the legal ones were {legal}"
        else:
            fault = f"returned probabilities that sum to {answer.sum():g}, not 1"
        return AgentError(f"agent {self.name!r} {fault}", row)


@contextlib.contextmanager
def blamed(agent: Agent, row: int | None = None) -> Iterator[None]:
    """Around a call of a bot's own code."""
    try:
        yield
    except AgentError:
        raise
    except BOT_FAULTS as error:
        raise AgentError(f"agent {agent.name!r} raised {described(error)}", row) from error
