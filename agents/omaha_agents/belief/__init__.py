"""Poker as everyone at the table sees it: the betting, the ranges that it implies, and what those are worth.

- `states`: a `PublicStates` is a batch of points in the betting, without any hidden card.
- `tree`: a `BettingTree` has every line from one such point.
- `readers`: a `StrategyReader` asks an agent how it would play many hands there.
- `ranges`: hands with weights, and how likely each is to have made a hand's moves.
- `kinds`: the names that players give to hands.
- `showdowns`: what each hand wins against the other seats' ranges where a line ends.
- `traversal`: those values, passed up a tree. `responses` does that against an agent.

A *holding* is one seat's hole cards as a set of bits. An *order* is a move as the engine takes it: FOLD_ORDER,
CALL_ORDER or the amount to raise to. A *line* is a tuple of orders.
"""
