"""Adapters that make agents of users' own bots."""
