"""The spaces between a command's arguments are nodes of their own, and so is the colon in `-Force:$false`."""

from typing import ClassVar

from palace_core.syntax.canonical.parts import Rewrite, text_of
from palace_core.syntax.canonical.tree import Flattener


class _Flattener(Flattener):
    rewrites: ClassVar[dict[str, Rewrite]] = {
        "command_argument_sep": lambda node, parts, parent: [text_of(node).strip(" \t`\n")]
    }


tokens = _Flattener.tokens
