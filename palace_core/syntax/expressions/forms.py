"""The table by which a language describes its grammar's nodes as expressions."""

from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

Form = Literal[
    "name",  # an identifier
    "member",  # `receiver.name`
    "call",  # `receiver.name(parts) value`, where `value` is a trailing block; also `new` and annotations
    "text",  # a string or a symbol
    "join",  # strings that are written side by side
    "operation",  # a binary operator between `receiver` and `value`
    "choice",  # a conditional that gives `receiver` or `value`
    "list",  # of `parts`; a map is a list of pairs
    "pair",  # `name: value`, in a map or among arguments
    "assignment",  # `name = value`; also a field, with or without a value
    "function",  # `name(parts) value`, where `value` is the body
    "class",  # `name`, with the bases in `parts` and the body in `value`
    "return",  # of `value`
    "wrapper",  # stands for its `value`, as parentheses and `await` do
    "other",
]


class Shape(NamedTuple):
    """The form of one type of node, and the selectors that find its pieces.

    A selector is a field's name, a child's type or a child's position, and `.` is the node itself.
    `a/b` takes two steps, and `a|b` is the first of the two that exists. `parts` selects a node whose
    children are the parts. `a+b` has the parts of both, and with `*a` each child of that type is a part.
    """

    form: Form
    name: str = ""
    receiver: str = ""
    parts: str = ""
    value: str = ""


class Grammar(NamedTuple):
    """Lists of node types are separated by spaces, also in the keys of `shapes`."""

    shapes: dict[str, Shape]
    interpolations: str = ""  # the parts of a string that are code
    decorators: str = ""  # decorators, annotations and attributes
    decorator_lists: str = ""  # the nodes that only group decorators
    selves: str = "this self"  # the names by which a method refers to its own object or class
    types: str = "type"  # selects the declared type, from the node that has a variable's name or its parent


NAME = Shape("name")
TEXT = Shape("text")
LIST = Shape("list", parts=".")
OTHER = Shape("other")
WRAPS_FIRST = Shape("wrapper", value="0")
WRAPS_LAST = Shape("wrapper", value="-1")
OPERATION = Shape("operation", receiver="left", value="right")
CONDITIONAL = Shape("choice", receiver="consequence", value="alternative")
ASSIGNMENT = Shape("assignment", name="left", value="right")
RETURN = Shape("return", value="0")
FUNCTION = Shape("function", name="name", parts="parameters", value="body")

C_LIKE = {
    "binary_expression": OPERATION,
    "conditional_expression ternary_expression": CONDITIONAL,
    "assignment_expression": ASSIGNMENT,
    "return_statement return_expression": RETURN,
    "parenthesized_expression": WRAPS_FIRST,
}
"""The rows that the grammars of C's relatives share. A language's own rows override them."""


def code_children(node: "Node") -> "list[Node]":
    """Return a node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def select(node: "Node", selector: str) -> "Node | None":
    """Return the node that a selector of `Shape` leads to, or None."""
    for alternative in selector.split("|") if selector else ():
        found: Node | None = node
        for step in alternative.split("/"):
            found = _child(found, step) if found else None
        if found:
            return found
    return None


def _child(node: "Node", step: str) -> "Node | None":
    if step == ".":
        return node
    if step[-1].isdigit():
        children, position = code_children(node), int(step)
        return children[position] if -len(children) <= position < len(children) else None
    by_field = node.child_by_field_name(step)
    return by_field or next((child for child in node.named_children if child.type == step), None)
