"""What `omaha train` and `omaha solve` share: options, the lines of progress, and the result."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from omaha_agents.cli.console import harmless, new_table, notices, out, print_json, progress_bar
from omaha_agents.cli.streams import bots_on_stderr
from omaha_agents.shell import command_line

if TYPE_CHECKING:
    from omaha_agents.runs.run import Run
    from omaha_agents.search.summary import Decision

_INTERRUPTED = 130

OutOption = Annotated[Path | None, typer.Option("--out", help="The run's folder. By default, runs/NAME.")]
ResumeOption = Annotated[bool, typer.Option("--resume", help="Carry on from the folder's last checkpoint.")]
OverwriteOption = Annotated[
    bool, typer.Option("--overwrite", help="Replace the folder's run, once the new one has saved.")
]
RunSeedOption = Annotated[int | None, typer.Option(min=0, help="The same seed and steps give the same policy.")]
MinutesOption = Annotated[float | None, typer.Option(help="A time limit, to which the schedules are fitted.")]
StackRangeOption = Annotated[
    tuple[int, int] | None, typer.Option(metavar="LEAST MOST", help="Learn every depth between these, in chips.")
]


def run_and_show(launch: Callable[..., "Run"], given: dict[str, Any], as_json: bool) -> None:
    """`launch` takes `watch`, and those of the `given` settings that are not None."""
    reporter = _Reporter()
    try:
        with bots_on_stderr(), progress_bar("Learning") as advance:

            def watch(run: "Run") -> None:
                advance(run.progress, 1)
                reporter.report(run)

            run = launch(watch=watch, **{key: value for key, value in given.items() if value is not None})
    except KeyboardInterrupt:
        if reporter.run:
            notices.print(f"Stopped. {_way_on(reporter.run)}")
        raise typer.Exit(_INTERRUPTED) from None
    _show(run, as_json)


def _way_on(run: "Run") -> str:
    from omaha_agents.bots.commands import public_name

    if run.is_replacing:
        return f"Nothing was saved yet, so {run.folder} still holds the earlier run."
    if any(public_name(name) != name for name in run.config.opponents):
        return "To carry on, repeat your command with --resume and no --overwrite: a program's arguments are not kept."
    return f"To carry on: {command_line(['omaha', run.config.COMMAND, run.folder, '--resume'])}"


class _Reporter:
    """Says where the run starts, and then gives a line for each round of matches."""

    def __init__(self) -> None:
        self.run: Run | None = None
        self._figures_seen = 0

    def report(self, run: "Run") -> None:
        config, figures = run.config, len(run.scores) + len(run.exploitability)
        if not self.run:
            self.run, rules = run, config.game_rules()
            start = f", after {run.steps:,} {config.step_name}" if run.steps else ""
            notices.print(f"{config.ACTIVITY.title()} {rules.name} with {rules.players} players in {run.folder}{start}")
            if run.progress == 1:
                notices.print("It has reached its limit of steps or of minutes, or its target. Change that to go on.")
        elif figures > self._figures_seen and _is_cfr(run):
            if len(run.exploitability) % 10 == 1:
                notices.print(f"{run.steps:>9,} iterations {_clock(run.seconds):>7}   {_percent(run):.3f}% of the pot")
        elif figures > self._figures_seen:
            rates = [f"{score.opponent} {score.bb_per_100:+z,.0f}" for score in run.latest_scores]
            rates += [
                f"exploited for {score.bb_per_100:z,.0f} ± {score.ci95:,.0f}" for score in run.exploitability[-1:]
            ]
            done = f"{run.progress:4.0%} {run.steps:>12,} {config.step_name} {_clock(run.seconds):>7}"
            notices.print(harmless(f"{done}   bb/100: {', '.join(rates)}"))
        self._figures_seen = figures


def _show(run: "Run", as_json: bool) -> None:
    taken = run.exploitability[-1] if run.exploitability else None
    if as_json:
        facts = {"folder": str(run.folder), "steps": run.steps, "seconds": round(run.seconds, 1)}
        scores = [score._asdict() for score in run.latest_scores]
        spot = (
            {"percent_of_pot": _percent(run), "strategy": [each.to_dict() for each in _decisions(run)]}
            if _is_cfr(run)
            else {}
        )
        print_json({"format": 1, **facts, "scores": scores, "exploitability": taken and taken._asdict(), **spot})
        return
    if _is_cfr(run):
        from omaha_agents.cli.strategy import print_strategy

        print_strategy(_decisions(run))
    if run.scores:
        table = new_table("against", "bb/100", "95%")
        for score in run.latest_scores:
            table.add_row(harmless(score.opponent), f"{score.bb_per_100:+z,.1f}", f"± {score.ci95:,.1f}")
        out.print(table)
    if taken:
        out.print(_exploitability_line(run), soft_wrap=True)
    work = f"{run.steps:,} {run.config.step_name} in {_clock(run.seconds)}"
    out.print(f"Trained on {work}. Every command takes {run.folder} as an agent.", soft_wrap=True)


def _is_cfr(run: "Run") -> bool:
    return getattr(run.config, "is_exact", False)


def _percent(run: "Run") -> float:
    """The latest exploitability of a spot, in percent of its pot."""
    from omaha_env import Hand

    rules = run.config.game_rules()
    return run.exploitability[-1].bb_per_100 * rules.big_blind / Hand(rules, seed=0).pot


def _decisions(run: "Run") -> "list[Decision]":
    from omaha_agents.search.policy import SpotPolicy
    from omaha_agents.search.summary import decisions_of

    return decisions_of(cast(SpotPolicy, SpotPolicy.load(run.folder)))


def _exploitability_line(run: "Run") -> str:
    from omaha_agents.runs.run import EXACT

    if (taken := run.exploitability[-1]).opponent != EXACT:
        return f"A quick {taken.opponent} takes {taken.bb_per_100:z,.0f} ± {taken.ci95:,.0f} bb/100, a lower bound."
    short = ", which is short of the target" if _is_cfr(run) and run.nearness < 1 else ""
    return f"An {EXACT} takes {taken.bb_per_100:z,.2f} bb/100, or {_percent(run):z.3f}% of the pot{short}."


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
