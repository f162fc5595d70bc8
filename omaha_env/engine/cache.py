"""Where compiled code and generated tables are kept between runs.

Numba's own cache misses edits to a function called from another file. So the folder is named after a digest of
every source that the code can reach, and stale code is never found.
"""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numba
import numpy as np
import platformdirs

from omaha_env.engine.sources import sources_of


@cache
def cache_folder(module: str) -> Path | None:
    """A writable folder for what is built from `module`, or None if there is none or it has no file."""
    if not (sources := sources_of(module)):
        return None
    digest = hashlib.sha256(f"{numba.__version__} {np.__version__} {os.getenv('NUMBA_BOUNDSCHECK')}".encode())
    for name in sorted(sources):
        digest.update(sources[name].read_bytes())
    for root in (os.getenv("NUMBA_CACHE_DIR"), platformdirs.user_cache_dir()):
        if root:
            folder = Path(root, "omaha-env", digest.hexdigest()[:16])
            with contextlib.suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
                return folder
    return None


def cached_record(name: str, dtype: np.dtype, build: Callable[[], np.ndarray]) -> np.ndarray:
    """The one-record array that `build` returns, read from disk if an earlier run left it there whole."""
    folder = cache_folder(build.__module__)
    if folder is None:
        return build()
    path = folder / f"{name}.bin"
    with contextlib.suppress(OSError):
        if path.stat().st_size == dtype.itemsize:
            return np.fromfile(path, dtype)
    record = build()
    with contextlib.suppress(OSError), tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch, name)
        draft.write_bytes(record.tobytes())
        draft.replace(path)
    return record
