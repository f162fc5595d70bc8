"""Learning from hand histories: a review of one player, and decisions as arrays."""

from omaha_agents.study.imitation import Decisions, decisions
from omaha_agents.study.result import Review
from omaha_agents.study.reviewing import review

__all__ = ["Decisions", "Review", "decisions", "review"]
