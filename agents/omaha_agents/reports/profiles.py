"""A profile as titled charts with the agents side by side, which the terminal and the page each draw in their way."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from omaha_agents.profiling import habits
from omaha_agents.profiling.decisions import SIZES
from omaha_agents.profiling.figures import THIN, Mix, Share
from omaha_agents.profiling.habits import ALL
from omaha_agents.profiling.result import Profile
from omaha_agents.reports.pages import write_html
from omaha_agents.reports.reproducing import reproduction_of
from omaha_env.game.display.wording import capitalised
from omaha_env.game.moves import STREETS

_SUMMARY = {
    "Before the flop, how often it": {
        "limps": "limps, first in",
        "opens": "raises, first in",
        "vpip": "plays a hand (VPIP)",
        "pfr": "raises a hand (PFR)",
        "three_bets": "three-bets",
        "folds_to_three_bets": "folds to a three-bet",
    },
    "After the flop, how often it": {
        "continuation_bets": "continuation bets",
        "bets": "bets when it can",
        "folds_to_bets": "folds to a bet",
        "raises_bets": "raises a bet",
        "river_bluffs": "bluffs, of river bets",
    },
}
_BREAKDOWNS = {"position": "position", "rank": "rank of hand", "shape": "kind of hand", "made_hand": "made hand"}
_MAIN_FACES = (habits.FIRST_IN, habits.RAISE, habits.THREE_BET)
_FIRST_IN = "First in means that nobody has called or raised yet."
_RANGES = ("preflop", "postflop")  # with which the page opens
_MOVES = ("fold", "check", "call", "raise")


class Bar(NamedTuple):
    shares: tuple[float, ...]
    """One for each of the chart's columns."""
    decisions: int

    @property
    def is_thin(self) -> bool:
        return self.decisions < THIN


class BarPart(NamedTuple):
    title: str
    role: str
    """One of the four moves, "share", or "benchmark" for a mark to compare the share with."""


class BarChart(NamedTuple):
    title: str
    columns: Sequence[BarPart]
    rows: Mapping[str, Sequence[Bar | None]]
    """A cell for each agent, or None where it never came there."""
    is_detail: bool = False


class ChartGroup(NamedTuple):
    name: str
    title: str
    hint: str
    charts: Sequence[BarChart]


def sections_of(profile: Profile) -> list[ChartGroup]:
    agents, hi_lo = profile.agents, profile.rules.hi_lo
    sections = [
        ChartGroup(
            "summary",
            "At a glance",
            f"{_FIRST_IN} VPIP and PFR are from its play against itself.",
            list(_summary(profile)),
        ),
        ChartGroup(
            "preflop",
            "Before the flop",
            f"{_FIRST_IN} A small raise adds at most half the pot. Cold means that the first raise was another's. "
            "A hand counts under the first kind that fits it.",
            list(_preflop(profile)),
        ),
        ChartGroup(
            "postflop",
            "After the flop",
            (
                "The nuts is the best hand for the whole pot; nut high and nut low are the best for one half. Good "
                "beats 65% of random hands, and medium 35%."
                if hi_lo
                else "Strong beats 85% of random hands, good 65% and medium 35%."
            )
            + " A hand counts under the first kind that fits it.",
            list(_postflop(profile)),
        ),
        ChartGroup(
            "sizes",
            "Bet sizes",
            "As shares of the pot. A raise is what it adds, over the pot after a call.",
            list(_sizes(profile)),
        ),
        ChartGroup(
            "folds",
            "Folds beside the price",
            "Against one opponent's bet, by its share of the pot. Where it folds more than the price allows, a bet "
            "with any cards makes a profit. Before the river, sound play often folds somewhat more.",
            [
                _shares(
                    f"{street.title()} bets faced", "folds", [each.folds_to_bets.get(street, {}) for each in agents]
                )
                for street in STREETS[1:]
            ],
        ),
        ChartGroup(
            "bluffs",
            "River bluffs",
            "Of its bets against one opponent, by their share of the pot. A bluff beats under half of random hands"
            + (", for high and for low." if hi_lo else ". With the balanced share, catching bluffs breaks even."),
            [_shares("River bets", "bluffs", [agent.river_bluffs for agent in agents], "balanced")],
        ),
    ]
    filled = (section._replace(charts=[chart for chart in section.charts if chart.rows]) for section in sections)
    return [section for section in filled if section.charts]


def hands_in_words(profile: Profile) -> str:
    return " and ".join(dict.fromkeys(f"{agent.hands:,}" for agent in profile.agents))


def notes_on(profile: Profile) -> Iterator[str]:
    """What a reader must know of how these figures came about."""
    yield (
        "The figures are from play against itself, and against sparring partners who limp, raise, three-bet and bet "
        f"every size whatever their cards. n is the sample, and * marks fewer than {THIN}: too few to go by."
    )
    for agent in profile.agents:
        if agent.generation not in (None, agent.name):
            yield f"{agent.label} is {agent.generation}."
        if agent.session_hands:
            yield (
                f"{agent.label} played in sessions of {agent.session_hands:,} hands, so its figures include what it "
                "learns about those opponents in that time."
            )
    if profile.rules.start and profile.rules.start.ranges:
        yield "A spot's ranges can make any frequency right, so only moves that are wrong against all are warned of."


def _summary(profile: Profile) -> Iterator[BarChart]:
    for title, labels in _SUMMARY.items():
        tables = [{label: agent.summary[name] for name, label in labels.items()} for agent in profile.agents]
        yield _shares(title, "share", tables)


def _sizes(profile: Profile) -> Iterator[BarChart]:
    for name in _merged([agent.bet_sizes for agent in profile.agents]):
        chart = _shares(capitalised(name), "share", [agent.bet_sizes.get(name, {}) for agent in profile.agents])
        used = {size: cells for size, cells in chart.rows.items() if any(cell and cell.shares[0] for cell in cells)}
        yield chart._replace(rows=used)


def _preflop(profile: Profile) -> Iterator[BarChart]:
    tables = [agent.preflop for agent in profile.agents]
    totals = [{face: each["position"][ALL] for face, each in table.items()} for table in tables]
    yield _mixes("By the action faced", totals, {})
    for face in _merged(tables):
        titles = {"call": "limp"} if face in (habits.FIRST_IN, habits.AFTER_LIMP) else {}
        for breakdown in ("position", "rank", "shape"):
            title = f"{capitalised(face)}, by {_BREAKDOWNS[breakdown]}"
            is_main = face == habits.FIRST_IN or (face in _MAIN_FACES and breakdown != "shape")
            parts = [_without_total(table.get(face, {}).get(breakdown, {})) for table in tables]
            yield _mixes(title, parts, titles)._replace(is_detail=not is_main)


def _postflop(profile: Profile) -> Iterator[BarChart]:
    for breakdown in ("strength", "made_hand"):
        for street in STREETS[1:]:
            tables = [agent.postflop.get(street, {}) for agent in profile.agents]
            for face in _merged(tables):
                title = f"{street.title()}, {face}" + f", by {_BREAKDOWNS['made_hand']}" * (breakdown != "strength")
                parts = [table.get(face, {}).get(breakdown, {}) for table in tables]
                chart = _mixes(title, parts, {"raise": "bet"} if face == habits.UNBET else {})
                yield chart._replace(is_detail=breakdown != "strength" or face == habits.AGAINST_RAISE)


def _mixes(title: str, tables: Sequence[Mapping[str, Mix]], titles: Mapping[str, str]) -> BarChart:
    """With a column for raising, and for each other move that some agent makes or is priced to make."""
    shares = [{name: (mix.folds, mix.checks, mix.calls, mix.raises) for name, mix in each.items()} for each in tables]
    made = {
        move for table in shares for row in table.values() for move, share in zip(_MOVES, row, strict=True) if share
    }
    made |= {"raise"} | ({"check"} if "raise" in titles else {"fold", "call"})
    places = [place for place, move in enumerate(_MOVES) if move in made]
    rows = {
        name: [
            Bar(tuple(own[name][place] for place in places), table[name].count) if name in table else None
            for table, own in zip(tables, shares, strict=True)
        ]
        for name in _merged(tables)
    }
    return BarChart(title, [BarPart(titles.get(_MOVES[place], _MOVES[place]), _MOVES[place]) for place in places], rows)


def _shares(title: str, column: str, tables: Sequence[Mapping[str, Share]], benchmark: str = "allowed") -> BarChart:
    def cell(figure: Share | None) -> Bar | None:
        if figure is None or figure.share is None:
            return None
        return Bar((figure.share,) if figure.benchmark is None else (figure.share, figure.benchmark), figure.count)

    names = _merged(tables)
    names = [name for name in (ALL, *SIZES) if name in names] or names
    rows = {name: cells for name in names if any(cells := [cell(table.get(name)) for table in tables])}
    is_marked = any(figure.benchmark is not None for table in tables for figure in table.values())
    return BarChart(title, [BarPart(column, "share"), *[BarPart(benchmark, "benchmark")] * is_marked], rows)


def _without_total(table: Mapping[str, Mix]) -> dict[str, Mix]:
    return {name: mix for name, mix in table.items() if name != ALL}


def _merged(tables: Sequence[Mapping[str, Any]]) -> list[str]:
    """The names of all the tables, in an order that keeps each one's."""
    names: list[str] = []
    for table in tables:
        place = 0
        for name in table:
            if name not in names:
                names.insert(place, name)
            place = names.index(name) + 1
    return names


def write_page(profile: Profile, path: str | os.PathLike[str]) -> None:
    options: dict[str, object] = {
        "hands": profile.hands,
        "session-hands": profile.session_hands,
        "on-illegal": profile.on_illegal,
        "move-seconds": profile.move_seconds,
        "seed": profile.seed,
    }
    settings = {
        "Hands": hands_in_words(profile),
        "Decisions": " and ".join(f"{agent.decisions:,}" for agent in profile.agents),
        "Seed": str(profile.seed),
    }
    agents = [(agent, agent.spelling) for agent in profile.agents]
    reproduction = reproduction_of("profile", agents, profile.rules, options, settings, path)
    sections = sorted(sections_of(profile), key=lambda section: section.name not in _RANGES)
    notes = list(notes_on(profile))
    write_html(path, "profile.html", profile=profile, sections=sections, notes=notes, reproduction=reproduction)
