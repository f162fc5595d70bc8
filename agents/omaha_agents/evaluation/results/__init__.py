"""What matches and tournaments return, and the counting and statistics behind it."""

from omaha_agents.evaluation.results.intervals import Rate
from omaha_agents.evaluation.results.types import (
    RESULT_FORMAT,
    AgentResult,
    Curve,
    MatchResult,
    PlayedHand,
    Request,
    Settings,
    Span,
    Standing,
    TournamentResult,
)

__all__ = [
    "RESULT_FORMAT",
    "AgentResult",
    "Curve",
    "MatchResult",
    "PlayedHand",
    "Rate",
    "Request",
    "Settings",
    "Span",
    "Standing",
    "TournamentResult",
]
