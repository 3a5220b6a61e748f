"""Nobody is trusted further than the administrator meant: by a list, a recipe or a reconnection."""

import re
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
from support.certificates import Holder, openssl
from support.segments import CONNECT, OPEN, Peer, call_header, integers, offer, segment
from support.tls import CHANNEL, Site, cast_in

REFUSED = "does not accept this client's certificate"
POINT = "URI:http://lists.example/root.crl"
SCOPE = "issuingDistributionPoint=critical,@scope\n[scope]\n"
RECONNECT = 0x01000000


@pytest.fixture
def cast(tmp_path_factory):
    return cast_in(tmp_path_factory.getbasetemp())


@pytest.fixture
def site(qm, cast):
    return Site(qm, cast)


@pytest.fixture
def revoked(cast):
    return cast.make("/CN=revoked", cast.issuer, extension=f"crlDistributionPoints={POINT}")


def as_der(cast, revocation_list):
    path = cast.bundle(revocation_list)
    openssl("crl", "-in", path, "-outform", "DER", "-out", path.with_suffix(".der"))
    return path.with_suffix(".der").read_bytes()


def use_files(site, folder, **contents):
    """Each is named by its suffix."""
    folder.mkdir()
    for suffix, content in ({"pem": site.cast.server_keys.read_bytes()} | contents).items():
        (folder / f"key.{suffix}").write_bytes(content)
    site.use_keys(folder / "key")


def test_a_list_is_enforced_beside_a_converted_key_database(site, cast, revoked, tmp_path):
    text = cast.revocation_list(cast.issuer, revoked)
    for number, content in enumerate([text.encode(), text.encode("utf-16"), as_der(cast, text)]):
        use_files(site, tmp_path / f"keys{number}", kdb=b"7H\x06\x02", crl=content)
        site.refuses(2393, REFUSED, keys=cast.bundle(revoked, cast.trust))
        site.accepts()


def test_every_list_in_a_binary_file_is_enforced(site, cast, revoked, tmp_path):
    other = cast.make_issuer("/CN=Other")
    first = as_der(cast, cast.revocation_list(other, cast.make("/CN=stranger", other)))
    second = as_der(cast, cast.revocation_list(cast.issuer, revoked))
    use_files(site, tmp_path / "keys", crl=first + second + b"\n")
    site.refuses(2393, REFUSED, keys=cast.bundle(revoked, cast.trust))
    site.accepts()


def test_a_list_for_one_distribution_point_refuses_only_those_on_it(site, cast, revoked):
    scoped = cast.revocation_list(cast.issuer, revoked, f"{SCOPE}fullname={POINT}")
    site.use_keys(cast.bundle(cast.server_keys, scoped))
    sound = cast.make("/CN=sound", cast.issuer, extension=f"crlDistributionPoints={POINT}")
    site.accepts(keys=cast.bundle(sound, cast.trust))
    site.refuses(2393, REFUSED, keys=cast.bundle(revoked, cast.trust))
    site.qm.wait_for_log("'CN=revoked', has been revoked")
    # The list cannot vouch for a certificate that it does not cover.
    site.refuses(2393, REFUSED)


@pytest.mark.parametrize(
    ("extension", "cause"),
    [
        ("2.5.29.27=critical,DER:02:01:01", "a delta revocation list"),
        (f"{SCOPE}indirectCRL=TRUE", "an indirect revocation list"),
        (f"{SCOPE}onlysomereasons=keyCompromise", "a revocation list for only some reasons"),
    ],
    ids=["delta", "indirect", "reasons"],
)
def test_a_list_that_would_not_be_enforced_is_refused(site, cast, revoked, extension, cause):
    special = cast.revocation_list(cast.issuer, revoked, extension)
    site.use_keys(cast.bundle(cast.server_keys, special))
    site.refuses(2393, "its log says which", keys=cast.bundle(revoked, cast.trust))
    site.qm.wait_for_log(cause)


@pytest.mark.parametrize("fault", ["after", "before", "label", "cut"])
def test_a_list_that_cannot_be_read_is_not_passed_over(site, cast, revoked, tmp_path, fault):
    text = cast.revocation_list(cast.issuer, revoked)
    keys, binary = cast.server_keys.read_bytes(), as_der(cast, text)
    contents, cause = {
        "after": ({"pem": keys + binary}, "it mixes PEM with DER"),
        "before": ({"pem": binary + keys}, "it mixes PEM with DER"),
        "label": ({"crl": text.replace("X509 CRL", "CRL").encode()}, "its CRL is damaged"),
        "cut": ({"crl": binary + binary[:-9]}, "its end is damaged"),
    }[fault]
    use_files(site, tmp_path / "keys", **contents)
    site.refuses(2393, "its log says which", keys=cast.bundle(revoked, cast.trust))
    site.qm.wait_for_log(cause)


def test_a_certificate_made_as_the_manual_says_cannot_sign_for_another_name(site, cast, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/tls.md").read_text()
    recipe = re.search(r"```sh\n(.*?)runmqsc", manual, re.DOTALL)[1]
    subprocess.run(["sh", "-ec", recipe], cwd=tmp_path, check=True, capture_output=True)
    site.use_keys(tmp_path / "qm1")
    site.accepts(keys=tmp_path / "orders", peer="CN=qm1")
    site.alter("SSLPEER('CN=payments')")
    orders = Holder(tmp_path / "orders.key", tmp_path / "orders.crt")
    keys = cast.bundle(cast.make("/CN=payments", orders), tmp_path / "qm1.crt")
    site.refuses(2393, REFUSED, keys=keys)


def test_only_the_same_certificate_holder_replaces_a_connection(site, cast):
    sockets: list[socket.socket] = []

    def connect(holder, previous=bytes(20)):
        context = ssl.create_default_context(cafile=cast.trust)
        context.check_hostname = False
        context.load_cert_chain(holder.certificate, holder.key)
        peer = Peer(site.qm.port)
        peer.socket = context.wrap_socket(peer.socket)
        sockets.append(peer.socket)
        peer.ask(offer(CHANNEL))
        extras = (b"FCNO" + integers(4)).ljust(332, b"\0") + previous
        fields = call_header() + bytes(116) + integers(RECONNECT) + extras
        answer = peer.ask(segment(CONNECT, fields))
        assert answer[8:12] == integers(0)
        return peer, answer[148:168]

    first, identifier = connect(cast.make("/CN=payments", cast.issuer))
    connect(cast.client, identifier)
    name = (b"OD  " + integers(1, 1) + b"DEV.QUEUE.1").ljust(168, b"\0")
    assert first.ask(segment(OPEN, call_header() + name + integers(0x10)))[8:12] == integers(0)
    assert "has reconnected" not in site.qm.log()
    # A renewed certificate has another key and number, and the same subject.
    connect(cast.make("/CN=payments", cast.issuer), identifier)
    first.await_end()
    assert "has reconnected" in site.qm.log()
    for each in sockets:
        each.close()
