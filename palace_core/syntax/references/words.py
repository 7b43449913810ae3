"""The facts of a language that has no query: each word outside comments and strings is a reference."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from palace_core.syntax.references.facts import Facts, Op, Term

# The marks that most languages agree on. `#` and `--` need a space after them, as they are also operators.
_NOT_CODE = r"""/\*.*?\*/|(?://|\#\s|--\s|;;|%%)[^\n]*|(?P<string>"(?:[^"\\\n]|\\.)*")|'(?:[^'\\\n]|\\.)*'"""
_INTERPOLATED = re.compile(r"\$\{[^{}]*+\}")


def word_facts(text: str, word: str) -> Facts:
    """`word` is the pattern of a name, with any quotes that it may have."""
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    terms = []
    for offset, name in _words(re.compile(f"(?P<word>{word})|{_NOT_CODE}", re.DOTALL), text, 0, len(text)):
        line = bisect_right(starts, offset)
        terms.append(Term(Op.MEMBER, name, line=line, column=offset - starts[line - 1] + 1))
    return Facts(terms=terms)


def _words(tokens: re.Pattern[str], text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Each word with its offset, including those of `${...}` in a string."""
    for token in tokens.finditer(text, start, end):
        if token["word"]:
            yield token.start() + token[0].startswith('"'), token[0].strip('"')
        elif token["string"]:
            for code in _INTERPOLATED.finditer(text, *token.span()):
                yield from _words(tokens, text, *code.span())
