"""Checks that each folder of src/ keeps to its row in src/layers.txt."""

import re
from collections.abc import Iterator
from pathlib import Path

from .sources import C_FAMILY, includes

Graph = dict[str, set[str]]

IMPURE_HEADER = re.compile(
    r"cstdio|stdio\.h|iostream|fstream|filesystem|ctime|time\.h|csignal|signal\.h"
    r"|thread|mutex|shared_mutex|condition_variable|future|semaphore|latch|barrier|pthread\.h"
    r"|unistd\.h|fcntl\.h|poll\.h|netdb\.h|dirent\.h|(sys|linux|netinet|arpa|spdlog)/.*"
    r"|absl/(synchronization/.*|time/clock\.h)|fmt/os\.h"
)
# <chrono> and <random> are needed for their types, so their impure parts are caught by name.
IMPURE_CALL = re.compile(r"\b(?:\w*_clock|\w*Clock)::now\b|\brandom_device\b")

# Headers that are slow to compile, and the one folder that may include each.
CONFINED = {"boost/asio": "net", "boost/beast": "net", "CLI/": "cli"}


def read_layers(source: Path) -> tuple[Graph, set[str]]:
    """What each folder may use directly, and which folders are pure."""
    lines = (source / "layers.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split() for line in lines if line.strip() and not line.startswith("#")]
    return {row[0]: set(row[2:]) for row in rows}, {row[0] for row in rows if row[1] == "pure"}


def declared_uses(folder: Path, folders: set[str]) -> set[str]:
    """The folders that a CMakeLists.txt links, after USES or as quoin_NAME."""
    lists = folder / "CMakeLists.txt"
    text = re.sub(r"#.*", "", lists.read_text(encoding="utf-8")) if lists.exists() else ""
    words = " ".join(re.findall(r"\bUSES\b(.*?)(?:\bLINKS\b|\))", text, re.DOTALL)).split()
    return {*words, *re.findall(r"\bquoin_(\w+)", text)} & folders


def reachable(graph: Graph, start: str) -> set[str]:
    found, pending = {start}, [start]
    while pending:
        fresh = graph.get(pending.pop(), set()) - found
        found |= fresh
        pending.extend(fresh)
    return found


def include_faults(path: Path, name: str, forbidden: set[str]) -> Iterator[str]:
    for header in includes(path):
        if header.startswith("../"):
            yield f"{path}: name {header} from src/, not from this file"
        if "/" in header and header.partition("/")[0] in forbidden:
            yield f"{path}: includes {header}, which USES in its CMakeLists.txt does not reach"
        for prefix, owner in CONFINED.items():
            if header.startswith(prefix) and name != owner:
                yield f"{path}: only src/{owner} may include {header}"


def purity_faults(path: Path) -> Iterator[str]:
    code = re.sub(r"//.*", "", path.read_text(encoding="utf-8"))
    for use in [*filter(IMPURE_HEADER.fullmatch, includes(path)), *IMPURE_CALL.findall(code)]:
        yield f"{path}: uses {use}, but this folder may not touch I/O, clocks or threads"


def faults(folder: Path) -> Iterator[str]:
    """What is wrong with one folder of src/."""
    source, name = folder.parent, folder.name
    allowed, pure = read_layers(source)
    if name not in allowed:
        yield f"{folder}: has no row in src/layers.txt"
        return
    folders = {path.name for path in source.iterdir() if path.is_dir()}
    declared = {each: declared_uses(source / each, folders) for each in folders}
    for used in sorted(declared[name] - reachable(allowed, name)):
        yield f"{folder}/CMakeLists.txt: src/layers.txt does not let it use {used}"
    forbidden = folders - reachable(declared, name)
    for path in sorted(folder.rglob("*")):
        if path.suffix in C_FAMILY:
            yield from include_faults(path, name, forbidden)
            if name in pure:
                yield from purity_faults(path)
