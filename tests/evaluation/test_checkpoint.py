"""Interruptions and faults."""

import contextlib
import errno
import json
import os
import random
import shutil
import subprocess
import sys
import time
import weakref

import pytest

from omaha_agents import load, match, tournament
from omaha_agents.evaluation.execution import checkpoint, running
from omaha_agents.evaluation.execution.chunks import run_job
from omaha_agents.evaluation.execution.sealed import CHECKPOINT_FORMAT, read_sealed
from omaha_env import Rules
from tests.support import ROOT

AGENTS = ["call", "random", "maniac"]
SETTINGS = {"hands": 20_000, "raw": True}
CHUNKS = 15


@pytest.fixture(scope="module")
def whole():
    return tournament(AGENTS, **SETTINGS).to_dict()


@pytest.fixture
def played(monkeypatch):
    """The jobs that are played rather than read."""
    jobs = []
    monkeypatch.setattr(running, "run_job", lambda job, agents: jobs.append(job) or run_job(job, agents))
    return jobs


def chunks(folder):
    return {path.name: path.read_bytes() for path in folder.glob("agents-*.json")}


def test_killed_at_random_moments_it_resumes(tmp_path, whole, played):
    rng, command = random.Random(0), [sys.executable, "-m", "omaha_agents", "tournament", *AGENTS]
    for workers in (1, 2):
        before = chunks(tmp_path)
        options = ["--raw", "--hands", "20000", "--checkpoint", str(tmp_path), "--workers", str(workers)]
        with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            while process.poll() is None and len(chunks(tmp_path)) <= len(before):
                time.sleep(0.02)
            time.sleep(rng.uniform(0, 0.06))
            process.kill()
            process.communicate(timeout=300)  # its workers share the pipe, so this also waits for them to end
        assert chunks(tmp_path).items() >= before.items()
    kept = len(chunks(tmp_path))
    assert kept >= 2
    assert tournament(AGENTS, checkpoint=tmp_path, **SETTINGS).to_dict() == whole
    assert len(played) == CHUNKS - kept


def test_resuming_holds_few_chunks_at_a_time(tmp_path, whole, played, monkeypatch):
    class Chunk(dict):
        """Unlike a dict, it can be referred to weakly."""

    def read(path):
        reads.append(weakref.ref(chunk := Chunk(read_sealed(path))))
        held.append(sum(each() is not None for each in reads))
        return chunk

    tournament(AGENTS, checkpoint=tmp_path, **SETTINGS)
    played.clear()
    reads, held = [], []
    monkeypatch.setattr(checkpoint, "read_sealed", read)
    assert tournament(AGENTS, checkpoint=tmp_path, **SETTINGS).to_dict() == whole
    assert not played and len(reads) == CHUNKS and max(held) <= 2


def test_a_full_disk_is_named_and_loses_nothing(tmp_path, whole, played, monkeypatch):
    def fsync(_):
        if len(chunks(tmp_path)) == 4:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(OSError, match=r"cannot write .*No space left"):
            tournament(AGENTS, checkpoint=tmp_path, **SETTINGS)
    assert len(list(tmp_path.iterdir())) == 5

    damaged, altered = (tmp_path / name for name in sorted(chunks(tmp_path))[:2])
    damaged.write_bytes(damaged.read_bytes()[:100])
    altered.write_text(altered.read_text().replace("[2048,", "[2047,"))
    played.clear()
    assert tournament(AGENTS, checkpoint=tmp_path, **SETTINGS).to_dict() == whole
    assert len(played) == CHUNKS - 2


def test_a_folder_that_cannot_be_used_is_refused_before_play(tmp_path, played, monkeypatch):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="holds other files"):
        tournament(AGENTS, checkpoint=tmp_path)
    with pytest.raises(OSError, match="cannot make the checkpoint folder"):
        tournament(AGENTS, checkpoint=tmp_path / "notes.txt" / "inside")
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anywhere
    with pytest.raises(OSError, match="cannot write to the checkpoint folder"):
        tournament(AGENTS, checkpoint=tmp_path / "new")
    assert not played
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "seed 0, not 1"),
        ({"raw": True}, "raw False, not True"),
        ({"reruns": False}, "reruns True, not False"),
        ({"game": "plo8"}, "game 'pot-limit Omaha', not"),
        ({"game": Rules(stacks=50)}, "stacks 200, not 50"),
    ],
)
def test_other_settings_are_refused(change, message, tmp_path):
    settings = {"agents": ["call", "fold"], "hands": 10, "checkpoint": tmp_path}
    tournament(**settings)
    before = chunks(tmp_path)
    with pytest.raises(ValueError, match=message):
        tournament(**settings | change)
    assert chunks(tmp_path) == before


@pytest.mark.parametrize(
    ("agents", "message"),
    [(["fold", "call"], "agents"), ({"call": "call", "fold": "tight"}, "agent 'fold' has changed")],
)
def test_a_match_keeps_to_its_agents(agents, message, tmp_path):
    match(["call", "fold"], hands=10, checkpoint=tmp_path)
    with pytest.raises(ValueError, match=message):
        match(agents, hands=10, checkpoint=tmp_path)


def test_an_edited_bot_is_refused_even_if_it_plays_at_random(tmp_path):
    bot, source = (
        tmp_path / "bot.py",
        "import random\ndef act(seen): return random.choice(seen['action_mask'].nonzero()[0])",
    )
    settings = {"agents": [f"{bot}:act", load("call", "plo")], "hands": 10, "checkpoint": tmp_path / "kept"}
    bot.write_text(source)
    assert match(**settings) == match(**settings)
    bot.write_text(source.replace("[0]", "[0][:2]"))
    with pytest.raises(ValueError, match="has changed"):
        match(**settings)


def test_a_seed_gives_the_figures_that_saved_checkpoints_hold():
    """If these change, CHECKPOINT_FORMAT must rise, or a resumed match would mix two methods."""
    usual, raw = (match(["call", "random"], "plo8", 200, 7, raw=raw).agents[0] for raw in (False, True))
    figures = CHECKPOINT_FORMAT, usual.bb_per_100, usual.ci95, raw.bb_per_100
    assert figures == pytest.approx((2, 2.6397786, 16.2940701, -29.75))


def test_a_damaged_or_newer_checkpoint_is_refused(tmp_path):
    settings, path = {"agents": ["call", "fold"], "hands": 10, "checkpoint": tmp_path}, tmp_path / "settings.json"
    tournament(**settings)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 3}))
    with pytest.raises(ValueError, match="has format 3"):
        tournament(**settings)
    path.write_text("[1, 2")
    with pytest.raises(ValueError, match="is damaged"):
        tournament(**settings)


@pytest.mark.parametrize("upgraded", [False, True])
def test_one_of_release_0_2_knows_a_users_bot_with_or_without_the_upgrade_step(upgraded, tmp_path):
    shutil.copytree(ROOT / "tests" / "compatibility" / "release-0.2" / "own-bot", tmp_path, dirs_exist_ok=True)
    bot, chunk = tmp_path / "bot.py.txt", tmp_path / "match" / "agents-0-1-from-1.json"
    source, stored = bot.read_text(), 3.67648  # as that release gave it
    (tmp_path / "bot.py").write_text(source + "bot.plain = True\n" * upgraded)
    with contextlib.chdir(tmp_path):
        for _ in range(2):
            assert match(["bot.py:bot", "call"], hands=20, checkpoint="match").agents[0].bb_per_100 == pytest.approx(
                stored, abs=0.01
            )
            chunk.unlink()
        (tmp_path / "bot.py").write_text(source.replace("% 2", "% 3") + "bot.plain = True\n")
        with pytest.raises(ValueError, match="has changed"):
            match(["bot.py:bot", "call"], hands=20, checkpoint="match")
