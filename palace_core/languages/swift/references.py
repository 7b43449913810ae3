from palace_core.syntax.references.scoping import Scoping, names

SCOPING = Scoping(implicit_self=True, extends=True, types_apart=True, selves=names("Self"))
