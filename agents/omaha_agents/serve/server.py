"""Listening on the loopback address."""

import socket

import uvicorn

from omaha_agents.serve.app import application
from omaha_agents.serve.catalog import Catalog
from omaha_agents.serve.guard import Guard
from omaha_agents.serve.table import Room

LOOPBACK, USUAL_PORT = "127.0.0.1", 8642


class Server(uvicorn.Server):
    """It listens from the start, and answers while it is `run`, until `should_exit` is set."""

    def __init__(self, catalog: Catalog, port: int | None = None, seed: int | None = None) -> None:
        self._socket, self._catalog, self._room = _listen(port), catalog, Room(catalog, seed)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply takes 40 ms longer
        port = self._socket.getsockname()[1]
        self._guard, self._origin = Guard(application(catalog, self._room), port), f"http://{LOOPBACK}:{port}"
        super().__init__(
            uvicorn.Config(self._guard, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=10)
        )

    @property
    def address(self) -> str:
        return f"{self._origin}/?token={self._guard.token}"

    def address_for_once(self) -> str:
        """For a browser's command line, which other users of the machine can read."""
        return f"{self._origin}/?token={self._guard.token_for_once()}"

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([self._socket])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """The bots go first, so that no request still waits for one."""
        self._room.close()
        self._catalog.close()
        await super().shutdown([self._socket])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = str(error.strerror).partition(" (")[0]
        raise ValueError(f"cannot listen on port {port}: {cause}; --port 0 takes any that is free") from None
