"""The container of policies and checkpoints: a NumPy .npz of plain arrays and one JSON header. Nothing is pickled."""

import json
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from omaha_env.checks import shown
from omaha_env.files import atomic_write

MAX_ARCHIVE_BYTES = 2**31
"""Unpacked, unless the file itself is larger: ours are not compressed, and whatever we wrote must open."""
_HEADER = "header.json"


def write_archive(
    path: str | os.PathLike[str], kind: str, version: int, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    """Write atomically. The same contents always give the same bytes."""
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps({"kind": kind, "format": version, **header}, indent=1))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array, allow_pickle=False)


def read_archive(
    path: str | os.PathLike[str], kind: str, newest: int, also: Mapping[str, int] | None = None
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The header and the arrays, which the zip's checksums have vouched for. `also` has other kinds that will do."""
    try:
        file = Path(path).open("rb")  # noqa: SIM115 (only a failure to open is reported this way)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            header, arrays = _contents(archive, max(MAX_ARCHIVE_BYTES, os.fstat(file.fileno()).st_size))
    except Exception as error:  # zipfile and NumPy meet damage with errors of a dozen types
        raise damaged(path, kind, error) from None
    newest = {kind: newest, **(also or {})}.get(str(header.get("kind")), 0)
    if not newest:
        raise ValueError(f"{path} is not a {kind} file: it holds a {shown(header.get('kind'))}")
    if header.get("format") not in range(1, newest + 1):
        raise ValueError(f"{path} has format {shown(header.get('format'))}; this release reads formats up to {newest}")
    return header, arrays


def damaged(path: str | os.PathLike[str], kind: str, cause: Exception) -> ValueError:
    reason = f"it lacks {cause}" if isinstance(cause, KeyError) else str(cause) or type(cause).__name__
    return ValueError(f"{path} is damaged, or is not a {kind} file: {reason}")


def _contents(archive: zipfile.ZipFile, most_bytes: int) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    names = archive.namelist()
    if "policy.pth" in names:
        raise ValueError("it is a Stable-Baselines3 model, whose pickles are never loaded")
    if _HEADER not in names:
        raise KeyError(_HEADER)
    if sum(member.file_size for member in archive.infolist()) > most_bytes:
        raise ValueError(f"it unpacks to more than the limit of {most_bytes:,} bytes")
    if (broken := archive.testzip()) is not None:
        raise ValueError(f"{broken} fails its checksum")
    arrays = {}
    for name in names:
        if name != _HEADER:
            with archive.open(name) as member:
                arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member, allow_pickle=False)
    return dict(json.loads(archive.read(_HEADER))), arrays
