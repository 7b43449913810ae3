"""Finding the bodies in C and C++, which cost most of a parse and cause most of its errors."""

import re

from palace_core.syntax.definitions.c_plain import Function

_AFTER_PARAMETERS = rb"(?>\s*+(?:const|override|noexcept|final|&|[A-Z]+_\w+))*+(?:\s*+->[^;{}]{0,300}+)?"
_BODY_START = re.compile(rb"(?:=|enum(?<!\wenum)\b\s*+\w*+|\)%s)\s*+\{" % _AFTER_PARAMETERS)
# What only looks like the start of a function: `struct ALIGNED(8) {`, `class Store : decltype(base) {`.
_TYPE_HEAD = re.compile(
    rb"\b(?:class|struct|union|enum|namespace)\s++\w++\s*+(?:\(|(?:final\s*)?:[^:])[^{}]*+\{\Z"
)
_RETURN_TYPE = (
    rb"(?!else\b|typedef\b)(?=[a-z])(?>(?>(?:struct|union|enum)\s++)?+\w++[\s*]++(?!static\b)){1,8}+"
)
_PLAIN_HEAD = re.compile(rb"\s*+(?<![^\n])(%s)(\w{1,200}+)\((?!\d)[^(){}]*+\)\s*+\{" % _RETURN_TYPE)


def find_bodies(code: bytes, language: str) -> tuple[list[Function], list[tuple[int, int]]]:
    """C's plain functions; and the insides of every other function, enum and initialiser.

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
            functions.append(Function(plain[2], plain.start(1), inside - 1, position))
        else:
            insides.append((inside, position - 1))
    return functions, insides


def _end_of_block(code: bytes, position: int) -> int:
    """Just past the brace that closes the block, or 0 if none does."""
    depth = 1
    while depth and (close := code.find(b"}", position)) >= 0:
        depth += code.count(b"{", position, close) - 1
        position = close + 1
    return 0 if depth else position
