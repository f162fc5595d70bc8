"""Heads-up rivers, range against range: exact showdowns, CFR, and the agent that solves each river as it comes."""
