"""Quoin as a broker to measure, with no setting changed from its default."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .broker import Target, Trees, environment_without, free_ports, serving

QUEUE_MANAGER = "BENCH"
DEFINITIONS = """\
DEFINE CHANNEL(BENCH.SVRCONN) CHLTYPE(SVRCONN) MCAUSER('bench') REPLACE
DEFINE QLOCAL(BENCH.REQUESTS) REPLACE
DEFINE QLOCAL(BENCH.REPLIES) REPLACE
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('bench') AUTHADD(CONNECT)
SET AUTHREC PROFILE('BENCH.**') OBJTYPE(QUEUE) PRINCIPAL('bench') AUTHADD(PUT,GET)
"""


def data_folder(folder: Path) -> Path:
    return folder / "quoin"


@contextmanager
def running(trees: Trees, folder: Path) -> Iterator[tuple[Target, Target]]:
    """Gives the TCP target and the local one. A second run in a folder finds the first's data."""
    [port] = free_ports(1)
    script, log = folder / "bench.mqsc", folder / "quoin.log"
    script.write_text(DEFINITIONS)
    local = environment_without("MQ") | {"QUOIN_DATA": str(data_folder(folder))}
    client = local | {"MQSERVER": f"BENCH.SVRCONN/TCP/127.0.0.1({port})"}
    command = [str(trees.prefix / "bin/quoin"), "serve", QUEUE_MANAGER]
    command += ["--port", str(port), "--mqsc", str(script)]
    driver = trees.driver("mqi_round_trips")
    with serving(command, local, log, lambda: "Started queue manager" in log.read_text()) as pid:
        yield (
            Target("Quoin, TCP", pid, driver, QUEUE_MANAGER, client),
            Target("Quoin, local", pid, driver, QUEUE_MANAGER, local),
        )
