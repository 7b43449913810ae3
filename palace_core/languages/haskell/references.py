from palace_core.syntax.references.scoping import Scoping

SCOPING = Scoping(loose_names=True)
