"""Telling the fenced code blocks of a Markdown text from its prose."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

# A fence may stand inside a quote or a list item. Backticks later on the line make it a code span instead.
_OPENING = re.compile(r"[\s>]*+(?:(?:[-*+]|\d++[.)])\s++)?(`{3,}+(?!.*`)|~{3,}+)\s*+(\{?[\w+#-]*)")


class MarkdownLine(NamedTuple):
    """`language` is the first word after a block's opening fence, in lower case."""

    text: str
    role: Literal["prose", "comment", "opening", "code", "closing"]
    language: str = ""


def markdown_lines(lines: Iterable[str]) -> Iterator[MarkdownLine]:
    """Yield each line with its role. A block that is never closed runs to the end of the text."""
    fence = language = ""
    in_comment = False
    for line in lines:
        if fence:
            marks = line.lstrip("> \t").rstrip()
            if marks.startswith(fence) and not marks.strip(fence[0]):
                fence = ""
            yield MarkdownLine(line, "code" if fence else "closing", language)
        elif in_comment or line.lstrip().startswith("<!--"):
            in_comment = "-->" not in line
            yield MarkdownLine(line, "comment")
        elif ("```" in line or "~~~" in line) and (opening := _OPENING.match(line)):
            fence, language = opening[1], opening[2].lower()
            yield MarkdownLine(line, "opening", language)
        else:
            yield MarkdownLine(line, "prose")
