"""TLS between two queue managers."""

import shutil

import pytest
from support.network import channel_status
from support.tls import cast_in
from support.waiting import PATIENCE_SECONDS, wait_until


@pytest.fixture
def cast(tmp_path_factory):
    return cast_in(tmp_path_factory.getbasetemp())


@pytest.fixture
def link(network, cast):
    """A has the certificate CN=orders, and B has CN=QM1."""
    a = network.manager("A", "DEFINE QREMOTE(OUT) RNAME(IN) RQMNAME(B)")
    b = network.manager("B", "DEFINE QLOCAL(IN) MAXMSGL(2000000)")
    use_keys(a, cast.client_keys)
    use_keys(b, cast.server_keys)
    return network.link(a, b, both="SSLCIPH(ANY)", start=False)


def use_keys(qm, repository):
    qm.mqsc(f"ALTER QMGR SSLKEYR('{repository}')")


def ping(link, sender="", receiver=""):
    link.source.mqsc(f"ALTER CHANNEL(A.B) CHLTYPE(SDR) {sender}")
    link.target.mqsc(f"ALTER CHANNEL(A.B) CHLTYPE(RCVR) {receiver}")
    return link.source.mqsc("PING CHANNEL(A.B)", check=False)


@pytest.mark.parametrize("version", ["12", "13"])
def test_messages_cross_and_each_end_shows_the_other(link, version):
    sender = f"SSLCIPH(ANY_TLS{version}) SSLPEER('CN=QM1')"
    assert "AMQ8020I" in ping(link, sender, "SSLPEER('CN=orders')")
    link.start()
    text = "x" * 1_000_000
    link.source.quoin("put", "OUT", input=text)
    assert link.target.quoin("get", "IN", "-n", 1, "-w", int(PATIENCE_SECONDS)).strip() == text
    ends = {"CN=QM1": link.status(), "CN=orders": channel_status(link.target, "A.B")}
    for subject, status in ends.items():
        assert (status["SECPROT"], status["SSLCERTI"]) == (f"TLSV{version}", "CN=Root,O=Acme")
        assert subject in status["SSLPEER"]


def test_compression_works_inside_tls(link):
    methods = "COMPHDR(SYSTEM) COMPMSG(ZLIBFAST)"
    assert "AMQ8020I" in ping(link, methods, methods)
    link.start()
    text = "compressible " * 50_000 + "end"
    link.source.quoin("put", "OUT", input=text)
    assert link.target.quoin("get", "IN", "-n", 1, "-w", int(PATIENCE_SECONDS)).strip() == text
    assert int(link.status()["BYTSSENT"]) < len(text) / 10


def test_each_end_refuses_what_it_has_not_asked_for(link, cast, tmp_path):
    assert "AMQ9636E" in ping(link, sender="SSLPEER('CN=other')")
    assert "AMQ9636E" in ping(link, "SSLPEER(' ')", "SSLPEER('CN=other')")
    assert "AMQ9631E" in ping(link, "SSLCIPH(ANY_TLS12)", "SSLPEER(' ') SSLCIPH(ANY_TLS13)")
    assert "AMQ9631E" in ping(link, "SSLCIPH(' ')")
    assert "AMQ9631E" in ping(link, "SSLCIPH(ANY)", "SSLCIPH(' ')")

    use_keys(link.source, cast.bundle(cast.trust))
    assert "AMQ9637E" in ping(link, receiver="SSLCIPH(ANY)")
    assert "AMQ8020I" in ping(link, receiver="SSLCAUTH(OPTIONAL)")
    link.source.mqsc("REFRESH SECURITY TYPE(SSL)")  # It needs no certificate of its own.

    use_keys(link.source, cast.bundle(cast.client, cast.make_issuer("/CN=Stranger").certificate))
    assert "AMQ9665E: the TLS handshake with 127.0.0.1" in ping(link)
    use_keys(link.source, cast.bundle(cast.make("/CN=unknown"), cast.trust))
    assert "does not trust this end's certificate" in ping(link)
    link.source.wait_for_log("Ended connection to 127.0.0.1")
    use_keys(link.source, tmp_path / "missing")
    assert "AMQ9660E" in ping(link)


def test_each_end_shows_the_certificate_of_its_label(link, cast, tmp_path):
    for name, usual in {"A": cast.client_keys, "B": cast.server_keys}.items():
        (keys := tmp_path / name).mkdir()
        shutil.copy(usual, keys / f"ibmwebspheremq{name}.pem")
        (keys / "own.pem").write_text(cast.make(f"/CN=own{name}", cast.issuer).pem)
    use_keys(link.source, tmp_path / "A")
    use_keys(link.target, tmp_path / "B")
    assert "AMQ9636E" in ping(link, "SSLPEER('CN=ownB')")
    assert "AMQ9636E" in ping(link, receiver="CERTLABL('own') SSLPEER('CN=ownA')")
    assert "AMQ8020I" in ping(link, "CERTLABL('own')")


@pytest.mark.parametrize("end", ["source", "target"])
def test_a_refresh_at_either_end_has_the_channel_start_again(link, cast, end):
    qm = getattr(link, end)
    other = link.target if end == "source" else link.source
    link.start()
    use_keys(qm, cast.bundle(cast.make("/CN=renewed", cast.issuer), cast.trust))
    qm.mqsc("REFRESH SECURITY TYPE(SSL)")
    wait_until(
        lambda: "CN=renewed" in channel_status(other, "A.B").get("SSLPEER", ""),
        "the new certificate",
    )
