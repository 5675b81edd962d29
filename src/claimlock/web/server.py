"""Serves the desk on loopback, to the one browser that was given its link."""

import json
import os
import secrets
import threading
import traceback
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from urllib.parse import parse_qsl, urlsplit

from claimlock.core import limits
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import shown
from claimlock.web.actions import Outdated, act
from claimlock.web.desk import Desk
from claimlock.web.page import page
from claimlock.web.view import Json

_MOST_BYTES = 2 * limits.MIB
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page holds the rest of its policy
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Refusal(ClaimlockError):
    """The request is not the owner's page's, or asks for more than this desk may do."""


class Server(ThreadingHTTPServer):
    """A link that can decide works once: it stays behind in the terminal and in process lists."""

    allow_reuse_address = os.name != "nt"  # there it would let another program share the port

    def __init__(self, desk: Desk, port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            help = "name another with --port, or leave that out"
            raise InputError(f"cannot use port {port}: {error.strerror}", help=help) from error
        self.desk, self.page, self.turn = desk, page().encode(), threading.Lock()
        self._token, self._code = secrets.token_urlsafe(32), secrets.token_urlsafe(24)
        self._spent = False
        self.hosts = [f"{name}:{self.server_address[1]}" for name in ("127.0.0.1", "localhost")]
        self.link = f"http://{self.hosts[0]}/#{self._code}"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own also asks DNS for a name

    def admit(self, code: str) -> Json:
        with self.turn:
            self._require(code, self._code)
            if self._spent:
                raise Refusal(
                    "this link has been used already",
                    help="if that was not you, stop the desk now and read `claimlock log`."
                    " `claimlock open` gives a new link",
                )
            self._spent = self.desk.acts
        return {"token": self._token}

    def answer(self, token: str, path: str, query: dict[str, str], body: bytes | None) -> Json:
        self._require(token, self._token)
        desk, view = self.desk, self.desk.view
        if body is None and path in ("/number", "/citation"):
            if query.get("version") != view.version:
                raise Outdated
            try:
                at = int(query.get("id", ""))
                if path == "/number":
                    return view.number(at, context=True)
                with self.turn:  # PDFium may be used by one thread at a time
                    return view.citations.passages(at)
            except (ValueError, IndexError) as error:
                raise InputError(f"the paper has no such {path[1:]}") from error
        if (path, body is None) not in (("/view", True), ("/act", False)):
            raise InputError("the desk has no such address")
        if body is not None and not desk.acts:
            help = "the owner runs `claimlock open` at a terminal"
            raise Refusal("this desk only reads: it was not started at a terminal", help=help)
        with self.turn:
            reply = {} if body is None else act(desk, body)
            desk.follow()
            reply["behind"] = desk.error and _error_json(desk.error)
            if query.get("version") != desk.view.version:
                reply |= {"view": desk.view.json, "seat": desk.seat()}
            if query.get("paper") != desk.view.paper["version"]:
                reply["paper"] = desk.view.paper
        return reply

    @staticmethod
    def _require(given: str, secret: str) -> None:
        if not secrets.compare_digest(given.encode(errors="replace"), secret.encode()):
            help = "use the link that `claimlock open` printed"
            raise Refusal("this page has no token for the desk", help=help)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        kind, status = "application/json", HTTPStatus.OK
        try:
            self._require_own_page()
            if (self.command, urlsplit(self.path).path) == ("GET", "/"):
                kind, data = "text/html", self.server.page
            else:
                data = json.dumps(self._reply()).encode()
        except ClaimlockError as error:
            codes = {Refusal: HTTPStatus.FORBIDDEN, Outdated: HTTPStatus.CONFLICT}
            status = codes.get(type(error), HTTPStatus.BAD_REQUEST)
            data = json.dumps({"error": _error_json(error)}).encode()
        except Exception as error:  # noqa: BLE001 (the front end's outer edge)
            if os.environ.get("CLAIMLOCK_DEBUG"):
                traceback.print_exc()
            fault = InputError(
                f"Claimlock failed unexpectedly: {type(error).__name__}: {error}",
                help="please report this; CLAIMLOCK_DEBUG=1 shows where it happened",
            )
            status = HTTPStatus.INTERNAL_SERVER_ERROR
            data = json.dumps({"error": _error_json(fault)}).encode()
        with suppress(OSError):  # the tab was closed
            self.send_response(status)
            sized = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(data))}
            for name, value in (_HEADERS | sized).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    do_POST = do_GET

    def _require_own_page(self) -> None:
        """Host stops a site that points its own name at loopback, and Origin any other site."""
        host, origin = self.headers.get("Host"), self.headers.get("Origin")
        allowed = [f"http://{host}", *([None] if self.command == "GET" else [])]
        if host not in self.server.hosts or origin not in allowed:
            raise Refusal("the desk answers only its own page")

    def _reply(self) -> Json:
        address, body = urlsplit(self.path), None
        secret = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.command == "POST":
            length = self.headers.get("Content-Length", "0")
            if not (length.isdecimal() and len(length) < 9 and int(length) <= _MOST_BYTES):
                raise InputError(f"a request may hold {_MOST_BYTES // limits.MIB} MiB")
            body = self.rfile.read(int(length))
            if address.path == "/enter":
                return self.server.admit(secret)
        return self.server.answer(secret, address.path, dict(parse_qsl(address.query)), body)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is kept for the link, and for a key's passphrase."""


def _error_json(error: ClaimlockError) -> Json:
    place = error.file and shown(error.file) + (f":{error.line}" if error.line else "")
    return {"message": error.message, "help": error.help, "place": place}
