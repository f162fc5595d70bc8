"""The stated limits of matches and tournaments."""

MAX_HANDS = 10**10
"""In one match."""
MAX_SESSION_HANDS = 10_000
MAX_WORKERS = 256
MAX_ENTRANTS = 64
"""In a tournament."""
