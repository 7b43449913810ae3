"""Undoing what Prettier and its kin change in the syntax tree of JavaScript and TypeScript."""

import re
from collections.abc import Callable
from typing import ClassVar

from tree_sitter import Node

from palace_core.languages.ecmascript import JAVASCRIPT, TSX
from palace_core.syntax.canonical.parts import Part, grouped, operands, text_of, type_of, unparenthesised
from palace_core.syntax.canonical.tree import Flattener
from palace_core.syntax.language import Language

_KEYED = (
    *("pair", "pair_pattern", "enum_assignment", "property_signature", "public_field_definition"),
    *("method_definition", "method_signature", "abstract_method_signature"),
)
_CHAIN = ("member_expression", "subscript_expression", "call_expression", "non_null_expression")
_POSTFIX = (*_CHAIN, "instantiation_expression", "update_expression")
_CASTS = ("as_expression", "satisfies_expression")
_OPERATIONS = (
    *_CASTS,
    "type_assertion",
    "binary_expression",
    "unary_expression",
    "update_expression",
    "await_expression",
)
_LOOSER_THAN_A_CAST = frozenset({"&&", "||", "??", "&", "|", "^", "==", "!=", "===", "!=="})
_JSX_SPACES: tuple[list[str], ...] = ([], ['" "'], ["' '"])


def _binds_too_loosely(operand: Node, parent: str) -> bool:
    """Whether an operand binds too loosely to start a `parent` expression without parentheses."""
    if parent in _CASTS:
        return _operator(operand) in _LOOSER_THAN_A_CAST
    return parent in _POSTFIX and operand.type in _OPERATIONS


def _starts_misread(node: Node) -> bool:
    """Whether an expression starts like `a || b!`, which the grammar reads as `(a || b)!`."""
    while node.type in _POSTFIX or node.type in _OPERATIONS:
        first = operands(node)[0]
        if _binds_too_loosely(first, node.type):
            return True
        node = first
    return False


def _is_optional_chain(node: Node) -> bool:
    """Whether a chain of members and calls has a `?.`, so that parentheses around it matter."""
    while node.type in _CHAIN:
        if any(child.type in ("optional_chain", "?.") for child in node.children):
            return True
        node = node.children[0]
    return False


def _empty_statement(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    return [] if parent in ("program", "statement_block", "switch_case", "switch_default") else None


def _members(node: Node, parts: list[Part], parent: str) -> list[Part]:
    return grouped(node.type, [part for part in parts if type_of(part) != ","])


def _parameters(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """Drop the parentheses around a lone arrow parameter, so that `(x) => x` equals `x => x`."""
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
    """Drop needless quotes from a key, so that `{"a": 1}` equals `{a: 1}`."""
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
    """Flatten a union or intersection type into its members, ignoring a leading `|`."""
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
    """Split a node into its children that are code, and the exact text before, between and after them."""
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
    """Normalise a JSX element's text as JSX does: lines trimmed and joined, and `{" "}` as a space."""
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


class _Flattener(Flattener):
    rewrites: ClassVar = {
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

    def _keeps_parentheses(self, parentheses: Node, parent: str) -> bool:
        """Whether parentheses matter in a way that the shape of the tree does not show.

        Mostly the TypeScript grammar has a precedence wrong there, and builds one tree with or without them.
        """
        inner = unparenthesised(parentheses)
        if parent == "expression_statement":
            return inner.type == "string"  # `("use strict")` is no directive
        if "readonly_type" in (parent, inner.type):
            return True
        if inner.type == "constructor_type":
            return parent not in ("type_annotation", "type_alias_declaration")
        if parent not in _POSTFIX and parent not in _OPERATIONS and parent != "ternary_expression":
            return False
        outer = parentheses.parent
        while outer and outer.type == "parenthesized_expression":
            outer = outer.parent
        assert outer
        if parent in _POSTFIX and outer.children[0].end_byte < parentheses.end_byte:
            return False  # an index or an argument
        if _binds_too_loosely(inner, parent) or _starts_misread(inner):
            return True
        if parent in _POSTFIX:
            return _is_optional_chain(inner)
        if inner.type in _CASTS:
            return parent == "await_expression" or _operator(outer) == "**"
        return _operator(inner) == "<" and _operator(outer) in ("<", ">", "in")


def tokens(language: Language, snippet: str, rename: str | None) -> list[str] | None:
    found = _Flattener.tokens(language, snippet, rename)
    if found is None and language.name == JAVASCRIPT.name:  # it may have Flow's types
        return _Flattener.tokens(TSX, snippet, rename)
    return found
