"""A checkpoint's files: JSON, with a format and a digest that shows damage."""

import hashlib
import json
from pathlib import Path
from typing import Any

from omaha_env.checks import shown
from omaha_env.files import atomic_write, read_text

CHECKPOINT_FORMAT = 2
"""It also rises when a seed comes to give other figures, so that two methods are never mixed."""
_MAX_FILE_BYTES = 2**24


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def write_sealed(path: Path, content: dict[str, Any]) -> None:
    with atomic_write(path) as file:
        file.write(json.dumps({"format": CHECKPOINT_FORMAT, "sha256": digest(content), "content": content}).encode())


def read_sealed(path: Path) -> dict[str, Any]:
    text = read_text(path, _MAX_FILE_BYTES)
    try:
        saved = json.loads(text)
        version = saved["format"]
        is_whole = version not in (1, CHECKPOINT_FORMAT) or saved["sha256"] == digest(saved["content"])
    except (ValueError, KeyError, TypeError, RecursionError):
        is_whole = False
    if not is_whole:
        raise ValueError(f"{path} is damaged, or is not a checkpoint's: name another folder to start afresh")
    if version not in (1, CHECKPOINT_FORMAT):
        raise ValueError(f"{path} has format {shown(version)}; this release resumes formats up to {CHECKPOINT_FORMAT}")
    return saved["content"]
