"""Making C, C++, C# and Swift parsable without running a preprocessor.

The grammars stumble over conditionals that cut through a definition and over macros that stand for
attributes. Those are overwritten with spaces, so every byte and line stays where it was. What needs no
grammar (`c_plain`) is cut out, down to its line ends.
"""

import re
from typing import NamedTuple

from palace_core.syntax.definitions.c_bodies import find_bodies
from palace_core.syntax.definitions.c_macros import attribute_macros
from palace_core.syntax.definitions.c_plain import Macro, functions_in, macros_in, without
from palace_core.syntax.definitions.definition import Definition

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_NO_BRACES = bytes.maketrans(b"{}", b"__")
_BLOCK_COMMENT = rb"/\*[^*]*+(?>\*(?!/)[^*]*+)*+(?:\*/)?"
_STRING = rb'"(?>[^"\\\n]++|\\(?s:.))*+"'
_HARMLESS_LITERAL = rb"""(?<!R)"(?>[^"\\\n{}]++|\\[^{}])*+"|'(?:[^'\\\n{}]|\\.[^'\n]{0,8})'"""
_OTHER_LITERAL = rb"""(?<=R)"(?P<fence>[^(\s"]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)|%s|'[{}]'""" % _STRING
_REST_OF_DIRECTIVE = rb"""(?>[^\n\\/"]++|\\(?s:.)|%s|//[^\n]*+|%s|[/"])*+""" % (_BLOCK_COMMENT, _STRING)
_DIRECTIVE = rb"#[ \t]*+(?P<word>\w*+)[ \t]*+(?P<name>\w*+)" + _REST_OF_DIRECTIVE
_TABLE = rb"""(?>#define[ \t]++\w++[ \t]*+(?![\s/])[^\n\\/"]*+(?>//[^\n]*+|/\*[^\n*]*+\*/)?\n)++"""
# The first group skips plain code, so that Python runs only once for each thing to be blanked.
_C_TRIVIA = rb"""(?>[^/"'#]++|/(?![/*])|%s)*+(?:(?P<blank>%s)|(?P<literal>%s)|(?s:.)|\Z)""" % (
    _HARMLESS_LITERAL,
    rb"%s|//[^\n]*+|(?P<table>%s)|%s" % (_BLOCK_COMMENT, _TABLE, _DIRECTIVE),
    _OTHER_LITERAL,
)
_CONDITIONAL = rb"(?m)^[ \t]*+#[ \t]*+(if|elif|elseif|else|endif|region|endregion|pragma|nullable)\b *(\w*).*"

# In C these hold no symbol: a function's typed parameters, and a struct's fields if none is a type.
_PARAMETERS = rb"\((?<=[a-z0-9]\()(?<!of\()(\w++[ *]++[a-z_][^(){};]*+)\)"  # not sizeof's
_FIELDS = rb"struct(?<!\wstruct)\b\s*+\w*+\s*+\{([^{}]++)\}"
_DEFINING_MACRO = rb"\n(?P<macro>[A-Z][A-Z0-9_]++) ?\((?P<first>\w++)(?P<rest>,[^(){};]*+)\)\s*+\{"
# These give no symbol, and many do not parse: `EXPORT(run);`, `static WORK(job, run);`.
_MACRO_CALL = rb"(?>static (?>const )?+(?=\w++\([^,)]*+,))?+[A-Z][A-Z0-9_]++\((?>[^();]++|\([^();]*+\))*+\)"
_MACRO_STATEMENTS = rb"((?>\s*+(?<![^\n])%s;)++)" % _MACRO_CALL


class _Directive(NamedTuple):
    word: bytes
    argument: bytes
    start: int
    end: int


def prepare_c(source: bytes, language: str) -> tuple[list[Definition], bytes, bytes]:
    """The plain definitions in C or C++; and the rest, as written and as the grammar can best read it."""
    code, macros = _without_trivia(source)
    functions, insides = find_bodies(bytes(code), language)
    for start, end in insides:
        _blank(code, start, end)
    plain = [*functions_in(source, functions), *macros_in(source, macros)]
    source, code = without([*functions, *macros], source, code)
    if language == "c":
        _blank_each(code, _FIELDS)
    for before in (b"^", b"[;}]"):  # as one pattern it is four times as slow
        _blank_each(code, before + _MACRO_STATEMENTS)
    if b"template" in code:
        _blank_template_parameters(code)
    for start, end in attribute_macros(code):
        _blank(code, start, end)
    if language == "c":
        _simplify_defining_macros(code)
        _blank_each(code, _PARAMETERS)
    return plain, source, bytes(code)


def without_conditionals(source: bytes) -> bytes:
    """C# or Swift without its `#if` lines."""
    if b"#if" not in source:
        return source
    code = bytearray(source)
    directives = [
        _Directive(found[1], found[2], *found.span()) for found in re.finditer(_CONDITIONAL, source)
    ]
    for directive in directives:
        _blank(code, directive.start, directive.end)
    _choose_branches(code, directives)
    return bytes(code)


def _without_trivia(source: bytes) -> tuple[bytearray, list[Macro]]:
    """With comments, directives and conflicting branches blanked; and the macros that were among them."""
    code = bytearray(source)
    macros = []
    conditionals = []
    guard = None
    for found in re.finditer(_C_TRIVIA, source):
        blank, table, word, name = found.group("blank", "table", "word", "name")
        if blank is None:
            if found["literal"]:  # its braces must not be counted
                start, end = found.span("literal")
                code[start:end] = found["literal"].translate(_NO_BRACES)
            continue
        start, end = found.span("blank")
        code[start:end] = blank.translate(_SPACES)
        if table:
            macros.append(Macro(None, start, end))
        elif word == b"define":
            if name and (name != guard or source[found.end("name") : end].strip()):
                macros.append(Macro(name, start, end))
        elif word and word.startswith((b"if", b"el", b"endif")):
            conditionals.append(_Directive(word, name, start, end))
            guard = name if word == b"ifndef" else None
    _choose_branches(code, conditionals)
    return code, macros


def _blank(code: bytearray, start: int, end: int) -> None:
    code[start:end] = code[start:end].translate(_SPACES)


def _blank_each(code: bytearray, pattern: bytes) -> None:
    """Wherever its group matches."""
    for found in re.finditer(pattern, bytes(code)):
        _blank(code, *found.span(1))


def _choose_branches(code: bytearray, directives: list[_Directive]) -> None:
    """Keep every branch of a conditional if each can stand alone, and otherwise only the first."""
    open_conditionals: list[list[_Directive]] = []
    for directive in directives:
        if directive.word.startswith(b"if"):
            open_conditionals.append([directive])
        elif open_conditionals and directive.word.startswith(b"el"):
            open_conditionals[-1].append(directive)
        elif open_conditionals and directive.word == b"endif":
            heads = open_conditionals.pop()
            ends = [head.start for head in heads[1:]] + [directive.start]
            branches = [(head.end, end) for head, end in zip(heads, ends, strict=True)]
            if heads[0].argument == b"0":
                _blank(code, *branches.pop(0))
            if len(branches) > 1 and not all(_stands_alone(code[start:end]) for start, end in branches):
                _blank(code, branches[1][0], directive.start)


def _stands_alone(branch: bytearray) -> bool:
    if branch.count(b"{") != branch.count(b"}") or branch.count(b"(") != branch.count(b")"):
        return False
    return b";" in branch or b"}" in branch or b"=" in branch or not branch.strip()


def _simplify_defining_macros(code: bytearray) -> None:
    """Cut `SYSCALL(close, int, fd) {` down to `SYSCALL(close) {`, which the C grammar reads as a function."""
    for macro in re.finditer(_DEFINING_MACRO, bytes(code)):
        names_a_test = b"TEST" in macro["macro"] and macro["rest"].count(b",") == 1
        if names_a_test:  # TEST(suite, name)
            _blank(code, macro.start("first"), macro.start("rest") + 1)
        else:
            _blank(code, *macro.span("rest"))


def _blank_template_parameters(code: bytearray) -> None:
    """Reduce each to `template <>`: the grammar loses its way in the conditions that they often hold."""
    text = bytes(code)
    brackets = re.compile(rb"->|[<>();]|\{(?!\s*\})")
    for opening in re.finditer(rb"template(?<!\wtemplate)\s*<", text):
        angles, parentheses = 1, 0
        for bracket in brackets.finditer(text, opening.end(), opening.end() + 2000):
            if bracket[0] in (b";", b"{"):
                break
            parentheses += (bracket[0] == b"(") - (bracket[0] == b")")
            angles += 0 if parentheses else (bracket[0] == b"<") - (bracket[0] == b">")
            if not angles:
                _blank(code, opening.end(), bracket.start())
                break
