"""A server in this process, and a player who uses its addresses."""

import contextlib
import json
import threading

import httpx

from omaha_agents.serve.catalog import Catalog
from omaha_agents.serve.server import Server
from omaha_env import Rules


class Player(httpx.Client):
    """It has opened the printed address. `state` is the last that it was sent, and `heard` all the replies."""

    def __init__(self, server):
        # There is no TLS, and loading certificates is slow.
        super().__init__(base_url=server.address.partition("/?")[0], timeout=300, trust_env=False, verify=False)
        self.server, self.heard = server, []
        self.get(server.address).raise_for_status()
        self.state = self.get("/api/table").json()

    @property
    def table(self):
        return self.state["table"]

    def change(self, action, **details):
        reply = self.post(f"/api/table/{action}", json={"version": self.state["version"], **details})
        self.heard.append(reply.text)
        if reply.is_success and action != "hint":
            self.state = reply.json()
        return reply

    def sit(self, *opponents, **choice):
        self.state = self.get("/api/table").json()
        return self.change("sit", seating={"opponents": opponents, **choice})

    def play_out(self, choose=lambda moves: "call"):
        while (actor := self.table["actor"]) is not None and not self.table["fault"]:
            reply = self.change("advance") if actor else self.change("move", move=choose(self.table["moves"]))
            reply.raise_for_status()

    def explore(self, **question):
        reply = self.post("/api/explore", json=question)
        return json.loads(reply.text.splitlines()[-1])


@contextlib.contextmanager
def serving(*agents, game="plo", seed=0, move_seconds=60):
    with contextlib.closing(Catalog(agents, Rules.preset(game), move_seconds=move_seconds)) as catalog:
        server = Server(catalog, 0, seed)
        (thread := threading.Thread(target=server.run)).start()
        try:
            with contextlib.closing(Player(server)) as player:
                yield player
        finally:
            server.should_exit = True
            thread.join()
