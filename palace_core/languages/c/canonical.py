"""C and C++ as the preprocessor sees them: a stream of tokens. JSON fits the same lexer.

Parentheses all count, because next to a macro none is known to be redundant.
"""

import re

from palace_core.syntax.canonical import PLACEHOLDER
from palace_core.syntax.language import Language

_TOKEN = re.compile(
    r"""
      (?P<space>[ \t\r\f\v]+|\\\n|/\*(?s:.*?)\*/|//(?>\\\n|.)*+)
    | (?P<newline>\n)
    | (?P<raw>(?:u8|[uUL])?R"(?P<fence>[^(\s"]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z))
    | (?P<string>(?P<prefix>u8|[uUL]|)"(?P<contents>(?>[^"\\\n]|\\(?s:.))*+)")
    | (?P<character>(?:u8|[uUL])?'(?>[^'\\\n]|\\.)++')
    | (?P<number>\.?\d(?>[eEpP][-+]|'?\w|\.)*+)
    | (?P<word>[\w$]+)
    | (?P<unclosed>["']|/\*|\*/(?![*/]))
    # `>>` is left as two tokens: formatters join and part it in templates, and `a > > b` means nothing.
    | (?P<operator><=>|<<=|>>=|->\*|\.\.\.|\#\#|::|->|\+\+|--|<<|&&|\|\||\.\*|[-+*/%&|^!=<>]=|.)
    """,
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]+|[0-7]{1,3}|.)", re.DOTALL)


def tokens(language: Language, snippet: str, rename: str | None) -> list[str] | None:
    """Return a C-family snippet's tokens without formatting; None if a string or comment is unclosed."""
    if 'R"' not in snippet:
        snippet = snippet.replace("\\\n", "")
    flat: list[str] = []
    directive = None  # the index of the `#` that opened the current line
    line_start = True
    open_string = None  # the prefix of the latest token, if that is a string
    for found in _TOKEN.finditer(snippet + "\n"):
        kind, text = found.lastgroup, found[0]
        if kind == "unclosed":
            return None
        if kind == "space":
            continue
        if kind == "newline":
            if directive is not None:
                flat.append("\n")
                directive = open_string = None
            line_start = True
            continue
        if kind == "string":
            # Closing each escape keeps "\x1" "2" apart from "\x12" when neighbours are joined.
            contents = _ESCAPE.sub(lambda escape: escape[0] + "\n", found["contents"])
            if open_string == found["prefix"]:
                flat[-1] += contents
            else:
                flat.append(f'{found["prefix"]}"{contents}')
            open_string, line_start = found["prefix"], False
            continue
        if text == "#" and line_start:
            directive = len(flat)
        elif text == "}" and flat[-1:] == [","]:
            flat.pop()
        elif kind == "number" and "_" not in text and directive is None:
            text = text.lower()
        elif text == rename:
            text = PLACEHOLDER
        flat.append(text)
        if directive == len(flat) - 3 and flat[-2] == "define" and snippet.startswith("(", found.end()):
            flat.append("takes arguments")  # `#define F(x)` is not `#define F (x)`
        open_string, line_start = None, False
    return flat[:-1] if flat[-1:] == [","] else flat  # that only parts a member from the next
