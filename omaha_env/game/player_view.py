"""Only the path under which release 0.2 pickled a `View`."""

from omaha_env.game.hand import View

__all__ = ["View"]
