"""The loopback HTTP server of the preview page."""

import contextlib
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import override

from rocreport.server.live_page import LivePage

ALLOWED_HOSTS = ("127.0.0.1", "localhost")
LONG_POLL_PREFIX = "/newer-than/"
LONG_POLL_TIMEOUT_SECONDS = 25


class PreviewServer(ThreadingHTTPServer):
    def __init__(self, port: int, page: LivePage) -> None:
        super().__init__(("127.0.0.1", port), _RequestHandler)
        self.page = page
        self.url = f"http://127.0.0.1:{self.server_port}/"


class _RequestHandler(BaseHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        page = self.server.page
        # The Host check prevents DNS rebinding, by which another site could read the report.
        if self.headers.get("Host", "").partition(":")[0] not in ALLOWED_HOSTS:
            self.send_error(HTTPStatus.FORBIDDEN)
        elif self.path == "/":
            self._send_content(page.content)
        elif self.path.startswith(LONG_POLL_PREFIX):
            known_version = self.path.removeprefix(LONG_POLL_PREFIX)
            self._send_content(page.wait_for_new_version(known_version, LONG_POLL_TIMEOUT_SECONDS).encode())
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    @override
    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""

    def _send_content(self, content: bytes) -> None:
        with contextlib.suppress(ConnectionError):  # the browser closed the connection
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(content)
