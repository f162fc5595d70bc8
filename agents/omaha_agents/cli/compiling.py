"""A command that finds nothing cached says so, and has a second process compile what it will need later.

The two share only the cache, and the command never waits: it compiles for itself whatever is not there yet.
"""

import atexit
import contextlib
import os
import subprocess
import sys

from omaha_agents.cli.console import notices


def announce_compiling(plays_hands: bool) -> None:
    """Once, if Numba turns out to have something to compile."""
    from numba.core import event

    paths = list(sys.path)  # before a bot's folder joins them

    class Announcer(event.Listener):
        said = False

        def on_start(self, _: event.Event) -> None:
            if not self.said:
                self.said = True
                notices.print("Compiling the engine. This takes some seconds, once.", style="dim")
                if plays_hands:
                    start_rehearsal(paths)

        def on_end(self, _: event.Event) -> None:
            pass

    event.register("numba:compile", Announcer())


def start_rehearsal(paths: list[str]) -> None:
    """Only if there is a core for it, and an empty cache to fill. It is stopped when this process ends."""
    import loky

    from omaha_env.kernels import cache_folder, odds_for

    with contextlib.suppress(OSError):
        folder = cache_folder(odds_for.__module__)
        if folder and not any(folder.glob("*.nbc")) and loky.cpu_count() > 1:
            rehearsal = subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {__name__} as compiling; compiling.rehearse()"],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            atexit.register(rehearsal.wait)
            atexit.register(rehearsal.kill)


def rehearse() -> None:
    """Build the odds while the command compiles the deal, and then play hands out while it compiles the features."""
    from omaha_env.kernels import odds_for

    odds_for(4, False)

    from omaha_agents.evaluation import match

    match(["call", "random"], hands=20)
