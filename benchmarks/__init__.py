"""What measures the figures in the docs.

`make bench` measures speed and memory beside the peers'. Each other subject is a module with its own commands, such as
`python -m benchmarks.matches --help`. They borrow bots whose play is known from the tests.
"""
