"""The facts of a language that has no query: each word outside comments and strings is a reference."""

import re

from palace_core.syntax.references.facts import Facts, Op, Term

# The marks that most languages agree on. `#` and `--` need a space after them, as they are also operators.
_TOKEN = re.compile(
    r"""/\*.*?\*/|(?://|\#\s|--\s|;;|%%)[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?P<word>[^\W\d]\w*)|\n""",
    re.DOTALL,
)


def word_facts(text: str) -> Facts:
    terms = []
    line, line_start = 1, 0
    for token in _TOKEN.finditer(text):
        if word := token["word"]:
            terms.append(Term(Op.MEMBER, word, line=line, column=token.start() - line_start + 1))
        elif breaks := token[0].count("\n"):
            line, line_start = line + breaks, token.start() + token[0].rindex("\n") + 1
    return Facts(terms=terms)
