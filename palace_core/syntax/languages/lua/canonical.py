from typing import ClassVar

from palace_core.syntax.canonical.parts import nothing
from palace_core.syntax.canonical.tree import Flattener


class _Flattener(Flattener):
    rewrites: ClassVar = {"empty_statement": nothing}


tokens = _Flattener.tokens
