"""Real databases for `quoin db-load`, each read through a client that is not ours."""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from support.waiting import PATIENCE_SECONDS, wait_until

Rows = list[tuple[str, ...]]


class Sqlite:
    login = None
    body_as_text = "CAST(body AS TEXT)"
    body_as_hex = "lower(hex(body))"
    binary_type = "BLOB"

    def __init__(self, file: Path) -> None:
        self.file = file
        self.options = ["--database", str(file)]

    def query(self, sql: str) -> Rows:
        with closing(sqlite3.connect(self.file, PATIENCE_SECONDS, isolation_level=None)) as link:
            return [tuple(map(str, row)) for row in link.execute(sql)]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Others can read meanwhile, and must wait to write."""
        with closing(sqlite3.connect(self.file, isolation_level=None)) as link:
            link.execute("BEGIN IMMEDIATE")
            yield


class Postgres:
    # Everything in it means something in a connection string.
    password = "p;w}d={+%41 /x"
    login = f"loader/{password}"
    body_as_text = "convert_from(body, 'UTF8')"
    body_as_hex = "encode(body, 'hex')"
    binary_type = "bytea"

    def __init__(self, programs: Path, socket_folder: Path, host: str, port: int) -> None:
        self._client = [programs / "psql", "-XAtq", "-h", socket_folder, "-p", str(port)]
        self._client += ["-U", "loader", "postgres"]
        source = f"Driver=PostgreSQL Unicode;Servername={socket_folder};Database=postgres"
        self.options = ["--odbc", source]
        self.jdbc_url = f"jdbc:postgresql://{host}:{port}/postgres"

    def attempt(self, sql: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*self._client, "-c", sql],
            env={"PGPASSWORD": self.password},
            capture_output=True,
            text=True,
            check=False,
        )

    def query(self, sql: str) -> Rows:
        result = self.attempt(sql)
        assert result.returncode == 0, result.stderr
        return [tuple(line.split("|")) for line in result.stdout.splitlines()]


def _free_address() -> tuple[str, int]:
    """On a loopback address that no other test uses, nothing takes the port meanwhile."""
    with socket.socket() as probe:
        probe.bind(("127.255.0.1", 0))
        host, port = probe.getsockname()
        return host, port


@contextmanager
def running_postgres(for_xa: bool = False) -> Iterator[Postgres]:
    """A server of our own, which asks for a password and listens on a socket in its folder.

    For XA it allows prepared transactions, and listens on loopback too, as JDBC needs.
    """
    host, port = _free_address() if for_xa else ("", 5432)
    settings = ["-h", host, "-p", str(port), f"--max-prepared-transactions={10 if for_xa else 0}"]
    programs = max(
        Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: int(path.parent.name)
    )
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="quoin-") as name:
        folder = Path(name)
        (folder / "password").write_text(Postgres.password)
        if user:
            for path in (folder, folder / "password"):
                shutil.chown(path, user)
        subprocess.run(
            [
                *(programs / "initdb", "--no-sync", "--encoding=UTF8", "--username=loader"),
                *("--auth=scram-sha-256", "--pwfile=password", "data"),
            ],
            cwd=folder,
            env={},
            user=user,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        with subprocess.Popen(
            # With -F it never syncs, which only a power cut would show.
            [programs / "postgres", "-F", "-D", "data", "-k", folder, *settings],
            cwd=folder,
            env={},
            user=user,
        ) as server:
            try:
                database = Postgres(programs, folder, host, port)
                wait_until(lambda: database.attempt("SELECT 1").returncode == 0, "PostgreSQL")
                yield database
            finally:
                server.send_signal(signal.SIGQUIT)
