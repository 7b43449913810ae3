"""Which links and definitions a position in a line of text stands for. Columns count from 1."""

import re
from collections.abc import Sequence

from palace_core.graph.application.links import OUTSIDE, Application, Link
from palace_core.graph.application.places import WHOLE_FILE
from palace_core.graph.records import ROUTE
from palace_core.index.records import Symbol

_QUOTES = "\"'`"
_STRING = re.compile(r"""(["'`])(?>\\.|(?!\1)[^\\])*+(?:\1|$)""")
_NAME = re.compile(r"[\w$@.:/-]++(?:[ (]:\w++)?")  # with any symbol after it, as in `render :show`
_BEFORE_STRING = re.compile(r"""[\w$.,:(+ ]*+(?=["'`])""")  # as in `render(request, "…")`


def links_at(links: Sequence[Link], text: str, column: int) -> list[Link]:
    """Return those of a line's links whose name or string has the column. The innermost ones win."""
    here = [
        link
        for link in links
        if link.target.kind != OUTSIDE and any(start < column <= end for start, end in _spans(link, text))
    ]
    innermost = max((link.column for link in here), default=0)
    return [link for link in here if link.column == innermost]


def defined_at(application: Application, path: str, line: int, text: str, column: int | None) -> list[Symbol]:
    """Return the definitions that are named at a column or, without one, that start on the line.

    The first column of a file stands for all of it, as for a template.
    """
    declared = application.declared_on(path, line)
    if column is None:
        return declared
    words = (word[0] for word in re.finditer(r"\w+", text) if word.start() < column <= word.end() + 1)
    word = next(words, "")
    named = [symbol for symbol in application.outlines.around(path, line) if symbol.name == word]
    named += [
        symbol
        for symbol in declared
        if symbol.kind != WHOLE_FILE and word.lower() in re.findall(r"\w+", symbol.name.lower())
    ]
    is_quoted = any(string.start() < column <= string.end() for string in _STRING.finditer(text))
    whole_file = [application.outlines.whole_file(path)] if line == column == 1 else []
    return named or (declared if is_quoted else []) or whole_file


def _spans(link: Link, text: str) -> list[tuple[int, int]]:
    """Return the start and end of the name and strings in a line that a link is written with."""
    start = link.column - 1
    if start and text[start - 1 : start] in tuple(_QUOTES) and text[start : start + 1] not in tuple(_QUOTES):
        start -= 1
    lead = _BEFORE_STRING.match(text, start)
    strings = [string.span() for string in _STRING.finditer(text, lead.end())] if lead else []
    name = _NAME.match(text, start)
    is_call_of_string = name and strings and text[name.end() : strings[0][0]] == "("
    # A registration may name its handler in a further string.
    spans = strings if link.via == ROUTE else strings[:1]
    return [name.span(), *spans] if name and not is_call_of_string else spans
