"""One table of figures, drawn by the terminal, the page and the CSV."""

import csv
import re

import pytest

from omaha_agents.cli.console import out
from omaha_agents.cli.terminal.matches import print_tournament
from omaha_agents.evaluation import write_csv
from omaha_agents.evaluation.report import write_report
from omaha_agents.evaluation.results import Rate
from omaha_agents.reports.figures import won


def test_the_terminal_the_page_and_the_csv_give_the_same_matrix(league, written, tmp_path):
    with out.capture() as printed:
        print_tournament(league)
    page = re.sub(r"</?small>", "", written(league).read_text("utf-8"))
    write_csv(league, tmp_path / "league.csv")
    with (tmp_path / "league.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))

    for row, rates, intervals in zip(rows, league.matrix, league.matrix_ci95, strict=True):
        for other, rate in zip(league.agents, map(Rate, rates, intervals), strict=True):
            assert Rate(*(float(row[f"vs {other.label} {field}"]) for field in ("bb_per_100", "ci95"))) == rate
            if other.label != row["name"]:
                assert str(rate) in printed.get() and f">{rate}</a>" in page


def test_a_rate_is_clear_only_if_its_interval_leaves_out_zero():
    assert [won(Rate(rate, 2)).is_clear for rate in (-3, -2, 0, 2, 3)] == [True, False, False, False, True]
    assert not won(None).is_clear


def test_only_a_result_has_a_report(tmp_path):
    with pytest.raises(ValueError, match="a report takes the result of match"):
        write_report({"hands": 10}, tmp_path / "report.html")
    assert not list(tmp_path.iterdir())
