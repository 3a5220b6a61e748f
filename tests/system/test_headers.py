"""The installed headers say exactly what the tables in spec/ say.

Each test compiles a program that prints what the compiler sees, and works out from the tables what
it should print. Nothing here uses the generator.
"""

import csv
import os
import re
import subprocess
from pathlib import Path

import pytest

SPEC = Path(__file__).resolve().parents[2] / "spec"
HEADERS = ["cmqc.h", "cmqxc.h", "cmqcfc.h", "cmqpsc.h", "cmqbc.h", "cmqstrc.h"]
TABLES = ["constants", "constant-names", "functions", "structures", "structure-sizes", "types"]
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Wundef", "-Werror"]

PROBE = r"""
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#define NUMBER(key, value) printf("%s=%ld\n", key, (long)(value))
#define TEXT(key, value) printf("%s=%s\n", key, value)
#define SAME_TYPE(key, a, b) NUMBER(key, __builtin_types_compatible_p(a, b))
#define BYTES(key, start, size) do { \
    printf("%s=", key); \
    for (size_t i = 0; i < (size); ++i) printf("%02x", ((const unsigned char *)(start))[i]); \
    puts(""); } while (0)
"""


def table(name):
    with (SPEC / f"{name}.tsv").open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def fields_of(structure):
    return [field for field in FIELDS if field["structure"] == structure]


CONSTANTS = table("constants")
STRUCTURES = table("structure-sizes")
FIELDS = table("structures")


@pytest.fixture
def compile_source(installation, tmp_path):
    def run(compiler, *sources):
        files = [tmp_path / f"source{number}.c" for number in range(len(sources))]
        for file, source in zip(files, sources, strict=True):
            file.write_text(source)
        program = tmp_path / "program"
        command = [*compiler, f"-I{installation.prefix / 'inc'}", *files, "-o", program]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr[:4000]
        return program

    return run


@pytest.fixture
def probe(compile_source):
    """Runs C statements after including headers, and returns the keys and values they print."""

    def run(statements, headers=HEADERS[:-1], compiler=("gcc", "-Werror")):
        source = "".join(f"#include <{header}>\n" for header in headers) + PROBE
        source += "int main(void) {\n" + ";\n".join(statements) + ";\nreturn 0;\n}\n"
        output = subprocess.check_output([compile_source(compiler, source)], text=True)
        return dict(line.split("=", 1) for line in output.splitlines())

    return run


def list_macro(constant):
    name = constant["name"]
    if constant["header"] == "cmqpsc.h":
        return name + ("A" if name.endswith(("_B", "_E")) else "_A")
    return None if name.startswith("MQNVS_") else name + "_ARRAY"


@pytest.mark.parametrize("header", HEADERS[:-1])
def test_every_constant_has_its_value_in_its_own_header(probe, header):
    statements, expected = [], {}
    for constant in (row for row in CONSTANTS if row["header"] == header):
        name, kind, value = constant["name"], constant["kind"], constant["value"]
        if kind in ("int", "int64", "char"):
            statements.append(f'NUMBER("{name}", {name})')
            expected[name] = str(int(value, 0))
            continue
        content = value if kind == "bytes" else value[1:-1].encode().hex()
        statements.append(f'BYTES("{name}", {name}, sizeof({name}))')
        expected[name] = content + "00"
        if macro := list_macro(constant):
            statements.append(f'{{ char a[] = {{{macro}}}; BYTES("{macro}", a, sizeof a); }}')
            expected[macro] = content
    assert len(expected) > 40
    assert probe(statements, [header]) == expected


def type_of(row):
    return row["c_type"] + (f"[{row['array_length']}]" if row["array_length"] else "")


def test_every_type_has_its_definition_and_size(probe):
    statements, expected = [], {}
    for row in table("types"):
        name = row["name"]
        statements.append(f'SAME_TYPE("{name} type", {name}, {type_of(row)})')
        expected[f"{name} type"] = "1"
        if not name.startswith("P"):
            statements.append(f'SAME_TYPE("{name} pointers", PP{name}, {name} **)')
            expected[f"{name} pointers"] = "1"
        if row["size"]:
            statements.append(f'NUMBER("{name} size", sizeof({name}))')
            expected[f"{name} size"] = row["size"]
    assert probe(statements) == expected


def test_every_structure_has_its_size_and_alignment(probe):
    statements, expected = [], {}
    for row in STRUCTURES:
        name = row["structure"]
        statements.append(f'NUMBER("{name} size", sizeof({name}))')
        statements.append(f'NUMBER("{name} alignment", _Alignof({name}))')
        statements.append(f'SAME_TYPE("{name} tag", PP{name}, struct tag{name} **)')
        expected |= {f"{name} size": row["size"], f"{name} alignment": row["alignment"]}
        expected[f"{name} tag"] = "1"
    assert probe(statements) == expected


def test_every_field_has_its_offset_size_and_type(probe):
    statements, expected = [], {}
    for row in FIELDS:
        key = f"{row['structure']}.{row['field']}"
        member = f"(({row['structure']} *)0)->{row['field']}"
        statements.append(f'NUMBER("{key} offset", offsetof({row["structure"]}, {row["field"]}))')
        statements.append(f'NUMBER("{key} size", sizeof({member}))')
        statements.append(f'SAME_TYPE("{key} type", __typeof__({member}), {type_of(row)})')
        expected |= {f"{key} offset": row["offset"], f"{key} size": row["size"], f"{key} type": "1"}
    assert probe(statements) == expected


def test_every_version_has_its_length_and_ends_with_its_last_field(probe):
    statements, expected = [], {}
    for row in STRUCTURES:
        name = row["structure"]
        for version, length in re.findall(r"(\d+):(\d+)", row["length_by_version"]):
            macro = f"{name}_LENGTH_{version}"
            last = [f for f in fields_of(name) if int(f["since_version"]) <= int(version)][-1]
            end = f"offsetof({name}, {last['field']}) + sizeof((({name} *)0)->{last['field']})"
            statements.append(f'NUMBER("{macro}", {macro})')
            statements.append(f'NUMBER("{macro} fits", {macro} - ({end}) < _Alignof({name}))')
            expected |= {macro: length, f"{macro} fits": "1"}
    assert len(expected) > 200
    assert probe(statements) == expected


def default_bytes(field, default):
    """The bytes that the table's notation for a default stands for."""
    size = int(field["size"])
    if default in ("zeros", "NULL"):
        return bytes(size)
    if default[0] in "\"'":
        return default[1:-1].encode().ljust(size, b"\0")
    if default[0] != "{":
        return int(default).to_bytes(size, "little", signed=True)
    items = default[1:-1].split(", ")
    if field["array_length"]:
        element = {"size": size // int(field["array_length"])}
        return b"".join(default_bytes(element, item) for item in items)
    return structure_bytes(field["c_type"], size, items)


def structure_bytes(structure, size, defaults):
    image = bytearray(size)
    for field, default in zip(fields_of(structure), defaults, strict=True):
        offset = int(field["offset"])
        image[offset : offset + int(field["size"])] = default_bytes(field, default)
    return image


@pytest.mark.parametrize("compiler", [["gcc"], ["g++", "-xc++"]], ids=["c", "c++"])
def test_every_initialiser_gives_its_defaults(probe, compiler):
    by_name = {row["structure"]: row for row in STRUCTURES}
    macros = [(row, row["initialiser_macro"], "default") for row in STRUCTURES]
    macros.append((by_name["MQCD"], "MQCD_CLIENT_CONN_DEFAULT", "default_client_conn"))
    statements, expected = [], {}
    for row, macro, column in (entry for entry in macros if entry[1]):
        name = row["structure"]
        statements.append(f'{{ static {name} s = {{{macro}}}; BYTES("{macro}", &s, sizeof s); }}')
        defaults = [field[column] for field in fields_of(name)]
        expected[macro] = structure_bytes(name, int(row["size"]), defaults).hex()
    assert probe(statements, compiler=[*compiler, *STRICT]) == expected


@pytest.mark.parametrize("header", ["cmqc.h", "cmqxc.h", "cmqbc.h"])
def test_every_function_has_its_prototype(probe, header):
    parameters = {}
    for row in sorted(table("functions"), key=lambda row: int(row["position"])):
        if row["header"] == header:
            parameters.setdefault(row["function"], []).append(row["c_type"])
    statements = [
        f'SAME_TYPE("{name}", __typeof__({name}), void({", ".join(types)}))'
        for name, types in parameters.items()
    ]
    assert parameters
    assert probe(statements, [header]) == dict.fromkeys(parameters, "1")


@pytest.mark.parametrize(
    ("macro", "text"), [("MQPROP_INQUIRE_ALL", "%"), ("MQPROP_INQUIRE_ALL_USR", "usr.%")]
)
def test_a_property_pattern_initialises_a_name(probe, macro, text):
    statements = [
        f"MQCHARV name = {{{macro}}}",
        'TEXT("text", (char *)name.VSPtr)',
        'NUMBER("length", name.VSLength)',
        'NUMBER("ccsid", name.VSCCSID)',
    ]
    assert probe(statements) == {"text": text, "length": str(len(text)), "ccsid": "-3"}


def test_every_name_function_names_its_values_and_no_others(probe):
    rows = table("constant-names")
    expected = {(row["function"], int(row["value"])): row["name"] for row in rows}
    for function, value in list(expected):
        for neighbour in (value - 1, value + 1):
            if -(2**31) <= neighbour < 2**31:
                expected.setdefault((function, neighbour), "")
    calls = {f"{function}({value})": name for (function, value), name in expected.items()}
    assert probe([f'TEXT("{call}", {call})' for call in calls], ["cmqstrc.h"]) == calls


@pytest.mark.parametrize("array", ["MQI_BY_NAME_STR", "MQI_BY_VALUE_STR"])
def test_the_name_arrays_hold_every_integer_constant_in_order(probe, array):
    loop = f"for (int i = 0; *{array}[i].name; ++i) NUMBER({array}[i].name, {array}[i].value)"
    found = probe([loop], ["cmqstrc.h"])
    assert found == {row["name"]: row["value"] for row in CONSTANTS if row["kind"] == "int"}
    keys = list(found) if array == "MQI_BY_NAME_STR" else [int(value) for value in found.values()]
    assert keys == sorted(keys)


@pytest.mark.parametrize("standard", ["c89", "c99", "c17", "c++98", "c++20"])
def test_a_program_of_two_files_builds_without_a_warning(compile_source, standard):
    includes = "".join(f"#include <{header}>\n" for header in HEADERS * 2)
    callback = """
        void MQENTRY consume(MQHCONN connection, PMQVOID descriptor, PMQVOID options,
                             PMQVOID buffer, MQCBC MQPOINTER context) {
            (void)connection; (void)descriptor; (void)options; (void)buffer; (void)context;
        }
        MQCB_FUNCTION *callback = consume;
    """
    main = """
        int main(void) {
            MQMD descriptor = {MQMD_DEFAULT};
            MQCHAR8 format = {MQFMT_STRING_ARRAY};
            return descriptor.StrucId[0] != format[0] || *MQRC_STR(MQRC_Q_FULL) != 'M';
        }
    """
    language = ["g++", "-xc++"] if "++" in standard else ["gcc", "-Wstrict-prototypes"]
    compiler = [*language, f"-std={standard}", *STRICT]
    subprocess.run([compile_source(compiler, includes + callback, includes + main)], check=True)


@pytest.mark.skipif("QUOIN_REFERENCE" not in os.environ, reason="QUOIN_REFERENCE is not set")
@pytest.mark.parametrize("name", TABLES)
def test_spec_equals_the_reference_tables(name):
    reference = Path(os.environ["QUOIN_REFERENCE"]) / "mqi" / f"{name}.tsv"
    assert (SPEC / f"{name}.tsv").read_text().splitlines() == reference.read_text().splitlines()
