"""The check of a page finds each fault that it is there for."""

import pytest

HEAD = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
SOUND = """<p style="font-size: 11px">Small<span hidden style="font-size: 5px">unseen</span></p>
<div style="overflow-x: auto"><div style="width: 900px">Wide, in a box that scrolls</div></div>"""
FAULTY = """<meta http-equiv="Content-Security-Policy" content="font-src 'none'">
<style>#after::after { content: "x"; font-size: 9px } @font-face { font-family: f; src: url(font.woff) }</style>
<p id="tiny" style="font-size: 10px">a</p><p id="after"></p><p style="font-family: f">b</p>
<div style="transform: scale(0.5)"><p id="shrunk">c</p></div>
<svg viewBox="0 0 1000 50"><text id="drawn" y="20" font-size="20">d</text></svg>
<div id="wide" style="width: 350px">e</div><script>missing()</script>"""


def test_faults_are_found_at_the_widths_that_have_them(browser, tmp_path):
    (sound := tmp_path / "sound.html").write_text(HEAD + SOUND)
    (faulty := tmp_path / "faulty.html").write_text(HEAD + FAULTY)
    browser.open(sound).assert_reads_well()
    with pytest.raises(AssertionError) as caught:
        browser.open(faulty).assert_reads_well()
    said = str(caught.value)
    for fault in "1200 px, p#tiny", "p#after", "p#shrunk has text of 8.0", "390 px, text#drawn", "missing", "font.woff":
        assert fault in said
    assert "320 px, the page overflows by 38 px: div#wide" in said
    assert "390 px, the page overflows" not in said
    assert "1200 px, text#drawn" not in said
