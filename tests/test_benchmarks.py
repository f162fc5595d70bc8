"""Benchmarks are too slow to run here, but each must still find what it imports and offer its commands."""

import runpy

import pytest

from tests.support import ROOT

SCRIPTS = sorted(path for path in (ROOT / "benchmarks").glob("*.py") if '"__main__"' in path.read_text("utf-8"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_each_starts(script, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [str(script), "--help"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(script), run_name="__main__")
    assert "Usage" in capsys.readouterr().out
