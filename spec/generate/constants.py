"""The constants of a header, as C macros."""

from collections.abc import Iterator

from .tables import Row


def character(code: int) -> str:
    printable = 0x20 <= code < 0x7F and chr(code) not in "'\\"
    return f"'{chr(code)}'" if printable else f"'\\x{code:02x}'"


def characters(text: bytes) -> str:
    """A comma-separated list with no terminator: C++ lets no string literal drop its NUL."""
    return ",".join(character(code) for code in text)


def array_name(row: Row) -> str | None:
    """The name of the macro that spells a string constant as a list of characters."""
    name = row["name"]
    if name.startswith("MQNVS_"):
        return None
    if row["header"] != "cmqpsc.h":
        return f"{name}_ARRAY"
    return f"{name}A" if row["value"].startswith('"<') else f"{name}_A"


def macros(row: Row) -> Iterator[str]:
    name, value = row["name"], row["value"]
    match row["kind"]:
        case "int" | "int64":
            yield f"#define {name} ({value})" if value[0] == "-" else f"#define {name} {value}"
            return
        case "char":
            yield f"#define {name} {character(int(value, 16))}"
            return
        case "string":
            content, literal = value[1:-1].encode("ascii"), value
        case "bytes":
            content = bytes.fromhex(value)
            literal = '"' + "".join(f"\\x{code:02x}" for code in content) + '"'
        case kind:
            raise ValueError(f"{name} has the unknown kind {kind}")
    yield f"#define {name} {literal}"
    if companion := array_name(row):
        yield f"#define {companion} {characters(content)}"


def constant_lines(rows: list[Row]) -> Iterator[str]:
    """Every constant, with a blank line wherever the prefix changes."""
    previous = None
    for row in rows:
        prefix = row["name"].partition("_")[0]
        if prefix != previous:
            yield ""
        previous = prefix
        yield from macros(row)
