"""The addresses. Wrong input gets status 400 and `{"error": ...}`, and a change to a table that has moved on 409."""

import asyncio
import contextlib
import json
import threading
from collections.abc import AsyncIterator, Callable
from importlib import resources
from typing import Annotated, Any

import jinja2
from fastapi import Body, FastAPI, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from pydantic import Field

from omaha_agents.reports.names import short_names
from omaha_agents.reports.pages import page_templates
from omaha_agents.serve.catalog import Catalog, TableChoice
from omaha_agents.serve.hands import SeenHand, as_phh
from omaha_agents.serve.hosts import Left, Progress
from omaha_agents.serve.positions import Address, position_told
from omaha_agents.serve.table import Room, Seating, Stale, Table
from omaha_env.game.display.wording import game_title

_FOLDERS = (resources.files("omaha_agents.reports") / "templates", resources.files(__package__) / "pages")
_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript"}
_REPORT_SECONDS = 0.2

Version = Annotated[int, Body(embed=True)]


class Question(Address):
    agent: str = ""
    only: str = Field(default="", max_length=2000)
    hand: str = Field(default="", max_length=60)


def application(catalog: Catalog, room: Room) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_exception_handler(ValueError, lambda _, error: _error(str(error), 400))
    app.add_exception_handler(Stale, lambda *_: _error("the table has moved on", 409))
    app.add_exception_handler(RequestValidationError, _invalid)
    _add_pages(app, room)
    _add_table(app, room)
    _add_explorer(app, catalog)
    return app


def _add_pages(app: FastAPI, room: Room) -> None:
    templates = page_templates().overlay(loader=jinja2.FileSystemLoader(list(map(str, _FOLDERS))))
    files = {file.name: file for folder in _FOLDERS for file in folder.iterdir()}

    def page(name: str, **contents: Any) -> HTMLResponse:
        return HTMLResponse(templates.get_template(name).render(contents))

    def finished(number: int) -> SeenHand:
        if not 1 <= number <= len(room.past):
            raise HTTPException(404, "there is no such finished hand")
        return room.past[number - 1].seen

    def download(name: str, hands: list[SeenHand]) -> Response:
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(as_phh(hands, name), media_type="application/toml", headers=headers)

    @app.get("/")
    def table_page() -> HTMLResponse:
        return page("table.html")

    @app.get("/explorer")
    def explorer_page() -> HTMLResponse:
        return page("explorer.html")

    @app.get("/hands.phhs")
    def all_hands() -> Response:
        return download("omaha-hands.phhs", [each.seen for each in room.past])

    @app.get("/hands/{number}.phh")
    def one_hand(number: int) -> Response:
        return download(f"omaha-hand-{number}.phh", [finished(number)])

    @app.get("/hands/{number}")
    def hand_page(number: int) -> HTMLResponse:
        seen = finished(number)
        title, short = game_title(seen.view.rules), short_names(seen.names)
        return page("hand.html", number=number, last=len(room.past), title=title, replay=seen.replay(), short=short)

    @app.get("/static/{name}")
    def static_file(name: str) -> Response:
        if name not in files or not (media_type := _MEDIA_TYPES.get(name.rpartition(".")[2])):
            raise HTTPException(404)
        return Response(files[name].read_bytes(), media_type=media_type)


def _add_table(app: FastAPI, room: Room) -> None:
    @app.get("/api/table")
    async def state() -> Any:
        return room.state

    @app.get("/api/hands")
    def hands(after: Annotated[int, Query(ge=0)] = 0) -> Any:
        return [each.summary() for each in room.past[after:]]

    @app.post("/api/table/sit")
    def sit(version: Version, seating: Seating) -> Any:
        return room.sit(version, seating)

    @app.post("/api/table/move")
    def move(version: Version, move: Annotated[str, Body(max_length=100)]) -> Any:
        return room.change(version, lambda table: table.move(move))

    @app.post("/api/table/advance")
    def advance(version: Version) -> Any:
        return room.change(version, Table.advance)

    @app.post("/api/table/deal")
    def deal(version: Version) -> Any:
        return room.change(version, Table.deal)

    @app.post("/api/table/hint")
    def hint(version: Version) -> Any:
        return room.hint(version)


def _add_explorer(app: FastAPI, catalog: Catalog) -> None:
    @app.post("/api/offer")
    def offer(choice: TableChoice) -> Any:
        return catalog.offer(choice)

    @app.post("/api/position")
    def position(question: Question) -> Any:
        return position_told(question, catalog.rules(question), question.hand) | {"offer": catalog.offer(question)}

    @app.post("/api/explore")
    def explore(question: Question) -> StreamingResponse:
        hand = question.played(rules := catalog.rules(question))
        adviser, arguments = catalog.adviser(question.agent, rules), (hand, question.only, question.hand)
        lines = _with_progress(lambda progress: adviser.ask("explore", *arguments, progress=progress))
        return StreamingResponse(lines, media_type="application/x-ndjson")


async def _with_progress(work: Callable[[Progress], Any]) -> AsyncIterator[str]:
    """Lines of JSON: the share that is done, and then the answer or an error. The work stops if the page leaves."""
    done, left = 0.0, threading.Event()

    def progress(share: float) -> None:
        nonlocal done
        if left.is_set():
            raise Left
        done = share

    def outcome() -> dict[str, Any]:
        with contextlib.suppress(Left):
            try:
                return {"answer": work(progress)}
            except ValueError as error:
                return {"error": str(error)}
        return {}

    task = asyncio.ensure_future(run_in_threadpool(outcome))
    try:
        while (await asyncio.wait([task], timeout=_REPORT_SECONDS))[1]:
            yield json.dumps({"progress": done}) + "\n"
        yield json.dumps(task.result()) + "\n"
    finally:
        left.set()


def _invalid(_: Request, error: Any) -> Response:
    return _error("; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()), 400)


def _error(message: str, status: int) -> Response:
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)
