"""The getters, setters and builders that Lombok generates. A call of one is a use of its field."""

from palace_core.graph.codebase import CodeFile
from palace_core.graph.resolve.rules import Rules
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import (
    UNRESOLVED,
    Context,
    Object,
    Resolution,
    Value,
    Values,
    instances,
    objects,
    resolution_of,
)
from palace_core.index.records import Symbol
from palace_core.languages.java.lookup import accessors_of, fields_behind
from palace_core.syntax.references.facts import NONE, Kind, Op, Term

_ANNOTATIONS = ("Data", "Value", "Getter", "Setter", "With", "Builder", "SuperBuilder")


class LombokRules(Rules):
    family = "java"

    def missing_member(self, receiver: Value, name: str, usage: Usage) -> Resolution:
        if not isinstance(receiver, Object) or usage.arity == NONE:
            return UNRESOLVED
        for owner in self.resolver.method_order(receiver).types:
            # A builder's methods, and fluent accessors, have the field's own name.
            for field_name in (*fields_behind(name), name) if _uses_lombok(owner.file) else ():
                declared = owner.file.declared(owner.scope, field_name)
                if fields := [field for field in declared if field.binding.kind == Kind.VARIABLE]:
                    return resolution_of(fields)
        return UNRESOLVED

    def call_result(self, file: CodeFile, call: Term, context: Context) -> Values:
        # A builder is taken for the object that it builds, so each step of its chain gives that object.
        method = file.term(call.of) if call.of != NONE else None
        if method is None or method.op != Op.MEMBER:
            return ()
        built = [
            owner
            for owner in objects(self.resolver.evaluate(file, method.of, context))
            if _uses_lombok(owner.file)
        ]
        if not built:
            return ()
        found = self.resolver.resolve(file, call.of, context).declarations
        sets_a_field = bool(found and call.parts) and found[0].binding.kind == Kind.VARIABLE
        is_generated = not found and method.name in ("builder", "toBuilder", "build")
        return instances(tuple(built)) if sets_a_field or is_generated else ()

    def spellings(self, symbol: Symbol) -> list[str]:
        file = self.code.file(symbol.path) if symbol.kind == "field" else None
        return accessors_of(symbol.name) if file and _uses_lombok(file) else []


def _uses_lombok(file: CodeFile) -> bool:
    """Say whether a file imports any of Lombok's annotations that generate methods."""
    imports = [
        found
        for name in _ANNOTATIONS
        for found in file.declared(0, name)
        if found.binding.kind == Kind.IMPORT
    ]
    packages = [*file.scopes[0].wildcards, *(file.term(found.binding.value).of for found in imports)]
    return any(package != NONE and file.term(package).name.startswith("lombok") for package in packages)


RULES = LombokRules
