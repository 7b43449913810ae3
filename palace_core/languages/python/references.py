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
    anything=names("Any object NewType"),
    wrappers=names("Optional Union Annotated ClassVar Final type Type Awaitable Mapped"),
    element_methods=names("get pop popleft setdefault first last latest earliest create one"),
    same_methods=names("copy all filter filter_by exclude order_by only select_related select_for_update"),
    tables=names("objects query"),
    common=frozenset(name for kind in (str, bytes, list, dict, set) for name in dir(kind))
    | names("read write close flush seek open match search group send next run start name value path"),
)
