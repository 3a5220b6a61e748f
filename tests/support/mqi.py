"""A small MQ program inside the test's own process, on the installed libmqm."""

import ctypes
import os
import struct
from ctypes import byref, c_char, c_int32, c_ubyte
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from support.queue_manager import QueueManager
from support.waiting import wait_until

REQUEST, REPLY, DATAGRAM = 1, 2, 8
NATIVE_ENCODING = 546

_OPEN_FOR = {"get": 0x2, "browse": 0x8, "put": 0x10}
_WAITING_WITH_RFH2 = 0x1 | 0x2000000
_SYNCPOINT, _NO_SYNCPOINT = 0x2, 0x4
_BROWSE_FIRST, _BROWSE_NEXT = 0x10, 0x20
_SHARED_AMONG_THREADS = 0x40
_NO_MESSAGE, _TRUNCATED = 2033, 2080
_RFH2 = struct.Struct("<4s4i8s2i")
_TYPES = {bool: "boolean", int: "i4", float: "r8", str: "string"}


class _Descriptor(ctypes.Structure):
    _fields_ = (
        ("StrucId", c_char * 4),
        *((name, c_int32) for name in ("Version", "Report", "MsgType", "Expiry", "Feedback")),
        *((name, c_int32) for name in ("Encoding", "CodedCharSetId")),
        ("Format", c_char * 8),
        *((name, c_int32) for name in ("Priority", "Persistence")),
        *((name, c_ubyte * 24) for name in ("MsgId", "CorrelId")),
        ("BackoutCount", c_int32),
        *((name, c_char * 48) for name in ("ReplyToQ", "ReplyToQMgr")),
        ("UserIdentifier", c_char * 12),
        ("AccountingToken", c_ubyte * 32),
        ("ApplIdentityData", c_char * 32),
        ("PutApplType", c_int32),
        ("PutApplName", c_char * 28),
        *((name, c_char * 8) for name in ("PutDate", "PutTime")),
        ("ApplOriginData", c_char * 4),
        ("GroupId", c_ubyte * 24),
        *((name, c_int32) for name in ("MsgSeqNumber", "Offset", "MsgFlags", "OriginalLength")),
    )

    def write(self, fields: dict[str, Any]) -> None:
        for name, value in fields.items():
            kind = dict(self._fields_)[name]
            if isinstance(value, str):
                value = value.encode().ljust(ctypes.sizeof(kind))
            elif isinstance(value, bytes):
                value = kind(*value)
            setattr(self, name, value)

    def read(self) -> dict[str, Any]:
        def plain(value: Any) -> Any:
            if isinstance(value, bytes):
                return value.decode().rstrip()
            return value if isinstance(value, int) else bytes(value)

        return {name: plain(getattr(self, name)) for name, _ in self._fields_}


_DEFAULTS = {
    **{"StrucId": "MD", "Version": 2, "MsgType": DATAGRAM, "Expiry": -1, "Priority": -1},
    **{"Encoding": NATIVE_ENCODING, "CodedCharSetId": 1208, "Format": "MQSTR", "Persistence": 1},
    **{"MsgSeqNumber": 1, "OriginalLength": -1},
}


@dataclass
class Message:
    """`message["Priority"]` is a field of its descriptor, as if it had no MQRFH2."""

    data: bytes
    fields: dict[str, Any]
    # By name, or outside the `usr` folder by such as `jms.Dst`.
    properties: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self.fields[name]

    @property
    def text(self) -> str:
        return self.data.decode()


class MqError(Exception):
    pass


def _with_properties(data: bytes, fields: dict[str, Any], properties: dict[str, Any]) -> bytes:
    folder = "".join(
        f"<{name} dt='{_TYPES[type(value)]}'>"
        f"{escape(str(int(value) if isinstance(value, bool) else value))}</{name}>"
        for name, value in properties.items()
    )
    padded = f"<usr>{folder}</usr>".encode()
    padded += b" " * (-len(padded) % 4)
    form = (fields["Encoding"], fields["CodedCharSetId"], fields["Format"].ljust(8).encode())
    header = _RFH2.pack(b"RFH ", 2, _RFH2.size + 4 + len(padded), *form, 0, 1208)
    fields |= {"Format": "MQHRF2", "CodedCharSetId": 1208, "Encoding": NATIVE_ENCODING}
    return header + struct.pack("<i", len(padded)) + padded + data


def _taken_apart(data: bytes, fields: dict[str, Any]) -> Message:
    properties: dict[str, Any] = {}
    while fields["Format"] == "MQHRF2" and data.startswith(b"RFH "):
        order = ">" if fields["Encoding"] & 0xF == 1 else "<"
        _, _, end, encoding, ccsid, name, _, _ = struct.unpack_from(order + "4s4i8s2i", data)
        place = _RFH2.size
        while place < end:
            (length,) = struct.unpack_from(order + "i", data, place)
            folder = ElementTree.fromstring(data[place + 4 : place + 4 + length].rstrip(b" \0"))
            for item in folder:
                readers = {"i4": int, "i8": int, "r8": float, "boolean": lambda text: text == "1"}
                value = readers.get(item.get("dt"), str)(item.text or "")
                properties[f"{folder.tag}.{item.tag}".removeprefix("usr.")] = value
            place += 4 + length
        fields |= {"Format": name.decode().rstrip(), "Encoding": encoding}
        fields |= {} if ccsid == -2 else {"CodedCharSetId": ccsid}
        data = data[end:]
    return Message(data, fields, properties)


class Client:
    """One local connection, for one thread at a time."""

    def __init__(self, qm: QueueManager) -> None:
        self._library = ctypes.CDLL(str(qm.installation.prefix / "lib64/libmqm_r.so"))
        self._connection = c_int32()
        self._open: dict[tuple[str, str], c_int32] = {}
        self._buffer = ctypes.create_string_buffer(65536)
        options = ctypes.create_string_buffer(
            struct.pack("4sii", b"CNO ", 1, _SHARED_AMONG_THREADS)
        )
        with patch.dict(os.environ, qm.local_env, clear=True):
            self._call("MQCONNX", qm.name.ljust(48).encode(), options, byref(self._connection))

    def close(self) -> None:
        self._call("MQDISC", byref(self._connection), allowed=(2009, 2018, 2162))

    def put(
        self,
        queue: str,
        body: str | bytes,
        properties: dict[str, Any] | None = None,
        syncpoint: bool = False,
        **fields: Any,
    ) -> bytes:
        """Persistent text, unless the descriptor's fields say otherwise. Returns the MsgId."""
        data = body.encode() if isinstance(body, str) else body
        fields = _DEFAULTS | fields
        if properties:
            data = _with_properties(data, fields, properties)
        descriptor = _Descriptor()
        descriptor.write(fields)
        flags = _SYNCPOINT if syncpoint else _NO_SYNCPOINT
        options = ctypes.create_string_buffer(struct.pack("4sii", b"PMO ", 1, flags), 128)
        handle = self._handle(queue, "put")
        self._call("MQPUT", self._connection, handle, byref(descriptor), options, len(data), data)
        return bytes(descriptor.MsgId)

    def ask(self, queue: str, body: str | bytes, replies: str, **fields: Any) -> bytes:
        return self.put(queue, body, MsgType=REQUEST, ReplyToQ=replies, **fields)

    def answer(self, request: Message, body: str | bytes, **fields: Any) -> None:
        """As a back end usually does, with the request's MsgId as the CorrelId."""
        usual = {"CorrelId": request["MsgId"], "Persistence": request["Persistence"]}
        self.put(request["ReplyToQ"], body, MsgType=REPLY, **usual | fields)

    def poll(self, queue: str, seconds: float = 0, syncpoint: bool = False) -> Message | None:
        """It is not converted."""
        flags = _SYNCPOINT if syncpoint else _NO_SYNCPOINT
        return self._read(self._handle(queue, "get"), flags, seconds)

    def browse(self, queue: str) -> list[Message]:
        handle = self._handle(queue, "browse")
        first = self._read(handle, _BROWSE_FIRST)
        return [first, *iter(lambda: self._read(handle, _BROWSE_NEXT), None)] if first else []

    def get(self, queue: str) -> Message:
        return wait_until(lambda: self.poll(queue, seconds=1), f"a message on {queue}")

    def texts(self, queue: str, count: int) -> list[str]:
        return [self.get(queue).text for _ in range(count)]

    def drain(self, queue: str) -> list[Message]:
        return list(iter(lambda: self.poll(queue), None))

    def commit(self) -> None:
        self._call("MQCMIT", self._connection)

    def back_out(self) -> None:
        self._call("MQBACK", self._connection)

    def _read(self, handle: c_int32, flags: int, seconds: float = 0) -> Message | None:
        start = struct.pack("4siii", b"GMO ", 1, flags | _WAITING_WITH_RFH2, int(seconds * 1000))
        options = ctypes.create_string_buffer(start, 72)
        descriptor, length = _Descriptor(StrucId=b"MD  ", Version=2), c_int32()
        reason = self._call(
            *("MQGET", self._connection, handle, byref(descriptor), options),
            *(len(self._buffer), self._buffer, byref(length)),
            allowed=(_NO_MESSAGE, _TRUNCATED),
        )
        if reason == _TRUNCATED:
            self._buffer = ctypes.create_string_buffer(length.value)
            return self._read(handle, flags, seconds)
        if reason == _NO_MESSAGE:
            return None
        return _taken_apart(ctypes.string_at(self._buffer, length.value), descriptor.read())

    def _handle(self, queue: str, use: str) -> c_int32:
        if (queue, use) not in self._open:
            target = struct.pack("4sii48s", b"OD  ", 1, 1, queue.encode())
            handle = c_int32()
            described = ctypes.create_string_buffer(target, 168)
            self._call("MQOPEN", self._connection, described, _OPEN_FOR[use], byref(handle))
            self._open[queue, use] = handle
        return self._open[queue, use]

    def _call(self, verb: str, *arguments: Any, allowed: tuple[int, ...] = ()) -> int:
        completion, reason = c_int32(), c_int32()
        getattr(self._library, verb)(*arguments, byref(completion), byref(reason))
        if reason.value not in (0, *allowed):
            raise MqError(f"{verb} gave {reason.value}")
        return reason.value
