"""The compiled parts of solving."""
