"""Recognising comments from the text alone, which is far cheaper than asking the syntax tree."""

import re
from functools import cache

from palace_core.index.symbols.dialects import Dialect

_LONGEST_LEAD = 400  # lines; bounds the search for the start of a block comment
_STRING = rb""""(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'"""


def _comment(dialect: Dialect) -> bytes:
    forms = [re.escape(marker) + rb"[^\n]*+" for marker in dialect.line_comments]
    if dialect.block_comment:
        forms.insert(0, rb"(?s:.*?)".join(map(re.escape, dialect.block_comment)))
    return b"|".join(forms)


@cache
def gap_pattern(dialect: Dialect) -> re.Pattern[bytes]:
    """Matches any run of white space and comments."""
    return re.compile(rb"(?>\s++|%s)*+" % _comment(dialect))


@cache
def _string_or_comment(dialect: Dialect) -> re.Pattern[bytes]:
    return re.compile(rb"(%s)|(?<!\S)(?:%s)" % (_STRING, _comment(dialect)))


def without_comments(code: bytes, dialect: Dialect) -> bytes:
    """A few lines of code with their comments removed."""
    if dialect.line_comments[0] in code or (dialect.block_comment and dialect.block_comment[0] in code):
        return _string_or_comment(dialect).sub(rb"\1", code)
    return code


def lead_row(lines: list[bytes], row: int, dialect: Dialect) -> int:
    """The first row of the comments directly above a row, or that row. Rows count from 0."""
    block = dialect.block_comment
    while row:
        line = lines[row - 1].strip()
        if not line:
            break
        if block and line.endswith(block[1]) and (start := _block_start(lines, row - 1, *block)) is not None:
            row = start
        elif line.startswith(dialect.line_comments) and not line.startswith(b"#!"):
            row -= 1
        else:
            break
    return row


def _block_start(lines: list[bytes], last: int, opener: bytes, closer: bytes) -> int | None:
    """The row that opens the block comment ending on `last`, unless it trails some code."""
    for row in range(last, max(last - _LONGEST_LEAD, -1), -1):
        line = lines[row]
        if row != last and closer in line:
            return None
        if opener in line:
            return row if line.lstrip().startswith(opener) else None
    return None
