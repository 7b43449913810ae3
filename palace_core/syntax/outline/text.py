"""Comments and signatures, read from the text alone, which is far cheaper than asking the syntax tree."""

import re
from functools import cache

from palace_core.syntax.language import Dialect
from palace_core.syntax.outline.definition import SIGNATURE_LIMIT
from palace_core.text import shorten

LONGEST_HEAD = 1200  # bytes read for a signature
SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))  # for `bytes.translate`

_BREAK_AT_BRACKET = re.compile(rb"(?<=[(<[]) *+\n\s*+|,? *+\n\s*+(?=[])>])")
_LONGEST_LEAD = 30_000  # bytes; bounds the search for the start of a block comment
_STRING = rb""""(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'"""


@cache
def _comment(dialect: Dialect) -> bytes:
    forms = [re.escape(marker) + rb"[^\n]*+" for marker in dialect.line_comments]
    if dialect.block_comment:
        forms.insert(0, rb"(?s:.*?)".join(map(re.escape, dialect.block_comment)))
    return b"|".join(forms)


@cache
def gap_pattern(dialect: Dialect) -> re.Pattern[bytes]:
    """Return a pattern that matches any run of white space and comments."""
    return re.compile(rb"(?>\s++|%s)*+" % _comment(dialect))


def lines_above(source: bytes, position: int, dialect: Dialect) -> int:
    """How many lines of comments are directly above the line that has a position."""
    block = dialect.block_comment
    below = top = source.rfind(b"\n", 0, position) + 1
    while top:
        start = source.rfind(b"\n", 0, top - 1) + 1
        line = source[start:top].strip()
        if not line:
            break
        if (
            block
            and line.endswith(block[1])
            and (first := _block_start(source, start, top, *block)) is not None
        ):
            top = first
        elif line.startswith(dialect.line_comments) and not line.startswith(b"#!"):
            top = start
        else:
            break
    return source.count(b"\n", top, below)


def _block_start(source: bytes, last: int, end: int, opener: bytes, closer: bytes) -> int | None:
    """Return where the line starts that opens a block comment ending at `end`; None if code precedes it."""
    opening = source.rfind(opener, max(last - _LONGEST_LEAD, 0), end)
    if opening < 0:
        return None
    start = source.rfind(b"\n", 0, opening) + 1
    alone = source[start : opening + len(opener)].lstrip().startswith(opener)
    return start if alone and source.find(closer, start, max(last, opening)) < 0 else None


def on_one_line(head: bytes, dialect: Dialect, limit: int = SIGNATURE_LIMIT) -> str:
    """The head of a definition on one line, without comments or the punctuation that leads to its body."""
    if b"\n" in head:
        head = re.sub(rb"(%s)|(?<!\S)(?:%s)" % (_STRING, _comment(dialect)), rb"\1", head)
        head = _BREAK_AT_BRACKET.sub(b"", head)
    return shorten(head.decode(errors="replace").rstrip(" \t\n:;={,"), limit)
