"""The body of cmqstrc.h: functions and arrays that give the names of constants."""

from collections.abc import Iterator

from .tables import Row, group_by

# Programs either include this header in several files, or include it in one and declare the
# functions in the rest. Weak definitions link both ways.
PREAMBLE = """
#if defined(__GNUC__)
#define QUOIN_MQSTR_WEAK __attribute__((weak))
#define QUOIN_MQSTR_UNUSED __attribute__((unused))
#else
#define QUOIN_MQSTR_WEAK
#define QUOIN_MQSTR_UNUSED
#endif"""


def name_function(function: str, rows: list[Row]) -> Iterator[str]:
    yield f"\nchar *{function}(MQLONG value) QUOIN_MQSTR_WEAK;"
    yield f"char *{function}(MQLONG value) {{\n    switch (value) {{"
    for row in rows:
        yield f'    case {row["value"]}: return (char *)"{row["name"]}";'
    yield '    default: return (char *)"";\n    }\n}'


def name_arrays(constants: list[Row]) -> Iterator[str]:
    pairs = [(row["name"], int(row["value"])) for row in constants if row["kind"] == "int"]
    yield "\n/* Every integer constant, sorted. An empty name ends each array. */"
    yield "static const struct MQI_BY_NAME_STR {\n    char *name;\n    MQLONG value;"
    yield "} MQI_BY_NAME_STR[] QUOIN_MQSTR_UNUSED = {"
    for name, value in [*sorted(pairs), ("", 0)]:
        yield f'    {{(char *)"{name}", {value}}},'
    yield "};\n\nstatic const struct MQI_BY_VALUE_STR {\n    MQLONG value;\n    char *name;"
    yield "} MQI_BY_VALUE_STR[] QUOIN_MQSTR_UNUSED = {"
    for name, value in [*sorted(pairs, key=lambda pair: (pair[1], pair[0])), ("", 0)]:
        yield f'    {{{value}, (char *)"{name}"}},'
    yield "};"


def name_lines(names: list[Row], constants: list[Row]) -> Iterator[str]:
    yield PREAMBLE
    for function, rows in group_by(names, "function").items():
        yield from name_function(function, rows)
    yield from name_arrays(constants)
