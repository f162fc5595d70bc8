"""What is kept of the hands played. Its size does not grow with their number."""

import dataclasses
from typing import Any, Self

import numpy as np

from omaha_agents.evaluation.contributions import contributions, rake_paid
from omaha_agents.evaluation.played import Played
from omaha_agents.evaluation.results.intervals import Moments
from omaha_agents.evaluation.results.statistics import count_events, count_slips
from omaha_agents.evaluation.schedule import Log, Schedule

LARGEST_POTS = 10
_CURVE_POINTS = 256
_SPANS = 10
_MOMENTS, _ARRAYS = ("winnings", "counted", "positions", "by_hand"), ("events", "slips", "decisions", "curve")
_RAKE_MOMENTS = ("rake", "lead")


@dataclasses.dataclass(frozen=True)
class MatchTotals:
    """The sample is a deal or a session, and winnings are in big blinds for each hand and seat."""

    winnings: Moments
    """By agent, less luck."""
    counted: Moments
    """By agent, as the chips fell."""
    positions: Moments
    """By agent and seat from the button, less luck."""
    by_hand: Moments
    """By span of a session's hands and agent, less luck."""
    events: np.ndarray
    """By agent and `statistics.EVENTS`."""
    slips: np.ndarray
    """By agent."""
    decisions: np.ndarray
    """How many the agents made in the hands as dealt, and how many in reruns."""
    curve: np.ndarray
    """Rows of the deals so far, and each agent's summed `winnings` over them."""
    largest: list[tuple[int, Log]]
    """The largest pots, with their chips before any rake."""
    rake: Moments | None = None
    """By agent, in a raked game."""
    lead: Moments | None = None
    """Likewise: its `winnings` less the mean of all the agents'. Without rake that mean is 0."""

    @classmethod
    def of(cls, schedule: Schedule, played: Played) -> Self:
        """Of whole samples."""
        seating, buttons = schedule.seating(played.numbers), played.records["button"][:: schedule.agents]
        counted = schedule.by_agent(played.payoffs / schedule.rules.big_blind)
        by_seat = schedule.by_agent(played.values / schedule.rules.big_blind)
        clockwise = (buttons[:, None, None] + np.arange(schedule.rules.players)) % schedule.rules.players
        winnings = by_seat.mean(axis=2)

        pots = contributions(played.records, schedule.rules.players).sum(axis=1)
        rows = np.argsort(-pots, kind="stable")[:LARGEST_POTS]
        largest = zip(pots[rows].tolist(), played.logs(schedule, rows), strict=True)
        curve = np.column_stack([np.arange(1, len(winnings) + 1), winnings.cumsum(axis=0)])
        # Later chunks are a smaller part of the match, so they need fewer points.
        points = max(_CURVE_POINTS // (1 + played.numbers[0] // schedule.chunk_hands), 1)

        def by_sample(values: np.ndarray) -> np.ndarray:
            return values.reshape(-1, schedule.sample_deals, *values.shape[1:])

        rake = lead = None
        if schedule.rules.rake:
            paid = rake_paid(played.records, played.payoffs) if played.rerun_rake is None else played.rerun_rake
            rake = Moments.of(by_sample(schedule.by_agent(paid / schedule.rules.big_blind).mean(axis=2)).mean(axis=1))
            lead = Moments.of(by_sample(winnings - winnings.mean(axis=1, keepdims=True)).mean(axis=1))

        edges = span_edges(schedule.sample_deals)
        return cls(
            winnings=Moments.of(by_sample(winnings).mean(axis=1)),
            counted=Moments.of(by_sample(counted.mean(axis=2)).mean(axis=1)),
            positions=Moments.of(by_sample(np.take_along_axis(by_seat, clockwise, axis=2)).mean(axis=1)),
            by_hand=Moments.of(np.add.reduceat(by_sample(winnings), edges[:-1], axis=1) / np.diff(edges)[:, None]),
            events=count_events(played, seating, schedule.agents),
            slips=count_slips(played, seating, schedule.agents),
            decisions=np.array([sum(len(turn.rows) for turn in played.turns), played.rerun_decisions]),
            curve=_thinned(curve, points),
            largest=list(largest),
            rake=rake,
            lead=lead,
        )

    def joined(self, later: "MatchTotals") -> "MatchTotals":
        curve = np.concatenate([self.curve, later.curve + self.curve[-1]])
        return MatchTotals(
            winnings=self.winnings.joined(later.winnings),
            counted=self.counted.joined(later.counted),
            positions=self.positions.joined(later.positions),
            by_hand=self.by_hand.joined(later.by_hand),
            events=self.events + later.events,
            slips=self.slips + later.slips,
            decisions=self.decisions + later.decisions,
            curve=_thinned(curve, _CURVE_POINTS) if len(curve) > 2 * _CURVE_POINTS else curve,
            largest=sorted(self.largest + later.largest, key=lambda pot: -pot[0])[:LARGEST_POTS],
            rake=self.rake.joined(later.rake) if self.rake and later.rake else None,
            lead=self.lead.joined(later.lead) if self.lead and later.lead else None,
        )

    def to_dict(self) -> dict[str, Any]:
        names = _MOMENTS + (_RAKE_MOMENTS if self.rake else ())
        moments = {name: [np.asarray(part).tolist() for part in getattr(self, name)] for name in names}
        return moments | {name: getattr(self, name).tolist() for name in _ARRAYS} | {"largest": self.largest}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        names = _MOMENTS + (_RAKE_MOMENTS if "rake" in saved else ())
        fields: dict[str, Any] = {name: Moments(saved[name][0], *map(np.array, saved[name][1:])) for name in names}
        fields |= {name: np.array(saved[name]) for name in _ARRAYS}
        return cls(**fields, largest=[(pot, Log(*log)) for pot, log in saved["largest"]])


def span_edges(session_hands: int) -> np.ndarray:
    """They cut a session into up to ten runs of hands."""
    return np.unique(np.arange(_SPANS + 1) * session_hands // _SPANS)


def _thinned(curve: np.ndarray, points: int) -> np.ndarray:
    """At most `points` rows, evenly spread over the deals and ending with the last."""
    deals = curve[:, 0]
    return curve[np.unique(deals.searchsorted(np.linspace(0, deals[-1], points + 1)[1:]))]
