"""The compiled parts. Arrays have a column for each hand, or for each group of hands that play alike."""
