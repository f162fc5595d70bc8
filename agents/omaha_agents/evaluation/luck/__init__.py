"""Taking the luck out of matches.

The best response has an estimator of its own. It knows the agent's whole range, and so can average over hole cards,
which a match between bots that it cannot question can not.
"""
