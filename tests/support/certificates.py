"""Certificates, made by the `openssl` program as an administrator would make them."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

ELLIPTIC = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256")
RSA = ("-newkey", "rsa:2048")


def openssl(*arguments: object) -> str:
    result = subprocess.run(
        ["openssl", *map(str, arguments)], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


@dataclass(frozen=True)
class Holder:
    """A private key and its certificate."""

    key: Path
    certificate: Path

    @property
    def pem(self) -> str:
        return self.key.read_text() + self.certificate.read_text()

    def export(self, path: Path, password: str, *options: object) -> Path:
        """As PKCS#12."""
        files = ("-inkey", self.key, "-in", self.certificate, "-out", path)
        openssl("pkcs12", "-export", *files, "-passout", f"pass:{password}", *options)
        return path


class Workshop:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._made = 0

    def make(
        self,
        subject: str,
        issuer: Holder | None = None,
        *,
        key: tuple[str, ...] = ELLIPTIC,
        days: int = 2,
        extension: str = "basicConstraints=CA:FALSE",
    ) -> Holder:
        """`subject` is in a certificate's own order, such as /O=Acme/CN=orders."""
        stem = self._new_path()
        made = Holder(stem.with_suffix(".key"), stem.with_suffix(".crt"))
        request = ("-nodes", "-keyout", made.key, "-out", stem, "-utf8", "-subj", subject)
        openssl("req", "-new", *key, *request, "-addext", extension)
        signer = ("-CA", issuer.certificate, "-CAkey", issuer.key) if issuer else ("-key", made.key)
        terms = ("-days", days, "-set_serial", 0xA00 + self._made, "-copy_extensions", "copy")
        openssl("x509", "-req", "-in", stem, *signer, *terms, "-out", made.certificate)
        return made

    def make_issuer(self, subject: str, issuer: Holder | None = None) -> Holder:
        return self.make(subject, issuer, extension="basicConstraints=critical,CA:TRUE")

    def revocation_list(self, issuer: Holder, revoked: Holder, extension: str = "") -> str:
        index, settings = self._new_path(), self._new_path()
        index.touch()
        settings.write_text(
            f"[ca]\ndefault_ca=own\n[own]\ndatabase={index}\ndefault_md=sha256\n"
            + (f"crl_extensions=more\n[more]\n{extension}\n" if extension else "")
        )
        signer = ("ca", "-config", settings, "-cert", issuer.certificate, "-keyfile", issuer.key)
        openssl(*signer, "-revoke", revoked.certificate)
        return openssl(*signer, "-gencrl", "-crldays", 2)

    def bundle(self, *parts: Holder | Path | str) -> Path:
        """One PEM file, of keys with their certificates, other files, and text."""
        path = self._new_path().with_suffix(".pem")
        with path.open("w") as file:
            for part in parts:
                if isinstance(part, Holder):
                    file.write(part.pem)
                else:
                    file.write(part.read_text() if isinstance(part, Path) else part)
        return path

    def _new_path(self) -> Path:
        self._made += 1
        return self._folder / str(self._made)
