"""Tables of figures in the terminal."""

from collections.abc import Mapping

from rich.table import Table
from rich.text import Text

from omaha_agents.cli.console import harmless, new_table, out
from omaha_agents.reports.figures import RATE, Figure, FigureTable

TIGHT = (0, 1, 0, 0)
"""The padding of a table with many columns."""


def drawn(
    figures: FigureTable, title: str | None = None, names: Mapping[str, str] | None = None, apart: bool = False
) -> Table:
    """With `names`, which agents go by, it compares agents and is in colour. `apart` gives RATE's interval a column."""
    columns = [(figures.heading, [Text(harmless((names or {}).get(label, label))) for label in figures.labels])]
    for heading, cells in figures.columns.items():
        is_split = apart and heading == RATE
        texts = [Text(each.text if is_split else spelt(each), colour(each) if names else "") for each in cells]
        columns.append(((names or {}).get(heading, heading), texts))
        if is_split:
            columns.append((spelt("± 95%"), [Text(each.interval.removeprefix("± ")) for each in cells]))
    table = new_table(*(heading for heading, _ in columns), title=title)
    for row in zip(*(texts for _, texts in columns), strict=True):
        table.add_row(*row)
    return table


def spelt(figure: Figure | str) -> str:
    return str(figure).replace("±", "+/-") if out.options.ascii_only else str(figure)


def colour(figure: Figure) -> str:
    return "" if not (figure.rate and figure.is_clear) else "green" if figure.rate.bb_per_100 > 0 else "red"
