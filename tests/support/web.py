"""A queue manager with an HTTP port, and a client of it."""

import base64
import http.client
import json
import socket
import ssl
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from email.message import Message
from typing import Any
from urllib.parse import quote

from support.ports import reserve_port
from support.queue_manager import QueueManager
from support.waiting import PATIENCE_SECONDS

PASSWORD = "passw0rd"
CSRF = {"ibm-mq-rest-csrf-token": ""}
JSON = {"Content-Type": "application/json"}
TEXT = {"Content-Type": "text/plain;charset=utf-8"}


def basic(user: str, password: str = PASSWORD) -> dict[str, str]:
    return {"Authorization": "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()}


def message_path(queue: str, version: int = 3) -> str:
    return f"/ibmmq/rest/v{version}/messaging/qmgr/QM1/queue/{quote(queue, safe='')}/message"


@dataclass
class Reply:
    status: int
    headers: Message
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def problem(self) -> tuple[int, str, int]:
        """The status, the message id and the reason code of an error."""
        [error] = self.json["error"]
        return self.status, error["msgId"], error["reasonCode"]


def read_reply(connection: socket.socket) -> Reply:
    response = http.client.HTTPResponse(connection)
    response.begin()
    return Reply(response.status, response.headers, response.read())


class Web:
    """Calls are by plain HTTP and as admin, with the CSRF header, unless they say otherwise."""

    def __init__(self, qm: QueueManager, port: int) -> None:
        self.qm = qm
        self.port = port

    @classmethod
    def start(
        cls, make_queue_manager: Callable[..., QueueManager], *arguments: str, **options: Any
    ) -> "Web":
        port = reserve_port()
        qm = make_queue_manager(
            arguments=["--dev", *arguments],
            http_port=port,
            environment={"MQ_ADMIN_PASSWORD": PASSWORD, "MQ_APP_PASSWORD": PASSWORD},
            **options,
        )
        return cls(qm, port)

    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE_SECONDS)

    def send(
        self,
        method: str,
        path: str,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        tls: ssl.SSLContext | None = None,
    ) -> Reply:
        """Adds no header of its own."""
        address = {"host": "127.0.0.1", "port": self.port, "timeout": PATIENCE_SECONDS}
        connection = (
            http.client.HTTPSConnection(**address, context=tls)
            if tls
            else http.client.HTTPConnection(**address)
        )
        try:
            connection.request(method, path, body, dict(headers or {}))
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def call(
        self,
        method: str,
        path: str,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        user: str = "admin",
        tls: ssl.SSLContext | None = None,
    ) -> Reply:
        return self.send(method, path, body, basic(user) | CSRF | dict(headers or {}), tls)

    def head_of(self, method: str, path: str, *lines: str) -> bytes:
        """The start of the same request, for a test that writes to a socket itself."""
        own = [f"{name}: {value}" for name, value in (basic("admin") | CSRF).items()]
        return "\r\n".join([f"{method} {path} HTTP/1.1", "Host: x", *own, *lines, "", ""]).encode()

    def action(self, request: object, user: str = "admin") -> Reply:
        path = "/ibmmq/rest/v2/admin/action/qmgr/QM1/mqsc"
        return self.call("POST", path, json.dumps(request), JSON, user)

    def mqsc(self, command: str, user: str = "admin") -> Reply:
        return self.action({"type": "runCommand", "parameters": {"command": command}}, user)

    def put(
        self, queue: str, text: str, headers: Mapping[str, str] | None = None, version: int = 3
    ) -> Reply:
        path = message_path(queue, version)
        return self.call("POST", path, text.encode(), TEXT | dict(headers or {}))
