"""The ways in which people's editors save a text file. Each must read like the clean file."""

import re
from collections.abc import Callable

_Saver = Callable[[str], bytes]


def _with_tabs(text: str) -> str:
    """For every run of blanks outside quotes."""
    return re.sub(r"""("[^"\n]*"|'[^'\n]*')| +""", lambda found: found[1] or "\t", text)


def _all_at_once(text: str) -> str:
    return _with_tabs(text).replace("\n", " \r\n").rstrip()


WAYS: dict[str, _Saver] = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16le": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "utf-16be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16le without a mark": lambda text: text.encode("utf-16-le"),
    "utf-16be without a mark": lambda text: text.encode("utf-16-be"),
    "tabs": lambda text: _with_tabs(text).encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t \n").encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "all at once": lambda text: _all_at_once(text).encode("utf-16"),
}
