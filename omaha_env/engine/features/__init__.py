"""The hand features of an observation: what a hand is on a board, and how it fares against random hands."""
