"""Blanking `#if` and its kin, which confuse grammars when they cut through a definition."""

import re
from typing import NamedTuple

from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import Definition
from palace_core.syntax.outline.nesting import Outline
from palace_core.syntax.outline.text import SPACES

_CONDITIONAL = rb"(?m)^[ \t]*+#[ \t]*+(if|elif|elseif|else|endif|region|endregion|pragma|nullable)\b *(\w*).*"


class Directive(NamedTuple):
    word: bytes
    argument: bytes
    start: int
    end: int


def extract(language: Language, text: str) -> list[Definition]:
    """The definitions in C# or Swift, whose only directives are lines such as `#if`."""
    source = text.encode(errors="replace")
    code = bytearray(source)
    lines = re.finditer(_CONDITIONAL, source) if b"#if" in source else ()
    directives = [Directive(found[1], found[2], *found.span()) for found in lines]
    for directive in directives:
        blank(code, directive.start, directive.end)
    choose_branches(code, directives)
    return Outline(language, source, bytes(code)).definitions()


def blank(code: bytearray, start: int, end: int) -> None:
    code[start:end] = code[start:end].translate(SPACES)


def choose_branches(code: bytearray, directives: list[Directive]) -> None:
    """Blank out `#if 0` branches in `code`, and all but the first branch unless each can stand alone."""
    open_conditionals: list[list[Directive]] = []
    for directive in directives:
        if directive.word.startswith(b"if"):
            open_conditionals.append([directive])
        elif open_conditionals and directive.word.startswith(b"el"):
            open_conditionals[-1].append(directive)
        elif open_conditionals and directive.word == b"endif":
            heads = open_conditionals.pop()
            ends = [head.start for head in heads[1:]] + [directive.start]
            branches = [(head.end, end) for head, end in zip(heads, ends, strict=True)]
            if heads[0].argument == b"0":
                blank(code, *branches.pop(0))
            if len(branches) > 1 and not all(_stands_alone(code[start:end]) for start, end in branches):
                blank(code, branches[1][0], directive.start)


def _stands_alone(branch: bytearray) -> bool:
    if branch.count(b"{") != branch.count(b"}") or branch.count(b"(") != branch.count(b")"):
        return False
    return b";" in branch or b"}" in branch or b"=" in branch or not branch.strip()
