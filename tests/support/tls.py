"""A queue manager with a TLS channel, and tls_client.c to connect to it."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from support.certificates import RSA, Workshop
from support.patient import Release, held
from support.queue_manager import QueueManager

CHANNEL = "SECURE.svrconn"


class Cast(Workshop):
    """The certificates that most tests need."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.issuer = self.make_issuer("/O=Acme/CN=Root")
        self.server = self.make("/O=Acme/CN=QM1", self.issuer, key=RSA)
        self.client = self.make("/C=GB/O=Acme, Ltd/OU=Small/OU=Large/CN=orders", self.issuer)
        self.trust = self.issuer.certificate
        self.server_keys = self.bundle(self.server, self.trust)
        self.client_keys = self.bundle(self.client, self.trust)


@cache
def cast_in(base: Path) -> Cast:
    (base / "certificates").mkdir()
    return Cast(base / "certificates")


@dataclass(frozen=True)
class Ending:
    reason: int
    explanation: str
    loaded_openssl: bool


class Site:
    def __init__(self, qm: QueueManager, cast: Cast) -> None:
        self.qm = qm
        self.cast = cast
        qm.mqsc(f"DEFINE CHANNEL('{CHANNEL}') CHLTYPE(SVRCONN) SSLCIPH(ANY_TLS12_OR_HIGHER)")
        self.use_keys(cast.server_keys)

    def use_keys(self, repository: Path | str, password: str = " ") -> None:
        self.qm.mqsc(f"ALTER QMGR SSLKEYR('{repository}') KEYRPWD('{password}')")

    def alter(self, attributes: str, check: bool = True) -> str:
        return self.qm.mqsc(f"ALTER CHANNEL('{CHANNEL}') CHLTYPE(SVRCONN) {attributes}", check)

    def connect(self, environment: Mapping[str, object] | None = None, **fields: object) -> Ending:
        """The fields are tls_client's. Those left out make for a connection that works."""
        variables = {name: str(value) for name, value in (environment or {}).items()}
        result = self.qm.run(
            *self._command(fields), env=self.qm.client_env() | {"QUOIN_EXPLAIN": "1"} | variables
        )
        reason, openssl = result.stdout.split()
        return Ending(int(reason), result.stderr, openssl == "loaded")

    def accepts(self, environment: Mapping[str, object] | None = None, **fields: object) -> None:
        ending = self.connect(environment, **fields)
        assert ending.reason == 0, ending.explanation + self.qm.log()

    def refuses(
        self,
        reason: int,
        words: str,
        environment: Mapping[str, object] | None = None,
        **fields: object,
    ) -> None:
        ending = self.connect(environment, **fields)
        assert ending.reason == reason, ending.explanation + self.qm.log()
        assert words in ending.explanation

    def held_connection(self, **fields: object) -> AbstractContextManager[Release]:
        return held(self._command(fields | {"hold": 1}), self.qm.client_env())

    def _command(self, fields: Mapping[str, object]) -> list[str]:
        usual = {
            "address": f"127.0.0.1({self.qm.port})",
            "channel": CHANNEL,
            "cipher": "ANY",
            "keys": self.cast.client_keys,
            "size": 100,
        }
        program = self.qm.installation.compile(Path(__file__).with_name("tls_client.c"))
        given = (f"{name.replace('_', '-')}={value}" for name, value in {**usual, **fields}.items())
        return [str(program), *given]
