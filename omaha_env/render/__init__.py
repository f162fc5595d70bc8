"""Pictures of a hand, and the environments' render modes."""

from omaha_env.moved import forward

__getattr__ = forward(__name__, {"text": "omaha_env.game.text", "view": "omaha_env.game.view"})
