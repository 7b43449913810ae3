"""The changes that formatters make to the syntax tree itself, each undone by a rewrite."""

import re
from collections.abc import Callable

from tree_sitter import Node

from palace_core.syntax.canonical import ecmascript, rust
from palace_core.syntax.canonical.parts import Part, Rewrite, operands, unparenthesised


def _nothing(node: Node, parts: list[Part], parent: str) -> list[Part]:
    return []


def _go_results(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """`func() (error)` is `func() error`."""
    owner, results = node.parent, operands(node)
    if owner and owner.child_by_field_name("result") == node and len(results) == 1:
        return list(inner) if len(inner := operands(results[0])) == 1 else None
    return None


def _go_keeps_parentheses(parentheses: Node, parent: str) -> bool:
    """`chan (<-chan T)` is not `chan<- chan T`, whatever the grammar makes of them."""
    return unparenthesised(parentheses).type == "channel_type"


def _elixir_attribute(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """Documentation is a comment, though it is written as code."""
    return [] if re.match(rb'@(?:module|type)?doc\s+(?:~[sS])?"', node.text or b"") else None


REWRITES: dict[str, dict[str, Rewrite]] = {
    "elixir": {"unary_operator": _elixir_attribute},
    "go": {"parameter_list": _go_results, "empty_statement": _nothing},
    "lua": {"empty_statement": _nothing},
    "javascript": ecmascript.REWRITES,
    "rust": rust.REWRITES,
    "tsx": ecmascript.REWRITES,
    "typescript": ecmascript.REWRITES,
}

# The languages whose grammar knows precedence well enough that parentheses can go, and where they must stay.
KEEPS_PARENTHESES: dict[str, Callable[[Node, str], bool]] = {
    "go": _go_keeps_parentheses,
    **dict.fromkeys(("javascript", "typescript", "tsx"), ecmascript.keeps_parentheses),
}
