"""The cache is never trusted, and never needed."""

import errno
import os
import subprocess
import sys
import time

import numpy as np
import pytest

from omaha_env.engine.compiling import cache
from tests.support import python

KERNEL = """
from omaha_env.kernels import entry

@entry
def half(number):
    return number / 2

@entry
def twice(number):
    return number * 2
"""
ASK = "from kernel import *; print(twice(3), twice(1.5), half(3), len(twice.stats.cache_hits))"


@pytest.fixture
def ask(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)

    def run(before="", **env):
        result = python("-B", "-c", before + ASK, cwd=tmp_path, env={"NUMBA_CACHE_DIR": str(tmp_path)} | env)
        *answers, hits = result.stdout.split() or [result.stderr]
        assert answers == ["6", "3.0", "1.5"], result.stderr
        return int(hits)

    return run


def test_damaged_or_swapped_code_is_compiled_again_and_mended(ask, tmp_path):
    assert ask() == 0
    half, *twice = sorted(tmp_path.rglob("*.nbc"))
    twice[0].write_bytes(twice[1].read_bytes())
    twice[1].write_bytes(twice[1].read_bytes()[:-50] + bytes(50))
    half.write_bytes(b"")
    assert [ask(), ask(), ask(NUMBA_CPU_NAME="generic")] == [0, 2, 0]


def test_first_runs_at_once_leave_the_right_code(ask, tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    commands = [[sys.executable, "-B", "-c", f"from kernel import *; twice({number})"] for number in (3, 1.5)]
    runs = [subprocess.Popen(command, cwd=tmp_path, env=environment) for command in commands]
    assert [run.wait() for run in runs] == [0, 0]
    assert ask() == 2


@pytest.mark.skipif(os.name == "nt", reason="it needs a limit on the size of files")
def test_a_full_disk_costs_only_time(ask, tmp_path):
    assert ask("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); ") == 0
    assert not [path for path in (tmp_path / "omaha-env").rglob("*") if path.is_file()]


def test_a_zeroed_table_is_built_again(tmp_path, monkeypatch):
    def table():
        return cache.cached_record("odds", record.dtype, lambda: built.append(1) or record)

    monkeypatch.setattr(cache, "cache_folder", lambda _: tmp_path)
    record, built, path = np.ones(1, [("odds", np.float32, 100)]), [], tmp_path / "odds.bin"
    assert table() == table() == record and len(built) == 1
    path.write_bytes(bytes(path.stat().st_size))
    assert table() == table() == record and len(built) == 2

    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    path.unlink()
    monkeypatch.setattr(cache, "atomic_write", full)
    assert table() == record


def test_folders_unused_for_a_month_are_pruned_and_nothing_else_is(ask, tmp_path):
    old, recent, foreign = (tmp_path / "omaha-env" / name for name in ("a" * 16, "b" * 16, "notes"))
    for folder, days in ((old, 40), (recent, 20), (foreign, 40)):
        folder.mkdir(parents=True)
        os.utime(folder, (time.time() - days * 86400,) * 2)
    ask()
    assert [folder.exists() for folder in (old, recent, foreign)] == [False, True, True]
