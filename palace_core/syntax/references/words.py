"""The facts of a language that has no query: each word outside comments and strings is a reference."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator

from palace_core.syntax.language import Dialect
from palace_core.syntax.languages import LANGUAGES
from palace_core.syntax.references.facts import Op, Term, pack_facts
from palace_core.syntax.references.positions import position

# The marks that most languages and templates agree on. `#` and `--` need a space after them, as they are also
# operators, and `/*` and `//` are no comments inside a path or a URL. An unclosed block runs to the end.
_BLOCKS = (("<!--", "-->"), ("{# ", "#}"), ("{{--", "--}}"), ("<%#", "%>"), ("@* ", "*@"))
_USUAL_COMMENTS = "|".join(
    [
        *(rf"{re.escape(start)}.*?(?:{re.escape(end)}|\Z)" for start, end in _BLOCKS),
        r"(?<![\w/.*])/\*(?=[\s*!]).*?(?:\*/|\Z)",
        r"(?:(?<![:\w])//|(?<!\S)(?:\#|--)(?=\s)|;;|%%)[^\n]*",
    ]
)
_STRINGS = r'''""".*?"""|(?P<string>"(?:[^"\\\n]|\\.)*")|'(?:[^'\\\n]|\\.)*[']'''
_INTERPOLATED = re.compile(r"\$\{[^{}]*+\}")


def word_facts(text: str, word: str, dialect: Dialect | None) -> bytes:
    """Return packed facts without parsing the text: each match of `word` outside comments is a reference."""
    tokens = re.compile(f"(?P<word>{word})|{_comment_pattern(dialect)}|{_STRINGS}", re.DOTALL)
    place_of = _locator(text)
    terms = []
    for offset, name in _words(tokens, text, 0, len(text)):
        line, column = place_of(offset)
        terms.append(Term(Op.MEMBER, name, line=line, column=column))
    return pack_facts(terms=terms, comments=_comments(text, dialect))


def comments_in(text: str, language: str) -> "array[int]":
    """The positions at which the comments of a text start and end, found without a parser."""
    return _comments(text, LANGUAGES[language].dialect if language in LANGUAGES else None)


def _comments(text: str, dialect: Dialect | None) -> "array[int]":
    tokens = re.finditer(f"(?P<comment>{_comment_pattern(dialect)})|{_STRINGS}", text, re.DOTALL)
    offsets = [offset for token in tokens if token["comment"] for offset in token.span()]
    place_of = _locator(text if offsets else "")
    return array("q", [position(*place_of(offset)) for offset in offsets])


def _locator(text: str) -> Callable[[int], tuple[int, int]]:
    """A function that gives the line and the column of an offset in the text."""
    starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def place_of(offset: int) -> tuple[int, int]:
        line = bisect_right(starts, offset)
        return line, offset - starts[line - 1] + 1

    return place_of


def _comment_pattern(dialect: Dialect | None) -> str:
    if dialect is None or dialect.line_comments == Dialect().line_comments:  # it may only be the default
        return _USUAL_COMMENTS
    patterns = [re.escape(mark.decode()) + r"[^\n]*" for mark in dialect.line_comments]
    if dialect.block_comment:
        patterns.append(".*?".join(re.escape(mark.decode()) for mark in dialect.block_comment))
    return "|".join(patterns)


def _words(tokens: re.Pattern[str], text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Each word with its offset, including those of `${...}` in a string."""
    for token in tokens.finditer(text, start, end):
        if token["word"]:
            yield token.start() + token[0].startswith('"'), token[0].strip('"')
        elif token["string"]:
            for code in _INTERPOLATED.finditer(text, *token.span()):
                yield from _words(tokens, text, *code.span())
