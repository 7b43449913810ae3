"""The words and operators that a commit added to a file, which are more exact than its lines.

A fix that turns `<` into `<=` wrote a whole line, but its message is about that operator alone.
"""

import re
from collections import Counter
from collections.abc import Iterable

from palace_core.changes.history.blame import Origin
from palace_core.changes.history.file_history import FileHistory

Tokens = Counter[bytes]

_TOKENS = re.compile(rb"[\w\x80-\xff]+|[-+*/%<>=!&|^~?]+")
_COMMENT_OR_IMPORT = re.compile(
    rb"\s*(?://|#\s|/\*|\*(?:[\s/]|$)|import\b|from \S+ import|us(?:e|ing) \S+;|#include"
    rb'|"[\w./-]+/[\w./-]+"$)'
)


def tokens_of(lines: Iterable[bytes]) -> Tokens:
    """Returns the tokens of some lines, without those of comments and imports."""
    code = (line for line in lines if not _COMMENT_OR_IMPORT.match(line))
    return Counter(_TOKENS.findall(b"\n".join(code)))


def brought_by(history: FileHistory, origin: Origin) -> Tokens:
    """Return the tokens that a commit added to a file, less those that it removed. Raises `GitError`."""
    old, new = (
        Counter(version.text.split(b"\n") if version else ())
        for version in history.before_and_after(origin.commit, origin.path)
    )
    return tokens_of((new - old).elements()) - tokens_of((old - new).elements())
