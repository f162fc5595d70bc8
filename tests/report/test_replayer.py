"""The replayer in a browser."""

import random

import pytest

from omaha_agents.reports.pages import page_templates
from omaha_agents.reports.replays import replay_of
from omaha_env import Hand, Rules
from tests.browsers import WIDTHS
from tests.support import play, play_out

LEFT, RIGHT, SHIFT = "\ue012", "\ue014", "\ue008"  # WebDriver's codes for the keys
PAGE = """{% from "replayer.html" import replayer with context %}<!doctype html>{% include "head.html" %}
<style>{% include "page.css" %}{% include "replayer.css" %}</style>
<main>{% for replays in lists %}<section id="list-{{ loop.index }}" style="margin-bottom: 900px">{{ replayer(replays) }}
</section>{% endfor %}</main><script>{% include "felt.js" %}{% include "replayer.js" %}</script>"""
# Steps through every hand. At each step it adds up the chips that it can see, and looks for parts that clash.
WALK = """
const all = (selector) => [...document.querySelectorAll(selector)], faults = new Set();
const totals = all(".choices button").map((choice) => {
  choice.click();
  all(".first")[0].click();
  const seen = new Set(), next = all(".next")[0];
  for (let done = false; !done; next.click()) {
    done = next.ariaDisabled === "true";
    const amounts = all(".stack, .bet, .pot b, .rake b").map((each) => Number(each.textContent.replaceAll(",", "")));
    seen.add(amounts.reduce((sum, each) => sum + each));
    const table = all(".table")[0].getBoundingClientRect();
    const parts = all(".table .card, .slot, .plate, .front > *, .pots > *");
    const boxes = parts.map((part) => part.getBoundingClientRect());
    boxes.forEach((a, i) => {
      if (a.left < table.left || a.right > table.right || a.top < table.top || a.bottom > table.bottom)
        faults.add(parts[i].className + " leaves the table");
      boxes.slice(0, i).forEach((b, j) => {
        if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
          faults.add(parts[i].className + " covers " + parts[j].className);
      });
    });
  }
  return [...seen];
});
return [totals, [...faults]];
"""


@pytest.fixture
def page_of(tmp_path):
    def written(*lists):
        (tmp_path / "page.html").write_text(page_templates().from_string(PAGE).render(lists=lists), "utf-8")
        return tmp_path / "page.html"

    return written


def told(hand, caption=""):
    return replay_of(hand, [f"a-long-name-of-bot-{seat}" for seat in range(hand.rules.players)], "Hand", caption)


def all_in(players, hole_cards):
    """Everyone is all-in for another amount, so there is every side pot that there can be."""
    stacks = [10_000 * (seat + 1) for seat in range(players)]
    hand = Hand(Rules(players, "no-limit", True, hole_cards, stacks=stacks, ante=5, rake=0.05, rake_cap=9), players)
    while not hand.is_over:
        hand.raise_to(hand.raise_range[1]) if hand.raise_range else hand.check_or_call()
    return hand


def test_every_step_keeps_its_chips_and_nothing_overlaps(browser, page_of):
    hands = [all_in(players, cards) for players, cards in ((2, 6), (3, 6), (4, 6), (5, 6), (7, 6), (10, 4))]
    hands[1].run_out(3)
    replays = list(map(told, hands))
    replays[-1].table["holes"] = [hands[0].holes[0]] * 10  # more than a deck has, as the hardest case
    browser.open(page_of(replays))
    for width in *WIDTHS, 680:  # the last is the narrowest with seats round an oval
        browser.resize(width)
        assert browser.run(WALK) == [[[sum(hand.starting_stacks)] for hand in hands], []]
        assert browser.layout_faults() == []


def test_buttons_keys_and_the_log_step_through_hands(browser, page_of):
    first, second, third = (play_out(Hand(Rules(), seed), random.Random(1)) for seed in range(3))
    page = browser.open(page_of([told(first), told(second)], [told(third, "A sentence that says what went wrong.")]))

    def steps():
        return page.run("return [...document.querySelectorAll('.step')].map(each => each.valueAsNumber)")

    def cards(selector):
        return page.run("return [...document.querySelectorAll(arguments[0])].map(e => e.dataset.card)", selector)

    assert (steps(), sorted(page.texts("#list-1 .bet"))) == ([2, 2], ["1", "2"])
    page.press(RIGHT, RIGHT, LEFT)
    assert steps() == [3, 2]
    assert page.texts("#list-1 .acting .name") == [f"a-long-name-of-bot-{first.actions[0].seat}"]
    page.click("#list-1 .last")
    assert page.run("return [document.activeElement.className, document.activeElement.ariaDisabled]") == [
        "last",
        "true",
    ]
    assert cards("#list-1 .board .card") == list(first.board)
    assert page.texts("#list-1 .stack") == list(map(str, first.stacks))
    page.click("#list-1 .log li:nth-child(2)")
    page.click("#list-1 .next")
    page.click("#list-1 .back")
    assert steps() == [1, 2]
    page.press(SHIFT, RIGHT)
    assert cards("#list-1 .seat .card") == [card for hole in second.holes for card in hole]

    # The keys go to the table in view, even if the focus is on another's slider.
    page.run("document.querySelector('.step').focus(); document.querySelector('#list-2').scrollIntoView()")
    keys = pytest.importorskip("selenium.webdriver").ActionChains(page.driver)
    keys.send_keys(RIGHT).perform()
    assert steps() == [2, 3]
    page.run("scrollBy(0, -850)")
    keys.send_keys(RIGHT).perform()
    assert steps() == [2, 3]


def test_a_split_pot_marks_its_halves_and_the_seats_show_the_positions_of_the_log(chromium, page_of):
    hand = Hand(Rules(3, hi_lo=True), seed=0, button=2, holes=["AhKhQsJs", "As2sTdTc", "7d7cKdQc"], board="3h4h8h9cJd")
    page = chromium.open(page_of([told(play(hand, "c c c " * 4))]))
    page.click(".last")
    assert page.texts(".front") == ["highnet +1", "lownet +1", "net -2"]
    assert page.texts(".seat .position") == ["SB", "BB", "BTN"]
    assert set(page.texts(".log .position")) == {"SB", "BB", "BTN"}
    assert page.texts(".pots") == [""]
