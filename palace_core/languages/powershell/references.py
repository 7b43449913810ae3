from palace_core.syntax.references.scoping import HYPHENATED, Scoping

SCOPING = Scoping(queries=(), word=HYPHENATED)
