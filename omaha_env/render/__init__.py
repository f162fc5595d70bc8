"""Pictures of a hand, and the environments' render modes."""
