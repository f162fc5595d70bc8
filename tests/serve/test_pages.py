"""The table and the explorer, each in one of the browsers."""

from urllib.parse import parse_qsl, urlsplit

from omaha_env import Rules
from tests.serve.support import serving

ENTER, UP = "\ue007", "\ue013"  # WebDriver's codes for the keys
FRESH = "body:not(.is-stale) #sortings .row"
CHOOSE = """const field = document.querySelector(arguments[0]);
field.value = arguments[1];
field.dispatchEvent(new Event("change", { bubbles: true }));"""
LOSE_ONE_REPLY = """const real = fetch;
fetch = async (...request) => { fetch = real; await real(...request); throw new TypeError("dropped"); };"""


def address(page):
    return dict(parse_qsl(urlsplit(page.driver.current_url).query))


def test_a_hand_is_played_with_mouse_and_keys_and_outlasts_a_reload_and_a_lost_reply(chromium):
    with serving("call", game=Rules(hole_cards=6, hi_lo=True)) as player:
        page = chromium.open(player.server.address, 390)
        page.wait_for("#sit")
        assert address(page) == {}
        page.wait_for("[name=adviser]:has([value=equity]:checked)")
        page.run(CHOOSE, "[name=game]", "plo8")
        page.wait_for("[name=adviser]:has([value=pretrained]:checked)")
        page.run(CHOOSE, "#pace", "0.35")
        page.click("#sit")
        page.wait_for("#fold")
        assert page.run("return document.activeElement.id") == "moves"
        page.assert_reads_well()
        assert page.texts("#sizes button") == ["Min", "¾", "Pot"] and len(page.texts("#felt .unknown")) == 4
        page.press("1", UP)
        assert page.texts("#raise span") == ["Raise to 6"]
        page.run("const button = document.querySelector('#raise'); button.focus(); button.click(); button.click()")
        page.wait_for("#felt:has(.board .card) + * #call")
        assert page.run("return document.activeElement.closest('#controls') !== null")
        assert not page.find("#fold").is_displayed() and page.texts("#felt .pot") == ["Pot: 12"]

        log = page.texts("#log li")
        page.driver.refresh()
        page.wait_for("#call")
        assert page.texts("#log li") == log
        page.run(LOSE_ONE_REPLY)
        page.press("a")
        page.press("50%", ENTER)
        page.wait_for("#felt:has(.board .card:nth-child(4)) + * #call")
        assert page.texts("#felt .pot") == ["Pot: 24"]
        page.press("c")
        page.wait_for("#felt:has(.board .card:nth-child(5)) + * #call")
        page.click("#call")
        page.wait_for("#past a")
        page.assert_reads_well()
        assert len(page.texts("#result .card")) == 5 * len(page.texts("#result p")) > 0
        assert page.texts("#felt .unknown") == []

        page.click("#past a")
        page.wait_for("#past-hand .seat")
        page.assert_reads_well()
        page.click(".log li:has(.street .card) + li + li .explore")
        page.wait_for(FRESH)
        assert address(page)["line"] == "r6-c-x" and len(address(page)["hand"]) == 8
        page.driver.get("about:blank")


def test_the_explorer_keeps_every_choice_in_its_address(firefox, player):
    page = firefox.open(player.server.address.replace("/?", "/explorer?agent=equity&"))

    def after(action, *arguments):
        page.run("document.body.classList.add('is-stale')")  # until the next answer is drawn
        action(*arguments)
        page.wait_for(FRESH)

    page.wait_for(FRESH)
    after(page.click, "#moves a:last-child")
    after(page.click, "#moves a:nth-child(2)")
    assert address(page)["line"] == "r6-c" and len(address(page)["board"]) == 6
    after(page.run, CHOOSE, "[data-field=board] input", "Ts 9s 2c")
    page.click("#felt .board button:nth-child(3)")
    after(page.click, "#deck [aria-label='3h']")
    after(page.run, CHOOSE, "[name=other]", "call")
    after(page.run, CHOOSE, "[data-field=only] input", "TT")
    after(page.run, CHOOSE, "[data-field=hand] input", "AsKsQdJd")
    page.assert_reads_well()
    assert page.texts("#sortings h3") == ["Range", "One hand", "made hand, filtered", "draw, filtered"]
    assert page.texts("#moves a:first-child .share")[1] == "B100.0%" and address(page)["board"] == "Ts9s3h"

    shown, bookmark = page.texts("#study"), page.driver.current_url
    after(page.click, "#line a")
    assert "line" not in address(page) and page.texts("#turn") == ["Button to act"]
    page.open(bookmark).wait_for(FRESH)
    assert page.texts("#study") == shown
    page.run(CHOOSE, "[data-field=only] input", "<b>")
    page.wait_for("#notes .problem")
    assert "<" in page.texts("#notes .problem")[0] and "made hand" in page.texts("#sortings h3")
    page.driver.get("about:blank")
