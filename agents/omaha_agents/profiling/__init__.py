"""What an agent does, street by street, and its gross faults.

`profiler.profile` is the way in. `playing` deals the hands, with `sparring` partners or by `steering` every seat, and
records the agent's `decisions`. `habits` counts those into tables of `figures`, and `faults` holds them against the
limits of sound play.
"""

from omaha_agents.profiling.profiler import profile
from omaha_agents.profiling.result import AgentProfile, Profile

__all__ = ["AgentProfile", "Profile", "profile"]
