"""Undoing what gofmt changes in the syntax tree."""

import re
from typing import ClassVar

from tree_sitter import Node

from palace_core.syntax.canonical.parts import Part, operands, unparenthesised
from palace_core.syntax.canonical.tree import Flattener

_EXAMPLE_OUTPUT = r"(?i)// *(?:unordered )?output:.*(?:\n\s*//.*)*\n"


def _results(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """Drop the parentheses around a single result, so that `func() (error)` equals `func() error`."""
    owner, results = node.parent, operands(node)
    if owner and owner.child_by_field_name("result") == node and len(results) == 1:
        return list(inner) if len(inner := operands(results[0])) == 1 else None
    return None


class _Flattener(Flattener):
    rewrites: ClassVar = {"parameter_list": _results}

    def _keeps_parentheses(self, parentheses: Node, parent: str) -> bool:
        """Whether parentheses enclose a channel type, since `chan (<-chan T)` is not `chan<- chan T`."""
        return unparenthesised(parentheses).type == "channel_type"

    def _directives(self, root: Node) -> list[str]:
        """Return the comments' directives, plus the expected output of any example, which is a test."""
        output = "".join(re.findall(_EXAMPLE_OUTPUT, self._source.decode()))
        return [*super()._directives(root), *map(str.strip, re.findall(r"//(.*)", output))]


tokens = _Flattener.tokens
