"""The grammar wants a line break before the brace that closes a class, so one is put there."""

import re

from palace_core.syntax.canonical.tree import Flattener
from palace_core.syntax.language import Language

_BRACE_OR_TEXT = re.compile(r'''(?s)""".*?"""|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|//[^\n]*|(\})''')


def tokens(language: Language, snippet: str, rename: str | None) -> list[str] | None:
    if found := Flattener.tokens(language, snippet, rename):
        return found
    broken = _BRACE_OR_TEXT.sub(lambda match: "\n}" if match[1] else match[0], snippet)
    return Flattener.tokens(language, broken, rename)
