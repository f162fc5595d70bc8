"""How hands get played between agents, in matches, profiles, exploits, training and at the user's own table.

1. `seating` puts a bot in each seat of a batch of tables, such that none sees another seat's cards.
2. `loop` plays those tables a turn at a time. A seat without a bot is played by the loop's caller.
3. `asking` puts one bot's decisions to it in its own terms, and traces a fault to the decision that caused it.

`positions` names the seats.
"""
