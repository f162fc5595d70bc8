"""What an agent does, street by street, and its gross faults."""

from omaha_agents.profiling.profiler import profile
from omaha_agents.profiling.result import AgentProfile, Profile

__all__ = ["AgentProfile", "Profile", "profile"]
