"""Undoing what rustfmt changes in the syntax tree."""

from typing import ClassVar

from tree_sitter import Node

from palace_core.syntax.canonical.parts import Part, grouped, type_of
from palace_core.syntax.canonical.tree import Flattener

_JUMPS = ("return_expression", "break_expression", "continue_expression")


def _block(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """Drop the braces around a lone expression in a closure or match arm: `|x| { x }` equals `|x| x`."""
    if parent in ("closure_expression", "match_arm", "block") and len(parts) == 3:
        only = parts[1]
        if isinstance(only, Node) and only.type == "expression_statement":
            if only.child_count == 1 or only.children[0].type in _JUMPS:
                return [only.children[0]] if parent != "block" else None
        elif parent != "block" and not type_of(only).endswith(("_declaration", "_item", "_statement")):
            return [only]
    return None


def _statement(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """Drop the semicolon after a jump, so that `return x;` equals `return x`."""
    return parts[:1] if type_of(parts[0]) in _JUMPS else None


def _without_last_comma(node: Node, parts: list[Part], parent: str) -> list[Part]:
    return grouped(node.type, parts[:-1] if type_of(parts[-1]) == "," else parts)


def _macro_arguments(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """Drop a trailing comma among a macro's tokens, unless it may be that of a tuple `(x,)`."""
    kinds = [type_of(part) for part in parts]
    if len(kinds) < 4 or kinds[-2] != ",":
        return None
    before = node.prev_sibling
    called = parent != "token_tree" or (before is not None and before.type in ("identifier", "!"))
    several = "," in kinds[:-2] and "<" not in kinds and "|" not in kinds
    if kinds[-1] != ")" or several or (called and _is_adjacent(before, node)):
        return grouped(node.type, [*parts[:-2], parts[-1]])
    return None


def _is_adjacent(before: Node | None, node: Node) -> bool:
    return before is not None and before.end_byte == node.start_byte


def _alternatives(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    return parts[1:] if type_of(parts[0]) == "|" else None


class _Flattener(Flattener):
    rewrites: ClassVar = {
        "block": _block,
        "expression_statement": _statement,
        "match_arm": _without_last_comma,
        "or_pattern": _alternatives,
        "token_tree": _macro_arguments,
        "where_clause": _without_last_comma,
    }


tokens = _Flattener.tokens
