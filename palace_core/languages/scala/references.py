from palace_core.syntax.references.scoping import Scoping, names

SCOPING = Scoping(family="java", implicit_self=True, reopens=True, loose_names=True, selves=names("this"))
