"""What `exploit` returns."""

import dataclasses
import math
from typing import Any

from omaha_agents.evaluation.best_response.findings.leaks import Leak
from omaha_agents.evaluation.best_response.findings.scale import always_folding
from omaha_agents.evaluation.best_response.findings.sources import Part
from omaha_agents.evaluation.results import MatchResult, Rate


@dataclasses.dataclass(frozen=True, repr=False)
class ExploitResult:
    match: MatchResult
    """The measured hands. Its first agent is the exploiter."""
    pilot_hands: int
    """Played beforehand on other deals to tune each exploiter, and not counted."""
    range_size: int
    call_rounds: int
    tunings: tuple[float, ...] = ()
    """What each of the independently tuned exploiters won in its part of the hands."""
    own_rake: Rate | None = None
    """In a raked game: what a seat pays when the agent plays itself."""
    by_street: dict[str, Part] = dataclasses.field(default_factory=dict)
    """By the hand's last betting round. This and the next two each add up to `bb_per_100`."""
    by_showdown: dict[str, Part] = dataclasses.field(default_factory=dict)
    by_line: dict[str, Part] = dataclasses.field(default_factory=dict)
    """By the moves of that round."""
    leaks: tuple[Leak, ...] = ()
    """Up to three: habits and then lines, each costliest first. Unless it `found` a gain, only gross habits."""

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
        """The half-width of the 95% interval. It covers the tuning if there were several `tunings`."""
        return self.match.agents[0].ci95

    @property
    def rake(self) -> Rate | None:
        """What the exploiter paid, in a raked game."""
        return self.match.agents[0].rake

    @property
    def gain(self) -> Rate:
        """How much better the exploiter does than the agent would in its seat. Without rake that is what it wins."""
        own = self.own_rake or Rate(0, 0)
        return Rate(self.bb_per_100 + own.bb_per_100, math.hypot(self.ci95, own.ci95))

    @property
    def found(self) -> bool:
        """Whether the `gain` is above 0 by more than its interval."""
        return self.gain.bb_per_100 > self.gain.ci95

    @property
    def always_folding(self) -> float:
        """The scale: what never playing loses in this game, in bb/100."""
        return always_folding(self.match.settings.rules)

    def to_dict(self) -> dict[str, Any]:
        """As `omaha exploit --json` prints it: a match's keys, and these."""
        figures = {name: getattr(self, name) for name in ("agent", "bb_per_100", "ci95", "found", "always_folding")}
        figures |= {"gain": vars(self.gain), "tunings": list(self.tunings)}
        figures |= {"own_rake": vars(self.own_rake)} if self.own_rake else {}
        for name in ("by_street", "by_showdown", "by_line"):
            figures[name] = {title: dataclasses.asdict(part) for title, part in getattr(self, name).items()}
        figures["leaks"] = [leak.to_dict() for leak in self.leaks]
        match = self.match.to_dict()
        match["kind"] = "exploit"
        match["settings"] |= {name: getattr(self, name) for name in ("pilot_hands", "range_size", "call_rounds")}
        match["settings"]["tunings"] = len(self.tunings)
        return figures | match

    def __repr__(self) -> str:
        rate, game = Rate(self.bb_per_100, self.ci95), self.match.settings.rules.name
        figure = f"{rate} bb/100" if self.found else f"found no gain ({rate} bb/100)"
        return f"<Best response to {self.agent} in {self.hands:,} hands of {game}: {figure}>"
