from palace_core.syntax.references.scoping import Scoping

SCOPING = Scoping(implicit_self=True, dynamic=True)
