"""Writes spec/reason.hpp and spec/reason.cpp: the MQRC_ constants as a C++ enumeration."""

import sys
from pathlib import Path
from string import Template

from .tables import read_table, write_if_changed

HEADER = Template("""\
// The MQI's reason codes. Generated from spec/constants.tsv: do not edit.
// Plain values and pure functions, for any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace quoin {

enum class Reason : std::int32_t {
$enumerators
};

// The constant's name, such as "MQRC_NO_MSG_AVAILABLE". Empty for an unknown code.
std::string_view name_of(Reason reason);

// The code with exactly this name, prefix included.
std::optional<Reason> reason_named(std::string_view name);

}  // namespace quoin
""")

SOURCE = Template("""\
// Generated from spec/constants.tsv: do not edit.
#include "spec/reason.hpp"

namespace quoin {
namespace {

struct Entry {
    std::string_view name;
    Reason reason;
};

// Where two names share a code, the one that MQRC_STR gives comes first.
constexpr Entry entries[] = {
$entries
};

}  // namespace

std::string_view name_of(Reason reason) {
    for (const Entry& entry : entries) {
        if (entry.reason == reason) {
            return entry.name;
        }
    }
    return {};
}

std::optional<Reason> reason_named(std::string_view name) {
    for (const Entry& entry : entries) {
        if (entry.name == name) {
            return entry.reason;
        }
    }
    return std::nullopt;
}

}  // namespace quoin
""")


def enumerator(name: str) -> str:
    return name.removeprefix("MQRC_").lower()


def main(folder: Path) -> None:
    constants = read_table("constants")
    codes = {row["name"]: int(row["value"]) for row in constants if row["name"][:5] == "MQRC_"}
    usual = {row["name"] for row in read_table("constant-names") if row["function"] == "MQRC_STR"}
    names = sorted(codes, key=lambda name: (codes[name], name not in usual))
    enumerators = "\n".join(f"    {enumerator(name)} = {codes[name]}," for name in names)
    entries = "\n".join(f'    {{"{name}", Reason::{enumerator(name)}}},' for name in names)
    write_if_changed(folder / "src/spec/reason.hpp", HEADER.substitute(enumerators=enumerators))
    write_if_changed(folder / "src/spec/reason.cpp", SOURCE.substitute(entries=entries))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
