"""Random numbers that follow from a table's key, so that tables with one key share them wherever they are played."""

import numpy as np

from omaha_env.kernels import (
    BOARD_CARDS,
    STREETS,
    board_set,
    draw_cards,
    entry,
    face_up_on,
    held_cards,
    lowest,
    new_stream,
    random_bits,
    subkey,
)

# The engine counts a key's children up from 0, so these stay clear of its streams.
_CHOICES, _BOARDS = -1, -2


@entry
def draw_uniforms(tables: np.ndarray, rows: np.ndarray, turn: int, out: np.ndarray) -> None:
    """A number from 0 up to 1 for the decision at each of these tables."""
    stream = new_stream()
    for index in range(len(rows)):
        table = tables[rows[index]]
        stream.position = subkey(subkey(table.key, _CHOICES), turn * STREETS + table.street)
        out[index] = (random_bits(stream) >> 10) / 2.0**53


@entry
def redeal_boards(tables: np.ndarray, branches: np.ndarray) -> None:
    """Deal the street that has just begun again, and those to come. Branch 0 keeps its cards and its key."""
    stream = new_stream()
    for row in range(len(tables)):
        table = tables[row]
        if branches[row] == 0:
            continue
        table.key = subkey(subkey(table.key, _BOARDS), branches[row] * STREETS + table.street)
        stream.position = subkey(table.key, 0)
        kept = face_up_on(table, table.street - 1)
        gone = board_set(table, kept) | held_cards(table) | table.rules.never_comes
        for position in range(kept, BOARD_CARDS):
            card = draw_cards(stream, gone, 1)
            table.board[position] = lowest(card)
            gone |= card
