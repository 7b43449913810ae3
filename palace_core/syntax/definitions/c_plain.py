"""The definitions that `preprocessor` finds by itself: macros, and C's plainest functions.

They are most of a large C project's symbols, and need no grammar.
"""

import re
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from palace_core.syntax.definitions.comments import lines_above
from palace_core.syntax.definitions.definition import VALUE_SIGNATURE_LIMIT, Definition, shorten
from palace_core.syntax.definitions.dialects import DIALECTS
from palace_core.syntax.definitions.signatures import LONGEST_HEAD, on_one_line

_C = DIALECTS["c"]
_TABLE_ROWS = re.compile(r"(#define[ \t]++(\w++)[^\n/]*+).*+", re.ASCII).findall


class Macro(NamedTuple):
    name: bytes | None  # None for a table: lines that each define one, with no slash but a comment's
    start: int
    end: int


class Function(NamedTuple):
    name: bytes
    start: int
    body: int  # where its opening brace is
    end: int


def macros_in(source: bytes, macros: list[Macro]) -> Iterator[Definition]:
    line, counted = 1, 0
    for name, start, end in macros:
        line += source.count(b"\n", counted, start)
        counted = start
        text = source[start:end].decode(errors="replace")
        lead = line - lines_above(source, start, _C)
        if name:
            head = text.partition("\n")[0].partition("/*")[0].partition(" //")[0].rstrip("\\")
            signature = shorten(head, VALUE_SIGNATURE_LIMIT)
            yield Definition(
                name.decode(), "macro", signature, None, line, line + text.count("\n"), lead, False
            )
            continue
        for number, (head, word) in enumerate(_TABLE_ROWS(text), line):
            signature = shorten(head, VALUE_SIGNATURE_LIMIT)
            yield tuple.__new__(Definition, (word, "macro", signature, None, number, number, lead, False))
            lead = number + 1


def functions_in(source: bytes, functions: list[Function]) -> Iterator[Definition]:
    last, counted = 1, 0
    for name, start, body, end in functions:
        first = last + source.count(b"\n", counted, start)
        last, counted = first + source.count(b"\n", start, end), end
        signature = on_one_line(source[start : min(body, start + LONGEST_HEAD)].rstrip(), _C)
        lead = first - lines_above(source, start, _C)
        yield Definition(name.decode(), "function", signature, None, first, last, lead, False)


def without(taken: list[Function | Macro], source: bytes, code: bytearray) -> tuple[bytes, bytearray]:
    """Both texts with only the line ends left of these, which leaves little to search and parse."""
    rest, rest_of_code = bytearray(), bytearray()
    done = 0
    for one in sorted(taken, key=attrgetter("start")):
        if one.start >= done:  # a macro can be inside a function
            line_ends = b"\n" * source.count(b"\n", one.start, one.end)
            # Without its closing brace, a comment after a function would seem to lead what comes next.
            brace = b"}" if isinstance(one, Function) else b""
            rest += source[done : one.start] + line_ends + brace
            rest_of_code += code[done : one.start] + line_ends + b" " * len(brace)
            done = one.end
    return bytes(rest + source[done:]), rest_of_code + code[done:]
