from palace_core.syntax.references.scoping import Scoping, names

SCOPING = Scoping(
    counts_parameters=True,
    follows_imports=True,
    dynamic=True,
    nested_packages=False,
    mixins_first=True,
    types_apart=True,
    fields_apart=True,
    call_method="__invoke",
    catch_alls=names("__get __call __callStatic"),
    selves=names("$this self static"),
    constructors=names("__construct"),
    common=names("count get getCode getMessage format name id"),
)
