"""A decision of a solved spot as CSV."""

import csv
import io
import os

import numpy as np

from omaha_agents.search.strategies import Strategy
from omaha_env.files import atomic_write

STRATEGY_FORMAT = 1


def write_csv(strategy: Strategy, path: str | os.PathLike[str]) -> None:
    """A row for each hand. A value that does not exist is an empty cell."""
    titles = [f"{figure} {move}" for figure in ("probability", "value") for move in strategy.moves]
    figures = np.column_stack([strategy.shares, strategy.probabilities, strategy.values]).tolist()
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["hand", "share", *titles, "position", "board", "format"])
    for hand, row in zip(strategy.hands, figures, strict=True):
        cells = ["" if np.isnan(figure) else f"{figure:.7g}" for figure in row]
        writer.writerow([hand, *cells, strategy.position, "".join(strategy.board), STRATEGY_FORMAT])
    with atomic_write(path) as file:
        file.write(text.getvalue().encode())
