from palace_core.syntax.references.scoping import Scoping, names

SCOPING = Scoping(
    nested_packages=False,
    follows_imports=True,
    implicit_self=True,
    extends=True,
    extends_libraries=True,
    extension_blocks=True,
    types_apart=True,
    overloads=True,
    implicit_conversions=True,
    selves=names("Self"),
    constructors=names("init"),
    outcomes=names("Result"),
    call_method="callAsFunction",
    implicit_parameter="$0",
    anything=names("Any AnyObject"),
    wrappers=names("Optional"),
    element_methods=names("first last popLast removeFirst removeLast"),
    same_methods=names("filter sorted reversed prefix suffix dropFirst dropLast"),
    common=names("append contains count description forEach id insert isEmpty map name remove value"),
    name_of=lambda text: text.strip("`"),
)
