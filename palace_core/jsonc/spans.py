"""Where each value of a JSONC or JSON5 text begins and ends.

Parsers give values and forget positions, and an edit that keeps the rest of a file needs the opposite.
"""

import re
from collections.abc import Iterator

BREAKS = "\n\r\u2028\u2029"
COMMENT = rf"//[^{BREAKS}]*+|/\*(?s:.*?)\*/"

_TOKEN = re.compile(
    rf"""[\s\ufeff]++|{COMMENT}|(?P<token>[][{{}}:,]
    |"(?>[^"\\\n\r]|\\(?:\r\n|(?s:.)))*+"
    |'(?>[^'\\\n\r]|\\(?:\r\n|(?s:.)))*+'
    |[^][{{}}:,"'/\s\ufeff]++)""",
    re.VERBOSE,
)
_LITERAL = re.compile(
    r"true|false|null|[+-]?(?:Infinity|NaN|0[xX][0-9a-fA-F]+"
    r"|(?:(?:0|[1-9][0-9]*+)(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][+-]?[0-9]+)?)"
)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|0[0-9]|\r\n|.)", re.DOTALL)
_ESCAPED = dict(zip("bfnrtv0", "\b\f\n\r\t\v\0", strict=True)) | dict.fromkeys([*BREAKS, "\r\n"], "")


class ValueSpan:
    """A value: the whole text's, an array's item, or an object's member with its key."""

    def __init__(self, key: str | None, lead: int, start: int, token: str) -> None:
        self.key = key
        self.lead = lead  # where its key starts, if it has one
        self.start = start
        self.end = start + len(token)
        self.comma: int | None = None  # the one that follows it
        self.opener = token if token in ("{", "[") else ""
        self.children: list[ValueSpan] = []

    @property
    def past_comma(self) -> int:
        return self.end if self.comma is None else self.comma + 1


def locate(text: str) -> ValueSpan | None:
    """Return the span of the top value in `text`, or None if it has none. Broken text raises ValueError."""
    tokens = _tokens(text)
    at, token = next(tokens)
    if not token:
        return None
    top = ValueSpan(None, at, at, "")
    unclosed = [top]  # a stack of our own, so that no depth of nesting overflows Python's
    while True:
        parent = unclosed[-1]
        if token == {"{": "}", "[": "]"}.get(parent.opener):
            span = unclosed.pop()
            span.end = at + 1
        else:
            key, lead = None, at
            if parent.opener == "{":
                key = _key(text, at, token)
                at, token = next(tokens)
                if token != ":":
                    raise _broken(text, at, "expected ':'")
                at, token = next(tokens)
            span = ValueSpan(key, lead, at, token)
            parent.children.append(span)
            if span.opener:
                unclosed.append(span)
                at, token = next(tokens)
                continue
            if token.startswith(("'", '"')):
                _unescape(text, at, token)
            elif not _LITERAL.fullmatch(token):
                raise _broken(text, at, "expected a value")
        at, token = next(tokens)
        if unclosed[-1] is top:
            if token:
                raise _broken(text, at, "expected the end of the text")
            return span
        closer = "}" if unclosed[-1].opener == "{" else "]"
        if token == ",":
            span.comma = at
            at, token = next(tokens)
        elif token != closer:
            raise _broken(text, at, f"expected ',' or '{closer}'")


def _tokens(text: str) -> Iterator[tuple[int, str]]:
    """Each token with its position, then an empty one for the end."""
    at = 0
    while at < len(text):
        match = _TOKEN.match(text, at)
        if not match:
            raise _broken(text, at, "a string or comment is not closed")
        if match["token"]:
            yield at, match["token"]
        at = match.end()
    yield at, ""


def _key(text: str, at: int, token: str) -> str:
    key = _unescape(text, at, token)
    if token.startswith(("'", '"')):
        return key[1:-1]
    if not key.replace("$", "_").isidentifier():
        raise _broken(text, at, "expected a key")
    return key


def _unescape(text: str, at: int, token: str) -> str:
    def character(match: re.Match[str]) -> str:
        escape = match[1]
        if len(escape) > 2:
            return chr(int(escape[1:], 16))
        if escape[-1] in "ux0123456789" and escape != "0":
            raise _broken(text, at, f"\\{escape} is not a valid escape")
        return _ESCAPED.get(escape, escape)

    if "\\" not in token:
        return token
    # The detour joins the halves of an escaped surrogate pair.
    return _ESCAPE.sub(character, token).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _broken(text: str, at: int, cause: str) -> ValueError:
    line = text.count("\n", 0, at) + 1
    return ValueError(f"line {line}: {cause}")
