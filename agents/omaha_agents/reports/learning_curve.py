"""The picture of a run's learning curve."""

import textwrap
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, StrMethodFormatter

from omaha_agents.runs.run import EXACT, Run, Score
from omaha_env.files import atomic_write

_TITLE_WIDTH = 50  # characters, which a panel has room for


def draw_curve(path: Path, run: Run) -> None:
    """A panel for each opponent, since win rates against them differ a hundredfold."""
    panels: dict[str, list[Score]] = {}
    for score in run.exploitability:
        panels.setdefault(f"exploitability: what the {score.opponent} takes", []).append(score)
    for score in run.scores:
        panels.setdefault(f"against {score.opponent}", []).append(score)
    columns = min(len(panels), 2)
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(3 + 3 * columns, 0.8 + 2.6 * rows), layout="constrained")
    for place, (title, scores) in enumerate(panels.items(), 1):
        steps, rates, margins = np.array([(score.steps, score.bb_per_100, score.ci95) for score in scores]).T
        axes = figure.add_subplot(rows, columns, place)
        axes.axhline(0, color="0.5", linewidth=0.8)
        axes.fill_between(steps, rates - margins, rates + margins, alpha=0.2, linewidth=0)
        axes.plot(steps, rates, marker="o", markersize=3)
        axes.set_title(textwrap.fill(title, _TITLE_WIDTH), loc="left", fontsize="medium", parse_math=False)
        axes.set_xlim(left=0)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        if scores[0].opponent == EXACT and rates.min() > 0:
            axes.set_yscale("log")
        axes.spines[["top", "right"]].set_visible(False)
    rules = run.config.game_rules()
    figure.suptitle(f"Learning {rules.name} with {rules.players} players")
    figure.supxlabel(f"{run.config.step_name} trained on", fontsize="medium")
    figure.supylabel("bb/100, with 95% interval", fontsize="medium")
    with atomic_write(path) as file:
        figure.savefig(file, format="png", dpi=110)
