"""Trained policies: small networks that run on NumPy, and their files."""

from omaha_agents.policies.agent import PolicyAgent
from omaha_agents.policies.encoding import Encoder
from omaha_agents.policies.policy import Policy
from omaha_agents.policies.solved import SolvedPolicy

__all__ = ["Encoder", "Policy", "PolicyAgent", "SolvedPolicy"]
