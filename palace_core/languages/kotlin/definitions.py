"""The grammar wants a line break or a semicolon before the brace that closes a class."""

import re

from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import Definition
from palace_core.syntax.outline.nesting import Outline


def extract(language: Language, text: str) -> list[Definition]:
    source = text.encode(errors="replace")
    outline = Outline(language, source)
    if outline.has_error and (code := re.sub(rb"(?<=[^\s;{,]) (?=\})", b";", source)) != source:
        return max(outline.definitions(), Outline(language, source, code).definitions(), key=len)
    return outline.definitions()
