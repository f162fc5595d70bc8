"""Matches and tournaments as terminal tables."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate

from rich.text import Text

from omaha_agents.cli.console import new_table, out
from omaha_agents.evaluation.results import (
    AgentResult,
    MatchResult,
    Rate,
    Settings,
    Standing,
    TournamentResult,
)
from omaha_agents.reports import matches as wording
from omaha_agents.reports.names import short_names
from omaha_env.checks import printable

_HI_LO_STATISTICS = {field: title.lower() for field, title in wording.HI_LO_STATISTICS.items()}


def print_match(result: MatchResult) -> None:
    table = new_table("agent", "bb/100", "± 95%", *["rake paid"] * bool(result.settings.rules.rake))
    names = _names(result.agents)
    for agent in result.agents:
        rate = _coloured(agent, f"{agent.bb_per_100:+z,.1f}")
        table.add_row(names[agent.label], rate, f"{agent.ci95:,.1f}", *_rake_cell(agent))
    _print_heading(result, [result])
    out.print(table)
    _print_close_calls(result, names)
    _print_slips(result.agents, names)
    _print_by_hand(result, names)
    _print_details(result.agents, names, result.settings)


def print_tournament(result: TournamentResult) -> None:
    ranking, is_raked, names = result.ranking, bool(result.settings.rules.rake), _names(result.agents)
    against_nash, ranks = "lead on Nash" if is_raked else "against Nash", wording.places_in_words(result)
    table = new_table("", "agent", against_nash, "Nash weight", "against all", title="Ranking", text_columns=2)
    table.padding = (0, 1, 0, 0)
    for agent in ranking:
        deciding, weight = _coloured(agent.against_nash), f"{agent.nash_weight:.0%} {wording.weight_interval(agent)}"
        deciding.stylize("bold")
        table.add_row(ranks[agent.label], names[agent.label], deciding, weight, _coloured(agent))
    _print_heading(result, result.matches)
    out.print()
    out.print(table)
    _print_close_calls(result, names)
    # The ranking has no room for these in 80 columns.
    if others := ["mixed tables"] * all(agent.mixed for agent in ranking) + ["rake paid"] * is_raked:
        table = new_table("agent", *others)
        for agent in ranking:
            mixed = [_coloured(agent.mixed)] if agent.mixed and "mixed tables" in others else []
            table.add_row(names[agent.label], *mixed, *_rake_cell(agent))
        out.print(table)
    for heading, meaning in wording.ranking_meanings(result).items():
        out.print(f"{heading}: {meaning}", style="dim")
    out.print()

    places = [result.agents.index(agent) for agent in ranking]
    rows = {
        names[result.agents[row].label]: [
            None if row == column else Rate(result.matrix[row][column], result.matrix_ci95[row][column])
            for column in places
        ]
        for row in places
    }
    title = "What each row wins " + ("against each column, after rake" if is_raked else "from each column")
    _print_rates(title, list(rows), rows)
    _print_slips(ranking, names)
    _print_details(ranking, names, result.settings)


def print_generations(agents: Sequence[AgentResult | Standing]) -> None:
    """Say which shipped policy played under another name."""
    for name, generation in dict.fromkeys((agent.name, agent.generation) for agent in agents):
        if generation not in (None, name):
            out.print(f"{printable(name)} is {generation}", style="dim")


def _names(agents: Sequence[AgentResult | Standing]) -> dict[str, str]:
    """By label, short enough for the tables and safe to print."""
    spelt = {agent.label: printable(agent.label) for agent in agents}
    short = short_names(spelt.values())
    return {label: short[name] for label, name in spelt.items()}


def _print_heading(result: MatchResult | TournamentResult, matches: Sequence[MatchResult]) -> None:
    rules = result.settings.rules
    out.print(f"{result.hands:,} hands of {rules.name}, {rules.players} seats", style="bold")
    out.print(f"bb/100 with 95% intervals; {wording.method_in_words(matches)}", style="dim")
    for label, name in _names(result.agents).items():
        if name != printable(label):
            out.print(f"{name} is {printable(label)}", style="dim", soft_wrap=True)
    print_generations(result.agents)


def _print_close_calls(result: MatchResult | TournamentResult, names: dict[str, str]) -> None:
    groups = wording.close_groups(result)
    for *others, last in groups:
        out.print(
            f"Too close to call: {', '.join(names[label] for label in others)} and {names[last]}.", style="yellow"
        )
    if groups:
        out.print()


def _print_slips(agents: Sequence[AgentResult | Standing], names: dict[str, str]) -> None:
    for agent in agents:
        if agent.slips:
            slips = f"{agent.slips:,} illegal move{'s' * (agent.slips > 1)}"
            out.print(f"{names[agent.label]} made {slips}, taken as a check or fold.", style="yellow")


def _print_by_hand(result: MatchResult, names: dict[str, str]) -> None:
    agents = result.agents[: 1 if result.is_mirrored else None]
    if len(agents[0].by_hand) > 1:
        table = new_table("hands", *(names[agent.label] for agent in agents), title="Through a session")
        for spans in zip(*(agent.by_hand for agent in agents), strict=True):
            table.add_row("-".join(map(str, sorted({spans[0].first, spans[0].last}))), *map(_coloured, spans))
        out.print(table)


def _print_details(agents: Sequence[AgentResult | Standing], names: dict[str, str], settings: Settings) -> None:
    shown = wording.STATISTICS | (_HI_LO_STATISTICS if settings.rules.hi_lo else {})
    table = new_table("agent", *shown.values(), title="Play")
    table.padding = (0, 1, 0, 0)
    for agent in agents:
        table.add_row(names[agent.label], *(_statistic(name, getattr(agent.statistics, name)) for name in shown))
    out.print(table)
    rows = {names[agent.label]: list(agent.positions.values()) for agent in agents}
    _print_rates("By position", list(agents[0].positions), rows)


def _print_rates(title: str, columns: Sequence[str], rows: Mapping[str, Sequence[Rate | None]]) -> None:
    """A grid of rates, cut into as many tables as the terminal's width calls for."""
    names = list(rows)
    cells = [[_coloured(rate) if rate else Text() for rate in row] for row in rows.values()]
    widths = [max(len(column), *(len(row[index]) for row in cells)) + 3 for index, column in enumerate(columns)]
    room, end = out.width - max(map(len, ["agent", *names])) - 2, 0
    while (first := end) < len(columns):
        end += max(bisect_right(list(accumulate(widths[first:])), room), 1)
        part = slice(first, end)
        table = new_table("agent", *columns[part], title=None if first else title)
        for name, row in zip(names, cells, strict=True):
            table.add_row(name, *row[part])
        out.print(table)


def _coloured(rate: Rate | AgentResult | Standing, text: str | None = None) -> Text:
    """Green or red if the interval leaves out 0."""
    style = "green" if rate.bb_per_100 > rate.ci95 else "red" if rate.bb_per_100 < -rate.ci95 else ""
    return Text(text or str(Rate(rate.bb_per_100, rate.ci95)), style)


def _rake_cell(agent: AgentResult | Standing) -> list[str]:
    return [f"{agent.rake.bb_per_100:,.1f} ± {agent.rake.ci95:,.1f}"] if agent.rake else []


def _statistic(name: str, value: float | None) -> str:
    return "-" if value is None else f"{value:.1f}" if name == "aggression_factor" else f"{value:.0%}"
