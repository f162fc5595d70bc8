"""Matches and tournaments as terminal tables."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from rich.text import Text

from omaha_agents.cli.console import new_table, out
from omaha_agents.evaluation.results import AgentResult, MatchResult, Rate, Settings, Standing, TournamentResult
from omaha_agents.evaluation.results.wording import STATISTICS, method_in_words
from omaha_env.checks import printable

_HI_LO_STATISTICS = {"scoops": "scoops", "quarters": "quarters"}


def print_match(result: MatchResult) -> None:
    table = new_table("agent", "bb/100", "± 95%", *["rake paid"] * bool(result.settings.rules.rake))
    for agent in result.agents:
        rate = _coloured(agent, f"{agent.bb_per_100:+z,.1f}")
        table.add_row(printable(agent.label), rate, f"{agent.ci95:,.1f}", *_rake_cell(agent))
    _print_heading(result.hands, [result])
    print_generations(result.agents)
    out.print(table)
    _print_slips(result.agents)
    _print_by_hand(result)
    _print_details(result.agents, result.settings)


def print_tournament(result: TournamentResult) -> None:
    ranking, is_raked = result.ranking, bool(result.settings.rules.rake)
    against_nash = "lead on Nash" if is_raked else "against Nash"
    table = new_table("", "agent", "Nash weight", against_nash, "against all", title="Ranking", text_columns=2)
    if has_mixed := all(agent.mixed for agent in ranking):
        table.add_column("mixed tables", justify="right", overflow="fold")
    for agent in ranking:
        rates = [agent.against_nash, agent, *[agent.mixed] * has_mixed]
        cells = (_coloured(rate) for rate in rates if rate)
        table.add_row(str(agent.rank), printable(agent.label), f"{agent.nash_weight:.0%}", *cells)
    _print_heading(result.hands, result.matches)
    print_generations(result.agents)
    out.print()
    out.print(table)
    if is_raked:
        out.print("A lead is half of what an agent wins less what its opponent does.", style="dim")

    places = [result.agents.index(agent) for agent in ranking]
    rows = [
        [
            None if row == column else Rate(result.matrix[row][column], result.matrix_ci95[row][column])
            for column in places
        ]
        for row in places
    ]
    title = "What each row wins " + ("against each column, after rake" if is_raked else "from each column")
    _print_rates(title, ranking, [agent.label for agent in ranking], rows)
    if is_raked:  # the ranking has no room for it in 80 columns
        table = new_table("agent", "against all", title="Rake paid")
        for agent in ranking:
            table.add_row(printable(agent.label), *_rake_cell(agent))
        out.print(table)
    _print_slips(ranking)
    _print_details(ranking, result.settings)


def print_generations(agents: Sequence[AgentResult | Standing]) -> None:
    """Say which shipped policy played under another name."""
    for name, generation in dict.fromkeys((agent.name, agent.generation) for agent in agents):
        if generation not in (None, name):
            out.print(f"{printable(name)} is {generation}", style="dim")


def _print_heading(hands: int, matches: Sequence[MatchResult]) -> None:
    rules = matches[0].settings.rules
    out.print(f"{hands:,} hands of {rules.name}, {rules.players} seats", style="bold")
    out.print(f"bb/100 with 95% intervals; {method_in_words(matches)}", style="dim")


def _print_slips(agents: Sequence[AgentResult | Standing]) -> None:
    for agent in agents:
        if agent.slips:
            slips = f"{agent.slips:,} illegal move{'s' * (agent.slips > 1)}"
            out.print(f"{printable(agent.label)} made {slips}, taken as a check or fold.", style="yellow")


def _print_by_hand(result: MatchResult) -> None:
    agents = result.agents[: 1 if result.is_mirrored else None]
    if len(agents[0].by_hand) > 1:
        table = new_table("hands", *(printable(agent.label) for agent in agents), title="Through a session")
        for spans in zip(*(agent.by_hand for agent in agents), strict=True):
            table.add_row("-".join(map(str, sorted({spans[0].first, spans[0].last}))), *map(_coloured, spans))
        out.print(table)


def _print_details(agents: Sequence[AgentResult | Standing], settings: Settings) -> None:
    shown = STATISTICS | (_HI_LO_STATISTICS if settings.rules.hi_lo else {})
    table = new_table("agent", *shown.values(), title="Play")
    table.padding = (0, 1, 0, 0)
    for agent in agents:
        table.add_row(printable(agent.label), *(_statistic(name, getattr(agent.statistics, name)) for name in shown))
    out.print(table)
    _print_rates("By position", agents, list(agents[0].positions), [list(agent.positions.values()) for agent in agents])


def _print_rates(
    title: str, agents: Sequence[AgentResult | Standing], columns: Sequence[str], rows: Sequence[Sequence[Rate | None]]
) -> None:
    """A grid of rates, cut into as many tables as the terminal's width calls for."""
    names = [printable(agent.label) for agent in agents]
    cells = [[_coloured(rate) if rate else Text() for rate in row] for row in rows]
    widths = [max(len(column), *(len(row[index]) for row in cells)) + 3 for index, column in enumerate(columns)]
    room, end = out.width - max(map(len, ["agent", *names])) - 2, 0
    while (first := end) < len(columns):
        end += max(bisect_right(list(accumulate(widths[first:])), room), 1)
        part = slice(first, end)
        table = new_table("agent", *map(printable, columns[part]), title=None if first else title)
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
