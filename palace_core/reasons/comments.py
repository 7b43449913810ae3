"""The comments and docstrings that warn or explain, as opposed to those that say what the code does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.changes.parsed_file import Lines, ParsedFile
from palace_core.reasons.wording import excerpt, gives_cause, link_in, warns, word_count
from palace_core.syntax.languages import PROSE
from palace_core.syntax.references.positions import line_and_column
from palace_core.syntax.references.words import comments_in

_MARKS = re.compile(
    r"^\s*(?:<!--|\{\{--|\{#|<%#|/\*+|//+!?|#+|--+|;+|%+|\*+(?!/))?|(?:-->|--\}\}|#\}|\*+/)\s*$"
)
_DOCSTRING = re.compile(r'^[ \t]*+r?"""(.*?)"""', re.MULTILINE | re.DOTALL)
_BOILERPLATE = re.compile(
    r"copyright|licen[cs]e|spdx-|generated\b|^\W*(?:@\w+|:\w+ \w+:|type: )", re.IGNORECASE
)
_CODE = re.compile(r"[;{}]\s*$|^\s*[\w.\[\]]+ ?(?::?=|\()(?!.*[a-z] [a-z]+ [a-z]).*[\w)\]\"']\s*$")
_LINES_EXPLAINED = 6  # below a comment, at most


class Comment(NamedTuple):
    """A paragraph of a comment. `code` has the lines that it is about."""

    text: str
    lines: Lines
    code: Lines
    is_warning: bool


def explaining_comments(file: ParsedFile, spans: list[Lines]) -> Iterator[Comment]:
    """Yields the comments on these lines, or just above them, that give a reason."""
    if file.source.language in PROSE:
        return
    texts, alone = _comment_lines(file)
    for first, last in _paragraphs(texts, alone):
        code = _code_explained(file, first, last, alone)
        if not any(start <= max(last, code[0]) and first <= end for start, end in spans):
            continue
        lines = [texts[line] for line in range(first, last + 1)]
        text = " ".join(lines)
        if word_count(text) < 4 or _BOILERPLATE.search(text) or 2 * sum(map(_is_code, lines)) > len(lines):
            continue
        if warns(text) or gives_cause(text) or (link_in(text, None) or "").startswith("http"):
            yield Comment(excerpt(text), (first, last), code, warns(text))


def _is_code(line: str) -> bool:
    return _CODE.search(line[:300]) is not None


def _comment_lines(file: ParsedFile) -> tuple[dict[int, str], set[int]]:
    """Returns the words of each line's comment, and the lines that hold nothing else."""
    texts: dict[int, str] = {}
    alone: set[int] = set()
    ends = [line_and_column(position) for position in comments_in(file.source.text, file.source.language)]
    for (first, start), (last, end) in zip(ends[::2], ends[1::2], strict=True):
        for number, line in enumerate(file.lines[first - 1 : last], first):
            words = line[start - 1 if number == first else 0 : end - 1 if number == last else None]
            texts[number] = _MARKS.sub("", words[:2000]).strip()
            if number > first or not line[: start - 1].strip(" \t{"):
                alone.add(number)
    if file.source.language == "python":
        text, number, reached = file.source.text, 1, 0
        for docstring in _DOCSTRING.finditer(text):
            number += text.count("\n", reached, docstring.start())
            reached = docstring.start()
            if number == 1 or file.lines[number - 2].rstrip().endswith(":"):
                inside = dict(enumerate(map(str.strip, docstring[1].split("\n")), number))
                texts |= inside
                alone.update(inside)
    return texts, alone


def _paragraphs(texts: dict[int, str], alone: set[int]) -> list[Lines]:
    paragraphs: list[Lines] = []
    for line in sorted(line for line, text in texts.items() if text):
        goes_on = line in alone and line - 1 in alone and not texts[line].startswith(("@", ":"))
        if goes_on and paragraphs and paragraphs[-1][1] == line - 1:
            paragraphs[-1] = paragraphs[-1][0], line
        else:
            paragraphs.append((line, line))
    return paragraphs


def _code_explained(file: ParsedFile, first: int, last: int, alone: set[int]) -> Lines:
    """Return the lines that a comment explains: its own if that has code, else the block just below."""
    if first not in alone:
        return first, first
    start = last + 1
    while start in alone:
        start += 1
    end = start - 1
    while end < start + _LINES_EXPLAINED - 1 and file.text(end + 1, end + 1).strip() and end + 1 not in alone:
        end += 1
    return (start, end) if end >= start else (first, last)
