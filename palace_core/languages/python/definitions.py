"""Leaving out of Python the function bodies that define nothing, which are most of the cost of a parse.

This goes by indentation alone. Where that misleads, brackets no longer match and the result does not parse.
"""

import re

from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import Definition
from palace_core.syntax.outline.nesting import Outline

_KEPT = (b"def ", b"class ", b'"""', b"'''")
_HEAD = rb"\n([ \t]*+)(?:async )?def .*+(?:(?<=:)|(?>\n\1[ \t].*+)*+\n\1\).*+(?<=:))"
_DOCSTRING = rb'''\n[ \t]++r?"""(?>[^"\\]++|\\(?s:.)|"(?!""))*+"""'''
_NOT_DEEPER = rb"(?!(?>\n[ \t]*+(?:#.*+)?(?=\n))*+\n\1[ \t])"
_FUNCTION = re.compile(
    rb"%s(?=\n++(?P<indent>\1[ \t]++))(?>%s)?(?P<body>(?>\n++\1[ \t]++(?P<last>.*+))++)%s"
    % (_HEAD, _DOCSTRING, _NOT_DEEPER)
)


def extract(language: Language, text: str) -> list[Definition]:
    source = text.encode(errors="replace")
    brief = without_bodies(source)
    outline = Outline(language, brief)
    return (Outline(language, source) if outline.has_error and brief != source else outline).definitions()


def without_bodies(source: bytes) -> bytes:
    """Return the source with simple function bodies replaced by blank lines and `pass`, to parse faster."""
    pieces: list[bytes] = []
    position = done = quotes = 0
    while function := _FUNCTION.search(source, position):
        indent, body, last = function.group("indent", "body", "last")
        start = function.start("body")
        quotes += source.count(b'"""', position, start) + source.count(b"'''", position, start)
        position = start
        in_a_string = quotes % 2
        ends_in_code = last[:1] not in b"#" and last[-1:] != b"\\"  # a last comment may be the next one's
        if ends_in_code and not in_a_string and not any(map(body.__contains__, _KEPT)):
            pieces += source[done:start], b"\n" * body.count(b"\n"), indent, b"pass"
            position = done = function.end()
    return b"".join([*pieces, source[done:]])
