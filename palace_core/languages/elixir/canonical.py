import re
from typing import ClassVar

from tree_sitter import Node

from palace_core.syntax.canonical.parts import Part
from palace_core.syntax.canonical.tree import Flattener


def _attribute(node: Node, parts: list[Part], parent: str) -> list[Part] | None:
    """Drop a `@doc`, `@moduledoc` or `@typedoc` attribute, which is a comment written as code."""
    return [] if re.match(rb'@(?:module|type)?doc\s+(?:~[sS])?"', node.text or b"") else None


class _Flattener(Flattener):
    rewrites: ClassVar = {"unary_operator": _attribute}


tokens = _Flattener.tokens
