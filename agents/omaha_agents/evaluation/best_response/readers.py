"""The readers that the loops which play hands ask for."""

from omaha_agents.belief.readers import ObservationReader, reader_for

__all__ = ["ObservationReader", "reader_for"]
