"""Solving spots, turns and rivers, range against range.

`cfr` solves a betting tree, and `policy` stores and plays the solution of a spot. `locks` fix some of its decisions
beforehand, and `summary` and `strategies` read it afterwards.

The `agent` solves each turn and river as it comes. It weighs a sample of both `ranges` by the play so far, and sorts
the hands into `groups`, which make a small `model`. A `subgame` solves that on one of the `trees`, with the `safety` of
the policy beneath.

`answers` are an exploiter's best moves on the river, and a `response` is the agent that plays them.
"""
