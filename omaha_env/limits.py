"""The stated limits. Each is far above real use, and past it comes a refusal instead of an overflow or a stall."""

MAX_SEATS = 10
MAX_CHIPS = 10**12
"""In a stack, a blind or an ante. Sums over ten seats and all run-outs still fit 64 bits."""
MAX_RAKE = 0.5
MAX_BET_CAP = 250
MAX_EXACT_ACTIONS = 1_000_000
MAX_TABLES = 1_000_000
MAX_MASK_CELLS = 10**9
"""Tables times actions."""
MAX_THREADS = 256
MAX_SHOWDOWNS = 10**10
"""In one equity calculation, sampled or exact."""
MAX_RUNOUTS = 100_000
MAX_MOVES = 5000
"""In one hand between bots. Only endless raising with very deep stacks comes near it."""
MAX_SESSION_HANDS = 100_000
MAX_CONFIG_BYTES = 2**20
MAX_HISTORY_BYTES = 2**30
"""In one file, which is held in memory. That is over half a million hands of a site's text."""
MAX_HAND_CHARACTERS = 2**20
MAX_NESTING = 32
"""Of arrays and tables in a TOML file."""
