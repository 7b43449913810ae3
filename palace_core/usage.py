"""Telling the likely uses of a symbol from other lines that merely have its name."""

import re
from collections.abc import Iterable
from typing import Any

_COMMENT = r"^(?:\*\s|/\*).*|(?:^|\s)(?:#[ :]|//|---?[ @]).*"
_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_SELF = ("M", "Self", "T")  # capitalised, yet no other type's name


def likely_uses(symbol: Any, uses: Iterable[Any]) -> list[Any]:
    """No comments or sentences. Files that name its owner come first, and those of other owners last."""
    name = re.compile(rf"(?:(\w+)(?:\.|::?|->))?(?<!\w){re.escape(symbol.name)}(?!\w)")
    owner = (symbol.parent or "").rpartition(".")[2]
    doubts: dict[Any, int] = {}
    for use in uses:
        if qualifiers := name.findall(_code_of(use.text)):
            foreign = all(each[:1].isupper() and each not in _SELF for each in qualifiers)
            doubts[use] = (
                0 if owner and owner in qualifiers else 2 if foreign and owner not in ("", *_SELF) else 1
            )
    by_file: dict[str, int] = {}
    for use, doubt in doubts.items():
        by_file[use.path] = min(doubt, by_file.get(use.path, doubt))
    return sorted(doubts, key=lambda use: by_file[use.path])


def _code_of(line: str) -> str:
    """A string stays if it is one word, such as a name to look up, or if it may have code in it."""

    def kept(found: re.Match[str]) -> str:
        text = found[0]
        return text if text[0] in "\"'" and (" " not in text or re.search(r"[{$(]", text)) else ""

    return re.sub(f"{_STRING}|{_COMMENT}", kept, line)
