"""What matches and tournaments return. Rates are in big blinds per 100 hands in one seat; `ci95` is a half-width."""

import dataclasses
import itertools
from typing import Any

from omaha_agents.evaluation.results.intervals import Rate as Rate
from omaha_agents.evaluation.results.statistics import Statistics
from omaha_env import Hand, Rules

RESULT_FORMAT = 1


@dataclasses.dataclass(frozen=True)
class Span(Rate):
    """The rate over hands `first` to `last` of the sessions, which count from 1."""

    first: int
    last: int


@dataclasses.dataclass(frozen=True)
class AgentResult:
    """How one agent did in a match."""

    name: str
    label: str
    """The name, numbered if another agent has it too."""
    bb_per_100: float
    ci95: float
    counted: Rate
    """The chips as they fell in the same hands, with no luck taken out."""
    statistics: Statistics
    positions: dict[str, Rate]
    """Clockwise from the button."""
    generation: str | None = None
    """Of a shipped policy: which it was, such as "pretrained-v1"."""
    by_hand: tuple[Span, ...] = ()
    """In a match of sessions: how the rate changes through a session."""
    slips: int = 0
    """Its illegal moves that were taken as a check or fold, reruns aside."""
    slow: bool = False
    """Whether it is a kind of bot that gets no reruns unless they are asked for."""
    rake: Rate | None = None
    """In a raked game: its part of each hand's rake, by the chips that it put in. The other rates are after rake."""


@dataclasses.dataclass(frozen=True)
class Curve:
    """Winnings so far, in big blinds for one seat. `winnings` and `ci95` have a list for each agent."""

    hands: list[int]
    winnings: list[list[float]]
    ci95: list[list[float]]


@dataclasses.dataclass(frozen=True)
class PlayedHand:
    number: int
    """Within its match, from 1."""
    pot: int
    """In chips, without an uncalled bet and before any rake."""
    names: tuple[str, ...]
    """The agents' labels, by seat."""
    hand: Hand = dataclasses.field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        """`Hand(rules, button=button, holes=holes, board=board)` with the `stacks` and `moves` gives it again."""
        hand = self.hand
        return {
            "number": self.number,
            "pot": self.pot,
            "names": list(self.names),
            "button": hand.button,
            "stacks": list(hand.starting_stacks),
            "holes": ["".join(hole) for hole in hand.holes],
            "board": "".join(hand.board),
            "moves": [move._asdict() for move in hand.actions],
            "payoffs": list(hand.payoffs),
        } | ({"rake": hand.rake} if hand.rules.rake else {})


@dataclasses.dataclass(frozen=True)
class Settings:
    rules: Rules
    seed: int
    raw: bool
    """Plain chips on independent deals, in place of duplicate with luck taken out."""
    precision: float | None
    """The `ci95` that was asked for, if any."""
    reruns: bool
    """Whether hands were also played on from each street with other boards."""
    session_hands: int | None = None
    """The hands in a session, if play was in sessions."""
    carry_stacks: bool = False
    """Whether stacks carried over within a session."""
    on_illegal: str = "raise"
    """Or "check-or-fold"."""

    def to_dict(self) -> dict[str, Any]:
        return {"game": self.rules.name, **vars(self), "rules": self.rules.to_dict()}


@dataclasses.dataclass(frozen=True)
class Request:
    """What was asked for, where `Settings` has only what it came to. It is for the command that repeats a result."""

    agents: tuple[str | None, ...] = ()
    """As the command line names them. None for an object that it cannot name."""
    hands: int | None = None
    reruns: bool | None = None
    session_hands: int | None = None
    move_seconds: float | None = None
    checkpoint: str | None = None
    """A tournament's, if that was begun earlier: the figures depend on how it grew."""


@dataclasses.dataclass(frozen=True, repr=False)
class MatchResult:
    settings: Settings
    hands: int
    agents: tuple[AgentResult, ...]
    """In the order given."""
    curve: Curve
    largest_pots: tuple[PlayedHand, ...]
    decisions: int
    """How many the agents made in the hands."""
    rerun_decisions: int
    """How many more they made in reruns."""
    request: Request = dataclasses.field(default=Request(), compare=False)

    @property
    def ranking(self) -> list[AgentResult]:
        """Best first."""
        return sorted(self.agents, key=lambda agent: -agent.bb_per_100)

    @property
    def too_close_to_call(self) -> tuple[tuple[str, str], ...]:
        """The labels of each two agents whose intervals meet, the higher first."""
        return tuple(
            (higher.label, lower.label)
            for higher, lower in itertools.combinations(self.ranking, 2)
            if higher.bb_per_100 - higher.ci95 <= lower.bb_per_100 + lower.ci95
        )

    @property
    def is_mirrored(self) -> bool:
        """Whether there are two agents, and each wins just what the other loses."""
        return len(self.agents) == 2 and not self.settings.rules.rake

    def to_dict(self, brief: bool = False) -> dict[str, Any]:
        """As `omaha match --json` prints it. A `brief` one has no largest pots."""
        return {
            "format": RESULT_FORMAT,
            "kind": "match",
            "hands": self.hands,
            "agents": [_agent_dict(agent) for agent in self.agents],
            "too_close_to_call": list(map(list, self.too_close_to_call)),
            "settings": self.settings.to_dict(),
            "decisions": self.decisions,
            "rerun_decisions": self.rerun_decisions,
            "curve": dataclasses.asdict(self.curve),
            "largest_pots": [] if brief else [pot.to_dict() for pot in self.largest_pots],
        }

    def __repr__(self) -> str:
        rates = ", ".join(f"{agent.label} {Rate(agent.bb_per_100, agent.ci95)}" for agent in self.agents)
        return f"<Match of {self.hands:,} hands of {self.settings.rules.name}, in bb/100: {rates}>"


@dataclasses.dataclass(frozen=True)
class Standing:
    """How one agent did in a tournament."""

    name: str
    label: str
    rank: int
    """From 1, by `against_nash`, then `nash_weight`, then `bb_per_100`."""
    bb_per_100: float
    """The mean of its matches against each other agent."""
    ci95: float
    nash_weight: float
    """Its share in the Nash mixture of the matrix."""
    against_nash: Rate
    """Against an opponent drawn from that mixture: 0 for the agents in it, and at most 0 for the rest.

    With rake the mixture and this rate go by leads: half of what an agent wins less what its opponent does.
    """
    mixed: Rate | None
    """At tables with two or more different opponents, if there were any."""
    statistics: Statistics
    positions: dict[str, Rate]
    generation: str | None = None
    """Of a shipped policy: which it was, such as "pretrained-v1"."""
    slips: int = 0
    """In all its matches."""
    rake: Rate | None = None
    """In a raked game: what it paid, as a mean over the same matches as `bb_per_100`."""
    nash_weight_interval: tuple[float, float] = (0, 1)
    """The least and the most that its true weight may be, with 95% confidence."""


@dataclasses.dataclass(frozen=True, repr=False)
class TournamentResult:
    settings: Settings
    hands: int
    """In all its matches together."""
    agents: tuple[Standing, ...]
    """In the order given, which is that of the matrix."""
    matrix: list[list[float]]
    """What the row's agent wins against the column's, after any rake."""
    matrix_ci95: list[list[float]]
    matches: tuple[MatchResult, ...]
    """Every pair, and then the mixed line-ups."""
    largest_pots: tuple[PlayedHand, ...]
    too_close_to_call: tuple[tuple[str, str], ...] = ()
    """The labels of each two agents whose order is within the noise, the higher first."""
    request: Request = dataclasses.field(default=Request(), compare=False)

    @property
    def ranking(self) -> list[Standing]:
        """Best first."""
        return sorted(self.agents, key=lambda agent: agent.rank)

    def to_dict(self) -> dict[str, Any]:
        """As `omaha tournament --json` prints it."""
        return {
            "format": RESULT_FORMAT,
            "kind": "tournament",
            "hands": self.hands,
            "agents": [_agent_dict(agent) for agent in self.agents],
            "ranking": [agent.label for agent in self.ranking],
            "too_close_to_call": list(map(list, self.too_close_to_call)),
            "matrix": self.matrix,
            "matrix_ci95": self.matrix_ci95,
            "settings": self.settings.to_dict(),
            "matches": [match.to_dict(brief=True) for match in self.matches],
            "largest_pots": [pot.to_dict() for pot in self.largest_pots],
        }

    def __repr__(self) -> str:
        ranking = ", ".join(agent.label for agent in self.ranking)
        return f"<Tournament of {self.hands:,} hands of {self.settings.rules.name}, best first: {ranking}>"


def _agent_dict(agent: AgentResult | Standing) -> dict[str, Any]:
    return {name: value for name, value in dataclasses.asdict(agent).items() if name != "rake" or agent.rake}
