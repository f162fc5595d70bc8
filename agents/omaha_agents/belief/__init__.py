"""Poker as everyone at the table sees it: the betting, the ranges that it implies, and what those are worth.

The betting
- `states`: a `PublicStates` is a batch of points in the betting, without any hidden card.
- `infostates`: an `InfoStates` adds what one seat knows heads-up, which is its cards and its opponent's actions.
- `tree`: a `BettingTree` has every line from one public state.
- `pots`: what a call can win, and how often a bet's size lets a player fold or bluff.

Ranges
- `readers`: a `StrategyReader` asks an agent how it would play many hands.
- `ranges`: listed hands on one board, and how likely each is to have made a hand's moves.
- `samples`: sampled ranges for a batch of hands on any street, and a hand's equity against them.
- `cards`, `kinds` and `draws`: cards that are interchangeable, and the names that players give to hands.

Exact values in a spot
- `runouts`: the ways in which its board can end, which each give every hand a column of its own.
- `showdowns`: what each hand wins against the other seats' ranges where a line ends. `spots` sets that up for a game.
- `traversal`: those values, passed up a tree. `responses` does that against an agent.

A *holding* is one seat's hole cards as a set of bits. An *order* is a move as the engine takes it: FOLD_ORDER,
CALL_ORDER or the amount to raise to. A *line* is a tuple of orders. A *spot* is a game that starts in mid-hand.
"""
