"""What goes into the page, checked without a browser."""

import re

import pytest

from omaha_agents import match, tournament
from omaha_agents.evaluation.report import write_report
from omaha_agents.reports.winnings_chart import winnings_chart


@pytest.fixture
def page_of(written):
    return lambda result: written(result).read_text("utf-8")


@pytest.mark.parametrize("side", [0, 1])
def test_the_curve_ends_where_its_axis_says(side):
    result = match(["call", "random"], hands=500, raw=True)
    chart, agent = winnings_chart(result, 50, side), result.agents[side]
    (line,), (y, label) = chart.lines, max(chart.winnings_ticks, key=lambda tick: abs(tick[0] - chart.zero))
    heights = [float(point.split(",")[1]) for point in (line.points.split()[-1], line.band.split()[49])]
    won, top = ((height - chart.zero) / (y - chart.zero) * float(label.replace(",", "")) for height in heights)
    assert (won, top) == pytest.approx((5 * agent.bb_per_100, 5 * (agent.bb_per_100 + agent.ci95)), abs=agent.ci95 / 20)


def test_the_page_refers_to_nothing_outside_itself(page_of, league):
    page = page_of(league)
    assert set(re.findall(r'(?:href|src)="(.*?)"', page)) == {"data:,", "#winnings"}
    assert not re.search(r"https?:|url\(|@import", page)


def test_pots_of_different_matches_are_told_apart(page_of):
    result = tournament({"a": "maniac", "A": "maniac", "b": "maniac"}, hands=4, raw=True)
    assert len({(pot.pot, pot.number) for pot in result.largest_pots}) < 10
    buttons = re.findall(r'<button type="button">(.*?)</button>', page_of(result), re.DOTALL)
    captions = {" ".join(re.sub("<.*?>", "", button).split()) for button in buttons}
    assert len(captions) == 10
    assert all(re.fullmatch(r"200 bb, hand \d \w against \w", caption) for caption in captions)


def test_names_are_escaped_even_if_they_are_not_valid_unicode(page_of):
    page = page_of(match({"</script><u>": "call", "-\udcff": "fold"}, hands=2, raw=True))
    assert "<u>" not in page
    assert page.count("</script>") == page.count("<script") == 3


def test_wrong_input_is_refused_and_loses_nothing(tmp_path, league):
    (path := tmp_path / "report.html").write_text("earlier")
    with pytest.raises(ValueError, match="takes the result of match"):
        write_report(league.to_dict(), path)
    assert path.read_text() == "earlier"
    with pytest.raises(OSError, match="cannot write"):
        write_report(league, tmp_path / "missing" / "report.html")
