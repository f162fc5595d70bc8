"""Thin adapters from the engine to other libraries' interfaces."""

from omaha_env.moved import forward

__getattr__ = forward(__name__, {"session": "omaha_env.game.sessions"})
