"""How the user asked for hands to be played, and what that comes to for the agents of one match."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple, Self

from omaha_agents.evaluation.entrants import Entrant
from omaha_agents.evaluation.limits import MAX_HANDS, MAX_SESSION_HANDS
from omaha_agents.evaluation.results import Request, Settings
from omaha_env import Rules
from omaha_env.checks import flag, one_of, seed_number, shown, whole_number

DEFAULT_HANDS = 10_000
DEFAULT_SESSION_HANDS = 200
_LEAST_DEFAULT_SESSIONS = 10  # fewer make a poor interval


class MatchOptions(NamedTuple):
    """The fields are those of `Settings`, but None leaves `reruns` and `session_hands` to the agents."""

    rules: Rules
    seed: int
    raw: bool
    precision: float | None
    reruns: bool | None
    session_hands: int | None
    carry_stacks: bool
    on_illegal: str

    @classmethod
    def checked(
        cls,
        rules: Rules,
        seed: Any,
        raw: Any = False,
        precision: Any = None,
        reruns: Any = None,
        session_hands: Any = None,
        carry_stacks: Any = False,
        on_illegal: Any = "raise",
    ) -> Self:
        is_number = isinstance(precision, Real) and not isinstance(precision, bool)
        if precision is not None and not (is_number and 0 < precision < math.inf):
            raise ValueError(f"precision must be a number of bb/100 above 0, not {shown(precision)}")
        if carry_stacks and rules.start:
            raise ValueError("a spot's line of betting needs its own stacks, so they cannot be carried over")
        return cls(
            rules,
            seed_number(seed),
            flag("raw", raw),
            None if precision is None else float(precision),
            None if reruns is None else flag("reruns", reruns),
            None if session_hands is None else whole_number("session_hands", session_hands, 1, MAX_SESSION_HANDS),
            flag("carry_stacks", carry_stacks),
            one_of("value of on_illegal", on_illegal, ("raise", "check-or-fold")),
        )

    def settings_for(self, entrants: Sequence[Entrant], hands: Any) -> Settings:
        length = self.session_hands
        if length is None and (self.carry_stacks or any(entrant.needs_sessions for entrant in entrants)):
            length = _usual_length(DEFAULT_HANDS if hands is None else hands, len(entrants))
        reruns = not any(entrant.is_slow for entrant in entrants) if self.reruns is None else self.reruns
        fields: dict[str, Any] = {"reruns": reruns and not (self.raw or length), "session_hands": length}
        return Settings(**self._asdict() | fields)

    def request(self, entrants: Sequence[Entrant], hands: int | None, move_seconds: float | None) -> Request:
        hands = DEFAULT_HANDS if hands is None and self.precision is None else hands
        spellings = tuple(entrant.spelling for entrant in entrants)
        return Request(spellings, hands, self.reruns, self.session_hands, move_seconds)


def _usual_length(hands: Any, agents: int) -> int:
    """Short enough for several sessions, and if it can be, such that they add up to just these hands."""
    deals = -(-whole_number("hands", hands, 1, MAX_HANDS) // agents)
    longest = min(max(deals // _LEAST_DEFAULT_SESSIONS, 1), DEFAULT_SESSION_HANDS)
    if longest == DEFAULT_SESSION_HANDS:
        return longest
    return next((length for length in range(longest, longest // 3, -1) if deals % length == 0), longest)
