"""PHH, the Poker Hand History format, which is TOML."""
