"""The links of the Markdown files lead somewhere, and the manual's index is whole."""

import os
import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

from support.installation import SOURCE_ROOT

NOT_OURS = {"build", "node_modules", "target"}
FENCED = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)


def markdown_files():
    for folder, folders, files in os.walk(SOURCE_ROOT):
        folders[:] = [name for name in folders if name not in NOT_OURS and name[0] != "."]
        yield from (Path(folder, name) for name in files if name.endswith(".md"))


def prose(page):
    return FENCED.sub("", page.read_text())


def links(page):
    return re.findall(r"\]\(([^)\s]+)[^)]*\)", re.sub(r"`[^`]*`", "", prose(page)))


def anchors(page):
    """As GitHub makes them: punctuation goes, blanks become hyphens, and repeats are numbered."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        anchor = re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def broken_links(page):
    for link in links(page):
        address = urlsplit(link)
        if address.scheme:
            continue
        target = page.parent / unquote(address.path) if address.path else page
        if not target.exists() or (address.fragment and address.fragment not in anchors(target)):
            yield link


def test_every_relative_link_leads_somewhere():
    pages = sorted(markdown_files())
    assert SOURCE_ROOT / "examples/c/README.md" in pages
    broken = [f"{page}: {link}" for page in pages for link in broken_links(page)]
    assert not broken, "\n".join(broken)


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# `quoin serve --dev`\n## Limits\n## Limits\n```\n# Comment [a](code.md)\n```\n"
        "[a](#quoin-serve---dev) [b](page.md#limits-1) `[c](span.md)` [d](https://example.com)\n"
        "[e](#comment) [`f`](page.md#limits-2) ![g](gone.png)\n"
    )
    assert list(broken_links(page)) == ["#comment", "page.md#limits-2", "gone.png"]


def test_the_index_lists_every_page():
    index = SOURCE_ROOT / "docs/README.md"
    pages = {page.name for page in index.parent.glob("*.md")} - {index.name}
    assert pages - set(links(index)) == set()
