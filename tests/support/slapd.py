"""An OpenLDAP server of our own, on loopback, with and without TLS."""

import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.certificates import Holder
from support.waiting import wait_until

# On a loopback address that no other test uses, nothing takes a port meanwhile.
HOST = "127.255.0.2"
SETTINGS = """
include /etc/ldap/schema/core.schema
include /etc/ldap/schema/cosine.schema
include /etc/ldap/schema/nis.schema
include /etc/ldap/schema/inetorgperson.schema
modulepath /usr/lib/ldap
moduleload back_mdb
TLSCertificateFile {certificate}
TLSCertificateKeyFile {key}
# As Active Directory does, it takes a name without a password for an anonymous login.
allow bind_anon_dn
sizelimit unlimited
database mdb
suffix dc=example
directory {folder}
dbnosync
access to * by users read by anonymous auth
"""


@dataclass(frozen=True)
class Slapd:
    """Each is a CONNAME."""

    plain: str
    secure: str


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def running_slapd(folder: Path, entries: str, identity: Holder) -> Iterator[Slapd]:
    """`entries` is LDIF, under dc=example."""
    settings = folder / "slapd.conf"
    settings.write_text(
        SETTINGS.format(certificate=identity.certificate, key=identity.key, folder=folder)
    )
    subprocess.run(["/usr/sbin/slapadd", "-q", "-f", settings], input=entries.encode(), check=True)
    with socket.create_server((HOST, 0)) as one, socket.create_server((HOST, 0)) as other:
        plain, secure = one.getsockname()[1], other.getsockname()[1]
    urls = f"ldap://{HOST}:{plain} ldaps://{HOST}:{secure}"
    with subprocess.Popen(["/usr/sbin/slapd", "-d", "0", "-f", settings, "-h", urls]) as server:
        try:
            wait_until(lambda: _is_listening(plain) and _is_listening(secure), "slapd")
            yield Slapd(f"{HOST}({plain})", f"{HOST}({secure})")
        finally:
            server.kill()
