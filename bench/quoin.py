"""Quoin as a broker to measure, with no setting changed from its default."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from .broker import Trees, environment_without, free_ports, serving
from .targets import Name, Program, Target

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


def local_environment(folder: Path) -> dict[str, str]:
    return environment_without("MQ") | {"QUOIN_DATA": str(data_folder(folder))}


def serving_manager(
    trees: Trees, folder: Path, name: str, port: int, definitions: str
) -> AbstractContextManager[int]:
    script, log = folder / f"{name}.mqsc", folder / f"{name}.log"
    script.write_text(definitions)
    command = [str(trees.prefix / "bin/quoin"), "serve", name]
    command += ["--port", str(port), "--http-port", "0", "--mqsc", str(script)]
    environment = local_environment(folder)
    return serving(command, environment, log, lambda: "Started queue manager" in log.read_text())


@contextmanager
def running(trees: Trees, folder: Path) -> Iterator[list[Target]]:
    """Gives its targets, plain TCP first. A second run in a folder finds the first's data."""
    [port] = free_ports(1)
    local = local_environment(folder)
    # With the data folder in sight, libmqm would connect locally in spite of MQSERVER.
    client = local | {
        "MQSERVER": f"BENCH.SVRCONN/TCP/127.0.0.1({port})",
        "MQ_CONNECT_TYPE": "CLIENT",
    }
    plain, chained = trees.driver("mqi_round_trips"), trees.driver("chained_round_trips")
    with serving_manager(trees, folder, QUEUE_MANAGER, port, DEFINITIONS) as pid:
        yield [
            Target(Name.TCP, [pid], port, Program(plain, QUEUE_MANAGER, client)),
            Target(Name.CHAINED, [pid], port, Program(chained, QUEUE_MANAGER, client)),
            Target(Name.LOCAL, [pid], port, Program(plain, QUEUE_MANAGER, local), over_tcp=False),
        ]
