"""Making C and C++ parsable without running a preprocessor.

The grammars stumble over conditionals that cut through a definition and over macros that stand for
attributes. Those are overwritten with spaces, so every byte and line stays where it was. What needs no
grammar (`by_pattern`) is cut out, down to its line ends.
"""

import re
from operator import attrgetter

from tree_sitter import Node

from palace_core.languages.c.attributes import attribute_macros
from palace_core.languages.c.by_pattern import Macro, find_bodies, functions_in, macros_in, without
from palace_core.languages.c.declarators import read_declarator
from palace_core.syntax.language import Language
from palace_core.syntax.outline.conditionals import Directive, blank, choose_branches
from palace_core.syntax.outline.definition import Definition
from palace_core.syntax.outline.matches import Matches
from palace_core.syntax.outline.nesting import Outline
from palace_core.syntax.outline.text import SPACES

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

# In C, a function's typed parameters hold no symbol.
_PARAMETERS = rb"\((?<=[a-z0-9]\()(?<!of\()(\w++[ *]++[a-z_][^(){};]*+)\)"  # not sizeof's
_DEFINING_MACRO = rb"\n(?P<macro>[A-Z][A-Z0-9_]++) ?\((?P<first>\w++)(?P<rest>,[^(){};]*+)\)\s*+\{"
# These give no symbol, and many do not parse: `EXPORT(run);`, `static WORK(job, run);`.
_MACRO_CALL = rb"(?>static (?>const )?+(?=\w++\([^,)]*+,))?+[A-Z][A-Z0-9_]++\((?>[^();]++|\([^();]*+\))*+\)"
_MACRO_STATEMENTS = rb"((?>\s*+(?<![^\n])%s;)++)" % _MACRO_CALL


class _Matches(Matches):
    def _declared(self, node: Node, declarator: Node, kind: str) -> tuple[str, str]:
        path, kind, declared_only = read_declarator(node, declarator, kind, self._source)
        if declared_only:
            self.declarations.add(node.id)
        return path, kind


def extract(language: Language, text: str) -> list[Definition]:
    plain, rest, code = _prepare(text.encode(errors="replace"), language.name)
    return sorted(Outline(language, rest, code, _Matches).definitions() + plain, key=attrgetter("line_start"))


def _prepare(source: bytes, language: str) -> tuple[list[Definition], bytes, bytes]:
    """Return the definitions found by pattern, the remaining source, and that source simplified to parse."""
    code, macros = _without_trivia(source)
    functions, insides = find_bodies(bytes(code), language)
    for start, end in insides:
        blank(code, start, end)
    plain = [*functions_in(source, functions), *macros_in(source, macros)]
    source, code = without([*functions, *macros], source, code)
    for before in (b"^", b"[;}]"):  # as one pattern it is four times as slow
        _blank_each(code, before + _MACRO_STATEMENTS)
    if b"template" in code:
        _blank_template_parameters(code)
    for start, end in attribute_macros(code):
        blank(code, start, end)
    if language == "c":
        _simplify_defining_macros(code)
        _blank_each(code, _PARAMETERS)
    return plain, source, bytes(code)


def _without_trivia(source: bytes) -> tuple[bytearray, list[Macro]]:
    """Return the source with comments, directives and conflicting branches blanked, and its macros."""
    code = bytearray(source)
    macros = []
    conditionals = []
    guard = None
    for found in re.finditer(_C_TRIVIA, source):
        trivia, table, word, name = found.group("blank", "table", "word", "name")
        if trivia is None:
            if found["literal"]:  # its braces must not be counted
                start, end = found.span("literal")
                code[start:end] = found["literal"].translate(_NO_BRACES)
            continue
        start, end = found.span("blank")
        code[start:end] = trivia.translate(SPACES)
        if table:
            macros.append(Macro(None, start, end))
        elif word == b"define":
            if name and (name != guard or source[found.end("name") : end].strip()):
                macros.append(Macro(name, start, end))
        elif word and word.startswith((b"if", b"el", b"endif")):
            conditionals.append(Directive(word, name, start, end))
            guard = name if word == b"ifndef" else None
    choose_branches(code, conditionals)
    return code, macros


def _blank_each(code: bytearray, pattern: bytes) -> None:
    """Blank the first group of each match."""
    for found in re.finditer(pattern, bytes(code)):
        blank(code, *found.span(1))


def _simplify_defining_macros(code: bytearray) -> None:
    """Cut `SYSCALL(close, int, fd) {` down to `SYSCALL(close) {`, which the C grammar reads as a function."""
    for macro in re.finditer(_DEFINING_MACRO, bytes(code)):
        names_a_test = b"TEST" in macro["macro"] and macro["rest"].count(b",") == 1
        if names_a_test:  # TEST(suite, name)
            blank(code, macro.start("first"), macro.start("rest") + 1)
        else:
            blank(code, *macro.span("rest"))


def _blank_template_parameters(code: bytearray) -> None:
    """Blank each template's parameters in place, leaving `template <>`, since they confuse the grammar."""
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
                blank(code, opening.end(), bracket.start())
                break
