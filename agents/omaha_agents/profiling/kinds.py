"""The kinds of hand that the loop which plays a profile's hands asks for."""

from omaha_agents.belief.kinds import Strengths

__all__ = ["Strengths"]
