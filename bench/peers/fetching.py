"""Fetches programs by name into build/peers, once. Nothing is installed on the system."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..broker import BenchError, Trees

JAVA_SOURCES = Path(__file__).parents[1] / "java"
MAVEN_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:2.8"

ADVICE = {
    "micromamba": "Install it as https://mamba.readthedocs.io describes",
    "mvn": "Run ./dev setup",
    "javac": "Run ./dev setup",
}


def run(*command: str | Path, folder: Path | None = None, **variables: str) -> None:
    tool = str(command[0])
    if not shutil.which(tool):
        advice = ADVICE.get(tool, "Install it")
        raise BenchError(f"{tool} is missing. {advice}, or choose other peers with --peers=NAMES.")
    environment = os.environ | variables
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise BenchError(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Gives a folder to fill, which gets its name only when that has worked."""
    print(f"Fetching {folder}", file=sys.stderr)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        unfinished = Path(scratch, folder.name)
        unfinished.mkdir()
        yield unfinished
        unfinished.rename(folder)


def from_conda(trees: Trees, package: str, series: str) -> tuple[Path, str]:
    """Gives the prefix and the exact version. A prefix cannot be renamed."""
    prefix, record = trees.peers / f"{package}-{series}", f"conda-meta/{package}-{series}.*"
    if not any(prefix.glob(record)):
        print(f"Fetching {prefix}", file=sys.stderr)
        command = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(prefix)]
        command += ["--override-channels", "--channel", "conda-forge", f"{package}={series}"]
        run(*command, MAMBA_ROOT_PREFIX=str(trees.peers / "mamba"))
    return prefix, next(prefix.glob(record)).name.split("-")[-2]


def from_debian(trees: Trees, package: str) -> Path:
    """Only unpacked, since installing a server would start it on every interface."""
    folder = trees.peers / package
    if not folder.exists():
        with filling(folder) as unfinished:
            run("apt-get", "download", package, folder=unfinished.parent)
            run("dpkg-deb", "--extract", next(unfinished.parent.glob("*.deb")), unfinished)
    return folder


def jars(trees: Trees, group: str, artifact: str, version: str) -> str:
    """The class path of a Maven artifact and all that it needs."""
    folder = trees.peers / f"{artifact}-{version}"
    if not folder.exists():
        with filling(folder) as unfinished:
            command = ["mvn", "-B", "-q", "-f", str(JAVA_SOURCES / "pom.xml")]
            command += [f"{MAVEN_PLUGIN}:copy-dependencies", "-DincludeScope=runtime"]
            command += [f"-Dwanted.group={group}", f"-Dwanted.artifact={artifact}"]
            run(*command, f"-Dwanted.version={version}", f"-DoutputDirectory={unfinished}")
    return ":".join(map(str, sorted(folder.glob("*.jar"))))


def distribution(trees: Trees, group: str, artifact: str, version: str) -> Path:
    """A program's binary archive from Maven's repository, unpacked."""
    folder = trees.peers / f"{artifact}-{version}"
    if not folder.exists():
        with filling(folder) as unfinished:
            scratch = unfinished.parent
            wanted = f"-Dartifact={group}:{artifact}:{version}:tar.gz:bin"
            command = ["mvn", "-B", "-q", f"{MAVEN_PLUGIN}:copy", wanted]
            run(*command, f"-DoutputDirectory={scratch}", folder=scratch)
            archive = next(scratch.glob("*.tar.gz"))
            run("tar", "-xf", archive, "--strip-components=1", folder=unfinished)
    return folder
