"""What counts as mere formatting in each language that is read through its grammar.

Every default is the cautious one: a difference is ignored only where a rule here says so.
"""

from typing import NamedTuple


class Context(NamedTuple):
    """Code to put around a snippet so that it parses, such as a class around a method."""

    before: str = ""
    after: str = ""
    when: str = ""  # a pattern that the snippet must start with


class Rules(NamedTuple):
    contexts: tuple[Context, ...] = (Context(),)  # the first in which the snippet parses is used
    optional_semicolons: bool = False
    trailing_commas: bool = True
    significant_commas: frozenset[str] = frozenset()  # nodes in which a trailing comma means something
    # Single and double quotes agree unless the string holds one of these characters. None: they never do.
    quote_sensitive: str | None = None
    # Nodes in which parentheses around a whole child say nothing. See also `rewrites.KEEPS_PARENTHESES`.
    whole_expressions: frozenset[str] = frozenset()
    # A line break before a token that starts with one of these may end a statement. Not every grammar
    # notices, so such breaks are recorded.
    statement_openers: str = ""
    # What follows `return`, or a block, joins the line before unless a semicolon or a blank line is between.
    looks_past_line_ends: bool = False
    directives: str = r"#!.*"  # what is kept of a comment


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TOP = Context()
_CLASS = Context("class W {\n", "\n}")
_METHOD = Context("class W { void w() {\n", "\n}}")
_NOT_A_STATEMENT = r"(?!(?:export|import|const|let|var|class|interface|type|(?:async\s+)?function)\s+[\w*{])"
# After a function, a slash divides in an argument and starts a regular expression at the top.
_A_FUNCTION = r"(?:async\s+)?function\b(?!(?s:.*)[}/]\s*(?<!/)/[^/*>])"

_ECMASCRIPT = Rules(
    # An argument and an object come first, since what parses there does so with or without its comma.
    contexts=(
        Context("w(\n", "\n)", when=_A_FUNCTION),
        Context("w\n", when=r"\??\.[^\W\d]"),  # a link in a chain of calls
        Context("({\n", "\n})", when=_NOT_A_STATEMENT),
        _TOP,
        _CLASS,
        Context("interface W {\n", "\n}"),
    ),
    optional_semicolons=True,
    quote_sensitive="",
    directives=r"#!.*|///\s*<\w.*|@ts-(?:ignore|expect-error|nocheck|check)|[@#]__[A-Z_]+__|@jsx\w*\s+\S+"
    r"|\bwebpack[A-Z]\w+:[^*]*|@vite-ignore|@(?:vi|jest-|vitest-)environment\s+\S+|@ngInject",
)

RULES = {
    "bash": Rules(optional_semicolons=True, trailing_commas=False, quote_sensitive="\\$`!\"'"),
    "csharp": Rules(
        contexts=(_CLASS, _TOP, _METHOD),
        whole_expressions=_words("return_statement variable_declarator arrow_expression_clause if_statement"),
    ),
    "dart": Rules(
        contexts=(_CLASS, _TOP, _METHOD),
        quote_sensitive="",
        whole_expressions=_words("argument"),
        directives=r"@dart\s*=\s*\S+",
    ),
    "elixir": Rules(optional_semicolons=True, statement_openers="([{+-"),
    "go": Rules(
        contexts=(
            _TOP,
            Context("var (\n", "\n)"),
            Context("type (\n", "\n)"),
            Context("type W interface {\n", "\n}"),
        ),
        optional_semicolons=True,
        statement_openers="([{+-*&<^",
        directives=r"//(?:go:|export |line | ?\+build ).*|#(?:cgo|include|define)\b.*",
    ),
    "haskell": Rules(contexts=(_TOP, Context("instance W where\n")), trailing_commas=False),
    "java": Rules(
        contexts=(_CLASS, _TOP, Context("enum W {\n", "\n}")),
        whole_expressions=_words("return_statement variable_declarator argument_list"),
    ),
    "javascript": _ECMASCRIPT,
    "kotlin": Rules(
        contexts=(_CLASS, _TOP),
        optional_semicolons=True,
        whole_expressions=_words("jump_expression value_argument function_body"),
        statement_openers="([{+-*:",
    ),
    "lua": Rules(
        contexts=(Context("w = {\n", "\n}", when=r"\w+\s*=\s*function"), _TOP),
        optional_semicolons=True,
        quote_sensitive="",
        # Elsewhere, parentheses cut a call's results down to one.
        whole_expressions=_words("if_statement elseif_statement while_statement"),
    ),
    "php": Rules(
        contexts=(Context(when=r"<\?"), Context("<?php class W {\n", "\n}"), Context("<?php\n")),
        quote_sensitive="\\$",
        whole_expressions=_words("return_statement"),
        directives=r"@[A-Z][\w\\]*(?:\((?s:.*)\))?",  # Doctrine's and Symfony's annotations
    ),
    "python": Rules(
        contexts=(_TOP,),
        optional_semicolons=True,
        significant_commas=_words("subscript type_parameter"),
        quote_sensitive="",
        whole_expressions=_words(
            "return_statement assignment if_statement elif_clause while_statement keyword_argument"
        ),
    ),
    "ruby": Rules(
        optional_semicolons=True,
        significant_commas=_words("array_pattern destructured_parameter"),
        quote_sensitive="\\#",
        statement_openers="([{+-*&/<:",
        directives=r"#!.*|\b(?:frozen_string_literal|(?:en)?coding|shareable_constant_value):\s*\S+",
    ),
    "rust": Rules(
        whole_expressions=_words(
            "return_expression let_declaration arguments if_expression while_expression match_expression"
        ),
    ),
    "scala": Rules(
        contexts=(Context("object W {\n", "\n}"), _TOP),
        optional_semicolons=True,
        statement_openers="([{+-*!",
        looks_past_line_ends=True,
        directives=r"//> .*",
    ),
    "swift": Rules(
        contexts=(_CLASS, Context("protocol W {\n", "\n}"), _TOP),
        optional_semicolons=True,
        statement_openers="([",
        looks_past_line_ends=True,
        directives=r"#!.*|swift-tools-version.*",
    ),
    "tsx": _ECMASCRIPT,
    "typescript": _ECMASCRIPT,
    "zig": Rules(contexts=(_TOP, Context("fn w() void {\n", "\n}"))),
}
