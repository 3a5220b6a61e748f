"""Finds the names that a C++ file introduces for itself and never uses.

Clang and clang-tidy report these only in the main file of a unit, which a joined file is not.
"""

import re
from collections.abc import Iterator
from pathlib import Path

USING = re.compile(r"^using [\w:]+::(\w+);", re.MULTILINE)
ALIAS = re.compile(r"^namespace (\w+) =", re.MULTILINE)
CONSTANT = re.compile(r"^(?:static )?const [^=({;\n]*[ *&](\w+)(?:\[\w*\])?(?: =|\{)", re.MULTILINE)
INLINE = re.compile(
    r"^(?:static )?(?:constexpr|inline) [^=({;\n]*[ *&](\w+)(?:\[\w*\])?(?: =|[{(])", re.MULTILINE
)
COMMENT_OR_INCLUDE = re.compile(r"^\s*(?://|#include).*", re.MULTILINE)


def faults(path: Path) -> Iterator[str]:
    code = COMMENT_OR_INCLUDE.sub("", path.read_text(encoding="utf-8"))
    # A qualified name makes no use of a `using`.
    unused = [name for name in USING.findall(code) if not re.search(rf"(?<!::)\b{name}\b", code)]
    unused += [
        name
        for pattern in (ALIAS, CONSTANT, INLINE)
        for name in pattern.findall(code)
        if len(re.findall(rf"\b{name}\b", code)) == 1
    ]
    for name in unused:
        yield f"{path}: {name} is never used"
