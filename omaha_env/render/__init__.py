"""The environments' render modes."""
