"""The one reader: formats told by their content, folders, and memory."""

import json
import tracemalloc
from pathlib import Path

import pytest

from omaha_agents import advise
from omaha_env import Hand, phh
from omaha_env.limits import MAX_HISTORY_BYTES
from tests.support import omaha, play

HAND = play(Hand("plo", 3), "r6 c r12 c c c c c")
OTHER_GAME = "PokerStars Hand #7:  Hold'em No Limit ($1/$2 USD) - 2020/01/01 0:00:00 ET\nTable 'A' 6-max\n\n"


def stars_text(folder, names=("Zoë", "Bo")):
    phh.write(folder / "draft", [(HAND, names)], format="pokerstars")
    text = (folder / "draft").read_text("utf-8")
    (folder / "draft").unlink()
    return text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_content_tells_the_format_in_any_encoding(encoding, end, tmp_path):
    path = tmp_path / "misnamed.phh"
    path.write_bytes(stars_text(tmp_path).replace("\n", end).encode(encoding))
    (replay,) = phh.read(path)
    assert replay.checked and dict(zip(replay.names, replay.net, strict=True)) == dict(
        zip(("Zoë", "Bo"), HAND.payoffs, strict=True)
    )


def test_a_folder_is_read_whole_and_says_what_it_skips(tmp_path):
    text = stars_text(tmp_path)
    (tmp_path / "2020").mkdir()
    (tmp_path / "2020" / "mixed.txt").write_text(OTHER_GAME + text + text.replace("calls", "calls 1"), "utf-8")
    phh.write(tmp_path / "ours.phhs", [HAND, HAND])
    (tmp_path / "empty.phh").touch()
    (tmp_path / "photo.jpg").write_bytes(bytes(range(256)))
    (tmp_path / ".hidden.phh").touch()
    errors, skips, done = [], [], []
    replays = list(
        phh.read(tmp_path, on_error=errors.append, on_skip=skips.append, progress=lambda *at: done.append(at))
    )
    assert len(replays) == 3 and done == sorted(done) and done[-1] == (1, 1)
    assert [", line " in str(error) for error in errors] == [True, False] and "no hands" in errors[1].reason
    assert [skip.label for skip in skips] == ["7", ""]
    result = omaha("replay", tmp_path, "--json")
    assert result.returncode == 2
    assert [json.loads(result.stdout)[name] for name in ("replayed", "checked", "skipped")] == [3, 3, 2]


def test_text_from_a_web_page(tmp_path):
    (tmp_path / "pasted.txt").write_text(stars_text(tmp_path).replace(" ", "\u00a0"), "utf-8")
    assert phh.read_hand(tmp_path / "pasted.txt").checked


def test_advice_from_a_sites_hand(tmp_path):
    (tmp_path / "hands.txt").write_text(OTHER_GAME + stars_text(tmp_path), "utf-8")
    replay = phh.read_hand(tmp_path / "hands.txt")
    assert phh.read_hand(tmp_path / "hands.txt", f"#{replay.label}").moves == replay.moves
    assert "call" in str(advise("call", phh=tmp_path / "hands.txt", at=1))
    with pytest.raises(phh.HandError, match="another game"):
        phh.read_hand(tmp_path / "hands.txt", 7)


def test_another_sites_text_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(phh.HandError, match="no files in this folder"):
        phh.read(tmp_path)
    (tmp_path / "other.txt").write_text("***** Hand History for Game 1 *****\n$200 USD PL Omaha\n")
    with pytest.raises(phh.HandError, match="this is not PHH, Open Hand History, or the text"):
        phh.read(tmp_path / "other.txt")


def test_memory_grows_only_by_the_text(tmp_path):
    text, peaks = stars_text(tmp_path), []
    for count in (100, 100, 600):
        (tmp_path / "hands.txt").write_text(text * count, "utf-8")
        tracemalloc.start()
        try:
            assert sum(replay.checked for replay in phh.read(tmp_path / "hands.txt")) == count
            peaks.append(tracemalloc.get_traced_memory()[1])
        finally:
            tracemalloc.stop()
    assert peaks[2] - peaks[1] < 4 * 500 * len(text)


def test_a_folders_large_file_is_told_by_its_start(tmp_path):
    (tmp_path / "hands.txt").write_text(stars_text(tmp_path), "utf-8")
    for name in ("hands.txt", "tracker.db"):
        with (tmp_path / name).open("ab") as file:
            file.truncate(MAX_HISTORY_BYTES + 1)
    errors, skips = [], []
    assert not list(phh.read(tmp_path, on_error=errors.append, on_skip=skips.append))
    assert [Path(each.file).name for each in errors + skips] == ["hands.txt", "tracker.db"]
    assert "larger than the limit" in errors[0].reason and "this is not PHH" in skips[0].reason
