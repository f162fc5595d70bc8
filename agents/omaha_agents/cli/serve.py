"""`omaha serve`."""

import contextlib
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from omaha_agents.cli.console import notices, out
from omaha_agents.cli.options import AGENT_HELP, GameOption, TableOptions


def serve(
    agents: Annotated[
        list[str] | None,
        typer.Argument(help=f"Agents to offer before the built-in ones: {AGENT_HELP}", show_default=False),
    ] = None,
    *,
    game: GameOption = None,
    table: TableOptions,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="0 takes any free one. By default 8642, if that is free.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    move_seconds: Annotated[
        float,
        typer.Option(min=0.1, max=86_400, envvar="OMAHA_MOVE_SECONDS", help="The time limit for your bots' answers."),
    ] = 10,
    seed: Annotated[int | None, typer.Option(min=0, help="The same seed deals the same cards.")] = None,
) -> None:
    """Play against bots and explore their ranges, in the browser.

    Example: omaha serve mine.py:Bot runs/plo8 --game plo8
    """
    from omaha_env.extras import require

    for library in ("fastapi", "uvicorn"):
        require(library, "serve")
    from omaha_agents.loading import game_source
    from omaha_agents.serve.catalog import Catalog
    from omaha_agents.serve.server import Server

    agents = agents or []
    game_name = Path(game).stem if game else game_source(agents)
    with contextlib.closing(Catalog(agents, table.rules(game, agents), game_name, move_seconds)) as catalog:
        server = Server(catalog, port, seed)
        catalog.warm_up()
        out.print(server.address, soft_wrap=True)
        notices.print("Open that address to play. Hands are kept until Ctrl-C stops the server.", style="dim")
        if browser:  # one that runs in the terminal would hold the server up
            threading.Thread(target=webbrowser.open, args=[server.address_for_once()], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            server.run()
