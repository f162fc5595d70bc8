"""The results that several tests show."""

import pytest

from omaha_agents import tournament
from omaha_agents.evaluation.report import write_report


@pytest.fixture
def written(tmp_path):
    """From a result to the file of its report."""

    def write(result):
        write_report(result, tmp_path / "report.html")
        return tmp_path / "report.html"

    return write


@pytest.fixture(scope="package")
def league():
    return tournament(["random", "call", "maniac", "fold"], "plo8", hands=60, players=3, raw=True)
