"""Reading the value that starts at a position: literals in any language's quotes, or a setting's bare text.

Patterns do this, and no parser, because it has to work alike on a whole file, an excerpt, a diff and prose.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from palace_core.secrets.file_kinds import FileKind

MASK = "[masked]"
Span = tuple[int, int]

_LONGEST_VALUE = 4000
_YAML_PROPERTIES = r"(?>[ \t]*+[&!]\S++)*+[ \t]*+"
_BLANK = r"(?>\s|\\\r?\n|(?<=\s)(?:#|//) [^\n]*+){0,200}+"
# These make a string or a list of their argument. Other calls, such as `getenv`, take a name or a prompt.
_CONVERSION = (
    r"(?:new |std::|textwrap\.)?(?:[Ss]tr(?:ing)?|\[\]byte|bytes|Some|Secret(?:Str|String|Bytes)?|Buffer|"
    r"Optional|List|TEXT|_T|dedent|listOf|arrayOf|vec!|\[\]string)(?:(?:\.|::)(?:from|new|of))?"
)
_OPENING = rf"(?>{_BLANK}(?:(?:{_CONVERSION})?[(\[{{](?!\[)|[&*]|ConvertTo-SecureString )){{0,4}}+{_BLANK}"
_JOINER = rf"{_BLANK}(?:\+\+?|\.\.?|&|\|\||<>|~){_BLANK}"
# The inside of a literal such as `%q(…)`, whose writer chooses the delimiters. Brackets may nest once.
_ANY_DELIMITER = "|".join(
    rf"(?<=\{left})(?>[^\{left}\{right}\\]|\\.|\{left}[^\{left}\{right}]*+\{right})*+(?=\{right})"
    for left, right in ("()", "[]", "{}", "<>", "||", "!!", "//", "^^", "~~", '""', "''")
)
_OPERAND = r"[$@\w]++(?>\.\w++)*+"
# An excerpt can end inside a literal of several lines, so the end of the text closes one too.
_LITERAL = (
    r"(?:[bruBRUfLN@$]{1,2}|u8|~[sS])?(?:"
    r'''(?P<triple>"""|\'\'\')(?P<long>(?s:.*?))(?:(?P=triple)|\Z)'''
    r"""|(?P<hashes>\#++)"(?P<raw>(?s:.*?))(?:"(?P=hashes)|\Z)"""
    r"""|(?<=R)"(?P<mark>\w*+)\((?P<cpp>(?s:.*?))(?:\)(?P=mark)"|\Z)"""
    r"""|(?<=@)["']\r?\n(?P<powershell>(?s:.*?))(?:\n["']@|\Z)"""
    r"""|"(?P<double>(?>[^"\\\n]|\\(?s:.))*+)"|'(?P<single>(?>[^'\\\n]|\\.)*+)'"""
    r"|`(?!`)(?P<backticks>[^`]*+)(?:`|\Z)"
    r"|\[\[(?P<lua>[^\]\n\"']*+)\]\]"
    rf"|(?:%[qQ]|(?P<words>%[wW]|~[wW]|qw)|~[sS]|qq|q(?=\{{))[^\w\s](?P<delimited>{_ANY_DELIMITER})."
    r"|%[qQ][({\[](?P<unclosed>[^)}\]]*+)."
    r"""|(?<!["'])(?<!["'] )%\((?P<percent>[^()]*+)\)(?![\w.#-])"""  # Ruby's string, not Python's formatting
    r"""|<<[<~-]?(?P<quote>["']?)(?P<tag>[A-Za-z_]\w*+)(?P=quote)[^\n]*+\n"""
    r"(?P<heredoc>(?s:.*?))(?:(?<=\n)[ \t]*+(?P=tag)\b|\Z))"
)
_VALIDATION_RULE = r"""["'][a-z_]++(?::|["'])"""  # as in `'password' => ['required', 'min:8']`
_QUOTED_BODIES = ("double", "single", "long", "backticks", "raw", "cpp", "powershell", "lua")
_BODIES = (*_QUOTED_BODIES, "delimited", "unclosed", "percent", "heredoc")
_MORE_WORDS = r"\S*+(?>[ \t]++[^\s#]\S*+)*+"  # up to a comment
_BARE_SETTING = rf"""(?<=:-)([^\s}}]++)|(?<==)([^\s"';]++)|{_YAML_PROPERTIES}([^\s"'#\[|>]{_MORE_WORDS})"""
_SETTING_BELOW = r"""[ \t]*+\r?\n[ \t]++(?:- )?([^\s"'#\[|>{<:=-][^\s:=]*+=*+)[ \t\r]*+(?:\n|\Z)"""
_YAML_BLOCK = r"[|>][+\d-]{0,2}(?: ++#.*+)?\r?\n(( ++).*+\n?(?>\2.*+\n?)*+)"
_WORD = r"""([^\s"'`()\[\],;]{1,100}?)(?=\.?(?:\s|$)|["'`),;])"""

Role = Literal["assigned", "paired", "nearby"]
"""How a value stands to its name: assigned by `=` in code or in a connection string; paired with it in a
table, which may be one of labels; or only near it, as a word of a sentence or an item of a list is."""


class Value(NamedTuple):
    """The pieces of one value, none of which holds a line end."""

    pieces: list[Span]
    role: Role = "paired"


def value_at(text: str, start: int, kind: FileKind) -> Value | None:
    """Return the value that follows an assignment's operator, which ends at `start`."""
    if kind == "code":  # where anything without quotes is an expression
        return literals_at(text, start)
    first = _end(_YAML_PROPERTIES, text, start)
    if text.startswith(("'", '"'), first):
        return literals_at(text, first) or _quoted_lines(text, first)
    if block := _match(_YAML_BLOCK, text, first):
        return Value(list(_lines(text, *block.span(1))))
    if _match(r"""[bru]["']|<<[~-]?["']?\w|\[\s*+["']""", text, first):
        return literals_at(text, first)
    if kind == "prose":
        return literals_at(text, start) or _word_at(text, start)
    if bare := _match(_BARE_SETTING, text, start):
        return Value([bare.span(bare.lastindex or 0)])
    if below := _match(_SETTING_BELOW, text, start):
        return Value([below.span(1)], "nearby" if "- " in below[0] else "paired")
    return literals_at(text, start) if _match(r"[ \t\r]*+\n[ \t]", text, start) else None


def literals_at(text: str, start: int) -> Value | None:
    """Return the literals of the expression at `start`, through brackets, conversions and concatenation."""
    position = _end(_OPENING, text, start)
    opening = text[start:position]
    is_list = "[" in opening.replace("[]byte", "") or "{" in opening
    role: Role = "nearby" if is_list else "paired"
    if operand := _match(f"{_OPERAND}{_BLANK}[+.] ?(?=[\"'])", text, position):
        position, role = operand.end(), "nearby"
    between = _BLANK if re.search(r"[(\[{]", opening) else r"[ \t]*+(?:\\\r?\n\s*+|\r?\n[ \t]++(?=\"))?"
    following = f"{_JOINER}(?:{_OPERAND}{_JOINER})?|{between}{f',?{_BLANK}' if is_list else ''}"
    pieces: list[Span] = []
    while position < start + _LONGEST_VALUE and (literal := _match(_LITERAL, text, position)):
        if (pieces or opening.strip(" \t")) and _match(r"[ \t]*+(?::|=>)", text, literal.end()):
            break  # it is the key of another value
        if pieces and literal["triple"] and "+" not in text[pieces[-1][1] : position]:
            break  # it is a docstring, or the end of one
        if is_list and _match(_VALIDATION_RULE, text, position):
            break
        body = next(group for group in _BODIES if literal[group] is not None)
        if literal["words"]:
            pieces += (word.span() for word in re.compile(r"\S+").finditer(text, *literal.span(body)))
            role = role if text.endswith("=", 0, start) else "nearby"
        elif "\n" in literal[body] or body == "heredoc":
            pieces += _lines(text, *literal.span(body))
        elif literal[body]:
            pieces.append(literal.span(body))
        position = _end(following, text, literal.end())
    return Value(pieces, role) if pieces else None


def element_at(text: str, start: int) -> Value | None:
    """Return the text of the XML element whose opening tag ends at `start`."""
    found = _match(r"\s*+<!\[CDATA\[((?s:.+?))\]\]>|([^<\n]++)(?!\n)|([^<]++)(?=</)", text, start)
    if not found:
        return None
    span = found.span(found.lastindex or 0)
    return Value([span] if found[2] else list(_lines(text, *span)))


def parameter_at(text: str, start: int) -> Value | None:
    """Return the bare value of a parameter of a connection string, a URL or a command line."""
    found = _match(r"""[^\s"'`;&\\<>(),]++(?![(<])""", text, start)
    return Value([found.span()], "assigned") if found else None


def environment_values(text: str) -> Iterator[Span]:
    """Yield the pieces of every value in an environment file, also of one that is commented out."""
    name = r"(?m)^[ \t#]*+(?:(?:export|set) )?[\w.-]++(?:[ \t]*+=|(?<=[A-Z]): )[ \t]*+"
    position = 0
    while assignment := re.compile(name).search(text, position):
        position = assignment.end()
        value = _quoted_lines(text, position)
        if value is None and (bare := _match(rf"""(?!""|'')[^\s#]{_MORE_WORDS}""", text, position)):
            value = Value([bare.span()])
        if value and value.pieces:
            yield from value.pieces
            position = value.pieces[-1][1]


def _quoted_lines(text: str, start: int) -> Value | None:
    """Return a quoted setting, which unlike a string of most languages may run over several lines."""
    found = _match(r""""((?>[^"\\]|\\(?s:.))++)(?:"|\Z)|'([^']++)(?:'|\Z)""", text, start)
    if not found:
        return None
    span = found.span(found.lastindex or 0)
    return Value(list(_lines(text, *span)), "nearby") if "\n" in found[0] else Value([span])


def _word_at(text: str, start: int) -> Value | None:
    found = _match(_YAML_PROPERTIES + _WORD, text, start)
    if not found:
        return None
    begins_sentence = text[start] == " " and _match(r" \w", text, found.end())
    if begins_sentence and (len(found[1]) < 10 or found[1].isalpha()):
        return None
    return Value([found.span(1)], "nearby")


def _lines(text: str, start: int, end: int) -> Iterator[Span]:
    return (line.span() for line in re.compile(r"\S[^\r\n]*").finditer(text, start, end))


def _match(pattern: str, text: str, start: int) -> re.Match[str] | None:
    return re.compile(pattern).match(text, start, start + _LONGEST_VALUE)


def _end(pattern: str, text: str, start: int) -> int:
    found = _match(pattern, text, start)
    return found.end() if found else start
