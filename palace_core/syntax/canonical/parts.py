"""A syntax node as the list of its parts, which is the form that rules and rewrites work on."""

from collections.abc import Callable

from tree_sitter import Node

Part = Node | str  # a string is a finished token
# Takes a node, its parts and its parent's type; returns what stands for the node, or None to leave it be.
Rewrite = Callable[[Node, list[Part], str], list[Part] | None]


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def type_of(part: Part) -> str:
    return part if isinstance(part, str) else part.type


def is_comment(node: Node) -> bool:
    return node.type.endswith(("comment", "haddock", "line_continuation"))


def operands(node: Node) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not is_comment(child)]


def unparenthesised(node: Node) -> Node:
    while node.type.startswith("parenthesized_") and len(inner := operands(node)) == 1:
        node = inner[0]
    return node


def grouped(kind: str, parts: list[Part]) -> list[Part]:
    """Return the parts wrapped in an opening and a closing mark, which record their nesting."""
    return [f"\0({kind}", *parts, "\0)"]
