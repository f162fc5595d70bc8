"""Where compiled code and generated tables are kept between runs.

Numba's own cache misses edits to a function called from another file, trusts what it reads, and has an index that two
processes can spoil. Here a folder is named after every source that the code can reach and after the processor, and each
item is one file with a checksum. Whatever is missing or damaged is built again, and whatever cannot be written is only
kept in memory.
"""

import contextlib
import hashlib
import importlib
import os
import pickle
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
import numpy as np
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from omaha_env.engine.compiling.dependencies import sources_of
from omaha_env.files import atomic_write

_KEPT_SECONDS = 30 * 24 * 3600  # since a folder was last used
_SETTINGS = ("BOUNDSCHECK", "OPT", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "DEBUGINFO_DEFAULT")
_CHECKSUM_BYTES = 32


@cache
def cache_folder(module: str) -> Path | None:
    """A writable folder for what is built from `module`, or None if there is none or it has no file."""
    if not (sources := sources_of(module)):
        return None
    digest = hashlib.sha256(f"{module} {_toolchain()}".encode())
    for name in sorted(sources):
        digest.update(sources[name].read_bytes())
    for root in filter(None, (os.getenv("NUMBA_CACHE_DIR"), platformdirs.user_cache_dir())):
        folder = Path(root, "omaha-env", digest.hexdigest()[:16])
        with contextlib.suppress(OSError):
            if not folder.exists():
                folder.mkdir(parents=True, exist_ok=True)
                _prune(folder.parent)
            tempfile.TemporaryFile(dir=folder).close()
            with contextlib.suppress(OSError):
                os.utime(folder)
            return folder
    return None


class CodeCache(NullCache):
    """Takes the place of a dispatcher's own cache, with a file for each signature."""

    def __init__(self, function: Callable[..., Any]) -> None:
        # A closure's code depends on values that no file shows.
        self._folder = None if function.__closure__ else cache_folder(function.__module__)
        self._name, self._line = re.sub(r"\W", "", function.__qualname__), function.__code__.co_firstlineno

    @property
    def cache_path(self) -> str:
        return str(self._folder)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if (data := _read(self._path(sig))) is None:
            return None
        _link(target_context)
        return CompileResult._rebuild(target_context, *pickle.loads(data))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if self._folder and not cres.library.has_dynamic_globals:  # addresses that hold in this process alone
            _write(self._path(sig), dumps(cres._reduce()))

    def _path(self, signature: Any) -> Path | None:
        key = hashlib.sha256(f"{self._line} {list(map(str, signature))}".encode()).hexdigest()[:16]
        return self._folder and self._folder / f"{self._name}-{key}.nbc"


def cached_record(name: str, dtype: np.dtype, build: Callable[[], np.ndarray]) -> np.ndarray:
    """The one-record array that `build` returns, read from disk if an earlier run left it there whole."""
    folder = cache_folder(build.__module__)
    path = folder and folder / f"{name}.bin"
    if (data := _read(path)) is not None and len(data) == dtype.itemsize:
        return np.frombuffer(bytearray(data), dtype)
    record = build()
    _write(path, record.tobytes())
    return record


def _link(target_context: Any) -> None:
    """Give LLVM the symbols that cached code may use. `refresh` would, but it also imports the whole compiler."""
    rtsys.initialize(target_context)
    importlib.import_module("numba.cpython.hashing")


@cache
def _toolchain() -> str:
    processor = llvmlite.binding.get_process_triple(), llvmlite.binding.get_host_cpu_name()
    features = ""
    with contextlib.suppress(RuntimeError):  # not every platform tells
        features = llvmlite.binding.get_host_cpu_features().flatten()
    versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
    return repr((processor, features, versions, [getattr(numba.config, name, None) for name in _SETTINGS]))


def _checksum(path: Path, data: bytes | memoryview) -> bytes:
    """Of the place too, so that a file copied over another is not taken for it."""
    digest = hashlib.sha256(f"{path.parent.name}/{path.name}".encode())
    digest.update(data)
    return digest.digest()


def _read(path: Path | None) -> memoryview | None:
    if path is not None:
        with contextlib.suppress(OSError):
            whole = memoryview(path.read_bytes())
            if whole[:_CHECKSUM_BYTES] == _checksum(path, whole[_CHECKSUM_BYTES:]):
                return whole[_CHECKSUM_BYTES:]
    return None


def _write(path: Path | None, data: bytes) -> None:
    if path is not None:
        with contextlib.suppress(OSError), atomic_write(path, durable=False) as file:
            file.write(_checksum(path, data) + data)


def _prune(root: Path) -> None:
    for folder in root.glob("[0-9a-f]" * 16):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(folder)
