"""The facts of a language that has no query: each word outside comments and strings is a reference."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from palace_core.syntax.language import Dialect
from palace_core.syntax.references.facts import Facts, Op, Term

# The marks that most languages agree on. `#` and `--` need a space after them, as they are also operators.
_USUAL_COMMENTS = r"/\*.*?\*/|(?://|\#\s|--\s|;;|%%)[^\n]*"
_STRINGS = r'''""".*?"""|(?P<string>"(?:[^"\\\n]|\\.)*")|'(?:[^'\\\n]|\\.)*[']'''
_INTERPOLATED = re.compile(r"\$\{[^{}]*+\}")


def word_facts(text: str, word: str, dialect: Dialect | None) -> Facts:
    """`word` is the pattern of a name, with any quotes that it may have. `dialect` says what a comment is."""
    tokens = re.compile(f"(?P<word>{word})|{_comments(dialect)}|{_STRINGS}", re.DOTALL)
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    terms = []
    for offset, name in _words(tokens, text, 0, len(text)):
        line = bisect_right(starts, offset)
        terms.append(Term(Op.MEMBER, name, line=line, column=offset - starts[line - 1] + 1))
    return Facts(terms=terms)


def _comments(dialect: Dialect | None) -> str:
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
