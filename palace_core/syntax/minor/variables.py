"""Finding the names in a tree-sitter tree that are only ever local variables."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from palace_core.syntax.canonical.parts import is_comment, text_of
from palace_core.syntax.minor.kinds import is_named_in

ECMASCRIPT = ("javascript", "typescript", "tsx")

# For each type of node that declares variables, the field that names them. Parameters are listed only
# where a caller cannot name them. C is left out, since a macro may use a variable's name.
_ECMASCRIPT = """variable_declarator:name for_in_statement:left catch_clause:parameter
arrow_function:parameter required_parameter:pattern optional_parameter:pattern formal_parameters:"""
_DECLARES = dict.fromkeys(ECMASCRIPT, _ECMASCRIPT) | {
    "go": """short_var_declaration:left range_clause:left var_spec:name parameter_declaration:name
        variadic_parameter_declaration:name""",
    "java": """variable_declarator:name enhanced_for_statement:name resource:name catch_formal_parameter:name
        lambda_expression:parameters formal_parameter:name""",
    "csharp": "variable_declarator:name foreach_statement:left catch_declaration:name",
    "kotlin": "variable_declaration:",
    "rust": "let_declaration:pattern for_expression:pattern parameter:pattern",
}
_PATTERNS = ("expression_list", "array_pattern", "rest_pattern", "tuple_pattern")
_PART_OF_A_DECLARATION = re.compile(
    r"(?:lexical|var|variable|local_variable|property)_declaration|local_declaration_statement"
    r"|\w*parameters|parameter_list|for_clause|resource_specification"
).fullmatch
_FUNCTION = re.compile(
    r"(?:generator_)?function(?:_declaration|_expression|_item)?|arrow_function|func_literal|lambda_\w+"
    r"|(?:method|constructor)_(?:declaration|definition)"
).fullmatch
_SCOPE = re.compile(
    r"(?:statement_)?block|statement_list|statements|constructor_body|catch_clause"
    r"|(?:for|for_in|foreach|enhanced_for|if|try_with_resources|using)_statement|for_expression"
).fullmatch
_NAMES = ("identifier", "simple_identifier", "interpolated_identifier")
_MEMBER_NAMES = ("property_identifier", "field_identifier")
# Here the name itself becomes a key, a tag or a string.
_USES_THE_NAME = re.compile(
    r"shorthand_\w+|anonymous_object_\w+|tuple_expression|token_tree|jsx_\w*(?:opening|closing)_element"
).fullmatch
_SEES_LOCALS = ("eval", "nameof", "with")


def numbered_locals(language: str, nodes: list[Node]) -> Iterator[tuple[Node, str]]:
    """Yield each use of a local variable that is safe to rename, with a numbered name to replace it."""
    leaves = [node for node in nodes if not node.child_count and not is_comment(node)]
    if language not in _DECLARES or any(text_of(leaf) in _SEES_LOCALS for leaf in leaves):
        return
    uses: dict[str, list[Node]] = defaultdict(list)
    for previous, leaf in zip([None, *leaves], leaves, strict=False):
        is_member = leaf.type in _MEMBER_NAMES or (previous and previous.type in (".", "?.", "::"))
        if leaf.type.endswith("identifier") or "shorthand" in leaf.type:
            uses[text_of(leaf)] += [] if is_member else [leaf]
    strings = "\n".join(text_of(leaf) for leaf in leaves if "string" in leaf.type)
    for number, (name, reaches) in enumerate(_declared(language, nodes).items()):
        # A capital may name a component or a constant pattern, and `$scope` is injected by its name.
        if re.match(r"_?[a-z]", name) and not is_named_in(name, strings):
            within = all(any(first <= use.start_byte < last for first, last in reaches) for use in uses[name])
            if within and all(_is_plain_use(language, use) for use in uses[name]):
                yield from ((use, f"local__{number}") for use in uses[name])


def ancestors(node: Node) -> Iterator[Node]:
    outer = node.parent
    while outer:
        yield outer
        outer = outer.parent


def _declared(language: str, nodes: list[Node]) -> dict[str, list[tuple[int, int]]]:
    """Return, for each local variable's name, the byte ranges in which the name refers to that variable."""
    fields = dict(entry.split(":") for entry in _DECLARES[language].split())
    reaches: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for node in nodes:
        if node.type not in fields or not _declares_locals(node, nodes[0].start_byte):
            continue
        body = node.child_by_field_name("body")
        scope = (
            node
            if body
            else next(outer for outer in ancestors(node) if not _PART_OF_A_DECLARATION(outer.type))
        )
        if _SCOPE(scope.type) or (_FUNCTION(scope.type) and _has_body(scope)):
            field = fields[node.type]
            for name in _names(node.children_by_field_name(field) if field else node.named_children):
                # In its own initial value, the name may still mean an outer variable.
                start = body.start_byte if body else _end_of_declaration(node, scope)
                reaches[text_of(name)] += [name.byte_range, (start, scope.end_byte)]
    return reaches


def _declares_locals(node: Node, snippet_start: int) -> bool:
    if node.type == "for_in_statement" and not node.child_by_field_name("kind"):
        return False  # it assigns to a variable from outside
    if node.type == "range_clause" and ":=" not in (child.type for child in node.children):
        return False
    functions = [outer for outer in (node, *ancestors(node)) if _FUNCTION(outer.type)]
    if not functions or functions[0].start_byte < snippet_start:
        return False
    if node.type.endswith("_parameter") and node.type != "catch_formal_parameter":
        # A modifier makes a field of a parameter, and an annotation may bind it by its name.
        body = functions[0].child_by_field_name("body") or functions[0]
        head = (functions[0].text or b"")[: body.start_byte - functions[0].start_byte]
        return not re.search(rb"@(?!Override\b)|\bconstructor\b", head)
    return True


def _has_body(function: Node) -> bool:
    return function.child_by_field_name("body") is not None


def _end_of_declaration(node: Node, scope: Node) -> int:
    """Return the byte at which a declaration ends, including a Kotlin value that follows its node."""
    if node.type != "variable_declaration" or node.parent is None:
        return node.end_byte
    return scope.children[-1].start_byte if node.parent == scope else node.parent.end_byte


def _names(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.type in _NAMES:
            yield node
        elif node.type in _PATTERNS:
            yield from _names(node.named_children)


def _is_plain_use(language: str, use: Node) -> bool:
    """Whether an identifier is surely a variable, and not a key, a named argument or a method."""
    parent = use.parent
    if use.type not in _NAMES or parent is None or _USES_THE_NAME(parent.type):
        return False
    if language in ECMASCRIPT:
        return use != parent.child_by_field_name("name") or parent.type == "variable_declarator"
    if parent.type == "literal_element":  # in Go, a key looks like a variable
        return not (parent.next_sibling and parent.next_sibling.type == ":")
    following = use.next_sibling.type if use.next_sibling else ""
    if parent.type == "assignment_expression" and following == "=":
        return not (parent.parent and "initializer" in parent.parent.type)
    if "argument" in parent.type or parent.type == "element_value_pair":
        return following not in (":", "=")
    is_called = following in (
        "argument_list",
        "call_suffix",
        "formal_parameters",
        "function_value_parameters",
    )
    return language == "go" or not is_called
