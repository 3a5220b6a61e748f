"""Writes a command's manual page, in roff."""

import itertools
import os
import time
from collections.abc import Iterator

from manual.commands import Command, Row

# Quotes and dashes must stay ASCII, or an example could not be pasted.
ESCAPES = str.maketrans(
    {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "~": r"\(ti", "^": r"\(ha"}
)


def escaped(text: str) -> str:
    return (r"\&" if text.startswith(".") else "") + text.translate(ESCAPES)


def term(row: Row) -> str:
    names = row.flags or [row.term.split()[0]]
    bold = ", ".join(rf"\fB{escaped(name)}\fR" for name in names)
    values = "".join(rf" \fI{escaped(value)}\fR" for value in row.values)
    return bold + values + (" (required)" if row.term.endswith(" REQUIRED") else "")


def table(title: str, rows: list[Row]) -> Iterator[str]:
    if rows:
        yield f".SH {title}"
    for row in rows:
        yield from (".TP", term(row), escaped(row.text) or r"\&")


def paragraph(lines: list[str]) -> Iterator[str]:
    """Indented lines are examples or tables, and keep their shape."""
    yield ".PP"
    for is_indented, run in itertools.groupby(lines, lambda line: line.startswith(" ")):
        text = map(escaped, run)
        yield from (".EX", *text, ".EE") if is_indented else text


def relatives(command: Command, commands: list[Command]) -> list[str]:
    if command.words == ("quoin",):
        return [other.page for other in commands if other is not command]
    children = [other.page for other in commands if other.words[:-1] == command.words]
    return ["-".join(command.words[:-1]) or "quoin", *children]


def page(command: Command, commands: list[Command], version: str) -> str:
    date = time.gmtime(int(os.environ.get("SOURCE_DATE_EPOCH", time.time())))
    title = escaped(command.page.upper())
    lines = [
        f'.TH {title} 1 {time.strftime("%Y-%m-%d", date)} "{version}" "Quoin Manual"',
        ".nh",
        ".ad l",
        ".SH NAME",
        rf"{escaped(command.page)} \- {escaped(command.summary)}",
        ".SH SYNOPSIS",
        escaped(command.usage),
        *table("ARGUMENTS", command.arguments),
        *table("OPTIONS", command.options),
        *table("COMMANDS", command.subcommands),
        *([".SH DESCRIPTION"] if command.paragraphs else []),
        *(line for each in command.paragraphs for line in paragraph(each)),
        ".SH SEE ALSO",
        ",\n".join(rf"\fB{escaped(name)}\fR(1)" for name in relatives(command, commands)),
    ]
    return "\n".join(lines) + "\n"
