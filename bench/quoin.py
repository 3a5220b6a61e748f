"""Quoin as a broker to measure, with no setting changed from its default."""

from collections.abc import Iterator, Mapping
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


def client_environment(folder: Path, port: int) -> dict[str, str]:
    # With the data folder in sight, libmqm would connect locally in spite of MQSERVER.
    return local_environment(folder) | {
        "MQSERVER": f"BENCH.SVRCONN/TCP/127.0.0.1({port})",
        "MQ_CONNECT_TYPE": "CLIENT",
    }


def serving_manager(
    trees: Trees,
    folder: Path,
    name: str,
    port: int,
    definitions: str,
    *,
    http_port: int = 0,
    more_environment: Mapping[str, str] | None = None,
) -> AbstractContextManager[int]:
    script, log = folder / f"{name}.mqsc", folder / f"{name}.log"
    script.write_text(definitions)
    command = [str(trees.prefix / "bin/quoin"), "serve", name]
    command += ["--port", str(port), "--http-port", str(http_port), "--mqsc", str(script)]
    environment = {**local_environment(folder), **(more_environment or {})}
    return serving(command, environment, log, lambda: "Started queue manager" in log.read_text())


def targets(trees: Trees, folder: Path, pid: int, port: int) -> list[Target]:
    """Plain TCP comes first."""
    local, client = local_environment(folder), client_environment(folder, port)
    plain, chained = trees.driver("mqi_round_trips"), trees.driver("chained_round_trips")
    return [
        Target(Name.TCP, [pid], port, Program(plain, QUEUE_MANAGER, client)),
        Target(Name.CHAINED, [pid], port, Program(chained, QUEUE_MANAGER, client)),
        Target(Name.LOCAL, [pid], port, Program(plain, QUEUE_MANAGER, local), over_tcp=False),
    ]


@contextmanager
def running(trees: Trees, folder: Path) -> Iterator[list[Target]]:
    """A second run in a folder finds the first's data."""
    [port] = free_ports(1)
    with serving_manager(trees, folder, QUEUE_MANAGER, port, DEFINITIONS) as pid:
        yield targets(trees, folder, pid, port)
