"""The changes that formatters make to the syntax tree itself, each undone by a rewrite.

A rewrite takes a node, its parts and its parent's type. It returns what stands for the node, or None to
leave it as it is.
"""

import re
from collections.abc import Callable

from tree_sitter import Node

from palace_core.index.canonical.parts import Part, grouped, operands, text_of, type_of, unparenthesised

Rewrite = Callable[[Node, list[Part], str], list[Part] | None]

_QUOTED = re.compile(r"""(["'])((?:(?!\1)[^\\]|\\.)*+)\1""", re.DOTALL)
_CHAIN = ("member_expression", "subscript_expression", "call_expression", "non_null_expression")
_KEYED = frozenset(
    [
        "pair",
        "abstract_method_signature",
        "public_field_definition",
        "pair_pattern",
        "method_definition",
        "method_signature",
        "property_signature",
        "enum_assignment",
    ]
)


def string_token(literal: str, quote_sensitive: str | None) -> str:
    """A string literal in a form that is the same for both kinds of quote, where both mean the same."""
    quoted = _QUOTED.fullmatch(literal)
    if not quoted or quote_sensitive is None or any(mark in quoted[2] for mark in quote_sensitive):
        return f"\0literal {literal}"
    return "\0string " + re.sub(r"""\\(["'])|(\\.)""", r"\1\2", quoted[2], flags=re.DOTALL)


def keeps_parentheses(parentheses: Node, parent: str) -> bool:
    """Whether parentheses matter in a way that the shape of the tree does not show."""
    inner = unparenthesised(parentheses)
    if parent == "expression_statement":
        return inner.type == "string"  # `("use strict")` is no directive
    if "readonly_type" in (parent, inner.type):
        return True  # the grammar gives `readonly` too wide a reach
    if parent in _CHAIN and parentheses.parent and parentheses.parent.start_byte == parentheses.start_byte:
        while inner.type in _CHAIN:  # `(a?.b).c` throws where `a?.b.c` does not
            if any(child.type in ("optional_chain", "?.") for child in inner.children):
                return True
            inner = inner.children[0]
    return False


# JavaScript and TypeScript


def _empty_statement(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    return [] if parent in ("program", "statement_block", "switch_case", "switch_default") else None


def _members(node: Node, parts: list[Part], parent: str) -> list[Part]:
    return grouped(node.type, [part for part in parts if type_of(part) != ","])


def _parameters(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """`(x) => x` is `x => x`."""
    if parent == "arrow_function" and len(parameters := operands(node)) == 1:
        only = parameters[0]
        if only.type == "required_parameter" and only.child_count == 1:
            only = only.children[0]
        if only.type == "identifier":
            return [only]
    return None


def _arguments(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    return [] if parent == "new_expression" and len(parts) == 2 else None


def _keyed(node: Node, parts: list[Part], parent: str) -> list[Part]:
    """`{"a": 1}` is `{a: 1}`."""
    key = node.child_by_field_name("key") or node.child_by_field_name("name")
    if (
        key is not None
        and key.type == "string"
        and re.fullmatch(r"[^\W\d][\w$]*|\$[\w$]*", text_of(key)[1:-1])
    ):
        parts = [text_of(key)[1:-1] if part == key else part for part in parts]
    return grouped(node.type, parts)


def _number(node: Node, parts: list[Part], parent: str) -> list[Part]:
    text = text_of(node).lower()
    decimal = re.fullmatch(r"(?!0\d)\d*\.?\d*(?:e[-+]?\d+)?", text)
    return [repr(float(text)) if decimal else text]


def _flattened(node: Node, same: Callable[[Node], bool]) -> list[Part]:
    """The operands of an associative operator, however they are bracketed."""
    flat: list[Part] = []
    pending = [node]
    while pending:
        operand = pending.pop()
        if same(inner := unparenthesised(operand)):
            pending += reversed(operands(inner))
        else:
            flat.append(operand)
    return flat


def _type_operator(node: Node, parts: list[Part], parent: str) -> list[Part]:
    """A leading `|` says nothing."""
    members = _flattened(node, lambda inner: inner.type == node.type)
    return members if len(members) == 1 else grouped(node.type, members)


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator and node.type == "binary_expression" else ""


def _logical(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    if (operator := _operator(node)) in ("&&", "||", "??"):
        return grouped(operator, _flattened(node, lambda inner: _operator(inner) == operator))
    return None


def _split_at(node: Node, is_code: Callable[[Node], bool]) -> list[Part]:
    """A node as its children that are code, with the exact text before, between and after them."""
    text, offset, position = node.text or b"", node.start_byte, 0
    pieces: list[Part] = []
    for child in filter(is_code, node.children):
        pieces += (text[position : child.start_byte - offset].decode(), child)
        position = child.end_byte - offset
    return [*pieces, text[position:].decode()]


def _template(node: Node, parts: list[Part], parent: str) -> list[Part]:
    pieces = _split_at(node, lambda child: child.type in ("template_substitution", "template_type"))
    return grouped(node.type, [f"\0text {piece}" if isinstance(piece, str) else piece for piece in pieces])


def _jsx_element(node: Node, parts: list[Part], parent: str) -> list[Part]:
    """The children as JSX passes them on: lines trimmed and joined, and `{" "}` as a space."""
    children: list[Part] = []
    text = ""
    for piece in _split_at(node, lambda child: child.type.startswith("jsx_") and child.type != "jsx_text"):
        if isinstance(piece, str):
            text += " ".join(filter(None, re.split(r"[ \t]*\n[ \t\n]*", piece)))
        elif piece.type == "jsx_expression" and (inner := [*map(text_of, operands(piece))]) in _JSX_SPACES:
            text += " " * len(inner)
        else:
            children += (f"\0text {text}", piece)
            text = ""
    return grouped(node.type, children)


def _jsx_attribute(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    if isinstance(value := parts[-1], Node) and value.type == "string":  # has entities, and no escapes
        contents = text_of(value)[1:-1].replace("&quot;", '"').replace("&apos;", "'")
        return grouped(node.type, [*parts[:-1], f"\0text {contents}"])
    return None


_JSX_SPACES: tuple[list[str], ...] = ([], ['" "'], ["' '"])

_ECMASCRIPT: dict[str, Rewrite] = {
    **dict.fromkeys(_KEYED, _keyed),
    "arguments": _arguments,
    "binary_expression": _logical,
    "empty_statement": _empty_statement,
    "formal_parameters": _parameters,
    "interface_body": _members,
    "intersection_type": _type_operator,
    "jsx_attribute": _jsx_attribute,
    "jsx_element": _jsx_element,
    "number": _number,
    "object_type": _members,
    "template_literal_type": _template,
    "template_string": _template,
    "union_type": _type_operator,
}


# Rust

_JUMPS = ("return_expression", "break_expression", "continue_expression")


def _block(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """`|x| { x }` is `|x| x`, and likewise in a match arm."""
    if parent in ("closure_expression", "match_arm", "block") and len(parts) == 3:
        only = parts[1]
        if isinstance(only, Node) and only.type == "expression_statement":
            if only.child_count == 1 or only.children[0].type in _JUMPS:
                return [only.children[0]] if parent != "block" else None
        elif parent != "block" and not type_of(only).endswith(("_declaration", "_item", "_statement")):
            return [only]
    return None


def _statement(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """`return x` is `return x;`."""
    return parts[:1] if type_of(parts[0]) in _JUMPS else None


def _without_last_comma(node: Node, parts: list[Part], parent: str) -> list[Part]:
    return grouped(node.type, parts[:-1] if type_of(parts[-1]) == "," else parts)


def _macro_arguments(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """A trailing comma among a macro's tokens goes, unless it may be that of `(x,)`."""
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


_RUST: dict[str, Rewrite] = {
    "block": _block,
    "expression_statement": _statement,
    "match_arm": _without_last_comma,
    "or_pattern": _alternatives,
    "token_tree": _macro_arguments,
    "where_clause": _without_last_comma,
}


# Other languages


def _go_results(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """`func() (error)` is `func() error`."""
    owner, results = node.parent, operands(node)
    if owner and owner.child_by_field_name("result") == node and len(results) == 1:
        return list(inner) if len(inner := operands(results[0])) == 1 else None
    return None


def _elixir_attribute(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """Documentation is a comment, though it is written as code."""
    return [] if re.match(rb'@(?:module|type)?doc\s+(?:~[sS])?"', node.text or b"") else None


REWRITES: dict[str, dict[str, Rewrite]] = {
    "elixir": {"unary_operator": _elixir_attribute},
    "go": {"parameter_list": _go_results, "empty_statement": lambda node, parts, parent: []},
    "javascript": _ECMASCRIPT,
    "rust": _RUST,
    "tsx": _ECMASCRIPT,
    "typescript": _ECMASCRIPT,
}
