"""Only the path under which release 0.2 pickled an `Equity`."""

from omaha_env.ranges.equity import Equity

__all__ = ["Equity"]
