"""Matches and tournaments in tables and words, for the terminal and the page alike."""

from collections.abc import Iterable, Sequence

from omaha_agents.evaluation.results import AgentResult, MatchResult, Rate, Standing, TournamentResult
from omaha_agents.evaluation.results.statistics import Statistics
from omaha_agents.play.positions import POSITION_WORDS
from omaha_agents.reports.figures import MISSING, RATE, Figure, FigureTable, counted, paid, won

MIXED_TABLES, RAKE_PAID = "mixed tables", "rake paid"
STATISTICS = {
    "vpip": ("VPIP", "Called or raised before the flop."),
    "pfr": ("PFR", "Raised before the flop."),
    "three_bet": ("3-bet", "Raised again when facing a first raise before the flop."),
    "aggression_factor": ("AF", "Bets and raises for each call, from the flop on."),
    "aggression_frequency": ("AFq", "Bets and raises, of all moves but checks from the flop on."),
    "went_to_showdown": ("WTSD", "Went to showdown, of the flops seen."),
    "won_at_showdown": ("W$SD", "Won some of the pot, of the showdowns."),
    "scoops": ("scoops", "Took all that could be won, of the showdowns."),
    "quarters": ("quarters", "Took a quarter of that, of the showdowns."),
}
"""By field, the title that trackers use, and what it counts."""
_HI_LO_STATISTICS = ("scoops", "quarters")


def ranking_table(result: MatchResult | TournamentResult, agents: Sequence[AgentResult | Standing]) -> FigureTable:
    """Its first column decides the order."""
    is_raked = result.settings.rules.rake
    if standings := [agent for agent in agents if isinstance(agent, Standing)]:
        columns = {
            "lead on Nash" if is_raked else "against Nash": [won(agent.against_nash) for agent in standings],
            "Nash weight": list(map(_nash_weight, standings)),
            "against all": list(map(won, standings)),
        }
        if any(agent.mixed for agent in standings):
            columns[MIXED_TABLES] = [won(agent.mixed) for agent in standings]
    else:
        columns = {RATE: list(map(won, agents))}
        if not result.settings.raw:
            columns["as the chips fell"] = [won(agent.counted) for agent in agents if isinstance(agent, AgentResult)]
    if is_raked:
        columns[RAKE_PAID] = [paid(agent.rake) for agent in agents if agent.rake]
    return _by_agent(agents, columns)


def matrix_table(result: TournamentResult, agents: Sequence[Standing]) -> FigureTable:
    """What each row wins from each column. The diagonal is blank."""
    places = list(map(result.agents.index, agents))

    def figure(row: int, column: int) -> Figure:
        rate = Rate(result.matrix[row][column], result.matrix_ci95[row][column])
        return Figure("", rate=rate) if row == column else won(rate)

    return _by_agent(agents, {result.agents[at].label: [figure(row, at) for row in places] for at in places})


def positions_table(agents: Sequence[AgentResult | Standing]) -> FigureTable:
    return _by_agent(agents, {name: [won(agent.positions[name]) for agent in agents] for name in agents[0].positions})


def statistics_table(agents: Sequence[AgentResult | Standing], hi_lo: bool, digits: int) -> FigureTable:
    rows = [statistic_figures(agent.statistics, hi_lo, digits) for agent in agents]
    return _by_agent(agents, {title: [row[title] for row in rows] for title in rows[0]})


def statistic_figures(statistics: Statistics, hi_lo: bool, digits: int) -> dict[str, Figure]:
    """By title. The percentages have `digits` after the point."""
    figures = {}
    for field, (title, _) in STATISTICS.items():
        if hi_lo or field not in _HI_LO_STATISTICS:
            value, form = getattr(statistics, field), f".{digits + 1}f" if title == "AF" else f".{digits}%"
            figures[title] = Figure(MISSING if value is None else format(value, form))
    return figures


def session_table(match: MatchResult) -> FigureTable | None:
    """How the rates change through a session, if play was in sessions. A mirror image is left out."""
    agents = match.agents[: 1 if match.is_mirrored else None]
    labels = [_from_to(span.first, span.last) for span in agents[0].by_hand]
    columns = {agent.label: list(map(won, agent.by_hand)) for agent in agents}
    return FigureTable("hands", labels, columns) if len(labels) > 1 else None


def slips_in_words(agent: AgentResult | Standing) -> str:
    return f"made {counted(agent.slips, 'illegal move')}, taken as a check or fold."


def generations_in_words(agents: Sequence[AgentResult | Standing]) -> list[str]:
    """Which shipped policy played under another name."""
    renamed = [agent for agent in agents if agent.generation not in (None, agent.name)]
    return list(dict.fromkeys(f"{agent.name} is {agent.generation}" for agent in renamed))


def positions_in_words(names: Iterable[str]) -> str:
    return "; ".join(f"{name}: {POSITION_WORDS[name]}" for name in names if name in POSITION_WORDS) + "."


def places_in_words(result: MatchResult | TournamentResult) -> dict[str, str]:
    """By label: "1", or "1-2" for one that is too close to another to call."""
    labels = [agent.label for agent in result.ranking]
    places = {label: [rank, rank] for rank, label in enumerate(labels, 1)}
    for higher, lower in result.too_close_to_call:
        places[higher][1] += 1
        places[lower][0] -= 1
    return {label: _from_to(*ends) for label, ends in places.items()}


def close_groups(result: MatchResult | TournamentResult) -> list[list[str]]:
    """The stretches of the ranking in which close calls link the agents."""
    labels = [agent.label for agent in result.ranking]
    linked = {at for pair in result.too_close_to_call for at in range(*map(labels.index, pair))}
    groups: list[list[str]] = []
    for at in sorted(linked):
        if at - 1 not in linked:
            groups.append([labels[at]])
        groups[-1].append(labels[at + 1])
    return groups


def ranking_meanings(result: MatchResult | TournamentResult, with_places: bool = True) -> dict[str, str]:
    """By heading, what the columns of a ranking mean."""
    meanings, is_raked = {}, result.settings.rules.rake
    if isinstance(result, TournamentResult):
        if is_raked:
            lead = "half of what an agent wins less what its opponent does"
            meanings["Lead on Nash"] = (
                f"Decides the order. Its lead on the Nash mixture, whose members have 0. A lead is {lead}."
            )
        else:
            meanings["Against Nash"] = "Decides the order. What it wins from the Nash mixture, whose members have 0."
        meanings["Nash weight"] = (
            "Its share in the mixture of these agents that none of them beats, with a 95% interval."
        )
        meanings["Against all"] = "Its mean over all opponents, which rewards beating the weak by more."
        if any(agent.mixed for agent in result.agents):
            meanings["Mixed tables"] = "Its rate at tables with two or more different opponents. The order ignores it."
    elif not result.settings.raw:
        meanings["bb/100"] = "The win rate, with the luck of the cards taken out."
        meanings["As the chips fell"] = "The same hands in plain chips, luck included: the same rate, with more noise."
    if is_raked:
        meanings["Rake paid"] = "Its part of the rake, by the chips that it put in. The other rates are after rake."
    if with_places and result.too_close_to_call:
        meanings["A range of places"] = "The order there is within the noise, or a dead heat. More hands cut the noise."
    return meanings


def method_in_words(matches: Sequence[MatchResult]) -> str:
    """How a match, or the matches of a tournament, were played and counted."""
    methods = [match.settings for match in matches]
    words = ["plain chips on independent deals" if methods[0].raw else "duplicate deals, luck taken out"]
    if reruns := sum(each.reruns for each in methods):
        words.append("reruns" + " in some matches" * (reruns < len(methods)))
    if lengths := [each.session_hands for each in methods if each.session_hands]:
        sessions = f"sessions of {' or '.join(f'{length:,}' for length in sorted(set(lengths)))} hands"
        if len(matches) == 1:
            agents = len(matches[0].agents)
            sessions = f"{matches[0].hands // (lengths[0] * agents):,} \N{MULTIPLICATION SIGN} {agents} {sessions}"
        words.append(sessions + " in some matches" * (len(lengths) < len(methods)))
    return ", ".join(
        words + ["stacks carried over"] * methods[0].carry_stacks + ["after rake"] * bool(methods[0].rules.rake)
    )


def _by_agent(agents: Sequence[AgentResult | Standing], columns: dict[str, list[Figure]]) -> FigureTable:
    return FigureTable("agent", [agent.label for agent in agents], columns)


def _nash_weight(agent: Standing) -> Figure:
    low, high = (f"{100 * end:.0f}" for end in agent.nash_weight_interval)
    return Figure(f"{agent.nash_weight:.0%}", f"({low}-{high}%)")


def _from_to(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"
