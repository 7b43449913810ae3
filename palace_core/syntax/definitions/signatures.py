"""Setting the head of a definition on one line."""

import re

from palace_core.syntax.definitions.comments import without_comments
from palace_core.syntax.definitions.definition import SIGNATURE_LIMIT, shorten
from palace_core.syntax.definitions.dialects import Dialect

LONGEST_HEAD = 1200  # bytes read for a signature

_NEWLINE = ord("\n")  # bytes find a number several times faster than they find other bytes
_NEAR_BRACKET = re.compile(rb"\n(?:\s*+[])>]|(?<=[ (<[]\n))")  # far quicker to look for than the next
_BREAK_AT_BRACKET = re.compile(rb"(?<=[(<[]) *+\n\s*+|,? *+\n\s*+(?=[])>])")


def on_one_line(head: bytes, dialect: Dialect, limit: int = SIGNATURE_LIMIT) -> str:
    """Without the comments inside it, or the punctuation that leads to its body."""
    if _NEWLINE in head:
        head = without_comments(head, dialect)
        if _NEAR_BRACKET.search(head):
            head = _BREAK_AT_BRACKET.sub(b"", head)
    return shorten(head.decode(errors="replace").rstrip(" \t\n:;={,"), limit)
