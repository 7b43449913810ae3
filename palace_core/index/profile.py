"""What a file says it is about: its title, its opening comment, and the comment on its main symbol."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from palace_core.index.languages import CODE, PROSE
from palace_core.index.terms import key_of, stems_of

if TYPE_CHECKING:
    from palace_core.index.symbols import Definition

_MOST_WORDS = 40  # of one comment
_COMMENT = re.compile(
    r'(?ms)"""(.*?)(?:"""|\Z)|/\*(.*?)(?:\*/|\Z)|\{-[^#](.*?)-\}|((?:^[ \t]*(?://|--|# |#$)[^\n]*\n?)+)'
)
_BREAK = re.compile(r"\n[\s*/#!-]*\n")
_LEGAL = re.compile(
    r"(?i)copyright|licen[sc]e|warrant|spdx|\(c\)|all rights|this file is part|@author|coding[:=]"
)
_MAIN_KINDS = ("class", "interface", "struct", "module", "enum")


def about(path: str, language: str, lines: Sequence[str], symbols: Sequence["Definition"]) -> str:
    """Stems, in one string."""
    if language in PROSE:
        return " ".join(stems_of(symbols[0].name)) if symbols else ""
    if language not in CODE:
        return ""
    opening = lines[: min(symbols[0].line_start + 1, 80) if symbols else 40]
    words = _commented(opening)
    name = key_of(path.rpartition("/")[2].partition(".")[0])
    main = next((s for s in symbols[:200] if not s.declaration and key_of(s.name) == name), None)
    main = main or next((s for s in symbols[:20] if s.kind in _MAIN_KINDS), None)
    if main:
        words += _commented(lines[main.lead - 1 : min(main.line_start + 8, main.lead + 30)])
    return " ".join(dict.fromkeys(words))


def _commented(lines: Sequence[str]) -> list[str]:
    comments = ("".join(groups) for groups in _COMMENT.findall("\n".join(lines)[:5000]))
    told = []
    for comment in comments:
        paragraphs = _BREAK.split(comment)
        legal = [number for number, paragraph in enumerate(paragraphs) if _LEGAL.search(paragraph)]
        told += paragraphs[legal[-1] + 1 :] if legal else paragraphs
    return stems_of(" ".join(told)[: 12 * _MOST_WORDS])[:_MOST_WORDS]
