"""Telling what an expression is by its shape: a wrapped function, a route, or an object that lasts."""

import re

from tree_sitter import Node

from palace_core.syntax.canonical.parts import operands, text_of

FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
STRINGS = ("string", "template_string")

# These take a function, and give data.
_NOT_WRAPPERS = re.compile(
    r"map|flatMap|filter|reduce|find\w*|some|every|sort|toSorted|forEach|from|replace(?:All)?|then|catch"
    r"|finally|\w*[gG]roupBy|sortBy|mapValues|set(?:Timeout|Interval)|listen|createServer|on|once|subscribe"
    r"|computed|use[A-Z]\w*|watch\w*|\$\w+|by|derived|readable|create|createStore|defineStore|\w+Table"
    r"|relations|references|default|refine|superRefine|transform|preprocess|custom|lazy|fn|mock\w+"
    r"|get|post|put|patch|delete|all|use"
).fullmatch
_TRANSPARENT = ("parenthesized_expression", "as_expression", "satisfies_expression", "await_expression")
_CALLING = ("arguments", "call_expression", "new_expression", "member_expression")
_HOLDERS = (
    *("variable_declarator", "assignment_expression", "export_statement", "return_statement"),
    *("field_definition", "public_field_definition"),
)
_AROUND_THE_TOP = ("lexical_declaration", "variable_declaration", "expression_statement", "export_statement")
_MOST_STEPS = 40  # finding a node's parent takes longer the deeper it is


def function_in(value: Node) -> Node | None:
    """The function that a value is, or that it wraps, as `catchErrors(async () => {})` does."""
    for _ in range(_MOST_STEPS):
        if value.type in FUNCTIONS:
            return value
        if value.type in _TRANSPARENT:
            inner = operands(value)[:1]
        elif value.type == "call_expression" and not _NOT_WRAPPERS(called_name(value)):
            given = arguments_of(value)
            inner = [argument for argument in given if argument.type in FUNCTIONS][-1:] or given[-1:]
        else:
            return None
        if not inner:
            return None
        value = inner[0]
    return None


def arguments_of(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return operands(arguments) if arguments and arguments.type == "arguments" else []


def called_name(call: Node) -> str:
    """Return a call's last name: `query` for `procedure.query(…)`, `create` for `create<State>()(…)`."""
    callee = call.child_by_field_name("function")
    while callee and callee.type == "call_expression":
        callee = callee.child_by_field_name("function")
    if callee and callee.type == "member_expression":
        callee = callee.child_by_field_name("property")
    return text_of(callee) if callee and not callee.child_count else ""


def receiver_of(call: Node) -> Node | None:
    callee = call.child_by_field_name("function")
    return callee.child_by_field_name("object") if callee else None


def route_path(call: Node) -> Node | None:
    """The path in `app.get("/pets", ...)` or `app.route("/pets").get(...)`."""
    link: Node | None = call
    while link and link.type == "call_expression":
        given = arguments_of(link)
        if given and given[0].type in STRINGS and (link == call or called_name(link) == "route"):
            return given[0] if text_of(given[0])[1:2] in ("/", "*", "$") else None
        link = receiver_of(link)
    return None


def value_of(options: Node, key: str) -> Node | None:
    """Return the value under a key of an object literal, or None. A method is its own value."""
    for member in operands(options) if options.type == "object" else ():
        name = member.child_by_field_name("key") or member.child_by_field_name("name")
        if name and text_of(name) == key:
            return member.child_by_field_name("value") or member
    return None


def keys_around(member: Node) -> list[Node] | None:
    """Return the pairs that an object's member is nested in. None if the object does not last.

    It lasts if it is assigned or returned, or is passed to a call at the top of the file. Any other argument
    mostly holds one-off callbacks.
    """
    keys: list[Node] = []
    is_passed = False
    node = member.parent
    for _ in range(_MOST_STEPS):
        if node is None:
            break
        kind = node.type
        if kind in _HOLDERS or kind == "expression_statement":
            return keys if (kind in _HOLDERS and not is_passed) or is_at_the_top(node) else None
        if kind == "pair":
            keys.append(node)
        elif kind in _CALLING:
            is_passed = True
        elif kind not in ("object", "arrow_function", *_TRANSPARENT):
            break
        node = node.parent
    return None


def is_at_the_top(node: Node) -> bool:
    outer = node.parent
    while outer and outer.type in _AROUND_THE_TOP:
        outer = outer.parent
    return outer is not None and outer.type == "program"


def names_bound(pattern: Node) -> list[Node]:
    """The variables that a destructuring pattern declares."""
    names, pending = [], [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            names.append(node)
        elif inner := node.child_by_field_name("left") or node.child_by_field_name("value"):
            pending.append(inner)
        else:
            pending += operands(node)
    return names
