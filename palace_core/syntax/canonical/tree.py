"""Flattening a tree-sitter tree into tokens and marks of nesting, without its formatting."""

import re
from typing import ClassVar

from tree_sitter import Node

from palace_core.syntax import grammars
from palace_core.syntax.canonical import PLACEHOLDER
from palace_core.syntax.canonical.parts import Part, Rewrite, grouped, is_comment, operands, text_of, type_of
from palace_core.syntax.language import Language, Rules

# Nodes in which white space may be content. They are kept as written unless a rewrite knows better.
_LITERAL = re.compile(
    r"(?i)string|heredoc|nowdoc|regex|char|rune|sigil|quasiquote|quoted_|delimited_symbol|shell_command"
    r"|^(?:subshell|text|text_interpolation|template_literal_type|expansion|uninterpreted|xml_.*)$"
).search
_NUMBER = re.compile(
    r"(?i)^(?:number|integer|float|(?:\w+_)?(?:int|integer|float|point|real|hex|imaginary)_literal)$"
).match
_CALL_LIKE = re.compile(r"(?i)argument|param|constructor|tuple_struct|ordered_field").search
_QUOTED = re.compile(r"""(["'])((?>(?!\1)[^\\]|\\.)*+)\1""", re.DOTALL)
_PARENTHESES = ("parenthesized_expression", "parenthesized_type")
_ENDS_ITS_LINE = frozenset({"return", "yield", "break", "continue", "async"})


def _string_token(literal: str, quote_sensitive: str | None) -> str:
    """A string literal in a form that is the same for both kinds of quote, where both mean the same."""
    quoted = _QUOTED.fullmatch(literal)
    if not quoted or quote_sensitive is None or any(mark in quoted[2] for mark in quote_sensitive):
        return f"\0literal {literal}"
    return "\0string " + re.sub(r"""\\(["'])|(\\.)""", r"\1\2", quoted[2], flags=re.DOTALL)


def _without_separator(rules: Rules, snippet: str) -> str:
    """Return the snippet without a trailing separator, such as a comma, and the comment after it."""
    ending = rules.separators and re.search(
        rf"(?<![,;])[{rules.separators}][ \t]*+(?://.*+|/\*(?>[^*\n]|\*(?!/))*+\*/)?\s*+\Z", snippet
    )
    return snippet[: ending.start()] if ending and not re.search(rules.directives, ending[0]) else snippet


class Flattener:
    """A language that needs more than its `Rules` derives from this, in its `canonical.py`."""

    rewrites: ClassVar[dict[str, Rewrite]] = {}  # by type of node; each undoes a change that formatters make

    def __init__(self, rules: Rules, source: bytes, rename: str | None) -> None:
        self._rules = rules
        self._dropped = rules.dropped.split()
        self._source = source
        self._rename = rename

    @classmethod
    def tokens(cls, language: Language, snippet: str, rename: str | None) -> list[str] | None:
        """The snippet's tokens, or None if it parses in none of its language's contexts."""
        snippet = cls._trimmed(language.rules, snippet)
        bare = _without_separator(language.rules, snippet)
        found = cls._in_context(language, bare, rename) if bare != snippet else None
        return found or cls._in_context(language, snippet, rename)

    @classmethod
    def _in_context(cls, language: Language, snippet: str, rename: str | None) -> list[str] | None:
        for before, after, when in language.rules.contexts:
            if not re.match(when, snippet.lstrip()):
                continue
            try:
                source = f"{before}{snippet}{after}\n".encode()
            except UnicodeEncodeError:
                return None
            root = grammars.parse(language.grammar or language.name, source).root_node
            if not root.has_error:
                return cls(language.rules, source, rename).flatten(
                    root, len(before), len(source) - len(after) - 1
                )
        return None

    @staticmethod
    def _trimmed(rules: Rules, snippet: str) -> str:
        """Return the snippet without its last semicolon, in a language where that is optional.

        The semicolon could otherwise change the context in which the snippet parses.
        """
        return re.sub(r"(?<=[\w)\]}>\"'`]);\s*\Z", "", snippet) if rules.optional_semicolons else snippet

    def flatten(self, root: Node, start: int, end: int) -> list[str]:
        """The tokens of a tree, or none if only comments lie between `start` and `end`."""
        tokens: list[str] = []
        previous = None
        has_code = False
        pending: list[tuple[Part, str]] = [(root, "")]
        while pending:
            part, parent = pending.pop()
            if isinstance(part, str):
                tokens.append(PLACEHOLDER if part == self._rename else part)
                continue
            kind = part.type
            has_code = has_code or (bool(parent) and start <= part.start_byte < end)
            rewrite = (lambda *_: []) if kind in self._dropped else self.rewrites.get(kind)
            if rewrite is None and (not part.child_count or self._is_literal(kind)):
                if previous is not None and (spacing := self._spacing(previous, part)):
                    tokens.append(spacing)
                tokens.append(self._token(part))
                previous = part
            elif (
                kind in _PARENTHESES
                and len(operands(part)) == 1
                and not self._keeps_parentheses(part, parent)
            ):
                pending.append((operands(part)[0], parent))
                previous = None
            else:
                parts = self._parts(part)
                rewritten = rewrite(part, parts, parent) if rewrite else None
                parts = grouped(kind, parts) if rewritten is None else rewritten
                pending += [(inner, kind) for inner in reversed(parts)]
                if kind.startswith("jsx_"):
                    previous = None
        return tokens + self._directives(root) if has_code else []

    def _is_literal(self, kind: str) -> bool:
        return _LITERAL(kind) is not None

    def _token(self, node: Node) -> str:
        text = text_of(node)
        if not node.is_named:
            return " ".join(text.split())
        if self._is_literal(node.type):
            return _string_token(text, self._rules.quote_sensitive)
        if _NUMBER(node.type):
            return text.lower()
        return PLACEHOLDER if text == self._rename else text

    def _spacing(self, previous: Node, node: Node) -> str | None:
        """Return a token for a line break or semicolon between two nodes if it affects meaning, else None."""
        between = self._source[previous.end_byte : node.start_byte].replace(b"\\\n", b"")
        breaks = b"\n" in between or b";" in between
        if not breaks or not self._rules.optional_semicolons:
            return None
        first = chr(self._source[node.start_byte]) if node.end_byte > node.start_byte else " "
        ends_for_sure = self._rules.looks_past_line_ends and (b";" in between or between.count(b"\n") > 1)
        if previous.type == "async" and between.lstrip(b" \t").startswith(b"("):
            return None  # the break is inside the parentheses of a lone parameter, which were left out
        if previous.type in _ENDS_ITS_LINE:
            return None if first == "}" else "\0end" if ends_for_sure and b";" in between else "\0break"
        ends_operand = previous.is_named or previous.type in (")", "]", "}")
        if not ends_operand or first not in self._rules.statement_openers:
            return None
        return "\0end" if ends_for_sure and first == "{" else "\0break"

    def _keeps_parentheses(self, parentheses: Node, parent: str) -> bool:
        return parent not in self._rules.whole_expressions.split() and parent not in _PARENTHESES

    def _parts(self, node: Node) -> list[Part]:
        """A node's children and any text that they leave uncovered, less what is only formatting."""
        parts: list[Part] = []
        position = node.start_byte
        for child in node.children:
            start, end = child.byte_range
            if start > position and not self._source[position:start].isspace():
                parts += self._uncovered(position, start)
            position = max(position, end)
            blank = not child.is_named and not child.type.strip("\n\0")
            if not blank and not is_comment(child):
                parts.append(child)
        if position < node.end_byte:
            parts += self._uncovered(position, node.end_byte)
        if self._rules.optional_semicolons and not node.type.startswith("for_"):
            parts = [part for part in parts if type_of(part) != ";"]
        if self._rules.trailing_commas and len(parts) > 3 and self._has_trailing_comma(node.type, parts):
            del parts[-2]
        return parts

    def _uncovered(self, start: int, end: int) -> list[str]:
        # Some grammars hide tokens as weighty as Kotlin's `?`.
        return [
            word.decode(errors="replace") for word in self._source[start:end].replace(b"\\\n", b"").split()
        ]

    def _has_trailing_comma(self, kind: str, parts: list[Part]) -> bool:
        before, comma, closer = map(type_of, parts[-3:])
        if (
            comma != ","
            or before == ","
            or kind in self._rules.significant_commas.split()
            or kind == "token_tree"
        ):
            return False
        if closer == ")":  # `(x,)` is a tuple
            return _CALL_LIKE(kind) is not None or any(type_of(part) == "," for part in parts[:-2])
        return closer in ("]", "}", ">")

    def _directives(self, root: Node) -> list[str]:
        """Return the directives for a compiler or bundler that the tree's comments hold, in order."""
        found = []
        source = self._source.decode()
        pattern = re.compile(self._rules.directives)
        if pattern.search(source):
            pending = [root]
            while pending:
                node = pending.pop()
                if is_comment(node):
                    found += [" ".join(words.split()) for words in pattern.findall(text_of(node))]
                else:
                    pending += reversed(node.named_children)
        return found
