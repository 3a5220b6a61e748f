"""Writes the MQI's C headers into inc/."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template

from . import declarations
from .constants import constant_lines
from .names import name_lines
from .tables import Row, group_by, read_table, write_if_changed

PURPOSES = {
    "cmqc.h": "The MQI: constants, structures and verbs.",
    "cmqxc.h": "Channel definitions and exits.",
    "cmqcfc.h": "Programmable command formats (PCF).",
    "cmqbc.h": "The administration interface (MQAI): bags and their calls.",
    "cmqpsc.h": "Publish/subscribe commands in RFH2 headers.",
    "cmqstrc.h": "The names of constants, by value.",
}

FRAME = Template("""\
/* $header: $purpose
 *
 * Part of Quoin, for 64-bit Linux. Generated from the tables in its spec/ folder: do not edit.
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef $guard
#define $guard

#include <$include>

#ifdef __cplusplus
extern "C" {
#endif
$body

#ifdef __cplusplus
}
#endif

#endif /* $guard */
""")

PLATFORM = """
#if !defined(__LP64__) && !defined(_LP64)
#error "Quoin's MQI is for 64-bit programs only"
#endif

#define MQ_64_BIT
#define MQENTRY
#define MQPOINTER *"""


def rows_of(table: str, header: str) -> list[Row]:
    return [row for row in read_table(table) if row["header"] == header]


def body(header: str) -> Iterator[str]:
    if header == "cmqstrc.h":
        yield from name_lines(read_table("constant-names"), read_table("constants"))
        return
    structures = rows_of("structure-sizes", header)
    fields = group_by(read_table("structures"), "structure")
    if header == "cmqc.h":
        yield PLATFORM
    yield from constant_lines(rows_of("constants", header))
    yield from declarations.structure_types([row["structure"] for row in structures])
    if header == "cmqc.h":
        yield from declarations.elementary_types(read_table("types"))
        yield declarations.CALLBACK_TYPE
        yield from declarations.property_patterns()
    for summary in structures:
        yield from declarations.structure(summary, fields[summary["structure"]])
    for name, parameters in group_by(rows_of("functions", header), "function").items():
        yield declarations.prototype(name, parameters)


def frame(header: str, lines: Iterable[str]) -> str:
    return FRAME.substitute(
        header=header,
        purpose=PURPOSES[header],
        guard=header.removeprefix("c").removesuffix(".h").upper() + "_INCLUDED",
        include="stddef.h" if header == "cmqc.h" else "cmqc.h",
        body="\n".join(lines),
    )


def main(folder: Path) -> None:
    for header in PURPOSES:
        write_if_changed(folder / "inc" / header, frame(header, body(header)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
