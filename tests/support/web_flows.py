"""For tests of flows that serve or call HTTP: their examples, a caller, and a service to call."""

import http.client
import re
import shutil
import socket
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from support.flows import EXAMPLES
from support.ports import reserve_port
from support.waiting import PATIENCE_SECONDS
from support.web import Reply


def copy_example(name: str, folder: Path) -> tuple[Path, int]:
    """Gives the copy's flow.yaml, and the free port that it has in place of the example's."""
    file = Path(shutil.copytree(EXAMPLES / name, folder / name)) / "flow.yaml"
    port = reserve_port()
    file.write_text(re.sub(r"\b808\d\b", str(port), file.read_text()))
    return file, port


def ask(
    port: int,
    body: Any = None,
    headers: Mapping[str, str] | None = None,
    path: str = "/",
    method: str = "POST",
) -> Reply:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
    try:
        connection.request(method, path, body, dict(headers or {}))
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())
    finally:
        connection.close()


def begin(port: int, body: bytes, length: int | None = None) -> socket.socket:
    """Sends a POST, and leaves its response unread."""
    connection = socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)
    head = f"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: {length or len(body)}\r\n\r\n"
    connection.sendall(head.encode() + body)
    return connection


@dataclass
class Call:
    method: str
    target: str
    headers: Message
    body: bytes
    client_port: int


Answerer = Callable[[Call], tuple[int, Mapping[str, str], bytes]]


@contextmanager
def back_end(
    port: int, answer: Answerer, tls: ssl.SSLContext | None = None
) -> Iterator[list[Call]]:
    """Serves on loopback, and gives the calls that have come."""
    calls: list[Call] = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def serve(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            call = Call(self.command, self.path, self.headers, body, self.client_address[1])
            calls.append(call)
            status, headers, content = answer(call)
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in {"Content-Length": str(len(content)), **headers}.items():
                    if value:
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = do_PUT = serve  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield calls
        finally:
            server.shutdown()
