from palace_core.syntax.references.scoping import Scoping, names

SCOPING = Scoping(
    follows_imports=True,
    dynamic=True,
    types_apart=True,
    selves=names("$this self static"),
    constructors=names("__construct"),
    common=names("count get getCode getMessage format name id"),
)
