"""The results that several tests show."""

import pytest

from omaha_agents import tournament
from omaha_agents.evaluation.report import write_report


@pytest.fixture
def show(chromium, tmp_path):
    def opened(result):
        write_report(result, tmp_path / "report.html")
        return chromium.open(tmp_path / "report.html").driver

    return opened


@pytest.fixture(scope="package")
def league():
    return tournament(["random", "call", "maniac", "fold"], "plo8", hands=60, players=3, raw=True)
