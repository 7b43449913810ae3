from palace_core.syntax.references.scoping import Scoping, names

SCOPING = Scoping(
    packages=False,
    follows_imports=True,
    exports_imports=True,
    class_body_runs=True,
    dynamic=True,
    checks_arity=True,
    selves=names("self cls Self"),
    constructors=names("__init__ __new__"),
    call_method="__call__",
    enter_method="__enter__",
    catch_alls=names("__getattr__"),
    anything=names("Any object NewType"),
    wrappers=names("Optional Union Annotated ClassVar Final type Type Awaitable Mapped"),
    unions=names("Union"),
    parameter_lists=names("Generic"),
    element_methods=names("get pop popleft setdefault"),
    same_methods=names("copy"),
    common=frozenset(name for kind in (str, bytes, list, dict, set) for name in dir(kind))
    | names("first last latest earliest create one")
    | names("read write close flush seek open match search group send next run start name value path"),
)
