"""TLS between our own library and the queue manager: what each end asks of the other."""

import json
import ssl
from pathlib import Path

import pytest
from support.tls import CHANNEL, Site, cast_in

PLAIN = {"channel": "DEV.APP.SVRCONN", "cipher": ""}
SUBJECT = 'CN=orders,OU=Large,OU=Small,O="Acme, Ltd",C=GB'
TLS13 = [
    "TLS_AES_128_GCM_SHA256",
    "TLS_AES_256_GCM_SHA384",
    "TLS_CHACHA20_POLY1305_SHA256",
    "TLS_AES_128_CCM_SHA256",
    "TLS_AES_128_CCM_8_SHA256",
]
ENDINGS = ["128_CBC_SHA256", "256_CBC_SHA384", "128_GCM_SHA256", "256_GCM_SHA384"]
STATIC = ["128_CBC_SHA256", "256_CBC_SHA256", "128_GCM_SHA256", "256_GCM_SHA384"]
each_version = pytest.mark.parametrize("cipher", ["ANY_TLS12", "ANY_TLS13"])


@pytest.fixture
def cast(tmp_path_factory):
    return cast_in(tmp_path_factory.getbasetemp())


@pytest.fixture
def site(qm, cast):
    return Site(qm, cast)


def test_both_kinds_of_client_share_a_port_and_only_tls_loads_openssl(site):
    def server_has_openssl():
        return "libssl" in Path(f"/proc/{site.qm.pid}/maps").read_text()

    plain = site.connect(**PLAIN)
    assert (plain.reason, plain.loaded_openssl, server_has_openssl()) == (0, False, False)
    secure = site.connect()
    assert (secure.reason, secure.loaded_openssl, server_has_openssl()) == (0, True, True)


def test_every_named_cipher_works(site, cast):
    def check(names):
        for name in names:
            site.alter(f"SSLCIPH({name})")
            site.accepts(cipher=name)
            site.accepts(cipher="ANY")

    check(TLS13 + [f"ECDHE_RSA_AES_{each}" for each in ENDINGS])
    check(f"TLS_RSA_WITH_AES_{each}" for each in STATIC)
    site.use_keys(cast.bundle(cast.make("/CN=QM1", cast.issuer), cast.trust))
    check(f"ECDHE_ECDSA_AES_{each}" for each in ENDINGS)
    site.refuses(2393, "suits the CipherSpec", cipher="ECDHE_RSA_AES_128_GCM_SHA256")
    site.qm.wait_for_log("suits the kind of key, RSA or ECDSA")


def test_the_ends_must_agree_on_a_cipher(site):
    for alias, versions in {
        "ANY": (12, 13),
        "ANY_TLS12": (12,),
        "ANY_TLS12_OR_HIGHER": (12, 13),
        "ANY_TLS13": (13,),
        "ANY_TLS13_OR_HIGHER": (13,),
    }.items():
        site.alter(f"SSLCIPH({alias})")
        for version in (12, 13):
            ending = site.connect(cipher=f"ANY_TLS{version}")
            assert ending.reason == (0 if version in versions else 2393), (alias, version)
    site.alter(f"SSLCIPH({TLS13[0]})")
    site.refuses(2393, f"the client uses {TLS13[1]} in TLS 1.3", cipher=TLS13[1])
    site.refuses(2393, "the client did not use TLS", cipher="")
    site.refuses(2393, "the channel has no SSLCIPH", channel="DEV.APP.SVRCONN")


def test_an_obsolete_or_unknown_cipher_is_refused_with_the_cause(site):
    for name, cause in {
        "TLS_RSA_WITH_NULL_SHA256": "does not encrypt",
        "RC4_SHA_US": "RC4 are broken",
        "TRIPLE_DES_SHA_US": "Triple DES are broken",
        "ECDHE_RSA_3DES_EDE_CBC_SHA256": "Triple DES are broken",
        "TLS_RSA_WITH_AES_128_CBC_SHA": "TLS 1.0",
        "ANY_TLS12_OR_HIHGER": "the nearest is ANY_TLS12_OR_HIGHER",
    }.items():
        answer = site.alter(f"SSLCIPH({name})", check=False)
        assert "AMQ8242E" in answer
        assert cause in answer
        site.refuses(2393, cause, cipher=name)


@each_version
def test_long_messages_pass_whole_to_gets_and_callbacks(site, cipher):
    size = 20_000_000
    site.qm.mqsc(f"ALTER QMGR MAXMSGL({size})\nALTER QLOCAL(DEV.QUEUE.1) MAXMSGL({size})")
    site.alter(f"MAXMSGL({size})")
    site.accepts(cipher=cipher, size=size)
    for size in (0, 16_000, 1_000_000):
        site.accepts(cipher=cipher, size=size, consume=1)


def test_keys_are_renewed_only_where_that_can_be_done(site):
    site.accepts(reset=1, size=1_000_000)
    site.accepts({"MQSSLRESET": 40_000}, size=1_000_000, consume=1)
    site.refuses(2409, "needs TLS 1.3", reset=40_000, cipher="ANY_TLS12")
    site.refuses(2409, "outside the range", reset=-1)
    site.refuses(2409, "outside the range", {"MQSSLRESET": "often"})


@each_version
def test_a_channel_may_need_a_certificate(site, cast, cipher):
    site.refuses(
        2393, "SSLCAUTH(REQUIRED), and the client showed no", cipher=cipher, keys=cast.trust
    )
    site.alter("SSLCAUTH(OPTIONAL)")
    site.accepts(cipher=cipher, keys=cast.trust)
    site.alter("SSLPEER('CN=*')")
    site.refuses(2393, "SSLPEER set, and the client showed no", cipher=cipher, keys=cast.trust)


@each_version
def test_each_end_refuses_a_bad_certificate(site, cast, cipher):
    site.alter("SSLCAUTH(OPTIONAL)")
    impostor = cast.make_issuer("/O=Acme/CN=Root")
    forged = cast.make("/CN=genuine", cast.issuer)
    genuine = ssl.PEM_cert_to_DER_cert(forged.certificate.read_text())
    forged.certificate.write_text(ssl.DER_cert_to_PEM_cert(genuine.replace(b"genuine", b"forgery")))
    revoked = cast.make("/CN=revoked", cast.issuer)
    trust = cast.bundle(cast.trust, cast.revocation_list(cast.issuer, revoked))
    for holder, reason, cause in [
        (cast.make("/CN=a", cast.make_issuer("/CN=Other")), 2393, "of its issuer, 'CN=Other'"),
        (cast.make("/CN=b"), 2393, "'CN=b', is not trusted: it is self-signed"),
        (cast.make("/CN=c", cast.issuer, days=-1), 2393, "'CN=c', has expired"),
        (cast.make("/CN=d", impostor), 2393, "'CN=d', is not trusted"),
        (forged, 2393, "'CN=forgery', is not accepted: certificate signature failure"),
        (
            cast.make("/CN=e", cast.issuer, extension="extendedKeyUsage=codeSigning"),
            2393,
            "'CN=e', is not for this use",
        ),
        (revoked, 2401, "'CN=revoked', has been revoked"),
    ]:
        bad = cast.bundle(holder, cast.trust)
        site.use_keys(bad)
        site.refuses(reason, cause, cipher=cipher, keys=trust)
        site.use_keys(cast.bundle(cast.server, trust))
        site.refuses(2393, "does not accept this client's certificate", cipher=cipher, keys=bad)
        site.qm.wait_for_log(cause)
        site.accepts(cipher=cipher)
    site.qm.wait_for_log("the client does not accept the queue manager's certificate")


def test_a_chain_must_reach_a_trusted_root(site, cast):
    middle = cast.make_issuer("/CN=Middle", cast.issuer)
    holder = cast.make("/CN=far", middle)
    whole = cast.bundle(cast.trust, holder, middle.certificate)
    site.accepts(keys=whole)
    site.use_keys(whole)
    site.accepts()
    site.refuses(2393, "lacks the certificate of its issuer, 'CN=Root", keys=middle.certificate)
    site.use_keys(cast.bundle(cast.make("/CN=QM1", cast.client), cast.client.certificate))
    site.refuses(2393, "depends on that of 'CN=orders")


def test_the_strict_policy_wants_what_rfc_5280_does(site):
    site.refuses(2393, "is not accepted", policy=1)
    site.refuses(2393, "is not accepted", {"MQCERTVPOL": "rfc5280"})
    site.qm.mqsc("ALTER QMGR CERTVPOL(RFC5280)")
    site.refuses(2393, "does not accept this client's certificate")


def test_sslpeer_follows_ibms_rules(site, cast):
    for pattern in [
        SUBJECT,
        "C=gb ; cn=ORDERS",
        "CN=ord*,O=*ltd,OU=*ARG*",
        r"O=Acme\, Ltd",
        "OU=Large",
        "OU=*,OU=Small",
        "SERIALNUMBER=0A:03,CN=orders",
        "SERIALNUMBER=a03",
    ]:
        site.alter(f"SSLPEER('{pattern}')")
        site.accepts()
    for pattern in [
        "CN=order",
        "CN=o*s",
        r"CN=orders\*",
        'CN=" orders"',
        "OU=Small",
        "OU=Small,OU=Large",
        "OU=*,OU=*,OU=*",
        "CN=orders,L=*",
        "SERIALNUMBER=0A:30",
    ]:
        site.alter(f"SSLPEER('{pattern}')")
        site.refuses(2059, f"'{SUBJECT}' with serial number 0A:03, does not match")
    site.alter("SSLPEER('CN=orders')")
    for other in ["/CN=orders/CN=x", "/CN=x/CN=orders", "/O=x,CN=orders"]:
        keys = cast.bundle(cast.make(other, cast.issuer), cast.trust)
        site.refuses(2059, "does not match", keys=keys)


def test_a_malformed_sslpeer_is_refused_at_both_ends(site):
    for pattern, cause in {
        "O=Acme, Ltd": "needs double quotes",
        'CN="orders': "not closed",
        'CN="a"b': "a comma must follow",
        "CN=a,CN=b": "CN is given twice",
        "NAME=a": "not one of the attribute types",
        "CN=": "has no value",
    }.items():
        assert cause in site.alter(f"SSLPEER('{pattern}')", check=False)
        site.refuses(2399, cause, peer=pattern)


def test_the_client_checks_the_queue_managers_name(site):
    site.accepts(peer="CN=QM*,O=Acme")
    site.refuses(2398, "'CN=QM1,O=Acme', does not match", peer="CN=QM2")


def test_labels_choose_each_ends_certificate(site, cast, tmp_path):
    (tmp_path / "ibmwebspheremqqm1.pem").write_text(cast.server.pem)
    (tmp_path / "payments.pem").write_text(cast.make("/CN=payments", cast.issuer).pem)
    (tmp_path / "root.crt").write_text(cast.trust.read_text())
    site.use_keys(tmp_path)
    site.accepts(peer="CN=QM1")
    site.qm.mqsc("ALTER QMGR CERTLABL('payments')")
    site.accepts(peer="CN=payments")
    site.alter("CERTLABL('CN=QM1,O=Acme') SSLPEER('CN=payments')")
    site.accepts(peer="CN=QM1", keys=tmp_path, label="payments")
    site.accepts({"MQCERTLABL": "PAYMENTS"}, keys=tmp_path)
    site.accepts({"MQCERTLABL": "x"}, keys=tmp_path, label="y", channel_label="payments")
    site.refuses(2393, "showed no certificate", keys=tmp_path)
    site.refuses(2393, "labels are: 'ibmwebspheremqqm1' 'payments'", keys=tmp_path, label="absent")
    site.alter("CERTLABL('absent')")
    site.refuses(2393, "has no certificate for the channel")
    site.qm.wait_for_log("the label 'absent' picks out no certificate")


def test_the_environment_stands_in_for_the_mqsco(site, cast, tmp_path):
    store = cast.client.export(tmp_path / "key.p12", "open sesame ")
    variables = {"MQSSLKEYR": tmp_path / "key", "MQKEYRPWD": "open sesame "}
    site.refuses(2393, "is not in the key repository", variables, keys="")
    site.accepts(variables | {"MQSSLTRUSTSTORE": cast.trust}, keys="")
    overruled = {"MQSSLKEYR": "absent", "MQKEYRPWD": "wrong", "MQSSLTRUSTSTORE": cast.trust}
    site.accepts(overruled, keys=store, password="open sesame ")
    site.refuses(2381, "set MQSSLKEYR", keys="")
    site.refuses(2381, "runmqicred", password="<MQI>!2!abc")


def test_a_channel_table_and_mqclient_ini_need_no_change_to_a_program(site, cast, tmp_path):
    site.use_keys(cast.bundle(cast.server, cast.client, cast.trust))
    site.qm.mqsc("ALTER QMGR CERTLABL('CN=QM1,O=Acme')")
    place = {"connection": [{"host": "127.0.0.1", "port": site.qm.port}], "queueManager": "QM1"}
    security = {"cipherSpecification": "ANY_TLS13", "certificatePeerName": "O=Acme*"}
    channel = {"name": CHANNEL, "type": "clientConnection", "clientConnection": place}
    table, settings = tmp_path / "ccdt.json", tmp_path / "mqclient.ini"
    table.write_text(json.dumps({"channel": [channel | {"transmissionSecurity": security}]}))
    environment = site.qm.client_env() | {"MQCCDTURL": str(table), "MQCLNTCF": str(settings)}
    environment |= {"MQSERVER": "", "MQ_CONNECT_TYPE": "CLIENT"}

    def complaint(line):
        settings.write_text(f"SSL:\n  SSLKeyRepository={cast.client_keys}\n  {line}\n")
        put = ("quoin", "put", "-m", "QM1", "DEV.QUEUE.1", "text")
        return site.qm.run(*put, env=environment, check=False).stderr

    assert not complaint("OutboundSNI=HOSTNAME")
    site.alter(f"CERTLABL('{SUBJECT}')")
    assert "its handshake did not name the channel" in complaint("OutboundSNI=HOSTNAME")
    assert not complaint("OCSPCheckExtensions=NO")
    for key in ("OCSPCheckExtensions=YES", "AllowedCipherSpecs=ANY", "MinimumRSAKeySize=4096"):
        assert f"{key.partition('=')[0]} asks for a protection" in complaint(key)
    assert site.qm.depth("DEV.QUEUE.1") == 2


def test_a_protection_that_is_lacking_is_never_ignored(site):
    site.refuses(2393, "FIPS", fips=1)
    site.refuses(2393, "FIPS", {"MQSSLFIPS": "yes"})
    site.refuses(2592, "Suite B", suite_b=2)
    site.refuses(2592, "Suite B", {"MQSUITEB": "128_BIT"})
    site.refuses(2382, "hardware", hardware="GSK_PKCS11=x")
    site.refuses(2383, "revocation", records=1)
    site.refuses(2593, "always verifies", policy=2)
    for promise, remedy in {
        "SSLFIPS(YES)": "SSLFIPS(NO)",
        "SUITEB(128_BIT)": "SUITEB(NONE)",
        "SSLCRLNL(LISTS)": "SSLCRLNL(' ')",
        "SSLCRYP('GSK_PKCS11=x')": "SSLCRYP(' ')",
    }.items():
        site.qm.mqsc(f"ALTER QMGR {promise}")
        site.refuses(2393, f"ALTER QMGR {remedy}")
        site.accepts(**PLAIN)
        site.qm.mqsc(f"ALTER QMGR {remedy}")
        site.accepts()


def test_a_refresh_takes_new_keys_and_ends_only_tls_channels(site, cast):
    keys = cast.bundle(cast.server, cast.trust)
    site.use_keys(keys)
    with site.held_connection() as secure, site.held_connection(**PLAIN) as plain:
        keys.write_text(cast.make("/CN=renewed", cast.issuer).pem + cast.trust.read_text())
        site.qm.mqsc("REFRESH SECURITY")
        site.accepts(peer="CN=QM1")
        site.qm.mqsc("REFRESH SECURITY TYPE(SSL)")
        site.qm.wait_for_log(f"Ended channel {CHANNEL}")
        site.accepts(peer="CN=renewed")
        assert (secure(), plain()) == (2009, 0)


def test_a_refresh_that_fails_changes_nothing(site, cast):
    keys = cast.bundle(cast.server, cast.trust)
    site.use_keys(keys)
    with site.held_connection() as secure:
        for content, cause in [("", "it is empty"), (cast.trust.read_text(), "no private key")]:
            keys.write_text(content)
            answer = site.qm.mqsc("REFRESH SECURITY(*) TYPE(SSL)", check=False)
            assert "Nothing has changed" in answer
            assert cause in answer
            site.accepts()
        assert secure() == 0
    site.alter("SSLCIPH(' ')")
    site.qm.mqsc("REFRESH SECURITY TYPE(SSL)")
