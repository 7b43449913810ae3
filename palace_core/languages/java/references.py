from palace_core.syntax.references.scoping import Scoping, names

SCOPING = Scoping(
    family="java",
    nested_packages=False,
    follows_imports=True,
    implicit_self=True,
    types_apart=True,
    calls_apart=True,
    overloads=True,
    checks_arity=True,
    own_constructor="this",
    parent_constructor="super",
    element_methods=names("get getOrDefault getValue next remove poll peek pop orElse orElseThrow getFirst"),
    same_methods=names("stream iterator listIterator filter sorted findFirst findAny entrySet toList"),
    common=names(
        """add addAll append apply build clear close contains containsKey equals flush forEach getClass getKey
        getMessage getName getType hashCode isEmpty length map of put read run set size toString value valueOf
        values write"""
    ),
)
