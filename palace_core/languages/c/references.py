from palace_core.syntax.references.scoping import Scoping, names

_C = Scoping(follows_imports=True, imports_headers=True, types_apart=True)

SCOPING = {
    "c": _C._replace(queries=("references.c.scm", "references.scm")),
    "cpp": _C._replace(
        implicit_self=True,
        extends=True,
        overloads=True,
        implicit_conversions=True,
        call_method="operator()",
        wrappers=names("unique_ptr shared_ptr optional"),
        element_methods=names("at front back top"),
        common=names(
            "begin c_str clear data empty end erase find first get insert push_back reset second size"
        ),
        queries=("references.cpp.scm", "references.scm"),
    ),
}
