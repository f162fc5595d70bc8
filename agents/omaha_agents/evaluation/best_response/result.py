"""What `exploit` returns."""

import dataclasses
from typing import Any

from omaha_agents.evaluation.results import MatchResult, Rate


@dataclasses.dataclass(frozen=True, repr=False)
class ExploitResult:
    match: MatchResult
    """The measured hands. Its first agent is the exploiter."""
    pilot_hands: int
    """Played beforehand on other deals to tune the exploiter, and not counted."""
    range_size: int
    call_rounds: int

    @property
    def agent(self) -> str:
        return self.match.agents[1].name

    @property
    def hands(self) -> int:
        return self.match.hands

    @property
    def bb_per_100(self) -> float:
        """What the exploiter wins, after any rake. A best response wins at least this, to within the interval."""
        return self.match.agents[0].bb_per_100

    @property
    def ci95(self) -> float:
        """The half-width of the 95% interval."""
        return self.match.agents[0].ci95

    @property
    def rake(self) -> Rate | None:
        """What the exploiter paid, in a raked game."""
        return self.match.agents[0].rake

    def to_dict(self) -> dict[str, Any]:
        """As `omaha exploit --json` prints it: a match's keys, and these."""
        figures = {"agent": self.agent, "bb_per_100": self.bb_per_100, "ci95": self.ci95}
        match = self.match.to_dict()
        match["kind"] = "exploit"
        match["settings"] |= {name: getattr(self, name) for name in ("pilot_hands", "range_size", "call_rounds")}
        return figures | match

    def __repr__(self) -> str:
        rate, game = Rate(self.bb_per_100, self.ci95), self.match.settings.rules.name
        return f"<Best response to {self.agent} in {self.hands:,} hands of {game}: {rate} bb/100>"
