"""Erasing the minor details of the languages that tree-sitter reads."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from palace_core.syntax import grammars
from palace_core.syntax.canonical.parts import text_of
from palace_core.syntax.languages import LANGUAGES
from palace_core.syntax.minor.kinds import (
    ANNOTATIONS,
    LOCALS,
    MESSAGES,
    VISIBILITY,
    Surroundings,
    placeholders,
    takes_a_message,
)
from palace_core.syntax.minor.variables import ECMASCRIPT, ancestors, numbered_locals

Edit = tuple[int, int, str]
"""A range of bytes, and what takes its place."""

_UNDERSTOOD = (*ECMASCRIPT, "c", "cpp", "csharp", "go", "java", "kotlin", "php", "ruby", "rust", "swift")
_COMPONENTS = ("astro", "svelte", "vue")  # their scripts are read as TypeScript

_TYPES = re.compile(r"(?:type|type_predicate|asserts)_annotation|type_parameters|type_arguments").fullmatch
_CASTS = ("as_expression", "satisfies_expression", "non_null_expression")
# Here a type is what the code is about, or decorators and macros turn it into code.
_TYPE_MATTERS = re.compile(r"(?:interface|type_alias|ambient)_declaration|\w+_signature").fullmatch
_READS_TYPES = re.compile(r"^\s*@[a-zA-Z][\w.]*\(|\btypia\b|@deepkit/", re.MULTILINE).search

_ARGUMENTS = ("arguments", "argument_list", "call_suffix", "token_tree")
_AROUND_A_MESSAGE = re.compile(
    r"(?:value_)?arguments?|(?:binary|additive|parenthesized)_expression"
).fullmatch
_STRING = re.compile(r"\w*string(?:_literal|_expression)?").fullmatch
_WORDING = re.compile(r"\w+_(?:content|fragment)|line_str_text|escape_sequence").fullmatch

_VISIBLE = ("public", "protected", "private", "internal", "fileprivate")
_METHODS = ("method_declaration", "function_declaration")
# Frameworks find these by reflection, provided that they are public.
_FOUND_BY_NAME = re.compile(r"(?:get|set|is|test)(?![a-z])|[mM]ain$|__").match
_FOUND_BY_CLASS = re.compile(
    r"Controller|Component|\bHub\b|PageModel|TestCase|@(?:Transactional|Service|Repository|Stateless)"
).search
# Frameworks act on whatever these files export.
_ROUTED = re.compile(r"(?:^|/)(?:app|pages|routes|api|functions|middleware|\+[\w.]+)[/.]|\.stories\.").search


def without(language: str, snippet: str, kinds: Collection[str], around: Surroundings) -> str:
    """Return the snippet with these kinds of minor detail erased, or "" if it does not parse."""
    grammar = "typescript" if language in _COMPONENTS else language
    for before, after, when in LANGUAGES[grammar].rules.contexts if grammar in _UNDERSTOOD else ():
        if not re.match(when, snippet.lstrip()):
            continue
        source = f"{before}{snippet}{after}\n".encode(errors="replace")
        root = grammars.parse(grammar, source).root_node
        if not root.has_error:
            start, end = len(before), len(source) - len(after) - 1
            nodes = [node for node in _walk(root) if start <= node.start_byte < end]
            return _edited(source, start, end, list(_edits(language, grammar, nodes, kinds, around)))
    return ""


def _edits(
    language: str, grammar: str, nodes: list[Node], kinds: Collection[str], around: Surroundings
) -> Iterator[Edit]:
    types = ANNOTATIONS in kinds and grammar in ("typescript", "tsx") and not _READS_TYPES(around.file)
    for node in nodes:
        if types:
            yield from _type(node)
        if ANNOTATIONS in kinds and grammar == "go" and text_of(node) == "interface{}":
            yield *node.byte_range, "any"
        if MESSAGES in kinds and node.type in _ARGUMENTS:
            yield from _message(node, around)
        if VISIBILITY in kinds and _is_only_visibility(language, node, around):
            yield *node.byte_range, ""
    if LOCALS in kinds:
        yield from ((*node.byte_range, name) for node, name in numbered_locals(grammar, nodes))


def _type(node: Node) -> Iterator[Edit]:
    parent = node.parent
    if parent is None:
        return
    if node.type in _CASTS:
        start = node.children[0].end_byte
    elif _TYPES(node.type) or (node.type == "?" and parent.type == "optional_parameter"):
        start = node.start_byte
    else:
        return
    is_macro = parent.type == "call_expression" and text_of(parent).startswith("define")
    if not is_macro and not any(_TYPE_MATTERS(outer.type) for outer in ancestors(node)):
        yield start, node.end_byte, ""


def _message(arguments: Node, around: Surroundings) -> Iterator[Edit]:
    """Yield edits that erase the wording of a log or error call's message, keeping its placeholders."""
    call = arguments.parent
    callee = (call.text or b"")[: arguments.start_byte - call.start_byte] if call else b""
    given = arguments.named_children
    if arguments.type == "call_suffix":
        given = given[0].named_children if given and given[0].type == "value_arguments" else []
    if callee.strip() != b"raise" and not takes_a_message(callee.decode(errors="replace")):
        return
    for literal in next(filter(None, (list(_literals(argument)) for argument in given)), []):
        pieces = [piece for piece in literal.children if _WORDING(piece.type)]
        if any(around.is_only_a_message(text_of(piece)) for piece in pieces):
            yield from ((*piece.byte_range, placeholders(text_of(piece))) for piece in pieces)


def _literals(node: Node) -> Iterator[Node]:
    """The strings that a message is put together from."""
    operator = node.child_by_field_name("operator")
    if _STRING(node.type):
        yield node
    elif node.type == "object":
        for pair in node.named_children:
            if pair.type == "pair" and text_of(pair.children[0]) == "message":
                yield from _literals(pair.children[-1])
    elif _AROUND_A_MESSAGE(node.type) and (operator is None or operator.type in ("+", ".")):
        for child in node.named_children:
            yield from _literals(child)


def _is_only_visibility(language: str, node: Node, around: Surroundings) -> bool:
    parent = node.parent
    if parent is None:
        return False
    if node.type == "accessibility_modifier":  # on a parameter, it makes a field
        return not parent.type.endswith("_parameter")
    if node.type == "export" and language in ECMASCRIPT:
        is_plain = parent.child_by_field_name("declaration") and parent.children[1].type != "default"
        return bool(is_plain) and not _ROUTED(around.path) and "use server" not in around.file
    if language == "rust":
        return node.type == "visibility_modifier" and not re.search("no_mangle|extern", around.snippet)
    if language in ECMASCRIPT or node.child_count or node.type not in _VISIBLE:
        return False
    method = next(outer for outer in ancestors(node) if "modifier" not in outer.type)
    names = [child for child in method.children if child.type in ("identifier", "simple_identifier", "name")]
    if method.type not in _METHODS or not names or _FOUND_BY_NAME(text_of(names[-1])):
        return False
    head = (method.text or b"")[: names[-1].start_byte - method.start_byte].decode(errors="replace")
    is_marked = re.search(r"@(?!Override\b)|\[\w", head)
    return not is_marked and not _FOUND_BY_CLASS(around.file)


def _walk(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.children)


def _edited(source: bytes, start: int, end: int, edits: list[Edit]) -> str:
    """Return `source[start:end]` with the edits applied. An edit inside another is dropped."""
    parts = []
    for first, last, text in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if first >= start:
            parts += [source[start:first], text.encode()]
            start = last
    return b"".join([*parts, source[start:end]]).decode(errors="replace")
