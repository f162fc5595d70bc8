"""The game in Python, over the engine: rules, cards, hands and tables, their history, and what each seat sees."""
