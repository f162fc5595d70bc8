"""A solved spot in the terminal."""

from collections.abc import Sequence

from rich.text import Text

from omaha_agents.cli.console import new_table, out
from omaha_agents.search.summary import Decision

_MOST_TABLES = 8


def print_strategy(decisions: Sequence[Decision]) -> None:
    """The commonest decisions, without the moves that no kind of hand makes."""
    commonest = sorted(decisions, key=lambda decision: -decision.reached)[:_MOST_TABLES]
    for decision in (each for each in decisions if each in commonest):
        when = f"after {', '.join(decision.line)}" if decision.line else "first to act"
        used = [
            place
            for place in range(len(decision.moves))
            if any(kind.chances[place] >= 0.005 for kind in decision.kinds)
        ]
        title = f"{decision.position.capitalize()}, {when} ({decision.reached:.0%} of hands)"
        table = new_table(
            "with", "share", *(decision.moves[place].replace(" (all-in)", "") for place in used), title=title
        )
        table.padding, table.columns[0].no_wrap = (0, 1, 0, 0), True
        for kind in decision.kinds if len(decision.kinds) > 2 else decision.kinds[:1]:
            chances = (
                Text(f"{kind.chances[place]:.0%}", "" if kind.chances[place] >= 0.005 else "dim") for place in used
            )
            table.add_row(kind.name, f"{kind.share:.1%}", *chances, style="bold" if kind.name == "all" else "")
        out.print(table)
    if len(decisions) > len(commonest):
        out.print(f"--json has {len(decisions) - len(commonest)} rarer decisions too.", style="dim")
