"""A profile in the terminal. The summary and the warnings come last, where they stay on the screen."""

from itertools import accumulate

from rich.text import Text

from omaha_agents.cli.console import out
from omaha_agents.profiling import AgentProfile, Profile
from omaha_agents.reports.figures import whole_percent
from omaha_agents.reports.profiles import Bar, BarChart, hands_in_words, notes_on, sections_of
from omaha_env.checks import printable
from omaha_env.game.display.wording import game_title

# A character and a style for each part of a bar.
_PARTS = {"fold": ("·", "dim"), "check": ("░", "cyan"), "call": ("▒", "yellow"), "raise": ("█", "red")}
_PARTS["share"] = "█", "blue"
_PLAIN_PARTS = str.maketrans("·░▒█", ".-=#")
_LONGEST_BAR, _SHORTEST_BAR, _LABEL_WIDTH, _COUNT_WIDTH = 25, 8, 26, 8


def print_profile(profile: Profile, everything: bool) -> None:
    agents = profile.agents
    tags = ["A", "B"] if len(agents) > 1 else [""]
    names = [f"{tag}: " * bool(tag) + printable(agent.label) for tag, agent in zip(tags, agents, strict=True)]
    out.print(f"Profile of {' and '.join(names)}", style="bold")
    hands = hands_in_words(profile)
    out.print(f"{game_title(profile.rules)}, {profile.rules.players} seats, {hands} hands, in per cent", style="dim")
    out.print(printable(" ".join(notes_on(profile))), style="dim")
    for section in sorted(sections_of(profile), key=lambda section: section.name == "summary"):
        out.print(f"\n{section.title}", style="bold underline")
        out.print(section.hint, style="dim")
        for chart in section.charts:
            if everything or not chart.is_detail:
                _print_chart(chart, tags)
    for name, agent in zip(names, agents, strict=True):
        _print_warnings(name, agent)


def _print_chart(chart: BarChart, tags: list[str]) -> None:
    """Two agents go side by side, or where the terminal is too narrow for that, one under the other."""
    titles = [column.title for column in chart.columns]
    widths = [max(len(title), 4) + 1 for title in titles]
    label_width = max(map(len, chart.rows)) if out.width < 80 else _LABEL_WIDTH
    room, block = out.width - label_width, sum(widths) + _COUNT_WIDTH + 2 * bool(tags[0])
    abreast = len(tags) if room >= block * len(tags) else 1
    length = min(room // abreast - block - 3, _LONGEST_BAR)
    length *= length >= _SHORTEST_BAR

    def columns(tag: str, texts: list[str], count: str, bar: Text, style: str) -> Text:
        numbers = "".join(text.rjust(width) for text, width in zip(texts, widths, strict=True))
        bar.pad_right(length - len(bar))
        line = Text(f" {tag}" * bool(tag) + numbers + count.rjust(_COUNT_WIDTH), style)
        return Text.assemble(line, " ", bar, "  ") if length else line

    def figures(tag: str, cell: Bar | None) -> Text:
        if cell is None:
            return columns(tag, ["-"] * len(titles), "0 ", Text(), "dim")
        count, bar = f"{cell.decisions:,}{'*' if cell.is_thin else ' '}", _bar(chart, cell, length * (not cell.is_thin))
        return columns(tag, list(map(whole_percent, cell.shares)), count, bar, "dim" * cell.is_thin)

    def print_line(label: str, blocks: list[Text]) -> None:
        line = Text.assemble(label.ljust(label_width), *blocks)
        line.rstrip()
        out.print(line, soft_wrap=True)

    out.print(f"\n{chart.title}", style="bold")
    heads = tags if abreast > 1 else [" " * len(tags[0])]
    print_line("", [columns(tag, titles, "n ", _key(chart, length), "italic") for tag in heads])
    for label, cells in chart.rows.items():
        blocks = [figures(tag if abreast == 1 else " ", cell) for tag, cell in zip(tags, cells, strict=True)]
        for first in range(0, len(blocks), abreast):
            print_line("" if first else label, blocks[first : first + abreast])


def _bar(chart: BarChart, cell: Bar, length: int) -> Text:
    parts = [(each.role, share) for each, share in zip(chart.columns, cell.shares, strict=True) if each.role in _PARTS]
    bar = Text()
    for (role, _), end in zip(parts, accumulate(share for _, share in parts), strict=True):
        bar.append(_mark(role) * (round(end * length) - len(bar)), _PARTS[role][1])
    return bar


def _key(chart: BarChart, length: int) -> Text:
    moves = [column for column in chart.columns if column.role in _PARTS]
    key = Text(" ").join(Text.assemble((_mark(role), _PARTS[role][1]), title) for title, role in moves)
    return key if len(moves) > 1 and len(key) <= length else Text()


def _mark(role: str) -> str:
    return _PARTS[role][0].translate(_PLAIN_PARTS) if out.options.ascii_only else _PARTS[role][0]


def _print_warnings(name: str, agent: AgentProfile) -> None:
    out.print(f"\nWarnings for {name}", style="bold underline")
    for warning in agent.warnings:
        out.print(Text.assemble((f"! {warning.title}. ", "bold red"), warning.text))
        if warning.example:
            out.print(f"  For one, {warning.example}.", style="dim")
    if not agent.warnings:
        out.print("No gross fault was found.")
    if agent.unchecked:
        out.print(f"Too few decisions to check: {'; '.join(agent.unchecked).lower()}.", style="dim")
