"""Reads `--help`, in both of its layouts: that of `quoin`, and that of IBM's commands."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# Each layout begins the explanations of its rows in one column.
QUOIN_COLUMN, IBM_COLUMN = 30, 19


@dataclass
class Row:
    term: str
    """Such as `-m,--manager NAME`, `QUEUE REQUIRED` or `serve`."""
    text: str

    @property
    def flags(self) -> list[str]:
        return self.term.split()[0].split(",") if self.term.startswith("-") else []

    @property
    def values(self) -> list[str]:
        return [word for word in self.term.split()[1:] if word != "REQUIRED"]


@dataclass
class Command:
    words: tuple[str, ...]
    summary: str
    usage: str
    options: list[Row] = field(default_factory=list)
    arguments: list[Row] = field(default_factory=list)
    subcommands: list[Row] = field(default_factory=list)
    paragraphs: list[list[str]] = field(default_factory=list)

    @property
    def page(self) -> str:
        return "-".join(self.words)


def read_rows(lines: list[str], column: int) -> list[Row]:
    rows: list[Row] = []
    for line in lines:
        if not line[:column].strip():
            rows[-1].text = f"{rows[-1].text} {line.strip()}".strip()
        elif line[column - 1 : column] == " " and line[column : column + 1].strip():
            rows.append(Row(line[:column].strip(), line[column:]))
        else:  # The term is too long for its column, or has no explanation.
            rows.append(Row(line.strip(), ""))
    return rows


def parse(words: tuple[str, ...], text: str) -> Command:
    head, *blocks = re.split(r"\n\n+", text.strip())
    summary, found, usage = head.partition("\nUsage: ")
    if not found:
        raise ValueError(f"the help of '{' '.join(words)}' has no line that begins 'Usage:'")
    command = Command(words, " ".join(summary.split()), " ".join(usage.split()))
    for place, block in enumerate(blocks):
        heading, *rest = lines = block.splitlines()
        rows = []
        if heading == "Subcommands:" or heading.startswith("IBM's control commands"):
            command.subcommands += read_rows(rest, QUOIN_COLUMN)
        elif heading in ("Options:", "Positionals:"):
            rows = read_rows(rest, QUOIN_COLUMN)
        elif place == 0 and heading.startswith("  "):
            rows = read_rows(lines, IBM_COLUMN)
        else:
            command.paragraphs.append(lines)
        for row in rows:
            (command.options if row.flags else command.arguments).append(row)
    return command


def read_commands(folder: Path) -> list[Command]:
    """Every program in the folder, and every subcommand that is not also one of those."""
    programs = sorted(path.name for path in folder.iterdir())

    def read(*words: str) -> Iterator[Command]:
        text = subprocess.check_output([folder / words[0], *words[1:], "--help"], encoding="utf-8")
        command = parse(words, text)
        yield command
        for row in command.subcommands:
            if row.term not in programs:
                yield from read(*words, row.term)

    return [command for program in programs for command in read(program)]
