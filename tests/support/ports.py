"""Loopback ports that stay ours while no server has them, though other tests run meanwhile."""

import socket
from collections import deque

# No test needs more, so the oldest belongs to one that has ended.
_MOST_RESERVED = 50
_holders: deque[socket.socket] = deque()


def reserve_port(port: int = 0) -> int:
    """The kernel gives it to nobody who asks for a free port, but our server can listen on it."""
    if len(_holders) == _MOST_RESERVED:
        _holders.popleft().close()
    _holders.append(holder := socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", port))
    return int(holder.getsockname()[1])
