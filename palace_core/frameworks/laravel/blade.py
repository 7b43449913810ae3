"""The PHP in a Blade template, as code that rules can read."""

import re

from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.tree import ExpressionTree, Positions

OPENING = b"<?php "  # it is put before the template's code, whose offsets are greater by its length

_STRING = r"""'(?>\\.|[^'\\\n])*+'|"(?>\\.|[^"\\\n])*+\""""
_ARGUMENTS = r"\([^()]*+\)"
for _ in range(7):  # levels of parentheses
    _ARGUMENTS = rf"\((?>{_STRING}|[^()]|{_ARGUMENTS})*+\)"
_CODE = (
    r"(?s)(?<!@)\{\{(.*?)(?:\}\}|\Z)|\{!!(.*?)(?:!!\}|\Z)|(?:@php(?! ?\()|<\?php|<\?=)(.*?)(?:@endphp|\?>|\Z)"
    rf"|(?<![\w@])(@(?!media|supports|font)\w++ ?{_ARGUMENTS})"
    r"""|\s:[\w-]+="([^"]*(?:\$\w|\w\(')[^"]*)\""""
)


class _AfterOpening(Positions):
    def of(self, offset: int) -> tuple[int, int]:
        return super().of(max(offset - len(OPENING), 0))


def php_in(file: Source) -> ExpressionTree:
    """Return a template's code. A directive reads as a call: `@include(…)` becomes `_include(…)`."""
    matches = (match for _, _, match in file.find(_CODE, in_markup=True))
    code = file.embedded("php", [match.span(match.lastindex or 0) for match in matches]).source
    code = re.sub(rb"@(?:foreach|forelse)\b", b" foreach", code).replace(b"@for", b" for")
    code = re.sub(rb"(?<![\w@])@(?=\w+ ?\()", b"_", code)
    return ExpressionTree("php", OPENING + code, _AfterOpening(file.data))
