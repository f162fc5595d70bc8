"""Thin adapters from the engine to other libraries' interfaces."""
