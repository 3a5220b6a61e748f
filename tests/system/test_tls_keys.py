"""Key repositories, as people really save them. Each is tried at both ends."""

import os
import subprocess
import textwrap

import pytest
from support.certificates import openssl
from support.tls import Site, cast_in

PASSWORD = "pässword"


@pytest.fixture
def cast(tmp_path_factory):
    return cast_in(tmp_path_factory.getbasetemp())


@pytest.fixture
def site(qm, cast):
    return Site(qm, cast)


def works(site, repository, password=""):
    site.use_keys(repository, password or " ")
    site.accepts(keys=repository, password=password, peer="CN=QM1")


def fails(site, repository, cause, password=""):
    site.use_keys(site.cast.server_keys)
    site.refuses(2381, cause, keys=repository, password=password)
    site.use_keys(repository, password or " ")
    site.refuses(2393, "its log says which")
    site.qm.wait_for_log(cause)


def keytool(*arguments):
    words = ["keytool", "-J-XX:TieredStopAtLevel=1", "-noprompt", *map(str, arguments)]
    subprocess.run(words, check=True, capture_output=True)


def test_pem_is_read_however_it_was_saved(site, cast, tmp_path):
    key, own, root = (p.read_text() for p in (cast.server.key, cast.server.certificate, cast.trust))
    whole = key + own + root
    for number, content in enumerate(
        [
            (root + own + key).encode(),
            whole.replace("\n", "\r\n").encode("utf-8-sig"),
            whole.replace("\n", "\r\n").encode("utf-16"),
            textwrap.indent(whole, "    ").encode(),
            (key.strip() + own.strip() + root.strip()).encode(),
            (key + openssl("x509", "-text", "-in", cast.server.certificate) + root).encode(),
            (openssl("pkey", "-traditional", "-in", cast.server.key) + own + root).encode(),
            (whole + whole).encode(),
        ]
    ):
        (tmp_path / f"{number}.txt").write_bytes(content)
        works(site, tmp_path / f"{number}.txt")


@pytest.mark.parametrize("style", [(), ("-traditional",)], ids=["PKCS#8", "traditional"])
def test_a_pem_key_may_be_encrypted(site, cast, style):
    key = openssl("pkey", *style, "-aes256", "-passout", f"pass:{PASSWORD}", "-in", cast.server.key)
    keys = cast.bundle(key, cast.server.certificate, cast.trust)
    works(site, keys, PASSWORD)
    fails(site, keys, "it is encrypted, and no password is set")
    fails(site, keys, "the password is wrong", "guess")
    assert PASSWORD not in site.qm.log()


def test_pkcs12_is_read_however_it_was_protected(site, cast, tmp_path):
    for name, password, options in [
        ("modern.p12", PASSWORD, ()),
        ("legacy.PFX", PASSWORD, ("-legacy",)),
        ("open.p12", "", ()),
        ("bare.p12", "", ("-keypbe", "NONE", "-certpbe", "NONE", "-nomac")),
    ]:
        store = cast.server.export(tmp_path / name, password, "-certfile", cast.trust, *options)
        works(site, store, password)
        works(site, store.with_suffix(""), password)
    fails(site, tmp_path / "modern", "no password is set")
    fails(site, tmp_path / "modern", "the password is wrong", "guess")


def test_a_store_from_keytool_has_a_key_for_each_label(site, cast, tmp_path):
    store = tmp_path / "keys.jks"
    cast.server.export(store, "secret", "-name", "ibmwebspheremqqm1", "-certfile", cast.trust)
    second = cast.client.export(tmp_path / "second.p12", "secret", "-name", "Orders")
    source = ("-srckeystore", second, "-srcstorepass", "secret")
    keytool("-importkeystore", *source, "-destkeystore", store, "-deststorepass", "secret")
    exported = cast.bundle(openssl("pkcs12", "-in", store, "-passin", "pass:secret", "-nodes"))
    site.alter("SSLPEER('CN=orders')")
    for repository, password in [(exported, ""), (store, "secret")]:
        site.use_keys(repository, password or " ")
        site.accepts(keys=repository, password=password, label="Orders", peer="CN=QM1")


def test_files_may_share_a_stem_in_the_default_place(site, cast):
    folder = site.qm.folder / "ssl"
    folder.mkdir()
    site.use_keys("/var/mqm/qmgrs/QM1/ssl/key")
    site.refuses(2393, "its log says which")
    site.qm.wait_for_log(f"there is no key repository at {folder}/key")
    openssl("pkey", "-in", cast.server.key, "-outform", "DER", "-out", folder / "key.key")
    openssl("x509", "-in", cast.server.certificate, "-outform", "DER", "-out", folder / "key.cer")
    (folder / "key.pem").write_text(cast.trust.read_text())
    (folder / "key.kdb").write_text("converted long ago")
    (folder / "key.crl").write_text("part of the key database")
    (folder / "other.pem").write_text("not ours")
    site.accepts(keys=folder / "key")


def test_a_folder_may_be_laid_out_as_in_a_container(site, cast, tmp_path):
    for label, holder in {"default": cast.server, "orders": cast.client}.items():
        hidden = tmp_path / "keys" / label / "..data"
        hidden.mkdir(parents=True)
        for name, source in {"tls.key": holder.key, "tls.crt": holder.certificate}.items():
            (hidden / name).write_text(source.read_text())
            (hidden.parent / name).symlink_to(f"..data/{name}")
    (tmp_path / "trust/0").mkdir(parents=True)
    (tmp_path / "trust/0/ca.crt").write_text(cast.trust.read_text())
    (tmp_path / "README").write_text("Keys for QM1")
    site.use_keys(tmp_path)
    site.refuses(2393, "its log says which")
    site.qm.wait_for_log("whose labels are: 'default' 'orders'")
    site.qm.mqsc("ALTER QMGR CERTLABL('default')")
    site.accepts(keys=tmp_path, label="orders", peer="CN=QM1")


def test_a_repository_that_cannot_be_used_is_explained(site, cast, tmp_path):
    def file(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    whole = cast.server_keys.read_bytes()
    fails(site, tmp_path / "absent", "there is no key repository at")
    fails(site, file("a.kdb", b"7H\x06\x02"), "a.kdb is a CMS key database")
    file("b.crl", b"7H\x06\x02")
    fails(site, file("b.kdb", b"7H\x06\x02").with_suffix(""), "b.kdb is a CMS key database")
    fails(site, file("c.jks", b"\xfe\xed\xfe\xed\0\0\0\2"), "is a Java key store")
    fails(site, file("d.pem", b"hello"), "neither PEM, DER nor PKCS#12")
    fails(site, file("e.pem", whole[:-40]), "breaks off before an END line")
    fails(site, file("f.pem", whole.replace(b"MII", b"MIX", 1)), "its PRIVATE KEY is damaged")
    fails(site, file("g.pem", bytes(5 << 20)), "is larger than 4 MiB")
    fails(site, cast.bundle(cast.client.key, cast.server.certificate), "belongs to none of")
    os.mkfifo(tmp_path / "pipe")
    fails(site, tmp_path / "pipe", "cannot read")


def test_a_weak_key_is_refused(site, cast):
    weak = cast.make("/CN=weak", cast.issuer, key=("-newkey", "rsa:1024"))
    site.refuses(2393, "key too small", keys=cast.bundle(weak, cast.trust))
