"""`omaha serve`: a table and a range explorer in the browser. It computes no result of its own.

`server` listens, and `guard` decides who may ask. `app` has the addresses: those of the `table` with its `hands`, and
those of the explorer's `positions`. The `catalog` has all that a page may name. Agents are asked through `hosts`, which
keep users' code in a `worker` process, where `bots` does the asking. `pages/` has what the browser runs.
"""
