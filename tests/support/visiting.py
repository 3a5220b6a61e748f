"""Connecting through our library as a chosen user, from a chosen loopback address."""

import contextlib
import selectors
import socket
import threading
from collections.abc import Iterator

from support.installation import SOURCE_ROOT
from support.queue_manager import QueueManager
from support.waiting import PATIENCE_SECONDS, wait_until

NO_PASSWORD = "0::"


def _pass_on(listener: socket.socket, source: str, port: int) -> None:
    with (
        contextlib.suppress(OSError),
        listener.accept()[0] as client,
        socket.create_connection(("127.0.0.1", port), source_address=(source, 0)) as server,
        selectors.DefaultSelector() as selector,
    ):
        selector.register(client, selectors.EVENT_READ, server)
        selector.register(server, selectors.EVENT_READ, client)
        while ready := selector.select(PATIENCE_SECONDS):
            target = ready[0][0].data
            data = (client if target is server else server).recv(65536)
            if not data:
                return
            target.sendall(data)


@contextlib.contextmanager
def _relay(source: str, port: int) -> Iterator[int]:
    """Gives a port whose one client reaches `port` from `source`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE_SECONDS)
        thread = threading.Thread(target=_pass_on, args=(listener, source, port))
        thread.start()
        yield listener.getsockname()[1]
        thread.join()


def visit(
    qm: QueueManager, channel: str, login: str = NO_PASSWORD, source: str = "127.0.0.1"
) -> tuple[str, str]:
    """Gives the user that a message would come from, or else the reason code, and what was logged.

    `login` is a line for log_in.c.
    """
    assert qm.port is not None
    program = qm.installation.compile(SOURCE_ROOT / "tests/support/log_in.c")
    before = len(qm.log())
    with _relay(source, qm.port) as port:
        env = qm.client_env() | {"MQSERVER": f"{channel}/TCP/127.0.0.1({port})"}
        reason, _, user = qm.run(program, input=login, env=env).stdout.strip().partition(" ")
    if reason not in ("0", "2035"):
        wait_until(lambda: "AMQ" in qm.log()[before:], "the log to say why it hung up")
    return user if reason == "0" else reason, qm.log()[before:]
