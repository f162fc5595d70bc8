"""The polish at the end of a run: exploitability descent (Lockhart and others, 2019) on rivers between two players.

Self-play makes a range's bluffs and folds right on average, but hardly on any one board. Here the opponent answers the
policy on each river itself, and the policy learns against that answer. That lowers a fixed loss, so nothing cycles.

`starts` draws the rivers with their ranges, and `trees` gives the gradient on them.
"""
