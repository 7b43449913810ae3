"""`ExpressionTree`: finding a file's calls, strings and definitions by what they spell."""

import os
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.forms import OTHER, Form, Grammar, Shape, select
from palace_core.syntax.expressions.strings import Evaluation
from palace_core.syntax.languages import LANGUAGES, module_of

if TYPE_CHECKING:
    from tree_sitter import Node

_STEPS_UP = 3  # from a token to the call or definition that it names
_DEFINING: tuple[Form, ...] = ("assignment", "function", "class")


@cache
def grammar_of(language: str) -> Grammar | None:
    """Return a language's table of forms, with one key for each type of node. None if it has no table."""
    module = module_of(language, "expressions")
    if module is None:
        return None
    grammar: Grammar = module.GRAMMAR
    shapes = {node_type: shape for types, shape in grammar.shapes.items() for node_type in types.split()}
    return grammar._replace(shapes=shapes)


def languages_with_expressions() -> list[str]:
    """Return the languages that have a table of forms, without importing the tables."""
    folder = os.path.join(os.path.dirname(os.path.dirname(os.path.dirname(__file__))), "languages")
    return [
        name
        for name, language in LANGUAGES.items()
        if language.folder and os.path.isfile(os.path.join(folder, language.folder, "expressions.py"))
    ]


def _as_whole_word(pattern: str) -> str:
    """Return a pattern that matches only where `pattern` is a whole word."""
    if not re.fullmatch(r"\w+(?:\|\w+)*", pattern):
        return rf"\b(?:{pattern})(?!\w)"
    # With its first letter in front, a search skips to each candidate, which is many times as quick.
    words = (rf"{word[0]}(?<!\w{word[0]}){word[1:]}" for word in pattern.split("|"))
    return rf"(?:{'|'.join(words)})(?!\w)"


class Positions:
    """Turns offsets in UTF-8 source into lines and columns, which count from 1 and in characters."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._is_ascii = source.isascii()
        self._line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]

    def of(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        start = self._line_starts[line - 1]
        if self._is_ascii:
            return line, offset - start + 1
        return line, len(self._source[start:offset].decode(errors="replace")) + 1


class ExpressionTree:
    """The code of one file. It is parsed only when a search finds text that could be what is wanted.

    Each `pattern` is a regular expression for a whole name, such as `get|post` or `\\w+Router`.
    """

    def __init__(self, language: str, source: bytes, positions: Positions) -> None:
        self.language, self.source, self.position = language, source, positions.of
        self._grammar = grammar_of(language) or Grammar({})
        self.decorator_types = frozenset(self._grammar.decorators.split())
        self.decorator_list_types = frozenset(self._grammar.decorator_lists.split())
        self._interpolation_types = frozenset(self._grammar.interpolations.split())
        self._depth = 0
        self._wrapped: dict[int, Expression] = {}
        self._references: dict[str, dict[Expression | None, list[Expression]]] = {}
        self._definitions: dict[str, dict[Expression | None, list[Expression]]] = {}
        self._types: dict[str, dict[Expression | None, Expression]] = {}

    # Searching

    def names(self, pattern: str) -> Iterator[Expression]:
        """Yield every identifier whose name matches a regular expression."""
        for node in self._nodes_spelling(_as_whole_word(pattern)):
            if self.shape_of(node).form == "name":
                yield self.wrap(node)

    def calls(self, pattern: str) -> list[Expression]:
        """Return the calls, decorators and annotations whose name matches a regular expression."""
        return self.named(pattern, "call")

    def named(self, pattern: str, *forms: Form) -> list[Expression]:
        """Return the expressions of these forms whose name matches a regular expression, in order."""
        return [owner for name in self.names(pattern) if (owner := self._named_by(name, forms))]

    def strings(self, pattern: str) -> list[Expression]:
        """Return the string literals whose source, quotes included, matches a regular expression."""
        found: dict[Expression, None] = {}
        for node in self._nodes_spelling(pattern, whole=False):
            for candidate in (node, node.parent, node.parent and node.parent.parent):
                if candidate and self.shape_of(candidate).form == "text":
                    found[self.wrap(candidate)] = None
                    break
        return list(found)

    def references_to(self, definition: Expression) -> list[Expression]:
        """Return the names, members and calls of this file that refer to a definition."""
        if definition.name not in self._references:
            by_definition = self._references[definition.name] = defaultdict(list)
            for name in self.names(re.escape(definition.name)):
                outer = name.parent
                is_qualified = outer and outer.identifier is name and outer.form in ("member", "call")
                use = outer if outer and is_qualified and outer.receiver else name
                if not (use.parent and use.parent.head is use and use.parent.form != "call"):
                    by_definition[use.definition].append(use)
        return self._references[definition.name].get(definition, [])

    @cached_property
    def root(self) -> Expression:
        from palace_core.syntax.grammars import parse  # choosing the files to read needs no parser

        self._tree = parse(LANGUAGES[self.language].grammar or self.language, self.source)
        return self.wrap(self._tree.root_node)

    def _nodes_spelling(self, pattern: str, whole: bool = True) -> "Iterator[Node]":
        for match in re.finditer(pattern.encode(), self.source) if self._grammar.shapes else ():
            start, end = match.span() if whole else (match.end() - 1, match.end())
            if node := self.root.node.named_descendant_for_byte_range(start, end):
                yield node

    def _named_by(self, name: Expression, forms: tuple[Form, ...]) -> Expression | None:
        outer = name.parent
        for _ in range(_STEPS_UP):
            if outer is None or outer.identifier is not name:
                return None
            if outer.form in forms:
                return outer
            outer = outer.parent
        return None

    # For `Expression`

    def shape_of(self, node: "Node") -> Shape:
        shape = self._grammar.shapes.get(node.type, OTHER)
        has_no_key = shape.form == "pair" and select(node, shape.name) in (None, select(node, shape.value))
        return Shape("wrapper", value=shape.value) if has_no_key and shape.value != "." else shape

    def wrap(self, node: "Node") -> Expression:
        """Return the `Expression` for a node, looking through wrappers such as parentheses."""
        shape = self.shape_of(node)
        while shape.form == "wrapper" and (inner := select(node, shape.value)):
            node, shape = inner, self.shape_of(inner)
        if node.id not in self._wrapped:
            self._wrapped[node.id] = Expression(self, node, shape)
        return self._wrapped[node.id]

    def texts_of(self, expression: Expression) -> tuple[str, ...]:
        return Evaluation(self._interpolation_types).texts(expression, {})

    def definition_of(self, expression: Expression) -> Expression | None:
        if expression.form == "name":
            return self._in_scope(expression)
        if (
            expression.form not in ("member", "call")
            or expression.receiver is None
            or len(expression.chain) > 8
        ):
            return None
        if self._is_self(expression.receiver):
            owner = expression.enclosing("class")
        else:
            owner = expression.receiver.resolved
        if owner and owner.form == "list":
            return next((part for part in owner.parts if part.name == expression.name), None)
        members = self._defined(expression.name).get(owner) if owner and owner.form == "class" else None
        return next((member for member in members or () if member.value), None)

    def type_of(self, expression: Expression) -> Expression | None:
        name = expression.name
        if name not in self._types:
            by_scope = self._types[name] = {}
            for token in self.names(re.escape(name)) if name else ():
                if written := self._type_beside(token.node):
                    scope = token.enclosing("function", "class")
                    by_scope.setdefault(scope, written)
                    if scope is None or scope.form == "class":  # a field may be read from anywhere
                        by_scope.setdefault(None, written)
        scopes = (*expression.around("function", "class"), None)
        return next(filter(None, map(self._types[name].get, scopes)), None)

    def _type_beside(self, name: "Node") -> Expression | None:
        holder = name.parent
        if holder is None or (select(holder, "name|pattern|left") or select(holder, name.type)) != name:
            return None
        form = self.shape_of(holder).form
        written = select(holder, self._grammar.types) if form in ("assignment", "wrapper", "other") else None
        if written is None and form == "assignment" and holder.parent:  # as in `Pet a, b`
            written = select(holder.parent, self._grammar.types)
        return self.wrap(written) if written and written != name else None

    def _in_scope(self, name: Expression) -> Expression | None:
        """Find the definition in the innermost scope: the last one before the name, or else the first."""
        by_scope = self._defined(name.name)
        for scope in (*name.around("function", "class"), None):
            definitions = by_scope.get(scope, [])
            ended = bisect_left(definitions, name.node.start_byte + 1, key=lambda found: found.node.end_byte)
            if ended:
                return definitions[ended - 1]
            if scope and scope.form == "function" and any(part.name == name.name for part in scope.parts):
                return scope
            if definitions and (definitions[0].form != "assignment" or not definitions[0].contains(name)):
                return definitions[0]
        return None

    def _defined(self, name: str) -> dict[Expression | None, list[Expression]]:
        """Return the definitions of a name, by the function or class that they belong to."""
        if name not in self._definitions:
            by_scope = self._definitions[name] = defaultdict(list)
            for definition in self.named(re.escape(name), *_DEFINING) if name else ():
                if definition.form != "assignment" or definition.receiver is None:
                    by_scope[definition.enclosing("function", "class")].append(definition)
                elif self._is_self(definition.receiver):
                    by_scope[definition.enclosing("class")].append(definition)
        return self._definitions[name]

    def _is_self(self, receiver: Expression) -> bool:
        return receiver.form != "call" and receiver.source in self._grammar.selves.split()
