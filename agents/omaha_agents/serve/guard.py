"""Who may ask: only a browser or program on this machine that has the token, and never a page of another site."""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)  # a tunnel has its own port
_MOST_BYTES = 2**14
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_NO_TOKEN = "Open the address that `omaha serve` printed, with its token. After that, this one works too."


class Guard:
    """Around an ASGI application. The token comes in the address, in an Authorization header, or in a cookie."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app, self._cookie = app, f"omaha-{port}"
        self.token = secrets.token_hex(24)
        self._for_once: str | None = None

    def token_for_once(self) -> str:
        self._for_once = secrets.token_hex(24)
        return self._for_once

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        refusal = _refusal(request) or (None if self._has_token(request) else PlainTextResponse(_NO_TOKEN, 403))

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                (headers := MutableHeaders(scope=message)).update(_HEADERS)
                if not refusal and "token" in request.query_params:
                    headers.append("Set-Cookie", f"{self._cookie}={self.token}; HttpOnly; Path=/; SameSite=Lax")
            await send(message)

        await (refusal or self._app)(scope, receive, with_headers)

    def _has_token(self, request: Request) -> bool:
        in_address = request.query_params.get("token", "")
        if self._for_once and _matches(in_address, self._for_once):
            self._for_once = None
            return True
        in_header = request.headers.get("authorization", "").partition(" ")[2]
        return any(
            _matches(each, self.token) for each in (in_address, in_header, request.cookies.get(self._cookie, ""))
        )


def _refusal(request: Request) -> PlainTextResponse | None:
    """Another site may link to a page here, and nothing more. To a browser, another port is such a site."""
    headers, host = request.headers, request.headers.get("host", "")
    if not _LOCAL_HOST.fullmatch(host):
        return PlainTextResponse("This server answers only as 127.0.0.1 or localhost.", 403)
    is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    is_foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not is_link
    if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return PlainTextResponse("This server answers only its own pages.", 403)
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > _MOST_BYTES:
        return PlainTextResponse(f"A request must state its length, of at most {_MOST_BYTES:,} bytes.", 413)
    return None


def _matches(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())
