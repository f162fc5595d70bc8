"""Matches and tournaments in the terminal."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from rich.text import Text

from omaha_agents.cli.console import new_table, out
from omaha_agents.cli.terminal.tables import TIGHT, colour, drawn, spelt
from omaha_agents.evaluation.results import AgentResult, MatchResult, Standing, TournamentResult
from omaha_agents.reports import matches as wording
from omaha_agents.reports.figures import RATE, FigureTable
from omaha_agents.reports.matches import MIXED_TABLES, RAKE_PAID
from omaha_agents.reports.names import short_names
from omaha_env.checks import printable


def print_match(result: MatchResult) -> None:
    names = _names(result.agents)
    _print_heading(result, [result], names)
    out.print(drawn(wording.ranking_table(result, result.agents).only([RATE, RAKE_PAID]), names=names, apart=True))
    _print_close_calls(result, names)
    _print_slips(result.agents, names)
    if sessions := wording.session_table(result):
        out.print(drawn(sessions, "Through a session", names))
    _print_details(result.agents, names, result.settings.rules.hi_lo)


def print_tournament(result: TournamentResult) -> None:
    agents, rules, names = result.ranking, result.settings.rules, _names(result.agents)
    ranking, ranks = wording.ranking_table(result, agents), wording.places_in_words(result)
    _print_heading(result, result.matches, names)
    out.print()

    # The ranking has no room for more in 80 columns.
    main = ranking.only(list(ranking.columns)[:3])
    others = ranking.only([MIXED_TABLES] * all(agent.mixed for agent in agents) + [RAKE_PAID])
    table = new_table("", "agent", *main.columns, title="Ranking", text_columns=2)
    table.padding = TIGHT
    for place, label in enumerate(main.labels):
        deciding, *rest = (Text(spelt(figure), colour(figure)) for figure in main.row(place).values())
        deciding.stylize("bold")
        table.add_row(ranks[label], names[label], deciding, *rest)
    out.print(table)
    _print_close_calls(result, names)
    if others.columns:
        out.print(drawn(others, names=names))
    for heading, meaning in wording.ranking_meanings(result).items():
        out.print(f"{heading}: {meaning}", style="dim")
    out.print()

    title = "What each row wins " + ("against each column, after rake" if rules.rake else "from each column")
    _print_in_parts(wording.matrix_table(result, agents), title, names)
    _print_slips(agents, names)
    _print_details(agents, names, rules.hi_lo)


def print_generations(agents: Sequence[AgentResult | Standing]) -> None:
    for line in wording.generations_in_words(agents):
        out.print(printable(line), style="dim")


def _names(agents: Sequence[AgentResult | Standing]) -> dict[str, str]:
    """By label, short enough for the tables and safe to print."""
    safe = {agent.label: printable(agent.label) for agent in agents}
    short = short_names(safe.values())
    return {label: short[name] for label, name in safe.items()}


def _print_heading(
    result: MatchResult | TournamentResult, matches: Sequence[MatchResult], names: dict[str, str]
) -> None:
    rules = result.settings.rules
    out.print(f"{result.hands:,} hands of {rules.name}, {rules.players} seats", style="bold")
    out.print(f"bb/100 with 95% intervals; {wording.method_in_words(matches)}", style="dim")
    for label, name in names.items():
        if name != printable(label):
            out.print(f"{name} is {printable(label)}", style="dim", soft_wrap=True)
    print_generations(result.agents)


def _print_close_calls(result: MatchResult | TournamentResult, names: dict[str, str]) -> None:
    groups = [[names[label] for label in group] for group in wording.close_groups(result)]
    for *others, last in groups:
        out.print(f"Too close to call: {', '.join(others)} and {last}.", style="yellow")
    if groups:
        out.print()


def _print_slips(agents: Sequence[AgentResult | Standing], names: dict[str, str]) -> None:
    for agent in agents:
        if agent.slips:
            out.print(f"{names[agent.label]} {wording.slips_in_words(agent)}", style="yellow")


def _print_details(agents: Sequence[AgentResult | Standing], names: dict[str, str], hi_lo: bool) -> None:
    table = drawn(wording.statistics_table(agents, hi_lo, digits=0), "Play", names)
    table.padding = TIGHT
    out.print(table)
    _print_in_parts(wording.positions_table(agents), "By position", names)


def _print_in_parts(figures: FigureTable, title: str, names: dict[str, str]) -> None:
    """Cut into as many tables as the terminal's width calls for."""
    titles = list(figures.columns)
    widths = [max(map(len, [names.get(each, each), *map(spelt, figures.columns[each])])) + 3 for each in titles]
    room, end = out.width - max(map(len, [figures.heading, *names.values()])) - 2, 0
    while (first := end) < len(titles):
        end += max(bisect_right(list(accumulate(widths[first:])), room), 1)
        out.print(drawn(figures.only(titles[first:end]), None if first else title, names))
