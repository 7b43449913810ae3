"""Prisma's blocks and their fields, by patterns: the grammar knows neither views nor composite types."""

import re

from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import Definition
from palace_core.syntax.outline.lines import Lines

_BLOCK = re.compile(
    r"^[ \t]*(model|view|type|enum|datasource|generator)\s+(\w+)\s*"
    r'\{((?>//.*|"(?>[^"\\\n]|\\.)*+"|[^{}])*+)\}',
    re.MULTILINE,
)
_FIELD = re.compile(r"^[ \t]*(\w+)(?>\((?>[^()]|\([^()]*+\))*+\)|.)*+", re.MULTILINE)
_KINDS = {"model": "table", "view": "table", "type": "struct", "enum": "enum"}


def extract(language: Language, text: str) -> list[Definition]:
    lines = Lines(language, text)
    found = []
    for block in _BLOCK.finditer(text):
        word, name = block.group(1, 2)
        first, last = lines.line_at(block.start()), lines.line_at(block.end() - 1)
        found.append(lines.definition(name, _KINDS.get(word, "resource"), first, last))
        for field in _FIELD.finditer(text, *block.span(3)) if word in _KINDS else ():
            first, last = lines.line_at(field.start()), lines.line_at(field.end() - 1)
            found.append(
                lines.definition(field[1], "member" if word == "enum" else "field", first, last, name)
            )
    return found
