from palace_core.languages.java.references import SCOPING as _JAVA
from palace_core.syntax.references.scoping import names

SCOPING = _JAVA._replace(
    extends=True,
    extends_libraries=True,
    call_method="invoke",
    receiver_methods=names("let also takeIf takeUnless"),
    calls_apart=False,
    constructors=names("constructor"),
    implicit_parameter="it",
    element_methods=_JAVA.element_methods | names("first firstOrNull last lastOrNull single find getOrNull"),
    same_methods=_JAVA.same_methods | names("also apply takeIf copy sortedBy asSequence toSet toMutableList"),
    common=_JAVA.common | names("let to invoke name collect count"),
    name_of=lambda text: text.strip("`"),
)
