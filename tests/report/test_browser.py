"""The pages as a reader meets them."""

import re

import pytest

import omaha_agents
from omaha_agents import exploit, match, tournament
from omaha_env import Rules

RUNS = [f"runs/sweep-of-monday/plo8-lr{rate}-batch512/policy.npz" for rate in ("1e-4", "3e-4")]
NAMES = [
    "</script><script>document.title = 'broken'</script>",
    "\"'><img src=x onerror=\"document.title = 'broken'\"><!--",
    "{{ 7 * 7 }} &amp; </textarea></style></title> \u2028 \u202e שלום 🂡",
    "W" * 3000,
    "__proto__",
]
CUT_FIGURES = """
return [...document.querySelectorAll(".scroll td:not(.cut)")].filter((cell) => {
  const [{ left, right }, box] = [cell, cell.closest(".scroll")].map((each) => each.getBoundingClientRect());
  return cell.textContent.trim() && cell.checkVisibility() && (left < box.left - 4 || right > box.right + 4);
}).map((cell) => cell.textContent)
"""


def figures(page, selector):
    return [float(text.split()[0].replace(",", "")) for text in page.texts(selector)]


def test_a_tournament_reads_well_and_its_matrix_scrolls_under_the_names(browser, written, league):
    page = browser.open(written(league), 320)
    page.assert_reads_well()
    assert page.find("#matrix .scroll-sign").is_displayed()
    assert page.run(CUT_FIGURES) == []
    name = page.find("#matrix tbody th")
    before = name.rect["x"]
    page.run("document.querySelector('#matrix .scroll').scrollLeft = 999")
    assert page.run("return document.querySelector('#matrix .scroll').scrollLeft") > 20
    assert name.rect["x"] == pytest.approx(before, abs=4)
    page.run("document.querySelector('#matrix .scroll').scrollLeft = 15")
    page.settle()
    assert page.run(CUT_FIGURES) == []
    assert page.find(".step").rect["width"] > 200
    page.resize(1200)
    assert not page.find("#matrix .scroll-sign").is_displayed()
    said = page.find("main").text
    assert all(f"{term}:" in said for term in ("Against Nash", "Nash weight", "Mixed tables", "VPIP", "Scoops", "BTN"))


def test_a_match_in_sessions_reads_well(browser, written):
    rules = Rules.preset("plo6", players=7, stacks=10**6, rake=0.05)
    page = browser.open(written(match(dict(zip(RUNS, ["call", "maniac"], strict=True)), rules, 8, session_hands=2)))
    page.click(".last")
    page.assert_reads_well()
    assert "As the chips fell:" in page.find("#ranking").text
    assert all(run in page.find("#ranking").text for run in RUNS)
    assert {"lr1e" in name for name in page.texts(".seat .name")} == {True, False}


def test_a_review_reads_well_and_opens_before_the_disputed_move_beside_the_advice(browser, tmp_path):
    match(["random", "call"], "plo8", 6, raw=True, save_hands=tmp_path / "hands.phhs")
    review = omaha_agents.review(tmp_path / "hands.phhs", "random", "call")
    review.write_report(tmp_path / "review.html")
    browser.open(tmp_path / "review.html").assert_reads_well()
    browser.click(".choices button:nth-child(2)")
    (entry,), (advice,) = browser.texts(".log [aria-current] + li"), browser.texts(".remark:not([hidden])")
    assert review.disagreements[1].options[0].move in advice and browser.texts(".acting .name") == ["random"]
    assert browser.run("return document.querySelector('.stage').getBoundingClientRect().bottom <= innerHeight")
    assert f"{review.disagreements[1].position} random {review.disagreements[1].move.split()[0]}s" in entry


def test_a_best_response_that_wins_nothing_says_so(written):
    result = exploit("fold", hands=2, range_size=2)  # one deal, whose interval is all the chips
    assert "found no leak" in written(result).read_text("utf-8")


def test_a_best_response_has_its_figure_as_the_headline(chromium, written):
    page = chromium.open(written(exploit("fold", hands=10, range_size=2)))
    page.assert_reads_well()
    assert "The exploiter wins 75.0 ± 0.0 bb/100 from fold" in page.texts("h1")[0]


def test_a_best_response_shows_its_leaks_and_where_the_money_comes_from(browser, written):
    result = exploit("call", hands=200, range_size=8)
    page = browser.open(written(result))
    page.assert_reads_well()
    assert {text.rpartition(" The l")[0] for text in page.texts("#leaks .leaks li")} == {
        leak.sentence for leak in result.leaks
    }
    for listed in page.texts("#leaks .leaks"):
        costs = [float(cost.replace(",", "")) for cost in re.findall(r"costs ([\d,.]+)", listed)]
        assert costs and costs == sorted(costs, reverse=True)
    assert "best response" not in page.find("main").text.lower()
    assert len(page.texts("#leaks .choices button")) == len(result.leaks) > 1
    assert sum(figures(page, "#sources .main")) == pytest.approx(3 * round(result.bb_per_100, 1))
    assert "always folding loses 75" in page.texts("#verdict")[0]


def test_the_bold_figure_is_the_one_that_ranks(chromium, written, league):
    page = chromium.open(written(league))
    assert page.texts("#ranking tbody .name") == [agent.label for agent in league.ranking]
    bold = figures(page, "#ranking .main")
    assert bold == sorted(bold, reverse=True)
    assert bold == pytest.approx([agent.against_nash.bb_per_100 for agent in league.ranking], abs=0.051)


def test_each_cell_opens_the_curve_of_its_row(chromium, written, league):
    page, places = chromium.open(written(league)), [league.agents.index(agent) for agent in league.ranking]
    cells = [(row, column) for row in places for column in places if row != column]
    assert figures(page, "#matrix .heat") == pytest.approx([league.matrix[a][b] for a, b in cells], abs=0.051)
    for index, (row, column) in enumerate(cells):
        page.run("document.querySelectorAll('#matrix a')[arguments[0]].click()", index)
        assert page.texts("figure:not([hidden]) .name") == [league.agents[row].label, league.agents[column].label]
        assert figures(page, "figure:not([hidden]) b") == pytest.approx([league.matrix[row][column]], abs=0.051)


def test_namesakes_are_told_apart_and_too_close_to_call(chromium, written):
    page = chromium.open(written(tournament(["call", "call", "call"], hands=4)))
    assert page.texts(".close-call") == ["Too close to call: call, call (2) and call (3)."]
    assert page.texts("#ranking .rank") == ["1-3"] * 3
    assert page.texts("#ranking td").count("33% (0-100%)") == 3


def test_names_stay_text_and_keep_the_page_in_shape(chromium, written):
    page = chromium.open(written(tournament(dict.fromkeys(NAMES, "maniac"), hands=2, raw=True)))
    page.click(".last")
    page.assert_reads_well()
    assert page.driver.title.startswith("Tournament")
    assert page.run("return [document.images.length, document.scripts.length]") == [0, 4]
    for section in "#ranking", "#matrix", "#winnings", "#statistics":
        whole = page.run("return [...document.querySelectorAll(arguments[0])].map(e => e.title)", f"{section} .name")
        assert set(whole) == set(NAMES)
    assert set(page.texts(".seat .name")) == set(page.texts(".log .name")) <= set(page.texts("#ranking .name"))
