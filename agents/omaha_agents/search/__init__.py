"""Solving spots and rivers, range against range.

`cfr` solves a betting tree, and `policy` stores and plays the solution of a spot. The `agent` solves each river as it
comes: it works out both seats' `ranges` from the play so far, and sorts their hands into `groups` to be quick.
"""
