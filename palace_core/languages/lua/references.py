from palace_core.syntax.references.scoping import Scoping

SCOPING = Scoping(dynamic=True, loose_names=True)
