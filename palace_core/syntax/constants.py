"""What a constant's lines alone do not tell: the value of its place in a list, and a table's entries.

As with `extract`, untrusted text belongs in a process that may be killed.
"""

import re
from collections import deque
from collections.abc import Sequence

from tree_sitter import Node

from palace_core.syntax.excerpts import Excerpt
from palace_core.syntax.grammars import parse
from palace_core.syntax.language import Numbering
from palace_core.syntax.languages import LANGUAGES

_KEY_SEPARATORS = (":", "=>")


def implied_values(language: str, text: str) -> dict[str, str]:
    """Returns the value of each name that gets it from its place in a list, as enum members and `iota` do.

    The keys are `LINE:NAME`. A value is a number, or an expression with the count spelled out.
    """
    numbering = LANGUAGES[language].numbering
    if numbering is None:
        return {}
    values: dict[str, str] = {}
    pending = [parse(language, text.encode(errors="replace")).root_node]
    for node in pending:
        pending += node.named_children
        if node.type in numbering.lists.split():
            members = [child for child in node.named_children if not _is_remark(child)]
            values |= (_repeated if numbering.repeats else _counted)(members, numbering)
    return values


def entries(language: str, text: str, first: int, last: int, keys: Sequence[str]) -> list[Excerpt]:
    """Returns the entries with these keys in the table that is written on some lines.

    Empty unless the table has them all, since a missing key may be a method or come from somewhere else.
    """
    found: dict[str, Excerpt] = {}
    table = None
    pending = deque([parse(language, text.encode(errors="replace")).root_node])
    while pending:
        node = pending.popleft()
        if node.end_point.row + 1 < first or node.start_point.row + 1 > last:
            continue
        if node.start_point.row + 1 >= first and _is_entry(node) and table in (None, node.parent):
            table = node.parent
            key = _text(node.children[0]).strip("\"'`:")
            found[key] = (node.start_point.row + 1, node.end_point.row + 1, _text(node))
        else:
            pending += node.named_children
    return [found[key] for key in keys] if found.keys() >= set(keys) else []


def _is_entry(node: Node) -> bool:
    """Whether a node is a `key: value` inside brackets, and so is no declaration with a type."""
    if node.child_count < 3 or node.children[1].type not in _KEY_SEPARATORS or node.parent is None:
        return False
    return node.parent.children[0].type in ("{", "[")


def _counted(members: list[Node], numbering: Numbering) -> dict[str, str]:
    """Return the implied values of enum members, each being one more than the member before it."""
    values: dict[str, str] = {}
    base, steps = "0", -1
    for member in members:
        value = _assigned(member)
        if numbering.counter and not value:  # a method or a docstring
            continue
        if value and not _mentions(value, numbering.counter):
            base, steps = value, 0
            continue
        steps += 1
        if numbering.counter or not _has_fields(member):
            is_number = re.fullmatch(r"-?[1-9]\d{0,18}|0", base)
            values |= dict.fromkeys(
                _keys(member), str(int(base) + steps) if is_number else f"{base} + {steps}"
            )
    return values


def _repeated(members: list[Node], numbering: Numbering) -> dict[str, str]:
    """Return the implied values of constants that repeat the last expression, as with Go's `iota`."""
    values: dict[str, str] = {}
    expression = ""
    for index, member in enumerate(members):
        own = _assigned(member)
        expression = own or expression
        if _mentions(expression, numbering.counter):
            values |= dict.fromkeys(_keys(member), f"{expression}, where {numbering.counter} is {index}")
        elif not own:
            values |= dict.fromkeys(_keys(member), expression)
    return values


def _assigned(member: Node) -> str:
    """Returns what follows a member's `=`, without spaces; empty if it has none."""
    for node in (member, *member.named_children[:1]):
        for child in node.children:
            if child.type == "=" and child.next_named_sibling:
                return "".join(_text(child.next_named_sibling).split())
    return ""


def _keys(member: Node) -> list[str]:
    names = member.children_by_field_name("name") or [member]
    words = ((name.start_point.row + 1, re.match(r"[\w$]*", _text(name))) for name in names)
    return [f"{line}:{word[0]}" for line, word in words if word]


def _has_fields(member: Node) -> bool:
    return member.child_by_field_name("body") is not None


def _mentions(expression: str, word: str) -> bool:
    return bool(word) and word in re.findall(r"\w+", expression)


def _is_remark(node: Node) -> bool:
    return node.is_extra or "comment" in node.type or "attribute" in node.type


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
