"""A TCP relay on loopback that counts what passes, and can be cut or held shut."""

import contextlib
import socket
import socketserver
import threading
from collections.abc import Iterator

from support.waiting import PATIENCE_SECONDS


class Relay(socketserver.ThreadingTCPServer):
    """Leads from `port` to `target`. The counts cover all connections so far."""

    def __init__(self, target: int, keeps_bytes: bool = False) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.port = self.server_address[1]
        self.connections = 0
        self.bytes_sent = 0  # By the caller.
        self.bytes_answered = 0
        self.answers = 0  # Reads from the target. A receiving channel answers once for each batch.
        self.kept = bytearray()  # Of both directions.
        self._keeps_bytes = keeps_bytes
        self._target = target
        self._sockets: set[socket.socket] = set()
        self._is_held = False
        self._changed = threading.Condition()
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def cut(self) -> None:
        """Ends the connections that are open. Whatever is on its way is lost."""
        with self._changed:
            for each in self._sockets:
                _shut(each)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Nothing passes, and new callers wait, until the block ends."""
        self._hold(True)
        try:
            yield
        finally:
            self._hold(False)

    def wait_for_answers(self, count: int) -> None:
        """Returns as soon as there have been that many more."""
        with self._changed:
            total = self.answers + count
            came = self._changed.wait_for(lambda: self.answers >= total, PATIENCE_SECONDS)
        assert came, "nothing is moving"

    def server_close(self) -> None:
        self.shutdown()
        self.cut()
        super().server_close()

    def finish_request(self, caller, _address) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._is_held)
            self._sockets.add(caller)
        with (
            contextlib.suppress(ConnectionError),
            socket.create_connection(("127.0.0.1", self._target)) as target,
        ):
            with self._changed:
                self.connections += 1
                self._sockets.add(target)
            answers = threading.Thread(target=self._pass, args=(target, caller, True))
            answers.start()
            self._pass(caller, target, False)
            answers.join()
            with self._changed:
                self._sockets.remove(target)
        with self._changed:
            self._sockets.remove(caller)

    def _hold(self, is_held: bool) -> None:
        with self._changed:
            self._is_held = is_held
            self._changed.notify_all()

    def _pass(self, source: socket.socket, sink: socket.socket, is_answer: bool) -> None:
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 18):
                self._admit(len(data), is_answer)
                self.kept += data if self._keeps_bytes else b""
                sink.sendall(data)
        _shut(sink)

    def _admit(self, size: int, is_answer: bool) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._is_held)
            if is_answer:
                self.bytes_answered += size
                self.answers += 1
                self._changed.notify_all()
            else:
                self.bytes_sent += size


def _shut(end: socket.socket) -> None:
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
