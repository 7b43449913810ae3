"""Building a file's scopes and bindings from its captures."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from tree_sitter import Node, Query

from palace_core.syntax.grammars import grammar, parse, query
from palace_core.syntax.language import Language
from palace_core.syntax.references import positions
from palace_core.syntax.references.captures import Capture, Captures
from palace_core.syntax.references.facts import (
    ANY_NUMBER,
    FUNCTIONS,
    NONE,
    TYPES,
    Binding,
    Kind,
    Op,
    Scope,
    pack_facts,
)
from palace_core.syntax.references.scoping import Ranges, Scoping
from palace_core.syntax.references.terms import Terms, children

_KINDS = {kind.name.lower(): kind for kind in Kind}
_KINDS |= {"hoisted": Kind.VARIABLE, "case": Kind.VARIABLE, "alias_of": Kind.ALIAS}
_MOST_RESULTS = 4
_Step = tuple[str, int | Node]  # from a value to the part of it that a pattern binds


def facts_of(language: Language, scoping: Scoping, source: bytes, code: bytes, expressions: Ranges) -> bytes:
    """Parse `code` (all or part of `source`) and any `expressions`; return their facts, packed."""
    captures = Captures(language.name, _query(language.name, language.folder, scoping.queries), source)
    captures.add_tree(parse(language.name, code).root_node)
    for start, end in expressions:
        captures.add_range(start, end)
    return _Builder(captures, source, scoping).build()


@cache
def _query(language: str, folder: str, files: tuple[str, ...]) -> Query:
    """A language's query, with a pattern for each type of node that its grammar calls a comment."""
    nodes = grammar(language)
    named = (number for number in range(nodes.node_kind_count) if nodes.node_kind_is_named(number))
    kinds = {nodes.node_kind_for_id(number) or "" for number in named}
    comments = "".join(
        f"({kind}) @comment\n" for kind in sorted(kinds) if re.fullmatch("[a-z][a-z_]*comment|comment", kind)
    )
    return query(language, folder, *files, more=comments)


_settings = cache(Query.pattern_settings)


class _Builder:
    def __init__(self, captures: Captures, source: bytes, scoping: Scoping) -> None:
        self._captures, self._groups, self._scoping = captures, captures.groups, scoping
        self._terms = Terms(captures, source, scoping)
        self._scope_at = self._terms.scope_at
        self._scopes = [Scope(Kind.FILE, NONE, "", 1, len(captures.line_starts))]
        self._bindings: list[Binding] = []

    def build(self) -> bytes:
        scopes = self._nest()
        binders = [
            (capture, list(self._bound(capture.node, ())))
            for group in ("binding", "attribute", "export")
            for capture in sorted(self._groups[group].values(), key=lambda item: item.node.start_byte)
        ]
        self._declare(scopes, binders)
        self._add_wildcards()
        outer = {
            (self._scope_at(capture.node.start_byte), self._terms.name(capture.node))
            for capture in self._groups["outer"].values()
        }
        # Imports come first, since they keep the names in their paths from being taken for references.
        for capture, bound in sorted(binders, key=lambda binder: "source" not in binder[0].details):
            self._bind(capture, bound, outer)
        for index, capture in scopes.items():
            self._describe(index, capture)
        self._add_results()
        self._terms.add_references()
        self._add_assigned()
        for index, (call, position) in self._terms.lambdas.items():
            self._change(index, call=call, position=position)
            if self._scoping.implicit_parameter and not self._scopes[index].most:
                name, line = self._scoping.implicit_parameter, self._scopes[index].line
                self._bindings.append(Binding(name, Kind.PARAMETER, index, line, 1, position=0))
        self._bindings.sort(key=lambda binding: (binding.line, binding.column))
        return pack_facts(self._scopes, self._bindings, self._terms.listed, self._comments())

    def _comments(self) -> Iterator[int]:
        """The positions at which the outermost comments start and end, in order."""
        end = -1
        for start, next_end in sorted(
            capture.node.byte_range for capture in self._groups["comment"].values()
        ):
            if start >= end:
                end = next_end
                yield from (positions.position(*self._terms.position(offset)) for offset in (start, end))

    # Scopes

    def _nest(self) -> dict[int, Capture]:
        """Number the scopes in source order, and return each scope's capture by its number."""
        numbered: dict[int, Capture] = {}
        open_scopes = [(0, 1 << 62)]  # each with its end

        def close_before(offset: int) -> None:
            while open_scopes[-1][1] <= offset:
                self._terms.starts.append(open_scopes.pop()[1])
                self._terms.innermost.append(open_scopes[-1][0])

        found = self._groups["scope"].values()
        for capture in sorted(
            found, key=lambda item: (item.node.start_byte, -item.node.end_byte, item.pattern)
        ):
            node, kind = capture.node, _KINDS[capture.role]
            close_before(node.start_byte)
            parent, end = open_scopes[-1]
            if kind == Kind.BLOCK and end == node.end_byte:  # the body of the scope around it
                continue
            index = len(self._scopes)
            name = self._terms.name(named) if (named := capture.one("id")) else ""
            if kind == Kind.FUNCTION and name in self._scoping.constructors:
                kind = Kind.CONSTRUCTOR
            first, last = (self._captures.point(offset)[0] + 1 for offset in node.byte_range)
            self._scopes.append(Scope(kind, parent, name, first, last))
            numbered[index] = capture
            if kind != Kind.BLOCK:
                self._terms.scopes[node.id] = index
            open_scopes.append((index, min(end, node.end_byte)))
            self._terms.starts.append(node.start_byte)
            self._terms.innermost.append(index)
        close_before(1 << 61)
        return numbered

    def _around(self, index: int, kinds: tuple[int, ...]) -> int:
        """The nearest scope of these kinds from `index` outward, or else the file's."""
        while index and self._scopes[index].kind not in kinds:
            index = self._scopes[index].parent
        return index

    def _change(self, index: int, **fields: Any) -> None:
        self._scopes[index] = self._scopes[index]._replace(**fields)

    def _describe(self, index: int, capture: Capture) -> None:
        terms, scope = self._terms, self._scopes[index]
        if not capture.details.keys().isdisjoint(("owner", "type", "base")):
            self._change(
                index,
                owner=terms.type_of(capture.one("owner")),
                returns=terms.type_of(capture.one("type")),
                bases=tuple(map(terms.type_of, capture.all("base"))),
            )
        name = capture.one("id")
        if unwritten := self._setting(capture, "name"):
            self._add(unwritten, scope.kind, scope.parent, capture.node, capture.node.end_byte, inner=index)
        elif name and not (scope.kind == Kind.NAMESPACE and self._scoping.packages):
            self._add(scope.name, scope.kind, scope.parent, name, capture.node.end_byte, inner=index)

    def _add_wildcards(self) -> None:
        for capture in self._groups["package"].values():
            self._change(0, name=self._terms.listed[self._terms.imported(capture)].name)
        for group, field in (("wildcard", "wildcards"), ("reexport", "exported")):
            for capture in sorted(self._groups[group].values(), key=lambda item: item.node.start_byte):
                index = self._scope_at(capture.node.start_byte)
                self._change(
                    index, **{field: (*getattr(self._scopes[index], field), self._imported(capture))}
                )

    def _add_results(self) -> None:
        for capture in sorted(self._groups["result"].values(), key=lambda item: item.node.start_byte):
            node = capture.node
            index = self._scope_at(node.start_byte)
            if self._terms.scopes.get(node.id) == index:  # it is a scope itself
                index = self._scopes[index].parent
            index = self._around(index, FUNCTIONS)
            scope = self._scopes[index]
            wanted = index and scope.returns == NONE and len(scope.results) < _MOST_RESULTS
            if wanted and (term := self._terms.of(node)) != NONE:
                self._change(index, results=(*scope.results, term))

    # Bindings

    def _bound(self, node: Node, steps: tuple[_Step, ...]) -> Iterator[tuple[Node, tuple[_Step, ...]]]:
        """Yield each name that a pattern binds, with the steps from the whole value to that name's part."""
        pattern = self._groups["pattern"].get(node.id)
        if pattern is None or len(steps) > 20:
            role = self._groups["term"].get(node.id)
            is_name = not node.named_child_count or (role and role.role == "name")
            if is_name and not (node.id in self._groups["constant"] and self._is_in_pattern(node)):
                yield node, steps
            return
        parts, field = pattern.all("part") or children(node), pattern.one("field")
        for position, part in enumerate(parts):
            step: _Step = ("field", field) if field else (pattern.role, position)
            if step[0] == "unpack" and len(parts) == 1:
                step = ("pattern", 0)
            if part.id == node.id:
                yield part, (*steps, step)
            else:
                yield from self._bound(part, (*steps, step))

    @staticmethod
    def _is_in_pattern(node: Node) -> bool:
        """Whether a bound name is part of a pattern, and not its declaration's own `name` or `alias`."""
        return not (node.parent and node in map(node.parent.child_by_field_name, ("name", "alias")))

    def _declare(
        self, scopes: dict[int, Capture], binders: list[tuple[Capture, list[tuple[Node, tuple[_Step, ...]]]]]
    ) -> None:
        for capture in scopes.values():
            if name := capture.one("id"):
                for part in (name, *name.named_children):
                    self._terms.declare(part)
        for capture, bound in binders:
            uses = capture.all("value") + capture.all("type")
            for node, _ in bound if capture.role != "attribute" else ():
                if not any(use.start_byte <= node.start_byte < use.end_byte for use in uses):
                    self._terms.declare(node)

    def _bind(
        self, capture: Capture, bound: list[tuple[Node, tuple[_Step, ...]]], outer: set[tuple[int, str]]
    ) -> None:
        terms, role = self._terms, capture.role
        scope = self._scope_at((capture.one("within") or capture.node).start_byte)
        if terms.scopes.get(capture.node.id) == scope:
            scope = self._scopes[scope].parent
        if role == "hoisted":
            scope = self._around(scope, (*FUNCTIONS, Kind.NAMESPACE))
        elif role == "attribute" and not (scope := self._around(scope, TYPES)):
            return
        elif role == "export" and self._scopes[scope].kind in (Kind.BLOCK, *FUNCTIONS):
            scope = 0
        value, declared = self._value(capture), terms.type_of(capture.one("type"))
        start = capture.one("from")
        visible = start.start_byte if start else self._end_of(capture)
        if unwritten := self._setting(capture, "name"):
            self._add(unwritten, _KINDS[role], scope, capture.node, visible, value=value)
            return
        if role == "import":  # no pattern, whatever it looks like
            bound = [(capture.node, ())]
        if role == "parameter" and capture.one("type") == capture.node:  # a function type's, without a name
            position = self._count_parameter(scope, capture.node)
            self._add("", Kind.PARAMETER, scope, capture.node, visible, type=declared, position=position)
            return
        is_self = role == "parameter" and terms.name(capture.node) in self._scoping.selves
        position = self._count_parameter(scope, capture.node) if role == "parameter" and not is_self else NONE
        for node, steps in bound:
            name = terms.name(node)
            if is_self or name == "_" or (scope, name) in outer:
                continue
            own_type, own_value = declared, value
            if any(kind != "pattern" for kind, _ in steps):
                whole = value if declared == NONE else terms.add(Op.INSTANCE, node, declared)
                own_type, own_value = NONE, self._follow(whole, steps, node)
            kind = Kind.IMPORT if role != "export" and self._is_required(own_value) else _KINDS[role]
            self._add(name, kind, scope, node, visible, type=own_type, value=own_value, position=position)

    @staticmethod
    def _end_of(capture: Capture) -> int:
        return max(nodes[0].end_byte for detail, nodes in capture.details.items() if detail != "within")

    def _value(self, capture: Capture) -> int:
        if capture.role == "case":
            return self._terms.add(Op.SELF, capture.node)
        for detail, op in (("each", Op.EACH), ("inside", Op.UNWRAP)):
            if node := capture.one(detail):
                return self._terms.add(op, node, self._terms.of(node))
        if capture.role == "export" and (name := capture.one("local")):
            return self._terms.add(Op.NAME, capture.node, name=self._terms.name(name))
        return self._imported(capture)

    def _imported(self, capture: Capture) -> int:
        return self._terms.imported(capture, self._setting(capture, "field"))

    def _setting(self, capture: Capture, key: str) -> str | None:
        return _settings(self._captures.query, capture.pattern).get(key)

    def _follow(self, value: int, steps: tuple[_Step, ...], at: Node) -> int:
        for kind, which in steps:
            if isinstance(which, Node):
                self._terms.declare(which)
                value = self._terms.add(Op.MEMBER, which, value, name=self._terms.name(which))
            elif kind == "unpack":
                value = self._terms.add(Op.PICK, at, value, arity=which)
            elif kind == "opened":
                value = self._terms.add(Op.UNWRAP, at, value)
        return value

    def _is_required(self, value: int) -> bool:
        """Whether a value is a module or a name from one, as in `const { a } = require("b")`."""
        while value != NONE and (term := self._terms.listed[value]).op == Op.MEMBER:
            value = term.of
        return value != NONE and self._terms.listed[value].op == Op.MODULE

    def _count_parameter(self, index: int, node: Node) -> int:
        scope = self._scopes[index]
        rest, optional = (node.id in self._groups[note] for note in ("rest", "optional"))
        most = ANY_NUMBER if rest else min(scope.most + 1, ANY_NUMBER)
        self._change(index, fewest=scope.fewest + (not rest and not optional), most=most)
        return scope.most

    def _add(self, name: str, kind: int, scope: int, at: Node, visible: int, **fields: Any) -> None:
        place = self._terms.position
        private = at.id in self._groups["private"]
        self._bindings.append(
            Binding(name, kind, scope, *place(at.start_byte), place(visible), private=private, **fields)
        )

    def _add_assigned(self) -> None:
        """Give each variable that was declared without a value the first value that is assigned to it."""
        declared = {(binding.scope, binding.name): n for n, binding in enumerate(self._bindings)}
        for capture in sorted(self._groups["assigned"].values(), key=lambda item: item.node.start_byte):
            name, scope = self._terms.name(capture.node), self._scope_at(capture.node.start_byte)
            while scope and (scope, name) not in declared:
                scope = self._scopes[scope].parent
            if (n := declared.get((scope, name))) is not None:
                binding = self._bindings[n]
                if binding.kind == Kind.VARIABLE and binding.value == NONE:
                    self._bindings[n] = binding._replace(value=self._terms.of(capture.one("value")))
