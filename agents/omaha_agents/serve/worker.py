"""The other end of a `WorkerHost`: a process that runs users' bots."""

import base64
import json
import os
import pickle
import sys
import traceback
from typing import Any

from numba.core import event

from omaha_agents.agent import described
from omaha_agents.serve.hosts import STOP, Left

_PIECE = 2**14  # a LineProcess reads lines of a limited length
_LONGEST_ERROR = 2000


def main() -> None:
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # a bot may read and print as it likes
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def reply(**contents: Any) -> None:
        text = json.dumps(contents)
        pieces = [text[first : first + _PIECE] for first in range(0, len(text), _PIECE)]
        print(*map(json.dumps, [*pieces, ""]), sep="\n", file=replies, flush=True)

    def progress(share: float) -> None:
        reply(progress=share)
        if requests.readline().strip() == STOP:
            raise Left

    class Compiling(event.Listener):
        def on_start(self, _: event.Event) -> None:
            reply(compiling=True)

        def on_end(self, _: event.Event) -> None:
            pass

    event.register("numba:compile", Compiling())
    made = None
    while line := requests.readline():
        try:
            request = pickle.loads(base64.b64decode(line))
            if made is None:
                made, answer = request(), None
            else:
                method, arguments, has_progress = request
                answer = getattr(made, method)(*arguments, *[progress] * has_progress)
            reply(answer=answer)
        except Left:
            reply()
        except Exception as error:
            if os.getenv("OMAHA_DEBUG"):
                traceback.print_exc()
            reply(error=(str(error) if isinstance(error, ValueError) else described(error))[:_LONGEST_ERROR])


if __name__ == "__main__":
    main()
