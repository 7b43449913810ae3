"""Running a language's query, and reading its captures.

A pattern that finds a definition captures it under its kind (`@function`, `@class`, ...), as `@ignore`,
or as a `@namespace`, which is a parent but no symbol. It names it with one of:

    @name        the name as it stands, less any quotes
    @path        a qualified name, whose last part is the name and whose others are its parents
    @subject     a type expression, whose main type is the name
    @declarator  a node from which the language's own `Matches._declared` reads the name and the kind

It may add:

    @owner       a parent that does not enclose it
    @verb        a route's method
    @start       where it starts, if that is after the start of its node
    @part        it may share its lines with other code, as fields, members, keys, routes and tests always may
    @onwards     it is the parent of all that follows, as a namespace without braces is

The signature ends at `@body`, else at the `body` field of `@value` or of the definition. Where several
patterns capture one name, the first wins. Each nested node in a pattern adds milliseconds to compiling it, so
keep patterns flat. Other patterns only mark nodes:

    @attached     belongs to the definition after it (a decorator)
    @continues    belongs to the definition before it (a body that is a sibling)
    @declaration  is a prototype or a stub
    @inside       is to be searched too, in a shallow dialect
    @items        is a macro's braces, whose contents are to be parsed as a file
"""

import re
from typing import NamedTuple

from tree_sitter import Node, QueryCursor, Range

from palace_core.syntax import grammars
from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import KINDS, LONGEST_NAME
from palace_core.text import shorten

_DEFINING = frozenset({*KINDS, "ignore", "namespace"})
_PARTS = frozenset({"field", "member", "key", "route", "test"})
_NOT_PARENTS = frozenset({"", "prototype", "module", "exports", "this", "self", "window", "globalThis", "_G"})
_OUTERMOST_END = re.compile(rb"\n\}\)?;? *\n")
_DEEPEST_ITEMS = 8  # each level of macros inside macros is parsed once more

Captures = dict[str, list[Node]]


class QueryMatch(NamedTuple):
    """One definition as the query saw it. Sorting puts outer before inner."""

    start: int
    negated_end: int
    name_start: int
    pattern: int
    name: str
    owner: str
    kind: str
    node: Node
    body: Node | None
    first: Node  # the node, or the later one that it starts at
    is_part: bool
    holder: Node  # the function that has the body: the node, or one that it wraps


class Matches:
    """Everything that the query captures in one file."""

    def __init__(self, language: Language, source: bytes) -> None:
        self.attached: list[Node] = []
        self.continuations: dict[int, Node] = {}  # by first byte
        self.declarations: set[int] = set()  # node ids
        self.onwards: set[int] = set()  # node ids
        self._by_name: dict[int, QueryMatch] = {}
        self._language = language.grammar or language.name
        self._source = source
        self._dialect = language.dialect
        self._cursor = QueryCursor(grammars.query(self._language, language.folder, *language.queries))
        if self._dialect.shallow:
            self._cursor.set_max_start_depth(1)
        root = self._parse()
        self.has_error = root.has_error
        self._search(root)
        if root.has_error and self._error_has_spread(root):
            self._search_in_pieces()

    def definitions(self) -> list[QueryMatch]:
        """Return the matched definitions in source order, outer before inner."""
        return sorted(match for match in self._by_name.values() if match.kind != "ignore")

    def _search(self, root: Node) -> None:
        pending = [(root, False, 0)]
        while pending:
            scope, local, macro_depth = pending.pop()
            for pattern, captures in self._cursor.matches(scope):
                kind = next(iter(_DEFINING.intersection(captures)), None)
                if kind and not (local and kind == "variable"):
                    self._define(pattern, kind, captures)
                if "inside" in captures:
                    node = captures["inside"][0]
                    in_function = local or kind in ("function", "method")
                    if (not in_function or self._may_nest(node)) and node != scope:
                        pending.append((node, in_function, macro_depth))
                elif "items" in captures:
                    if macro_depth < _DEEPEST_ITEMS:
                        pending.append((self._parse_contents(captures["items"][0]), local, macro_depth + 1))
                elif "declaration" in captures:
                    self.declarations.add(captures["declaration"][0].id)
                elif "onwards" in captures:
                    self.onwards.add(captures["onwards"][0].id)
                elif "attached" in captures:
                    self.attached += captures["attached"]
                elif "continues" in captures:
                    self.continuations.update((node.start_byte, node) for node in captures["continues"])

    def _may_nest(self, node: Node) -> bool:
        return any(self._source.find(word, *node.byte_range) >= 0 for word in self._dialect.nesting_words)

    def _error_has_spread(self, root: Node) -> bool:
        """Whether a syntax error extends past the closing brace of a top-level definition."""
        suspects = [node for node in (root, *root.children) if node.is_error]
        suspects += [match.node for match in self._by_name.values() if match.node.has_error]
        return any(_OUTERMOST_END.search(self._source, *node.byte_range) for node in suspects)

    def _search_in_pieces(self) -> None:
        """Parse each top-level definition alone, so that an error costs only the one it is in."""
        whole, self._by_name = self._by_name, {}
        ends = [found.end() for found in _OUTERMOST_END.finditer(self._source)]
        row = 0
        for start, end in zip([0, *ends], [*ends, len(self._source)], strict=True):
            first_row, row = row, row + self._source.count(b"\n", start, end)
            self._search(self._parse(Range((first_row, 0), (row + 1, 0), start, end)))
        for position, match in whole.items():
            piece = self._by_name.get(position)
            if piece is None or not match.node.has_error or _is_cut_short(piece.node):
                self._by_name[position] = match

    def _parse_contents(self, braces: Node) -> Node:
        opener, closer = braces.child(0), braces.child(braces.child_count - 1)
        return self._parse(Range(opener.end_point, closer.start_point, opener.end_byte, closer.start_byte))

    def _parse(self, *parts: Range) -> Node:
        return grammars.parse(self._language, self._source, parts).root_node

    def _declared(self, node: Node, declarator: Node, kind: str) -> tuple[str, str]:
        """The qualified name and the kind that a `@declarator` gives."""
        return self._text(declarator), kind

    def _named(self, node: Node, kind: str, captures: Captures) -> tuple[Node, str, str, str]:
        """The node that names a definition, and its owner, name and kind."""
        if kind in ("test", "route"):
            title = title_of(self._text(captures["name"][0]))
            if "verb" not in captures:
                return captures["name"][0], "", shorten(title, LONGEST_NAME), kind
            verb = captures["verb"][0]  # several routes may share one path, so it is this that names each
            return verb, "", shorten(f"{_verb(title_of(self._text(verb)))} {title}", LONGEST_NAME), kind
        if "name" in captures:
            return captures["name"][0], "", self._text(captures["name"][0]).strip("\"'`"), kind
        if "subject" in captures:
            return captures["subject"][0], "", _main_type(self._text(captures["subject"][0])), kind
        named = (captures.get("path") or captures["declarator"])[0]
        path, kind = (self._text(named), kind) if "path" in captures else self._declared(node, named, kind)
        return named, *_split(path), kind

    def _define(self, pattern: int, kind: str, captures: Captures) -> None:
        node = captures[kind][0]
        if kind in ("test", "route"):
            node = self._whole_chain(node)
        named, owner, name, kind = self._named(node, kind, captures)
        if "owner" in captures:
            owner = _main_type(self._text(captures["owner"][0]))
        if "\n" in name or "\n" in owner:  # only in broken code
            name, owner = " ".join(name.split()), " ".join(owner.split())
        position = named.start_byte
        rival = self._by_name.get(position)
        if name and name != "_" and (rival is None or pattern < rival.pattern):
            holder = captures["value"][0] if "value" in captures else node
            body = captures["body"][0] if "body" in captures else holder.child_by_field_name("body")
            first = captures["start"][0] if "start" in captures else node
            order = first.start_byte, -node.end_byte, position, pattern
            is_part = kind in _PARTS or "part" in captures
            self._by_name[position] = QueryMatch(
                *order, name, owner, kind, node, body, first, is_part, holder
            )

    def _whole_chain(self, node: Node) -> Node:
        links = self._dialect.chains.split()
        while links and (outer := node.parent) and outer.type in links and outer.child(0) == node:
            node = outer
        return node

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")


def title_of(literal: str) -> str:
    """The text of a string literal, the same whichever quotes it has."""
    quoted = re.fullmatch(r"""[@$rR]?("{3}|["'`])(.*)\1""", literal, re.DOTALL)
    return re.sub(r"""\\(["'`])""", r"\1", quoted[2]) if quoted else literal


def _verb(method: str) -> str:
    """Return the HTTP verb in a method's name, as `GET` for `MapGet`; "" for a `Handle…` method."""
    return "" if method.startswith("Handle") else method.removeprefix("Map").upper()


def _is_cut_short(node: Node) -> bool:
    while node.child_count:
        node = node.child(node.child_count - 1)
    return node.is_missing


def _without_type_arguments(text: str) -> str:
    if "<" not in text:
        return text
    kept, depth = [], 0
    for piece in re.split(r"(->|[<>])", text):
        depth += piece == "<"
        if depth <= 0:
            kept.append(piece)
        depth -= piece == ">"
    return "".join(kept)


def _split(path: str) -> tuple[str, str]:
    """Split a qualified name into parents and name: `Store.Entry` and `age` for `Store<T>::Entry::age`."""
    if path.isidentifier():
        return "", path
    operator = re.search(r"\boperator\b(?![.:]\w)\s*(.+)", path, re.DOTALL)
    qualifiers = path[: operator.start()] if operator else path
    *parents, name = (part.strip() for part in re.split(r"[.:\\]+", _without_type_arguments(qualifiers)))
    if operator:
        what = " ".join(operator[1].split())
        name = f"operator {what}" if what[:1].isalpha() else f"operator{what}"
    return ".".join(part for part in parents if part not in _NOT_PARENTS), name


def _main_type(text: str) -> str:
    """Return the bare name of a type: `Store` for `&'a inner::Store<T>`, `*Store[T]` or `(M.Store a)`."""
    text = _without_type_arguments(text).strip()
    found = re.search(r"(?<![\w'])(?!(?:mut|dyn|const)\b)\w++(?![.:])", text)
    return found[0] if found else " ".join(text.split())
