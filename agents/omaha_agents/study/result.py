"""What a review finds. Amounts are in big blinds, each hand's own."""

import dataclasses
import os
from dataclasses import dataclass, field
from typing import Any, Self

from omaha_agents import showing
from omaha_agents.evaluation.results.intervals import RunningRate
from omaha_agents.evaluation.results.statistics import Statistics
from omaha_env import phh

REVIEW_FORMAT = 1
_LISTED = 20


@dataclass
class Problems:
    """Hands that were left out of something: how many, and the first 20, so that memory stays flat."""

    count: int = 0
    first: list[str] = field(default_factory=list)

    def add(self, problem: object) -> None:
        self.count += 1
        if len(self.first) < _LISTED:
            self.first.append(str(problem))

    def nothing_read(self) -> ValueError:
        return ValueError("\n".join(["the files hold no hand of Omaha that can be replayed", *self.first[:5]]))


@dataclass(frozen=True)
class Winnings:
    """After rake, with no luck taken out."""

    hands: int
    big_blinds: float
    bb_per_100: float
    ci95: float | None
    """Half the width of the interval. None until two results differ."""

    @classmethod
    def of(cls, rate: RunningRate) -> Self:
        return cls(rate.seats, rate.won, rate.bb_per_100, rate.ci95)


@dataclass(frozen=True)
class Option:
    """A move that the agent might make."""

    move: str
    probability: float


@dataclass(frozen=True)
class Disagreement:
    """A decision at which the agent would seldom make the player's kind of move."""

    file: str
    hand: str
    move_number: int
    """How many moves came before it, as `omaha advise --at` takes it."""
    table: str
    position: str
    street: str
    hole: tuple[str, ...]
    board: tuple[str, ...]
    line: tuple[str, ...]
    """The betting so far, a text for each street."""
    pot: float
    to_call: float
    stack: float
    move: str
    probability: float
    """That the agent makes this kind of move: a fold, a check or call, or a bet or raise of any size."""
    options: tuple[Option, ...]
    """The likeliest first."""
    net: float
    """The player's result in the hand."""
    replay: phh.Replay = field(repr=False, compare=False)


@dataclass(frozen=True)
class Review:
    """One player's hands, and what an agent makes of them."""

    player: str
    agent: str
    money: str
    """What the reviewed hands were played for: "USD", "play money", "tournament chips", "chips" and so on."""
    winnings: Winnings
    other_money: dict[str, Winnings]
    """The results in any other kinds of money. Those hands are in no other figure."""
    rake: float | None
    """The player's share by chips put in, over the `rake_hands` whose rake is known. None if there are none."""
    rake_hands: int
    positions: dict[str, Winnings]
    tables: dict[str, Winnings]
    """By game and number of seats."""
    statistics: Statistics
    judged: int
    """The decisions that the agent was asked about."""
    agreement: float | None
    """Its mean probability of the player's kind of move."""
    below: float
    disputed: int
    """The decisions at which that probability was under `below`."""
    disagreements: tuple[Disagreement, ...]
    """Those of them with the largest pots, largest first."""
    unfit: dict[str, Problems]
    """The hands that the agent has no policy for, by game and number of seats. They count in the results."""
    unknown_cards: int
    """Hands that were not judged since the file lacks the player's cards. They count in the results too."""
    without_player: int
    duplicates: Problems
    """Further copies of a hand, which counts once."""
    skipped: Problems
    """Hands of other games, cancelled ones, and a folder's files that are no histories."""
    bad: Problems
    unreachable: int = 0
    """Decisions that were not judged since their hand had left our rules. Those hands count in the results."""

    def to_dict(self) -> dict[str, Any]:
        """As `omaha review --json` prints it."""
        return {"format": REVIEW_FORMAT, **_plain(self)}

    def write_report(self, path: str | os.PathLike[str]) -> None:
        """Write it as one HTML page that needs no other file."""
        showing.write_report(self, path)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in dataclasses.fields(value) if each.compare}
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
