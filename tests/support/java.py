"""IBM's Java clients from Maven's repository, and our programs compiled against each."""

import hashlib
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from support.locks import sole_use_of

# These programs are short-lived, and share the cores with the server.
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]

_LIST_JARS = "org.apache.maven.plugins:maven-dependency-plugin:2.8:build-classpath"

# The two artifacts differ in their packages' names, so the tests are written once, for Jakarta.
_OLDER_PACKAGES = {
    "com.ibm.mq.jakarta.": "com.ibm.mq.",
    "com.ibm.msg.client.jakarta.": "com.ibm.msg.client.",
    "jakarta.jms": "javax.jms",
}


@dataclass(frozen=True)
class Client:
    name: str
    artifact: str
    version: str

    @property
    def properties(self) -> dict[str, str]:
        """What chooses it in a pom.xml."""
        return {"client.artifact": self.artifact, "client.version": self.version}

    def adapt(self, source: str) -> str:
        if "jakarta" not in self.artifact:
            for newer, older in _OLDER_PACKAGES.items():
                source = source.replace(newer, older)
        return source


CLIENTS = [
    Client("jakarta9", "com.ibm.mq.jakarta.client", "9.4.5.0"),
    Client("jakarta10", "com.ibm.mq.jakarta.client", "10.0.1.0"),
    Client("allclient9", "com.ibm.mq.allclient", "9.4.5.0"),
    Client("allclient10", "com.ibm.mq.allclient", "10.0.1.0"),
]


def jars_of(pom: Path, properties: Mapping[str, str], cache: Path) -> str:
    """Fetches what the pom.xml names, and returns its class path. Maven is slow to say so again."""
    settings = [f"-D{name}={value}" for name, value in properties.items()]
    listing = cache / hashlib.sha256(pom.read_bytes() + str(settings).encode()).hexdigest()
    if not (listing.exists() and all(Path(j).exists() for j in listing.read_text().split(":"))):
        unfinished = listing.with_suffix(".unfinished")
        command = ["mvn", "-B", "-q", "-f", pom, _LIST_JARS, f"-Dmdep.outputFile={unfinished}"]
        # Two Mavens that fetch the same file at once can spoil it.
        with sole_use_of(cache):
            cache.mkdir(exist_ok=True)
            subprocess.run([*command, *settings], check=True)
            unfinished.replace(listing)
    return listing.read_text()


def compile_java(sources: Iterable[Path], jars: str, output: Path, libraries: Path | None) -> str:
    """Returns the class path to run with. Warnings are errors, except those about the jars."""
    shutil.rmtree(output, ignore_errors=True)
    command = ["javac", *(f"-J{option}" for option in QUICK_START), "-encoding", "UTF-8"]
    command += ["-Xlint:all,-path,-processing,-classfile", "-Werror", "-cp", jars]
    command += ["-sourcepath", str(libraries or output), "-d", str(output), *map(str, sources)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return f"{output}:{jars}"
