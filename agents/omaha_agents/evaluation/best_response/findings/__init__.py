"""What the measured hands say beyond their total: where the money came from, the agent's leaks, and the scale."""
