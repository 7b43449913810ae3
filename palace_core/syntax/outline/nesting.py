"""Turning what a query matched into definitions: their nesting, lines and signatures."""

import re
from operator import attrgetter

from tree_sitter import Node

from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import (
    LONGEST_NAME,
    SIGNATURE_LIMIT,
    VALUE_SIGNATURE_LIMIT,
    Definition,
)
from palace_core.syntax.outline.matches import Matches, QueryMatch
from palace_core.syntax.outline.text import LONGEST_HEAD, gap_pattern, lines_above, on_one_line
from palace_core.text import shorten

_TYPES = frozenset({"class", "struct", "interface", "enum", "impl"})
_VALUES = frozenset({"constant", "variable", "property", "field", "member", "key"})
_ALIASES = frozenset({"type", "constant", "variable"})
_CALLABLE = frozenset({"function", "method", "macro", "property", "test", "route"})
_WITH_FIELDS = _TYPES | {"type", "member", "table"}
_NOT_CODE = ("comment", "haddock", "pragma", "cpp")
_LONGEST_PARENT = 1000  # without a limit, absurd nesting would take quadratic space
_WHOLE_LINE = 1 << 30  # the last column of a node that takes in its line's end
_MODIFIERS = re.compile(rb"[ \t]*+(?>(?:where|return) )?+([a-z][a-z ]*+)?")

_Scope = tuple[int, str | None, str, Node | None]  # an enclosing symbol's last byte, path, kind and node


class Outline:
    """One file. `code`, if given, is parsed in place of `source`; their offsets agree."""

    def __init__(
        self, language: Language, source: bytes, code: bytes = b"", finder: type[Matches] = Matches
    ) -> None:
        self._source = source
        self._code = code = code or source
        self._dialect = language.dialect
        self._matches = finder(language, code)
        self.has_error = self._matches.has_error
        self._firsts: dict[int, Node] = {}  # a row that has decorators → the first of them
        self._after_attached: dict[int, int] = {}  # where a decorator starts → where the next thing does
        self._before: dict[int, Node] = {}  # where a decorated thing starts → its first decorator
        for node in sorted(self._matches.attached, key=attrgetter("start_byte")):
            following = self._skip_gap(node.end_byte)
            row = node.start_point[0]
            next_row = node.end_point[0] + code.count(b"\n", node.end_byte, following)
            self._firsts.setdefault(next_row, self._firsts.get(row, node))
            self._after_attached[node.start_byte] = following
            self._before[following] = self._before.get(node.start_byte, node)

    def definitions(self) -> list[Definition]:
        found: list[Definition] = []
        scopes: list[_Scope] = [(len(self._code) + 1, None, "module", None)]
        latest: dict[str | None, int] = {}  # a parent → the index of its latest child
        for match in self._matches.definitions():
            goes_on = match.node.id in self._matches.onwards
            if goes_on:
                del scopes[1:]
            # Names that share a node, as in `int a, b;`, are neighbours.
            scope_end, parent, outer_kind, outer_node = scopes[-1]
            while scope_end <= match.start or outer_node == match.node:
                scopes.pop()
                scope_end, parent, outer_kind, outer_node = scopes[-1]
            kind = _kind_within(outer_kind, match)
            if kind is None or len(match.name) > LONGEST_NAME:
                continue
            if kind in _TYPES and outer_kind in _ALIASES:  # `typedef struct node { ... } node_t;`
                parent = scopes[-2][1]
            if match.owner:
                kind = "method" if kind == "function" and self._dialect.owners_are_types else kind
                is_full = outer_kind in _CALLABLE or (
                    outer_kind == "namespace" and f"{match.owner}.".startswith(f"{parent}.")
                )
                parent = f"{parent}.{match.owner}" if parent and not is_full else match.owner
            if kind in ("method", "property") and outer_node and outer_kind in _TYPES:
                in_one_line_type = outer_node.start_point[0] == match.first.start_point[0]
                match = match._replace(is_part=match.is_part or in_one_line_type)
            definition, end = self._describe(match, kind, parent)
            path = f"{parent}.{match.name}" if parent else match.name
            end = len(self._code) if goes_on else end
            scopes.append((end, path if len(path) <= _LONGEST_PARENT else parent, kind, match.node))
            if kind == "namespace":
                continue
            if namespace := next((scope[1] for scope in reversed(scopes) if scope[2] == "namespace"), None):
                definition = definition._replace(namespace=namespace)
            if self._dialect.clauses:
                first = found[latest[parent]] if parent in latest and kind in _CALLABLE else None
                if first and (first.name, first.kind) == (match.name, kind):
                    found[latest[parent]] = first._replace(
                        line_end=definition.line_end, declaration=first.declaration and definition.declaration
                    )
                    continue
                latest[parent] = len(found)
            found.append(definition)
        return _without_shadowed_fields(found)

    def _describe(self, match: QueryMatch, kind: str, parent: str | None) -> tuple[Definition, int]:
        """Return the `Definition` for a match, and the byte at which it ends."""
        node, body = match.node, match.body
        last = node
        while self._matches.continuations and (
            more := self._matches.continuations.get(self._skip_gap(last.end_byte))
        ):
            if more.end_byte <= last.end_byte:
                break
            last, body = more, body or more
        if self._dialect.overruns:
            last = _last_code(last)
        row, column = match.first.start_point
        end_row, end_column = last.end_point
        end = last.end_byte
        is_part = match.is_part or kind == "field"
        first = self._before.get(match.start, match.first) if is_part else self._firsts.get(row, node)
        first_row, first_column = first.start_point
        line_start = first_row + 1
        head_end = body.start_byte if body else end
        definition = Definition(
            match.name,
            kind,
            self._signature(match, 0 if is_part else column, head_end, kind),
            parent,
            line_start,
            max(end_row + (end_column > 0), row + 1),
            line_start - lines_above(self._source, first.start_byte, self._dialect),
            node.id in self._matches.declarations,
            (first_column, end_column or _WHOLE_LINE) if is_part else None,
        )
        return definition, end

    def _signature(self, match: QueryMatch, column: int, end: int, kind: str) -> str:
        start = match.start
        if start in self._after_attached:
            while start < (following := self._after_attached.get(start, start)) <= match.name_start:
                start = following
        elif column and (words := _MODIFIERS.fullmatch(self._source, start - column, start)) and words[1]:
            start = words.start(1)  # `export const`, `pub`
        head = self._source[start : min(end, start + LONGEST_HEAD)].rstrip()
        limit = SIGNATURE_LIMIT
        if match.holder != match.node and match.holder.start_point[0] > match.first.start_point[0] + 1:
            # Of a long chain of wrappers, only its start and the function at its end.
            own_line = self._source.rfind(b"\n", start, match.holder.start_byte) + 1
            head = (
                head.partition(b"\n")[0] + " … ".encode() + self._source[own_line:end][:LONGEST_HEAD].strip()
            )
        elif kind in _VALUES:
            limit = VALUE_SIGNATURE_LIMIT
            head = head[: 4 * limit]
            first_line, more, _ = head.partition(b"\n")
            if more and first_line.endswith((b"{", b"[", b"(")):
                return shorten(f"{first_line.decode(errors='replace')}…", limit)
        return on_one_line(head, self._dialect, limit)

    def _skip_gap(self, position: int) -> int:
        gap = gap_pattern(self._dialect).match(self._code, position)
        return gap.end() if gap else position


def _kind_within(outer: str, match: QueryMatch) -> str | None:
    """Return a match's kind inside an `outer` kind, such as `method` in a class. None for locals."""
    kind = match.kind
    if kind == "function":
        return "method" if outer in _TYPES else kind
    if kind == "field":
        return kind if outer in _WITH_FIELDS else None
    if kind in _VALUES and kind != "key" and outer in _CALLABLE:
        return None
    if kind == "variable":
        if match.name.isupper():
            return "constant"
        return "field" if outer in _TYPES else kind
    return kind


def _without_shadowed_fields(found: list[Definition]) -> list[Definition]:
    """Return the definitions without each field that has the same name as a method of its type."""
    if not any(definition.kind == "field" for definition in found):
        return found
    others = {(definition.parent, definition.name) for definition in found if definition.kind != "field"}
    return [
        definition
        for definition in found
        if definition.kind != "field" or (definition.parent, definition.name) not in others
    ]


def _last_code(node: Node) -> Node:
    """The last token of a node that is not a comment."""
    while parts := [
        part
        for part in node.children
        if part.end_byte > part.start_byte and not part.type.endswith(_NOT_CODE)
    ]:
        if node.type.endswith(("string", "literal")):
            break
        node = parts[-1]
    return node
