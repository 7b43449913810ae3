"""Building a file's terms from its captures."""

from collections.abc import Callable, Sequence

from tree_sitter import Node

from palace_core.syntax.references.captures import Capture, Captures
from palace_core.syntax.references.facts import ANY_NUMBER, AS_MACRO, NONE, Op, Term
from palace_core.syntax.references.scoping import Scoping

_OF_ONE = {
    "unwrap": Op.UNWRAP,
    "list": Op.LIST,
    "class_of": Op.CLASS_OF,
    "cast": Op.INSTANCE,
    "same_value": Op.VALUE,
}
_OF_PARTS = {"tuple": Op.TUPLE, "either": Op.EITHER}
_APPLIED = {"generic": Op.GENERIC, "element": Op.ELEMENT}
_PLAIN = {"self": Op.SELF, "super": Op.SUPER, "literal": Op.LITERAL, "text": Op.TEXT}
_MOST_PARTS = 12
_DEEPEST = 100  # beyond this a term is unknown, and what it holds is built later


def children(node: Node) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def first_name(node: Node) -> Node:
    """The identifier that a node starts with."""
    while node.named_child_count:
        node = node.named_children[0]
    return node


class Terms:
    """Terms are made on demand, so that only those which bear on a name are kept."""

    def __init__(
        self, captures: Captures, source: bytes, scoping: Scoping, scope_at: Callable[[int], int]
    ) -> None:
        self.listed: list[Term] = []
        self.scopes: dict[int, int] = {}  # the scopes that are values, by node id
        self.lambdas: dict[int, tuple[int, int]] = {}  # for a scope: its call, and its place in the arguments
        self._captures, self._source, self._scoping, self._scope_at = captures, source, scoping, scope_at
        self._roles = captures.groups["term"]
        self._made: dict[int, int] = {}
        self._depth = 0
        self._ascii = source.isascii()
        self._receivers: dict[int, Node | None] = {}
        for capture in self._roles.values():
            if field := capture.role == "member" and capture.one("field"):
                self._receivers[first_name(field).id] = capture.one("of")
        for capture in captures.groups["qualified"].values():
            self._receivers[first_name(capture.node).id] = capture.one("of")

    def text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def name(self, node: Node) -> str:
        text = self.text(node)
        return self._scoping.name_of(text) if self._scoping.name_of else text

    def position(self, offset: int) -> tuple[int, int]:
        row, column = self._captures.point(offset)
        if not self._ascii:
            column = len(self._source[offset - column : offset].decode(errors="replace"))
        return row + 1, column + 1

    def declare(self, node: Node) -> None:
        """Note that an identifier declares a name, and so refers to nothing."""
        self._made.setdefault(node.id, NONE)

    def add(
        self, op: Op, at: Node, of: int = NONE, parts: Sequence[int] = (), name: str = "", arity: int = NONE
    ) -> int:
        line, column = self.position(at.start_byte) if name else (0, 0)
        self.listed.append(Term(op, name, of, parts, self._scope_at(at.start_byte), line, column, arity))
        return len(self.listed) - 1

    def add_references(self) -> None:
        """Make every term that is a reference, or that tells how one is used."""
        wanted = ("name", "typename", "member", "call", "new", "module")
        nodes = [capture.node for capture in self._roles.values() if capture.role in wanted]
        for node in sorted(nodes, key=lambda node: (node.end_byte, -node.start_byte)):
            self.of(node)
        for note, arity in (("mentioned", ANY_NUMBER), ("macro_call", AS_MACRO)):
            self._amend(note, lambda term, arity=arity: term._replace(arity=arity))
        suffix = self._scoping.annotation_suffix
        self._amend("annotation", lambda term: term._replace(name=term.name.removesuffix(suffix) + suffix))

    def _amend(self, note: str, change: Callable[..., Term]) -> None:
        for capture in self._captures.groups[note].values():
            if (index := self.of(capture.node)) != NONE:
                self.listed[index] = change(self.listed[index])

    def of(self, node: Node | None) -> int:
        """The term of a node, or NONE if nothing is known of its value."""
        if node is None or self._depth > _DEEPEST:
            return NONE
        index = self._made.get(node.id)
        if index is None:
            self._made[node.id] = NONE
            self._depth += 1
            index = self._made[node.id] = self._make(node)
            self._depth -= 1
        return index

    def type_of(self, node: Node | None) -> int:
        """The term of a node that stands where a type does."""
        index = self.of(node)
        pending = [index]
        while pending:
            if (one := pending.pop()) != NONE and not (term := self.listed[one]).is_type:
                op = Op.GENERIC if term.op == Op.ELEMENT and term.parts else term.op
                self.listed[one] = term._replace(op=op, is_type=True)
                if op in (Op.GENERIC, Op.LIST, Op.EITHER, Op.TUPLE):
                    pending += (term.of, *term.parts)
        return index

    def imported(self, capture: Capture, unwritten: str | None = None) -> int:
        """The term for a capture's `value`, or for its `source` and `field`."""
        source, field = capture.one("source"), capture.one("field")
        if source is None:
            return self.of(capture.one("value"))
        end = source.end_byte
        if field and source.start_byte <= field.start_byte < end:
            end = field.start_byte
        spelling = self._source[source.start_byte : end].decode(errors="replace").strip("\"'`")
        if end != source.end_byte:
            spelling = spelling.rstrip(".\\")
        module = self.add(Op.MODULE, source, name="".join(spelling.split()))
        pending = [source]
        while pending:
            pending += (node := pending.pop()).named_children
            self.declare(node)
        if field:
            self._made[field.id] = self.add(Op.MEMBER, field, module, name=self.name(field))
            return self._made[field.id]
        return self.add(Op.MEMBER, capture.node, module, name=unwritten) if unwritten else module

    def _make(self, node: Node) -> int:
        capture = self._roles.get(node.id)
        role = capture.role if capture else ""
        if node.id in self._receivers and role not in ("self", "module"):
            index = self.add(Op.MEMBER, node, self.of(self._receivers[node.id]), name=self.name(node))
            return self._as_type(index) if role == "typename" else index
        if node.id in self.scopes and role != "list":
            return self.add(Op.SCOPE, node, self.scopes[node.id])
        if root := self._captures.embedded.get(node.id):
            while root.id not in self._roles and root.named_child_count == 1:
                root = root.named_children[0]
            return self.of(root)
        if capture is None or role == "skip":
            return NONE
        if role in ("name", "typename"):
            name = self.name(node)
            index = self.add(Op.SELF, node) if name in self._scoping.selves else NONE
            index = self.add(Op.NAME, node, name=name) if index == NONE else index
            return self._as_type(index) if role == "typename" else index
        return self._compound(capture)

    def _compound(self, capture: Capture) -> int:
        role, node, of = capture.role, capture.node, capture.one("of")
        if role == "member":
            return self.of(capture.one("field"))
        if role in ("call", "new"):
            return self._call(capture)
        if role == "same":
            return self.of(of)
        if role == "module":
            return self.imported(capture)
        if role in _PLAIN:
            return self.add(_PLAIN[role], node)
        if role in _OF_ONE:
            return self.add(_OF_ONE[role], node, self.type_of(of) if role == "cast" else self.of(of))
        if role in _APPLIED:
            return self._applied(_APPLIED[role], node, self.of(of), capture.all("arguments"))
        parts = [self.of(part) for part in (capture.all("part") or children(node))[:_MOST_PARTS]]
        return parts[0] if len(parts) == 1 else self.add(_OF_PARTS[role], node, parts=parts)

    def _applied(self, op: Op, node: Node, of: int, arguments: list[Node]) -> int:
        """`arguments` are the arguments themselves, or one node that lists them."""
        if len(arguments) == 1 and arguments[0].id not in self._roles:
            arguments = children(arguments[0])
        make = self.type_of if op == Op.GENERIC else self.of
        return self.add(op, node, of, [make(one) for one in arguments[:_MOST_PARTS]])

    def _call(self, capture: Capture) -> int:
        node, listed = capture.node, capture.one("arguments")
        callee = (self.type_of if capture.role == "new" else self.of)(capture.one("callee"))
        arguments = (children(listed) if listed else []) + capture.all("argument")
        spread = self._captures.groups["spread"]
        arity = ANY_NUMBER if any(one.id in spread for one in arguments) else len(arguments)
        named = callee
        if named != NONE and self.listed[named].op == Op.GENERIC:
            named = self.listed[named].of
        if named != NONE and self.listed[named].name:
            self.listed[named] = self.listed[named]._replace(arity=arity)
        if types := capture.all("types"):
            callee = self._applied(Op.GENERIC, node, callee, types)
        parts = [self.of(one) for one in arguments[:_MOST_PARTS]]
        index = self.add(Op.NEW if capture.role == "new" else Op.CALL, node, callee, parts)
        for position, part in enumerate(parts):
            if part != NONE and self.listed[part].op == Op.SCOPE:
                self.lambdas[self.listed[part].of] = (index, position)
        return index

    def _as_type(self, index: int) -> int:
        self.listed[index] = self.listed[index]._replace(is_type=True)
        return index
