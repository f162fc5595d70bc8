"""Joining a Ray cluster, or starting an instance that stays within this machine."""

import contextlib
import logging
import os
from collections.abc import Iterator
from types import ModuleType
from typing import Any
from unittest import mock

from omaha_env.checks import shown
from omaha_env.extras import require

LOCAL = "local"
_NO_STATISTICS = {"RAY_USAGE_STATS_ENABLED": "0"}
_LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # despite its name, it holds on Linux too
_OBJECT_STORE_BYTES = 256 * 2**20
_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}


@contextlib.contextmanager
def connected_ray(address: bool | str, cpus: int | None) -> Iterator[ModuleType]:
    """Ray, ready for tasks. A connection that the caller has already made is used and left open."""
    if address is not True and not isinstance(address, str):
        raise ValueError(f"ray must be True, False or the address of a cluster, not {shown(address)}")
    is_local = address in (True, LOCAL)
    with mock.patch.dict(os.environ, _NO_STATISTICS | (_LOOPBACK_ONLY if is_local else {})):
        ray = require("ray", "ray")
        if ray.is_initialized():
            yield ray
            return
        try:
            _connect(ray, LOCAL if is_local else str(address), cpus)
            yield ray
        finally:
            ray.shutdown()


def _connect(ray: ModuleType, address: str, cpus: int | None) -> None:
    try:
        if address == LOCAL:
            _start_local(ray, cpus)
        else:
            ray.init(address, **_QUIET)
    except Exception as error:  # Ray raises a bare Exception when a node is slow to start
        raise ConnectionError(f"cannot connect to Ray ({address}): {error}") from error


@contextlib.contextmanager
def within_this_machine() -> Iterator[None]:
    """For starting Ray's nodes."""
    # Even with the dashboard and usage statistics off, Ray's API server asks cloud metadata addresses where it runs.
    # Ray has no switch for that, and tasks do not need the server, so it is not started. Nor are TPUs looked up.
    with (
        mock.patch("ray._private.node.Node.start_api_server"),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),  # in case Ray was imported earlier
    ):
        yield


def _start_local(ray: ModuleType, cpus: int | None) -> None:
    with within_this_machine():
        ray.init(
            LOCAL,
            num_cpus=cpus,
            num_gpus=0,
            resources={"TPU": 0},
            object_store_memory=_OBJECT_STORE_BYTES,
            include_dashboard=False,
            **_QUIET,
        )
