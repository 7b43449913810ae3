from palace_core.syntax.references.scoping import Scoping, names

SCRIPT = Scoping(
    family="ecmascript",
    packages=False,
    imports_files=True,
    follows_imports=True,
    dynamic=True,
    selves=names("this"),
    constructors=names("constructor"),
    wrappers=names(
        "Promise PromiseLike Awaited Readonly Partial Required NonNullable Omit Pick InstanceType"
    ),
    stand_ins=names("Proxy"),
    element_methods=names("get find findLast pop shift at"),
    same_methods=names("filter slice sort toSorted reverse concat values"),
    receiver_methods=names("then"),
    call_method="__call__",  # the name that the query gives to a call signature
    common=names(
        """add addEventListener apply bind call catch charAt clear close data delete emit endsWith entries
        error every finally forEach getTime has hasOwnProperty id includes indexOf join json keys length log
        map match message name next off on once push reduce remove removeEventListener replace send set
        setInterval setTimeout clearTimeout size some splice split startsWith test text then toISOString
        toJSON toLowerCase toString toUpperCase trim type value valueOf write
        concat filter reverse slice sort values"""
    ),
)
_TYPED = SCRIPT._replace(types_apart=True, erased_types=True, checks_arity=True)

SCOPING = {
    "javascript": SCRIPT._replace(
        queries=("references.jsx.scm", "references.javascript.scm", "references.scm")
    ),
    "typescript": _TYPED._replace(queries=("references.typescript.scm", "references.scm")),
    "tsx": _TYPED._replace(queries=("references.jsx.scm", "references.typescript.scm", "references.scm")),
}
