"""One match in progress: the chunks that it needs, their running totals, and its result."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from omaha_agents.evaluation.entrants import Entrant
from omaha_agents.evaluation.execution.chunks import Job
from omaha_agents.evaluation.execution.options import DEFAULT_HANDS
from omaha_agents.evaluation.limits import MAX_HANDS
from omaha_agents.evaluation.results import AgentResult, Curve, MatchResult, PlayedHand, Rate, Request, Settings, Span
from omaha_agents.evaluation.results.intervals import Moments
from omaha_agents.evaluation.results.statistics import Statistics
from omaha_agents.evaluation.results.totals import MatchTotals, span_edges
from omaha_agents.evaluation.schedule import Schedule
from omaha_agents.play.asking import needs_moves
from omaha_agents.play.positions import position_names
from omaha_env import Hand
from omaha_env.checks import whole_number

LEAST_DEALS_FOR_PRECISION, LEAST_SESSIONS_FOR_PRECISION = 4000, 20
"""A sample that has missed the rare large pots looks steadier than it is, so no match stops sooner."""


class Contest:
    def __init__(self, entrants: Sequence[Entrant], lineup: Sequence[int], settings: Settings, hands: Any) -> None:
        self.lineup, self.settings = tuple(lineup), settings
        self.entrants = [entrants[place] for place in lineup]
        self.schedule = Schedule(
            settings.rules,
            max((entrant.agent.menu for entrant in self.entrants), key=lambda menu: menu.size),
            len(lineup),
            settings.seed,
            duplicate=not settings.raw,
            reruns=settings.reruns,
            session_hands=settings.session_hands,
            carry_stacks=settings.carry_stacks,
            forgiving=settings.on_illegal != "raise",
            keep_moves=any(needs_moves(entrant.agent) for entrant in self.entrants),
        )
        self._sample_hands = sample = len(lineup) * self.schedule.sample_deals
        self._open_ended = hands is None and settings.precision is not None
        if hands is None:
            hands = MAX_HANDS if self._open_ended else DEFAULT_HANDS
        self.most_hands = -(-whole_number("hands", hands, 1, MAX_HANDS) // sample) * sample
        least = max(LEAST_DEALS_FOR_PRECISION * len(lineup), LEAST_SESSIONS_FOR_PRECISION * sample)
        self._least_hands = min(least, self.most_hands)
        self.hands = 0
        self.expected_hands = self.most_hands if settings.precision is None else self._least_hands
        """How many hands the match will have, as far as can be told by now."""
        self.totals: MatchTotals

    def jobs(self, keep_logs: bool = False) -> Iterator[Job]:
        """The chunks in order, until the match is over."""
        for hands in self.schedule.chunks(self.most_hands):
            if self.is_over:
                return
            yield Job(self.schedule, self.lineup, hands, keep_logs)

    def add(self, totals: MatchTotals) -> None:
        """Count the next chunk."""
        self.totals = self.totals.joined(totals) if self.hands else totals
        self.hands += totals.winnings.samples * self._sample_hands
        if self.settings.precision is None:
            return
        widest = float(self._intervals(self.totals.winnings).max())
        shortfall = widest / self.settings.precision
        needed = self.hands * shortfall * shortfall
        if self._open_ended and self.hands >= self._least_hands and needed > MAX_HANDS:
            raise ValueError(
                f"a precision of {self.settings.precision:g} bb/100 would take more than the limit of "
                f"{MAX_HANDS:,} hands: after {self.hands:,} the interval is ± {widest:.3g}"
            )
        self.expected_hands = math.ceil(min(max(needed, self._least_hands), self.most_hands))

    @property
    def is_over(self) -> bool:
        return self.hands >= self.expected_hands

    def labels(self, number: int) -> tuple[str, ...]:
        """Who sits in each seat of a hand."""
        return tuple(self.entrants[agent].label for agent in self.schedule.seating(number))

    def played_hand(self, number: int, hand: Hand) -> PlayedHand:
        """It may be unfinished."""
        pot = sum(pot.amount for pot in hand.pots) + hand.rake or hand.pot
        return PlayedHand(number + 1, pot, self.labels(number), hand)

    def result(self) -> MatchResult:
        totals, rules = self.totals, self.settings.rules
        agents = []
        for index, entrant in enumerate(self.entrants):
            positions = {name: self._rate(totals.positions, index, at) for at, name in enumerate(position_names(rules))}
            agents.append(
                AgentResult(
                    entrant.name,
                    entrant.label,
                    **vars(self._rate(totals.winnings, index)),
                    counted=self._rate(totals.counted, index),
                    statistics=Statistics.from_counts(totals.events[index], rules.hi_lo),
                    positions=positions,
                    generation=entrant.agent.generation,
                    by_hand=self._by_hand(index),
                    slips=int(totals.slips[index]),
                    slow=entrant.is_slow,
                    rake=self._rate(totals.rake, index) if totals.rake else None,
                )
            )
        hands = self.schedule.replay(log for _, log in totals.largest)
        largest = tuple(
            PlayedHand(log.number + 1, pot, self.labels(log.number), hand)
            for (pot, log), hand in zip(totals.largest, hands, strict=True)
        )
        decisions, in_reruns = totals.decisions.tolist()
        request = Request(tuple(entrant.spelling for entrant in self.entrants), self.most_hands)
        return MatchResult(
            self.settings, self.hands, tuple(agents), self._curve(), largest, decisions, in_reruns, request
        )

    def lead(self) -> Rate:
        """How far the first agent's rate is above the mean of all. Without rake that is its rate."""
        return self._rate(self.totals.lead or self.totals.winnings, 0)

    def _by_hand(self, agent: int) -> tuple[Span, ...]:
        edges = span_edges(self.settings.session_hands).tolist() if self.settings.session_hands else []
        return tuple(
            Span(**vars(self._rate(self.totals.by_hand, span, agent)), first=start + 1, last=end)
            for span, (start, end) in enumerate(itertools.pairwise(edges))
        )

    def _intervals(self, moments: Moments) -> np.ndarray:
        rules = self.settings.rules
        return 100 * moments.ci95(widest=sum(rules.seat_stacks) / rules.big_blind)

    def _rate(self, moments: Moments, *index: int) -> Rate:
        # Rounded so that an exact draw is 0 ± 0, and not the dust of floating point.
        figures = 100 * moments.mean[index], self._intervals(moments)[index]
        return Rate(*(round(float(figure), 10) + 0.0 for figure in figures))

    def _curve(self) -> Curve:
        points = np.vstack([np.zeros(len(self.lineup) + 1), self.totals.curve]) * len(self.lineup)
        hands, winnings = points[:, 0], points[:, 1:].T
        band = np.outer(self._intervals(self.totals.winnings) / 100, np.sqrt(hands * self.hands))
        return Curve(hands.astype(int).tolist(), winnings.round(3).tolist(), band.round(3).tolist())
