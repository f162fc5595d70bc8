"""What the terminal and the page both say of a best response."""

from typing import NamedTuple

from omaha_agents.evaluation.best_response.findings.leaks import LINE, Leak
from omaha_agents.evaluation.best_response.findings.sentences import street_in_words
from omaha_agents.evaluation.best_response.findings.sources import Part, rounded
from omaha_agents.evaluation.best_response.result import ExploitResult
from omaha_agents.evaluation.results import Rate
from omaha_env.game.moves import STREETS

NO_LEAK_STANDS_OUT = "No one habit is clear enough to name. More --hands may show one."
_STREET_TITLES = {name: street_in_words(street) for street, name in enumerate(STREETS)}
_SHOWDOWN_TITLES = {"showdown": "at a showdown", "no showdown": "with a fold"}


class Row(NamedTuple):
    title: str
    bb_per_100: float
    """Rounded so that a table's rows add up."""
    ci95: float
    hands: int


def tables_of(result: ExploitResult) -> dict[str, list[Row]]:
    """Where the money comes from, by heading."""

    def rows(parts: dict[str, Part], titles: dict[str, str]) -> list[Row]:
        figures = zip(parts.items(), rounded(list(parts.values()), result.bb_per_100), strict=True)
        return [Row(titles.get(name, name), figure, part.ci95, part.hands) for (name, part), figure in figures]

    return {
        "Betting ended": rows(result.by_street, _STREET_TITLES),
        "Hand was settled": rows(result.by_showdown, _SHOWDOWN_TITLES),
        "Last round of betting": rows(result.by_line, {}),
    }


def tables_hint(result: ExploitResult) -> str:
    return (
        f"Each table adds up to the exploiter's {result.bb_per_100:+z,.1f}. A line that wins is not yet a leak: "
        "any strategy loses the hands that it folds."
    )


def cost_in_words(leak: Leak) -> str:
    return f"The {'line' if leak.kind == LINE else 'leak'} costs {_plain(leak.cost)} bb/100."


def costs_hint(result: ExploitResult) -> str:
    are_lines, said = {leak.kind == LINE for leak in result.leaks}, []
    if False in are_lines:
        said.append(
            "A leak's cost is what the agent would have saved against this exploiter by changing only the excess, if "
            "nobody bet again."
        )
    if True in are_lines:
        said.append("The costliest lines fill in where the clear habits are few, or explain little of the gain.")
        said.append("A line's cost is all that the agent lost there, some of which any strategy would.")
    return " ".join([*said, "Costs do not add up to the total."])


def verdict(result: ExploitResult) -> list[str]:
    """Sentences on what the figure shows, on its scale, and on what its interval covers."""
    gain, scale, own = result.gain, result.always_folding, result.own_rake
    figure = f"{_plain(gain)} bb/100"
    said = []
    if own and result.rake:
        said.append(
            f"The exploiter's result is {Rate(result.bb_per_100, result.ci95)} after paying {_plain(result.rake)} "
            f"in rake. Against itself the agent loses {_plain(own)} to the rake, so the exploiter's gain over "
            f"the agent's own play is {figure}."
        )
    if result.found:
        said.append("This is a lower bound: a perfect opponent would win at least as much.")
    else:
        told = "is below 0" if gain.bb_per_100 + gain.ci95 < 0 else "cannot be told from 0"
        said.append(
            f"{'That gain' if own else f'Its result, {figure},'} {told}. That does not show that the agent is sound: "
            "more --hands, a larger --range-size or a better opponent may find a weakness. With no gain to explain, "
            "the figures by street and line are only in --json."
        )
    said.append(scale_in_words(scale))
    lost = result.match.agents[1]
    if -lost.bb_per_100 - lost.ci95 > scale + 0.05:
        said[-1] += " The agent loses more than that."
    if (count := len(result.tunings)) > 1:
        low, high = min(result.tunings), max(result.tunings)
        said.append(
            f"The interval covers the tuning: {count} exploiters, tuned apart, made {low:+z,.0f} to {high:+z,.0f}."
        )
    elif result.pilot_hands:
        said.append(
            "The interval leaves out the tuning: another seed tunes another exploiter, whose figure may lie outside "
            "it. Add --tunings 6 for an interval that covers that."
        )
    return said


def scale_in_words(always_folding: float) -> str:
    return f"For scale, always folding loses {f'{always_folding:z,.1f}'.removesuffix('.0')} bb/100 in this game."


def _plain(rate: Rate) -> str:
    return str(rate).lstrip("+")
