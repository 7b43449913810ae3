"""A component's references: those of its scripts, and of the expressions and tags in its markup."""

import re
from collections.abc import Iterator

from palace_core.languages.ecmascript.references import SCRIPT
from palace_core.syntax.language import Language
from palace_core.syntax.references.scoping import Ranges

_MOST_EXPRESSIONS = 3000
_NOT_MARKUP = rb"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)|\A\s*---.*?\n---"
_TAG = rb"<(?P<tag>[A-Z][\w.]*)"
_VUE = (
    rb"""|\{\{(?P<braces>.{1,2000}?)\}\}|\sv-for="[^"]*?\s(?:in|of)\s(?P<loop>[^"]*)\""""
    rb"""|\s(?:[:@]|v-(?!slot))[^\s="'<>]*=(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)')"""
)
_BRACES = (
    rb"|\{(?:[#:@](?:else if|if|each|await|key|html|render|const)\b|(?![#:/]))"
    rb"(?P<braces>(?>[^{}]|\{(?>[^{}]|\{[^{}]*+\})*+\})*+)\}"
    rb"|\s(?:use|transition|in|out|animate):(?P<action>\w+)"
)


def _split(language: str, text: str) -> tuple[Language, bytes, Ranges]:
    from palace_core.languages.components.scripts import script_of  # only the parser process needs it

    written_in, code = script_of(language, text)
    return written_in, code, tuple(_expressions(language, text.encode(errors="replace")))[:_MOST_EXPRESSIONS]


def _expressions(language: str, source: bytes) -> Iterator[tuple[int, int]]:
    pattern = _NOT_MARKUP + b"|" + _TAG + (_VUE if language == "vue" else _BRACES)
    for found in re.finditer(pattern, source, re.DOTALL):
        if found.lastgroup and found[found.lastgroup].strip():
            yield found.span(found.lastgroup)


SCOPING = SCRIPT._replace(split=_split)
