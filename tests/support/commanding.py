"""PCF through ibmmq, in the tests' own process. Constants go by their names."""

import struct
from dataclasses import dataclass

from support.waiting import PATIENCE_SECONDS

COMMAND_QUEUE = "SYSTEM.ADMIN.COMMAND.QUEUE"


class Constants:
    def __init__(self, mq):
        self._modules = [mq.CMQC, mq.CMQCFC, mq.CMQXC]

    def __getattr__(self, name):
        return next(getattr(module, name) for module in self._modules if hasattr(module, name))


@dataclass
class Reply:
    """Or an event. It is decoded here, since ibmmq hides the headers and the errors."""

    command: int
    number: int
    is_last: bool
    reason: int
    fields: dict
    descriptor: object
    constants: Constants

    def __getitem__(self, name):
        value = self.fields[getattr(self.constants, name)]
        return value.rstrip() if isinstance(value, str) else value

    def __contains__(self, name):
        return getattr(self.constants, name) in self.fields


def decode(data, descriptor, constants):
    order = ">" if descriptor.Encoding & 0xF == 1 else "<"
    codec = {1208: "utf-8", 819: "latin-1", 500: "cp500"}[descriptor.CodedCharSetId]
    _, offset, _, command, number, control, _, reason, count = struct.unpack_from(
        order + "9i", data
    )
    fields = {}
    for _ in range(count):
        kind, length, selector = struct.unpack_from(order + "3i", data, offset)
        body = data[offset + 12 : offset + length]
        words = struct.unpack(f"{order}{len(body) // 4}i", body)
        assert selector not in fields
        if kind == constants.MQCFT_STRING:
            fields[selector] = body[8 : 8 + words[1]].decode(codec)
        elif kind == constants.MQCFT_STRING_LIST:
            starts = [12 + index * words[2] for index in range(words[1])]
            fields[selector] = [body[at : at + words[2]].decode(codec).rstrip() for at in starts]
        elif kind == constants.MQCFT_BYTE_STRING:
            fields[selector] = body[4 : 4 + words[0]]
        else:
            fields[selector] = words[0] if kind == constants.MQCFT_INTEGER else list(words[1:])
        offset += length
    return Reply(command, number, control == 1, reason, fields, descriptor, constants)


class Commander:
    """One connection, with a queue for its replies."""

    def __init__(self, mq, qm, channel=None, replies="SYSTEM.DEFAULT.MODEL.QUEUE", **login):
        self.mq, self.constants = mq, Constants(mq)
        if channel:
            address = f"127.0.0.1({qm.port})"
            login["cd"] = mq.CD(ChannelName=channel.encode(), ConnectionName=address.encode())
        self.manager = mq.QueueManager(None)
        self.manager.connect_with_options(qm.name, opts=mq.CMQC.MQCNO_HANDLE_SHARE_BLOCK, **login)
        opened = mq.OD(ObjectName=replies.encode())
        if replies:
            self.replies = mq.Queue(self.manager, opened, mq.CMQC.MQOO_INPUT_AS_Q_DEF)
        self.reply_name = opened.ObjectName

    def _pack(self, name, value):
        mq, selector = self.mq, getattr(self.constants, name)
        if isinstance(value, tuple):
            kind = mq.CFIF if isinstance(value[1], int) else mq.CFSF
            return kind(Parameter=selector, Operator=value[0], FilterValue=value[1]).pack()
        if isinstance(value, list) and isinstance(value[0], int):
            return mq.CFIL(Parameter=selector, Values=value).pack()
        if isinstance(value, list):
            return mq.CFSL(Parameter=selector, Strings=[text.encode() for text in value]).pack()
        if isinstance(value, int):
            return mq.CFIN(Parameter=selector, Value=value).pack()
        if isinstance(value, str):
            return mq.CFST(Parameter=selector, String=value.encode()).pack()
        return mq.CFBS(Parameter=selector, String=value).pack()

    def encode(self, command, **parameters):
        """A tuple is a filter's operator and operand."""
        number = getattr(self.constants, "MQCMD_" + command)
        header = self.mq.CFH(Version=3, Command=number, ParameterCount=len(parameters))
        return header.pack() + b"".join(self._pack(*item) for item in parameters.items())

    def send(self, data, options=0, to=COMMAND_QUEUE, **fields):
        usual = {"Format": b"MQADMIN ", "MsgType": 1, "ReplyToQ": self.reply_name}
        descriptor = self.mq.MD(**usual | fields)
        self.manager.put1(to, data, descriptor, self.mq.PMO(Options=options))
        return descriptor

    def get(self, queue):
        descriptor = self.mq.MD()
        waiting = self.mq.GMO(Options=self.constants.MQGMO_WAIT)
        waiting.WaitInterval = int(PATIENCE_SECONDS * 1000)
        return queue.get(1 << 17, descriptor, waiting), descriptor

    def next_from(self, queue):
        return decode(*self.get(queue), self.constants)

    def collect(self):
        replies = [self.next_from(self.replies)]
        while not replies[-1].is_last:
            replies.append(self.next_from(self.replies))
        assert [reply.number for reply in replies] == list(range(1, len(replies) + 1))
        return replies

    def attempt(self, command, **parameters):
        self.send(self.encode(command, **parameters))
        return self.collect()

    def __call__(self, command, **parameters):
        """The replies to a command that must succeed."""
        replies = self.attempt(command, **parameters)
        assert not any(reply.reason for reply in replies), (command, replies)
        return replies

    def reason(self, command, **parameters):
        *errors, summary = self.attempt(command, **parameters)
        assert summary.reason == (self.constants.MQRCCF_COMMAND_FAILED if errors else 0)
        return errors[0].reason if errors else 0
