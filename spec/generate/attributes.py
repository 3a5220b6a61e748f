"""Writes the tables behind src/objects, from kinds.tsv, attributes.tsv and default-objects.tsv.

kinds.tsv has a row for each objects::Kind: its word, its Family, and the SYSTEM object that is the
template of new ones (`-` if none).

attributes.tsv has a row for each attribute, in the order of a display:

kinds     The kinds of object that have it.
keyword   Its MQSC word.
selector  Its MQI constant.
type      integer, enum, flag, string, name (of an object), secret, hex (bytes, as their digits),
          enum-list, string-list or name-list.
limit     An integer's range, or the most bytes in a text.
words     WORD=CONSTANT for each value that has a word. An integer takes them besides numbers.
access    name, subtype, settable, automatic, live or fixed: see Access in objects/attribute.hpp.
default   A word, a number or a text. Empty is blank.
mqi       `inquire` if MQINQ accepts the selector, and `set` if MQSET does.
effect    acts, informs, stored, dormant, refuses or reports: see Effect in objects/attribute.hpp.

default-objects.tsv has each SYSTEM object, and how it differs from those defaults (`-` if not).
A queue manager records the highest `edition` that it has been given, and gains the objects of any
higher one when it starts. So objects that join the table after a release take the next number.
"""

import json
import sys
from pathlib import Path

from .tables import Row, read_table, write_if_changed

KINDS = {row["kind"]: row for row in read_table("kinds")}
TYPES = {
    "integer": "integer",
    "enum": "choice",
    "flag": "flag",
    "string": "text",
    "name": "name",
    "secret": "secret",
    "enum-list": "choice_list",
    "string-list": "text_list",
    "name-list": "name_list",
    "hex": "hexadecimal",
}
TEXT_TYPES = {"string", "name", "secret", "string-list", "name-list", "hex"}

Constants = dict[str, int]

# For the attributes that IBM MQ does not have. The C++ that uses a selector has it too.
OWN_CONSTANTS: Constants = {
    "QUOIN_SEGMENT": 1990,
    "QUOIN_LAST_ERROR": 3990,
    "QUOIN_NO": 0,
    "QUOIN_YES": 1,
}


def words_of(row: Row, constants: Constants) -> dict[str, int]:
    pairs = (pair.split("=") for pair in row["words"].split())
    return {word: constants[constant] for word, constant in pairs}


def range_of(row: Row) -> tuple[int, int]:
    if row["type"] != "integer":
        return 0, 0
    least, most = (row["limit"] or "0..2147483647").split("..")
    return int(least), int(most)


def literal(row: Row, spelling: str, constants: Constants) -> str:
    """Return the C++ Literal for a value of this attribute. One that it cannot take is an error."""
    words = words_of(row, constants)
    least, most = range_of(row)
    items = spelling.split(",") if row["type"] == "name-list" else [spelling]
    if row["type"] in TEXT_TYPES and max(map(len, items)) <= int(row["limit"]):
        return f"{{.text = {json.dumps(spelling)}}}"
    if spelling in words:
        return f"{{.number = {words[spelling]}}}"
    if row["type"] == "integer" and least <= int(spelling) <= most:
        return f"{{.number = {spelling}}}"
    raise ValueError(f"{row['keyword']} cannot be {spelling!r}")


def attribute(row: Row, words_name: str, constants: Constants) -> str:
    least, most = range_of(row)
    calls = row["mqi"].split()
    fields = {
        "keyword": json.dumps(row["keyword"]),
        "selector": constants[row["selector"]],
        "length": row["limit"] if row["type"] in TEXT_TYPES else 0,
        "inquirable": json.dumps("inquire" in calls),
        "settable_by_application": json.dumps("set" in calls),
        "type": f"Type::{TYPES[row['type']]}",
        "access": f"Access::{row['access']}",
        "effect": f"Effect::{row['effect']}",
        "minimum": least,
        "maximum": most,
        "words": words_name,
        "initial": literal(row, row["default"], constants),
    }
    return "    {" + ", ".join(f".{name} = {value}" for name, value in fields.items()) + "},"


def rows_by_kind() -> dict[str, list[Row]]:
    kinds: dict[str, list[Row]] = {kind: [] for kind in KINDS}
    for row in read_table("attributes"):
        for kind in row["kinds"].split():
            for column in ("keyword", "selector"):
                if any(row[column] == earlier[column] for earlier in kinds[kind]):
                    raise ValueError(f"{kind} has {row[column]} twice")
            kinds[kind].append(row)
    return {kind: rows for kind, rows in kinds.items() if rows}


def kind_table(kind: Row) -> str:
    name, template = kind["enumerator"], kind["template"].strip("-")
    words = f'"{kind["kind"]}", "{template}"'
    return f"    {{Kind::{name}, Family::{kind['family']}, {words}, {name}_attributes}},"


def attribute_table(kinds: dict[str, list[Row]], constants: Constants) -> list[str]:
    word_lists = {"": "{}"}
    declarations = []
    tables = []
    for kind, rows in kinds.items():
        tables.append(f"constexpr Attribute {KINDS[kind]['enumerator']}_attributes[] = {{")
        for row in rows:
            if row["words"] not in word_lists:
                name = word_lists[row["words"]] = f"words_{len(word_lists)}"
                words = words_of(row, constants).items()
                items = ", ".join(f'{{"{word}", {number}}}' for word, number in words)
                declarations.append(f"constexpr Word {name}[] = {{{items}}};")
            tables.append(attribute(row, word_lists[row["words"]], constants))
        tables.append("};")
    tables += ["constexpr KindTable tables[] = {", *(kind_table(KINDS[k]) for k in kinds), "};"]
    highest = max(constants[row["selector"]] for rows in kinds.values() for row in rows)
    return [f"constexpr Selector highest_selector = {highest};", *declarations, *tables]


def setting(text: str, rows: list[Row], constants: Constants) -> str:
    """Return the C++ Setting for `KEYWORD(value)` or a flag."""
    keyword, _, value = text.removesuffix(")").partition("(")
    for row in rows:
        spellings = words_of(row, constants) if row["type"] == "flag" else [row["keyword"]]
        if keyword in spellings:
            return f"{{{constants[row['selector']]}, {literal(row, value or keyword, constants)}}}"
    raise ValueError(f"no attribute for {text}")


def object_table(kinds: dict[str, list[Row]], constants: Constants) -> list[str]:
    declarations = []
    table = []
    for number, row in enumerate(read_table("default-objects")):
        name = "{}"
        if row["settings"] != "-":
            name = f"settings_{number}"
            items = (
                setting(text, kinds[row["kind"]], constants) for text in row["settings"].split()
            )
            declarations.append(f"constexpr Setting {name}[] = {{{', '.join(items)}}};")
        kind = KINDS[row["kind"]]["enumerator"]
        table.append(f'    {{Kind::{kind}, "{row["name"]}", {row["edition"]}, {name}}},')
    return [*declarations, "constexpr SystemObject system_objects[] = {", *table, "};"]


def main(folder: Path) -> None:
    integers = (row for row in read_table("constants") if row["kind"] == "int")
    constants = {row["name"]: int(row["value"]) for row in integers} | OWN_CONSTANTS
    kinds = rows_by_kind()
    for name, lines in (
        ("attributes", attribute_table(kinds, constants)),
        ("default-objects", object_table(kinds, constants)),
    ):
        text = "\n".join([f"// Generated from spec/{name}.tsv: do not edit.", *lines, ""])
        write_if_changed(folder / f"src/spec/{name.replace('-', '_')}.inc", text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
