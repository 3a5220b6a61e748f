"""The types, structures, initialisers and prototypes of a header, as C89."""

import re
from collections.abc import Iterator

from .constants import characters
from .tables import Row

# Types that programs use although no structure or verb does: name, C type, array length.
FURTHER_TYPES = [
    ("MQULONG", "unsigned int", ""),
    ("MQINT8", "signed char", ""),
    ("MQUINT8", "unsigned char", ""),
    ("MQINT16", "short", ""),
    ("MQUINT16", "unsigned short", ""),
    ("MQINT32", "MQLONG", ""),
    ("MQUINT32", "MQULONG", ""),
    ("MQUINT64", "unsigned long", ""),
    ("MQFLOAT32", "float", ""),
    ("MQFLOAT64", "double", ""),
    ("MQCHAR16", "MQCHAR", "16"),
    ("MQCHAR20", "MQCHAR", "20"),
    ("MQCHAR264", "MQCHAR", "264"),
]

CALLBACK_TYPE = """
/* What MQCB registers in MQCBD.CallbackFunction. */
typedef void MQENTRY MQCB_FUNCTION(
    MQHCONN Hconn,
    PMQVOID pMsgDesc,
    PMQVOID pGetMsgOpts,
    PMQVOID pBuffer,
    PMQCBC pContext);
typedef MQCB_FUNCTION *PMQCB_FUNCTION;"""

# MQCHARV initialisers for MQINQMP's name, which are neither constants nor a structure's default.
PROPERTY_PATTERNS = {"MQPROP_INQUIRE_ALL": "%", "MQPROP_INQUIRE_ALL_USR": "usr.%"}


def declarator(name: str, array_length: str) -> str:
    return f"{name}[{array_length}]" if array_length else name


def typedefs(name: str, c_type: str, array_length: str = "") -> Iterator[str]:
    """A type with its pointer and pointer-to-pointer companions."""
    yield f"typedef {c_type} {declarator(name, array_length)};"
    yield f"typedef {name} *P{name};"
    if not name.startswith("P"):
        yield f"typedef P{name} *PP{name};"


def elementary_types(rows: list[Row]) -> Iterator[str]:
    """The types of cmqc.h. Pointers to a named type come with that type, and are skipped here."""
    yield ""
    for row in rows:
        if row["c_type"] != row["name"].removeprefix("P") + " *":
            yield from typedefs(row["name"], row["c_type"], row["array_length"])
    for name, c_type, array_length in FURTHER_TYPES:
        yield from typedefs(name, c_type, array_length)


def property_patterns() -> Iterator[str]:
    yield ""
    for name, pattern in PROPERTY_PATTERNS.items():
        yield f'#define {name} (MQPTR)(char *)"{pattern}", 0, 0, {len(pattern)}, MQCCSI_APPL'


def structure_types(names: list[str]) -> Iterator[str]:
    yield ""
    for name in names:
        yield from typedefs(name, f"struct tag{name}")


def initialiser(default: str) -> str:
    """Turn the table's notation for a default into an initialiser that C and C++ both accept."""

    def spell(match: re.Match[str]) -> str:
        text = match[1]
        return "{" + characters(text.encode("ascii")) + "}" if text else "{0}"

    return re.sub(r'"([^"]*)"|\bzeros\b', spell, default)


def default_macro(name: str, defaults: list[str]) -> Iterator[str]:
    values = ", \\\n    ".join(initialiser(default) for default in defaults)
    yield f"\n#define {name} \\\n    {values}"


def structure(summary: Row, fields: list[Row]) -> Iterator[str]:
    name = summary["structure"]
    yield f"\nstruct tag{name} {{"
    version = fields[0]["since_version"]
    for field in fields:
        if field["since_version"] != version:
            version = field["since_version"]
            yield f"    /* From version {version} */"
        yield f"    {field['c_type']} {declarator(field['field'], field['array_length'])};"
    yield "};"
    if macro := summary["initialiser_macro"]:
        yield from default_macro(macro, [field["default"] for field in fields])
    if any(field["default_client_conn"] for field in fields):
        defaults = [field["default_client_conn"] for field in fields]
        yield from default_macro(f"{name}_CLIENT_CONN_DEFAULT", defaults)


def prototype(name: str, parameters: list[Row]) -> str:
    listed = ",\n    ".join(f"{row['c_type']} {row['parameter']}" for row in parameters)
    return f"\nvoid MQENTRY {name}(\n    {listed});"
