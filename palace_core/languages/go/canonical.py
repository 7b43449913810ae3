"""Undoing what gofmt changes in the syntax tree."""

import re
from typing import ClassVar

from tree_sitter import Node

from palace_core.syntax.canonical.parts import Part, operands, unparenthesised
from palace_core.syntax.canonical.tree import Flattener

_EXAMPLE_OUTPUT = r"(?i)// *(?:unordered )?output:.*(?:\n\s*//.*)*\n"


def _results(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """`func() (error)` is `func() error`."""
    owner, results = node.parent, operands(node)
    if owner and owner.child_by_field_name("result") == node and len(results) == 1:
        return list(inner) if len(inner := operands(results[0])) == 1 else None
    return None


class _Flattener(Flattener):
    rewrites: ClassVar = {"parameter_list": _results}

    def _keeps_parentheses(self, parentheses: Node, parent: str) -> bool:
        """`chan (<-chan T)` is not `chan<- chan T`, whatever the grammar makes of them."""
        return unparenthesised(parentheses).type == "channel_type"

    def _directives(self, root: Node) -> list[str]:
        """An example is a test, and its last comment is what it must print."""
        output = "".join(re.findall(_EXAMPLE_OUTPUT, self._source.decode()))
        return [*super()._directives(root), *map(str.strip, re.findall(r"//(.*)", output))]


tokens = _Flattener.tokens
