"""A client whose segments are built by hand from docs/protocol.md, so they also check that page."""

import contextlib
import socket
import struct

from support.waiting import PATIENCE_SECONDS

QUEUE = "DEV.QUEUE.1"
MEBIBYTE = 1 << 20
LARGEST_SEGMENT = 32748
FIRST, LAST, WHOLE = 0x10, 0x20, 0x30
INITIAL_DATA, STATUS, SOCKET_ACTION = 0x01, 0x05, 0x0C
CONNECT, OPEN, GET, PUT = 0x81, 0x83, 0x85, 0x86
OUTPUT_INPUT_AND_BROWSE, BROWSE_FIRST, WAIT = 0x1A, 0x10, 0x01


def integers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def segment(kind, payload, flags=WHOLE, conversation=1):
    start = b"TSHM" + struct.pack(">III", 36 + len(payload), conversation, 0)
    return start + bytes([2, kind, flags, 0]) + bytes(8) + integers(0x222, 1208) + payload


def call_header(handle=0, length=0):
    return struct.pack(">I", length) + integers(0, 0, handle)


def offer(channel):
    terms = bytearray(240)
    terms[0:6] = b"ID  \x11\x20"
    terms[12:20] = integers(LARGEST_SEGMENT, 4 * MEBIBYTE)
    terms[24:44] = channel.encode().ljust(20)
    terms[46:48] = struct.pack("<H", 1208)
    terms[96:100] = integers(1 if channel == "QUICK" else 300)
    terms[104:122] = b"\0\xff\0" + b"\xff" * 15
    terms[128:133] = integers(256) + b"\x08"
    return segment(INITIAL_DATA, bytes(terms))


DESCRIPTOR = (b"MD  " + integers(1, 0, 8, -1, 0, 0x222, 1208)).ljust(324, b"\0")


def put_fields(handle, length):
    options = (b"PMO " + integers(1)).ljust(128, b"\0")
    return call_header(handle, length) + DESCRIPTOR + options + integers(length)


def get_call(handle, options):
    options = (b"GMO " + integers(1, options, -1)).ljust(72, b"\0")
    return segment(GET, call_header(handle) + DESCRIPTOR + options + integers(4 * MEBIBYTE))


class Peer:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE_SECONDS)

    def send(self, data):
        self.socket.sendall(data)

    def read(self, size):
        data = b""
        while len(data) < size:
            data += (more := self.socket.recv(size - len(data)))
            assert more, "the server closed the connection"
        return data

    def ask(self, data):
        """Returns the payload of the answer."""
        self.send(data)
        return self.read(int.from_bytes(self.read(8)[4:], "big") - 8)[28:]

    def open(self, channel="DEV.APP.SVRCONN", conversation=1):
        """Connects, opens the queue, and returns its handle."""
        if conversation == 1:
            self.ask(offer(channel))
        else:
            self.ask(segment(SOCKET_ACTION, integers(conversation, 0, 1, 0, 0)))
        self.ask(segment(CONNECT, call_header() + bytes(120), conversation=conversation))
        name = (b"OD  " + integers(1, 1) + QUEUE.encode()).ljust(168, b"\0")
        fields = call_header() + name + integers(OUTPUT_INPUT_AND_BROWSE)
        reason, handle = struct.unpack(
            "<2i", self.ask(segment(OPEN, fields, WHOLE, conversation))[8:16]
        )
        assert reason == 0
        return handle

    def await_end(self):
        with contextlib.suppress(ConnectionResetError):
            while self.socket.recv(MEBIBYTE):
                pass
