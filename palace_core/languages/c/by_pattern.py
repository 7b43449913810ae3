"""What patterns alone can find in C and C++: macros, bodies, and C's plainest functions.

These are most of a large C project's symbols. Bodies cost most of a parse, and cause most of its errors.
"""

import re
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from palace_core.languages.c import C
from palace_core.syntax.outline.definition import VALUE_SIGNATURE_LIMIT, Definition
from palace_core.syntax.outline.text import LONGEST_HEAD, lines_above, on_one_line
from palace_core.text import shorten

_AFTER_PARAMETERS = rb"(?>\s*+(?:const|override|noexcept|final|&|[A-Z]+_\w+))*+(?:\s*+->[^;{}]{0,300}+)?"
_BODY_START = re.compile(rb"(?:=|\)%s)\s*+\{" % _AFTER_PARAMETERS)
# What only looks like the start of a function: `struct ALIGNED(8) {`, `class Store : decltype(base) {`.
_TYPE_HEAD = re.compile(
    rb"\b(?:class|struct|union|enum|namespace)\s++\w++\s*+(?:\(|(?:final\s*)?:[^:])[^{}]*+\{\Z"
)
_RETURN_TYPE = (
    rb"(?!else\b|typedef\b)(?=[a-z])(?>(?>(?:struct|union|enum)\s++)?+\w++[\s*]++(?!static\b)){1,8}+"
)
_PLAIN_HEAD = re.compile(rb"\s*+(?<![^\n])(%s)(\w{1,200}+)\((?!\d)[^(){}]*+\)\s*+\{" % _RETURN_TYPE)
_TABLE_ROWS = re.compile(r"(#define[ \t]++(\w++)[^\n/]*+).*+", re.ASCII).findall


class Macro(NamedTuple):
    name: bytes | None  # None for a table: lines that each define one, with no slash but a comment's
    start: int
    end: int


class PlainFunction(NamedTuple):
    name: bytes
    start: int
    body: int  # where its opening brace is
    end: int


def find_bodies(code: bytes, language: str) -> tuple[list[PlainFunction], list[tuple[int, int]]]:
    """Return C's plain functions, and the spans inside every other function body and initialiser.

    A plain function is `type name(parameters) {` from the start of a line. The code has no comments.
    """
    functions, insides = [], []
    position = 0
    while opening := _BODY_START.search(code, position):
        start, inside = opening.span()
        statement = code.rfind(b";", position, start) + 1 or position
        plain = _PLAIN_HEAD.fullmatch(code, statement, inside) if language == "c" else None
        if not plain and _TYPE_HEAD.search(code[max(statement, start - 300) : inside]):
            position = inside
        elif not (position := _end_of_block(code, inside)):
            break
        elif plain:
            functions.append(PlainFunction(plain[2], plain.start(1), inside - 1, position))
        else:
            insides.append((inside, position - 1))
    return functions, insides


def _end_of_block(code: bytes, position: int) -> int:
    """Return the offset just past the brace that closes the block, or 0 if none does."""
    depth = 1
    while depth and (close := code.find(b"}", position)) >= 0:
        depth += code.count(b"{", position, close) - 1
        position = close + 1
    return 0 if depth else position


def macros_in(source: bytes, macros: list[Macro]) -> Iterator[Definition]:
    line, counted = 1, 0
    for name, start, end in macros:
        line += source.count(b"\n", counted, start)
        counted = start
        text = source[start:end].decode(errors="replace")
        lead = line - lines_above(source, start, C.dialect)
        if name:
            head = text.partition("\n")[0].partition("/*")[0].partition(" //")[0].rstrip("\\")
            signature = shorten(head, VALUE_SIGNATURE_LIMIT)
            yield Definition(
                name.decode(), "macro", signature, None, line, line + text.count("\n"), lead, False
            )
            continue
        for number, (head, word) in enumerate(_TABLE_ROWS(text), line):
            signature = shorten(head, VALUE_SIGNATURE_LIMIT)
            yield Definition(word, "macro", signature, None, number, number, lead, False)
            lead = number + 1


def functions_in(source: bytes, functions: list[PlainFunction]) -> Iterator[Definition]:
    last, counted = 1, 0
    for name, start, body, end in functions:
        first = last + source.count(b"\n", counted, start)
        last, counted = first + source.count(b"\n", start, end), end
        signature = on_one_line(source[start : min(body, start + LONGEST_HEAD)].rstrip(), C.dialect)
        lead = first - lines_above(source, start, C.dialect)
        yield Definition(name.decode(), "function", signature, None, first, last, lead, False)


def without(taken: list[PlainFunction | Macro], source: bytes, code: bytearray) -> tuple[bytes, bytearray]:
    """Return `source` and `code` with these functions and macros removed, keeping their line ends."""
    rest, rest_of_code = bytearray(), bytearray()
    done = 0
    for piece in sorted(taken, key=attrgetter("start")):
        if piece.start >= done:  # a macro can be inside a function
            line_ends = b"\n" * source.count(b"\n", piece.start, piece.end)
            # Without its closing brace, a comment after a function would seem to lead what comes next.
            brace = b"}" if isinstance(piece, PlainFunction) else b""
            rest += source[done : piece.start] + line_ends + brace
            rest_of_code += code[done : piece.start] + line_ends + b" " * len(brace)
            done = piece.end
    return bytes(rest + source[done:]), rest_of_code + code[done:]
