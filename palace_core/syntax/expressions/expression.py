"""`Expression`: a node of a syntax tree, taken apart in the same way in every language."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from palace_core.syntax.expressions.forms import Form, Shape, code_children, select

if TYPE_CHECKING:
    from tree_sitter import Node

_LONGEST_CHAIN = 500  # calls or members; nothing is followed further


class Owner(Protocol):
    """What an expression needs from the tree that it is in."""

    source: bytes
    decorator_types: frozenset[str]
    decorator_list_types: frozenset[str]

    def wrap(self, node: "Node") -> "Expression": ...
    def shape_of(self, node: "Node") -> Shape: ...
    def position(self, offset: int) -> tuple[int, int]: ...
    def texts_of(self, expression: "Expression") -> tuple[str, ...]: ...
    def references_to(self, definition: "Expression") -> "list[Expression]": ...
    def definition_of(self, expression: "Expression") -> "Expression | None": ...
    def named(self, pattern: str, *forms: Form) -> "list[Expression]": ...
    def type_of(self, expression: "Expression") -> "Expression | None": ...


class Expression:
    """There is one for each node, so expressions can be compared and used as keys."""

    def __init__(self, tree: Owner, node: "Node", shape: Shape) -> None:
        self.tree, self.node, self._shape = tree, node, shape
        self.form: Form = shape.form

    def __repr__(self) -> str:
        return f"<{self.form} {self.source[:60]}>"

    @property
    def source(self) -> str:
        return self.tree.source[self.node.start_byte : self.node.end_byte].decode(errors="replace")

    # Where it is

    @property
    def line(self) -> int:
        """The line of its name if it has one, else its first line."""
        return self._position[0]

    @property
    def column(self) -> int:
        return self._position[1]

    @property
    def first_line(self) -> int:
        return self.tree.position(self.node.start_byte)[0]

    @property
    def last_line(self) -> int:
        return self.tree.position(max(self.node.end_byte - 1, 0))[0]

    @cached_property
    def _position(self) -> tuple[int, int]:
        return self.tree.position((self.identifier or self).node.start_byte)

    def contains(self, other: "Expression") -> bool:
        return self.node.start_byte <= other.node.start_byte and other.node.end_byte <= self.node.end_byte

    # Its pieces

    @cached_property
    def head(self) -> "Expression | None":
        """A call's callee, an assignment's target, a pair's key, or the name of a member or definition."""
        return self._piece(self._shape.name)

    @cached_property
    def identifier(self) -> "Expression | None":
        """The token that `name` is read from."""
        if self.form in ("name", "text"):
            return self
        head = self.head
        if head is None or head is self or head.form not in ("name", "text", "member"):
            return None
        return head.identifier

    @cached_property
    def name(self) -> str:
        """The expression's last name: `get` for `app.get("/")`, for `app.get`, and for `def get()`."""
        identifier = self.identifier
        if identifier is None:
            return ""
        return identifier.text if identifier.form == "text" else identifier.source

    @cached_property
    def receiver(self) -> "Expression | None":
        """What stands before the dot of a member or a call; or an operation's left side."""
        own = self._piece(self._shape.receiver)
        if own is None and self.head and self.head is not self and self.head.form == "member":
            return self.head.receiver
        return own

    @cached_property
    def parts(self) -> "list[Expression]":
        """A call's arguments, a list's items, a function's parameters or a class's bases."""
        return [part for selector in self._shape.parts.split("+") for part in self._parts_at(selector)]

    def _parts_at(self, selector: str) -> "list[Expression]":
        if selector.startswith("*"):
            return [self.tree.wrap(child) for child in self.node.children if child.type == selector[1:]]
        holder = select(self.node, selector)
        if holder is None:
            return []
        if holder != self.node and self.tree.shape_of(holder).form in ("name", "text", "member"):
            return [self.tree.wrap(holder)]
        children = map(self.tree.wrap, code_children(holder))
        return [child for child in children if child is not self.head]

    @cached_property
    def value(self) -> "Expression | None":
        """The right side of an assignment, pair or operation; a definition's body; a call's block."""
        return self._piece(self._shape.value)

    def _piece(self, selector: str) -> "Expression | None":
        node = select(self.node, selector)
        return self.tree.wrap(node) if node else None

    @cached_property
    def arguments(self) -> "list[Expression]":
        """The positional arguments, without keyword pairs. A call's trailing block comes last."""
        positional = [part for part in self.parts if part.form != "pair"]
        return [*positional, self.value] if self.form == "call" and self.value else positional

    def argument(self, position: int, *keywords: str) -> "Expression | None":
        """The argument with one of these keywords, or else the one at this position."""
        by_keyword = next((part.value for part in self.pairs if part.name in keywords), None)
        is_there = -len(self.arguments) <= position < len(self.arguments)
        return by_keyword or (self.arguments[position] if is_there else None)

    @property
    def pairs(self) -> "list[Expression]":
        return [part for part in self.parts if part.form == "pair"]

    def option(self, *names: str) -> "Expression | None":
        """Return the value under one of these keys: in a map, a call's keywords, or a map passed to it."""
        maps = [argument.resolved for argument in self.arguments] if self.form == "call" else []
        for holder in (self, *(found for found in maps if found.form == "list")):
            for pair in holder.pairs:
                if pair.name in names:
                    return pair.value
        return None

    @property
    def items(self) -> "list[Expression]":
        """The items of the list that this evaluates to; if it is no list, just this expression."""
        resolved = self.resolved
        return resolved.arguments if resolved.form == "list" else [self]

    @property
    def chain(self) -> "list[Expression]":
        """This and its receivers, from the first: `a`, `a.b()` and `a.b().c` for `a.b().c`."""
        links = [self]
        while links[-1].form in ("call", "member") and links[-1].receiver and len(links) < _LONGEST_CHAIN:
            links.append(links[-1].receiver)
        return links[::-1]

    @property
    def dotted(self) -> str:
        """The names of the `chain`, joined by dots."""
        return ".".join(link.name for link in self.chain)

    # What is around it

    @cached_property
    def parent(self) -> "Expression | None":
        """The nearest expression around this one, skipping nodes that have no form."""
        node = self.node.parent
        while node and self.tree.shape_of(node).form in ("wrapper", "other"):
            node = node.parent
        return self.tree.wrap(node) if node else None

    def around(self, *forms: Form) -> "Iterator[Expression]":
        """The expressions of these forms that enclose this one, from the innermost."""
        outer = self.parent
        while outer:
            if outer.form in forms:
                yield outer
            outer = outer.parent

    def enclosing(self, *forms: Form) -> "Expression | None":
        return next(self.around(*forms), None)

    @property
    def following(self) -> "list[Expression]":
        """The calls that are chained after this one: `b()` and `c()` for the `a()` of `a().b().c()`."""
        calls, last = [], self
        for outer in self.around("call", "member"):
            if outer.receiver is not last:
                break
            if outer.form == "call" or not (outer.parent and outer.parent.head is outer):
                last = outer
            if outer.form == "call":
                calls.append(outer)
        return calls

    def inside(self, *forms: Form) -> "Iterator[Expression]":
        """The expressions of these forms within this one, in order. Nested definitions are not entered."""
        pending = code_children(self.node)[::-1]
        while pending:
            node = pending.pop()
            form = self.tree.shape_of(node).form
            if form in forms:
                yield self.tree.wrap(node)
            if form not in ("function", "class", "text"):
                pending += code_children(node)[::-1]

    @cached_property
    def decorators(self) -> "list[Expression]":
        """The decorators, annotations or attributes of a definition, in order."""
        holders = self.tree.decorator_types | self.tree.decorator_list_types
        nodes = [child for child in self.node.named_children if child.type in holders]
        before = self.node.prev_named_sibling
        while before and (before.type in holders or before.is_extra):
            nodes.insert(0, before)
            before = before.prev_named_sibling
        found = []
        while nodes:
            node = nodes.pop(0)
            if node.type in self.tree.decorator_types:
                found.append(self.tree.wrap(node))
            if node.type in self.tree.decorator_list_types:
                nodes[:0] = node.named_children
        return found

    def decorator(self, *names: str) -> "Expression | None":
        return next((decorator for decorator in self.decorators if decorator.name in names), None)

    @property
    def decorated(self) -> "Expression | None":
        """The definition that this decorates, if it is a decorator."""
        holders = self.tree.decorator_types | self.tree.decorator_list_types
        node = self.node
        while node.parent and node.parent.type in holders:
            node = node.parent
        after = node.next_named_sibling
        while after and (after.type in holders or after.is_extra):
            after = after.next_named_sibling
        candidates = (self.tree.wrap(found) for found in (after, node.parent) if found)
        return next((candidate for candidate in candidates if self in candidate.decorators), None)

    # What it evaluates to, as far as its own file tells

    @property
    def definition(self) -> "Expression | None":
        """The assignment, pair, function or class of this file that a name or a member refers to.

        For a parameter it is the function. That function's `name` is then not this expression's.
        """
        return self.tree.definition_of(self)

    @property
    def declared_type(self) -> "Expression | None":
        """The type that this file declares a variable, a parameter or a field of this name with."""
        return self.tree.type_of(self)

    @property
    def type_argument(self) -> str:
        """The name of the first type argument after its name: `Pet` for `Repository<model.Pet, Long>`."""
        end = (self.identifier or self).node.end_byte
        found = re.match(rb"\s*<\s*(?:\w+\.)*(\w+)", self.tree.source[end : end + 300])
        return found[1].decode() if found else ""

    @cached_property
    def resolved(self) -> "Expression":
        """The expression that a name was assigned, followed through other names; else this expression."""
        seen, current = {self}, self
        while (
            current.form != "call" and (definition := current.definition) and definition.name == current.name
        ):
            value = definition.value if definition.form in ("assignment", "pair") else definition
            if value is None or value in seen:
                break
            seen.add(current := value)
        return current

    @property
    def callee(self) -> "Expression | None":
        """The function of this file that a call runs."""
        if self.form != "call" or self.head is None:
            return None
        found = self.definition if self.receiver else self.head.resolved
        function = found.value if found and found.form in ("assignment", "pair") else found
        return function if function and function.form == "function" else None

    @property
    def results(self) -> "list[Expression]":
        """What a function returns: the values of its `return`s, or else its body's last expression."""
        returned = [statement.value for statement in self.inside("return") if statement.value]
        if returned or self.value is None:
            return returned
        if self.value.form != "other":
            return [self.value]
        return [self.tree.wrap(node) for node in code_children(self.value.node)[-1:]]

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """The strings that this can evaluate to, with `HOLE` for each part that is not known."""
        return self.tree.texts_of(self)

    @property
    def text(self) -> str:
        """The first string that this expression can evaluate to, with `HOLE` for unknown parts."""
        return self.texts[0]
