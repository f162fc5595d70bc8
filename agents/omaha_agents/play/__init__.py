"""How hands get played between agents."""
