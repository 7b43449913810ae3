"""Where SQL statements start and end."""

import re
from bisect import bisect_right
from collections.abc import Iterator

_TOKEN = re.compile(
    r"""(?P<comment>--.*|/\*(?s:.*?)(?:\*/|\Z))|'[^']*+'|"[^"]*+"|(\$(?:[A-Za-z_]\w*)?\$)(?s:.*?)\2"""
    r"|(?P<batch>^[ \t]*(?:GO|DELIMITER \S+)[ \t]*$)|END\s+(?:IF|LOOP|WHILE|REPEAT|CASE)\b|\w+|\S",
    re.IGNORECASE | re.MULTILINE,
)
# As sqlc, goyesql, aiosql and HugSQL write it.
NAME_COMMENT = re.compile(r"\s*--\s*(?:name\s*:|:name)\s*([\w-]+)")


def statements(text: str) -> Iterator[tuple[int, int]]:
    """The first and last line of each statement, without the comments around it."""
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    first = last = depth = 0
    creates = False
    for token in _TOKEN.finditer(text):
        word = "" if token["comment"] else " ".join(token[0].upper().split()[:2])
        # A file of named queries needs no semicolons.
        ends = token["batch"] or (token["comment"] and NAME_COMMENT.match(token[0]))
        if word and not ends:
            if not first:
                first, creates = bisect_right(starts, token.start()), word in ("CREATE", "ALTER")
            last = bisect_right(starts, token.end() - 1)
            if creates:  # the body of a trigger or a procedure has semicolons of its own
                depth += (word in ("BEGIN", "CASE")) - (word in ("END", "END CASE"))
        if first and (ends or (word == ";" and depth <= 0)):
            yield first, last
            first = depth = 0
    if first:
        yield first, last
