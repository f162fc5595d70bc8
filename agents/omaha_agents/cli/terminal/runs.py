"""A run of training or solving in the terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from rich.text import Text

from omaha_agents.cli.console import harmless, new_table, notices, out
from omaha_agents.cli.terminal.tables import TIGHT
from omaha_agents.reports.figures import won
from omaha_agents.runs.run import EXACT, Run

if TYPE_CHECKING:
    from omaha_agents.search.summary import Decision

_MOST_TABLES = 8
_LEAST_CHANCE = 0.005


class RunWatcher:
    """Says where the run starts, and then gives a line for each round of matches."""

    def __init__(self) -> None:
        self.run: Run | None = None
        self._figures_seen = 0

    def report(self, run: Run) -> None:
        config, figures = run.config, len(run.scores) + len(run.exploitability)
        if not self.run:
            self.run, rules = run, config.game_rules()
            start = f", after {run.steps:,} {config.step_name}" if run.steps else ""
            notices.print(f"{config.ACTIVITY.title()} {rules.name} with {rules.players} players in {run.folder}{start}")
            if run.progress == 1:
                notices.print("It has reached its limit of steps or of minutes, or its target. Change that to go on.")
        elif figures > self._figures_seen and _is_cfr(run):
            if len(run.exploitability) % 10 == 1:
                notices.print(
                    f"{run.steps:>9,} iterations {_clock(run.seconds):>7}   {run.percent_of_pot:.3f}% of the pot"
                )
        elif figures > self._figures_seen:
            rates = [f"{score.opponent} {score.bb_per_100:+z,.0f}" for score in run.latest_scores]
            rates += [
                f"exploited for {score.bb_per_100:z,.0f} ± {score.ci95:,.0f}" for score in run.exploitability[-1:]
            ]
            done = f"{run.progress:4.0%} {run.steps:>12,} {config.step_name} {_clock(run.seconds):>7}"
            notices.print(harmless(f"{done}   bb/100: {', '.join(rates)}"))
        self._figures_seen = figures


def run_as_json(run: Run) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "format": 1,
        "folder": str(run.folder),
        "steps": run.steps,
        "seconds": round(run.seconds, 1),
    }
    facts["scores"] = [score._asdict() for score in run.latest_scores]
    facts["exploitability"] = run.exploitability[-1]._asdict() if run.exploitability else None
    if _is_cfr(run):
        facts |= {"percent_of_pot": run.percent_of_pot, "strategy": [each.to_dict() for each in _decisions(run)]}
    return facts


def print_run(run: Run) -> None:
    if _is_cfr(run):
        _print_strategy(_decisions(run))
    if run.scores:
        table = new_table("against", "bb/100", "95%")
        for score in run.latest_scores:
            table.add_row(harmless(score.opponent), won(score).text, won(score).interval)
        out.print(table)
    if run.exploitability:
        out.print(_exploitability_line(run), soft_wrap=True)
    work = f"{run.steps:,} {run.config.step_name} in {_clock(run.seconds)}"
    out.print(f"Trained on {work}. Every command takes {run.folder} as an agent.", soft_wrap=True)


def _print_strategy(decisions: "Sequence[Decision]") -> None:
    """The commonest decisions, without the moves that no kind of hand makes."""
    commonest = sorted(decisions, key=lambda decision: -decision.reached)[:_MOST_TABLES]
    for decision in (each for each in decisions if each in commonest):
        when = f"after {', '.join(decision.line)}" if decision.line else "first to act"
        used = [
            place
            for place in range(len(decision.moves))
            if any(kind.chances[place] >= _LEAST_CHANCE for kind in decision.kinds)
        ]
        title = f"{decision.position.capitalize()}, {when} ({decision.reached:.0%} of hands)"
        table = new_table(
            "with", "share", *(decision.moves[place].replace(" (all-in)", "") for place in used), title=title
        )
        table.padding, table.columns[0].no_wrap = TIGHT, True
        for kind in decision.kinds if len(decision.kinds) > 2 else decision.kinds[:1]:
            chances = (
                Text(f"{kind.chances[place]:.0%}", "" if kind.chances[place] >= _LEAST_CHANCE else "dim")
                for place in used
            )
            table.add_row(kind.name, f"{kind.share:.1%}", *chances, style="bold" if kind.name == "all" else "")
        out.print(table)
    if len(decisions) > len(commonest):
        out.print(f"--json has {len(decisions) - len(commonest)} rarer decisions too.", style="dim")


def _is_cfr(run: Run) -> bool:
    return getattr(run.config, "is_exact", False)


def _decisions(run: Run) -> "list[Decision]":
    from omaha_agents.search.policy import SpotPolicy
    from omaha_agents.search.summary import decisions_of

    return decisions_of(cast(SpotPolicy, SpotPolicy.load(run.folder)))


def _exploitability_line(run: Run) -> str:
    if (taken := run.exploitability[-1]).opponent != EXACT:
        return f"A quick {taken.opponent} takes {taken.bb_per_100:z,.0f} ± {taken.ci95:,.0f} bb/100, a lower bound."
    short = ", which is short of the target" if _is_cfr(run) and run.nearness < 1 else ""
    bound = " within the locks" if getattr(run.config, "locks", ()) else ""
    return f"An {EXACT}{bound} takes {taken.bb_per_100:z,.2f} bb/100, or {run.percent_of_pot:z.3f}% of the pot{short}."


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
