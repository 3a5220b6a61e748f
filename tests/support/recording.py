"""Records channel traffic as a capture file, through a relay, so it needs no right to capture."""

import contextlib
import socket
import socketserver
import struct
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

SERVER_PORT = 1414

_LOOPBACK = socket.inet_aton("127.0.0.1")
_PCAP_MAGIC = 0xA1B2C3D4
_RAW_IP = 101
_PUSH_AND_ACKNOWLEDGE = 0x18
_LONGEST_PACKET = 0xFFFF


@dataclass(frozen=True)
class Segment:
    socket: int
    from_client: bool
    content: bytes


class _Relay(socketserver.ThreadingTCPServer):
    def __init__(self, target: int) -> None:
        super().__init__(("127.0.0.1", 0), _Visit)
        self.target = target
        self.segments: list[Segment] = []


class _Visit(socketserver.BaseRequestHandler):
    server: _Relay

    def handle(self) -> None:
        with (
            contextlib.suppress(ConnectionRefusedError),
            socket.create_connection(("127.0.0.1", self.server.target)) as upstream,
        ):
            replies = threading.Thread(target=self._pass, args=(upstream, self.request))
            replies.start()
            self._pass(self.request, upstream)
            replies.join()

    def _pass(self, source: socket.socket, sink: socket.socket) -> None:
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with contextlib.suppress(OSError), source.makefile("rb") as stream:
            while start := stream.read(8):
                content = start + stream.read(int.from_bytes(start[4:], "big") - len(start))
                segment = Segment(self.client_address[1], source is self.request, content)
                self.server.segments.append(segment)
                sink.sendall(content)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


@contextlib.contextmanager
def recording(target: int) -> Iterator[tuple[int, list[Segment]]]:
    """Gives a loopback port that leads to `target`, and the list of what passes through it."""
    with _Relay(target) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.01,)).start()
        try:
            yield relay.server_address[1], relay.segments
        finally:
            relay.shutdown()


def write_capture(segments: Iterable[Segment], path: Path) -> None:
    """A pcap file with one packet for each segment, in which the server has SERVER_PORT."""
    sent: Counter[tuple[int, int]] = Counter()
    with path.open("wb") as file:
        file.write(struct.pack("<IHHiIII", _PCAP_MAGIC, 2, 4, 0, 0, _LONGEST_PACKET, _RAW_IP))
        for number, segment in enumerate(segments):
            ports = (segment.socket, SERVER_PORT)
            source, sink = ports if segment.from_client else reversed(ports)
            tcp = struct.pack(">HHII", source, sink, sent[source, sink], sent[sink, source])
            tcp += struct.pack(">BBH4x", 5 << 4, _PUSH_AND_ACKNOWLEDGE, _LONGEST_PACKET)
            length = 20 + len(tcp) + len(segment.content)
            ip = struct.pack(">BxH4xBB2x", 0x45, length, 64, socket.IPPROTO_TCP) + 2 * _LOOPBACK
            file.write(struct.pack("<IIII", number, 0, length, length) + ip + tcp + segment.content)
            sent[source, sink] += len(segment.content)
