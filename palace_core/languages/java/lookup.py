"""How Java and Kotlin see each other's definitions. Imports follow the default rules for packages."""

import re
from posixpath import basename

from palace_core.graph.codebase import CodeFile, Declaration
from palace_core.graph.resolve.rules import LanguageRules
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import (
    UNRESOLVED,
    Object,
    Package,
    Resolution,
    Value,
    instances,
    resolution_of,
)
from palace_core.index.records import Symbol
from palace_core.syntax.references.facts import NONE, VARIABLES, Kind

_KOTLIN = (".kt", ".kts")


class JvmRules(LanguageRules):
    def missing_member(self, receiver: Value, name: str, usage: Usage) -> Resolution:
        if isinstance(receiver, Package):
            return self._in_file_class(receiver.name, name, usage)
        if not isinstance(receiver, Object):
            return UNRESOLVED
        if name in ("Companion", "INSTANCE"):  # whose members are kept as the class's own
            return Resolution(values=instances((receiver,)))
        if usage.arity != NONE:  # Java calls a getter or a setter for Kotlin's property
            return self._declared(receiver, fields_behind(name), VARIABLES, _KOTLIN)
        # And Kotlin reads Java's getter as a property.
        getters = [getter for getter in accessors_of(name) if getter.startswith("get") and name[0].islower()]
        return self._declared(receiver, getters, (Kind.FUNCTION,), (".java",))

    def spellings(self, symbol: Symbol) -> list[str]:
        if symbol.path.endswith(_KOTLIN) and symbol.kind in ("field", "property"):
            return accessors_of(symbol.name)
        if symbol.kind == "method" and symbol.name.startswith("get") and self.code.has_files("", ".kt"):
            return fields_behind(symbol.name)
        return []

    def may_be_top_level(self, symbol: Symbol) -> bool:
        # The outline may have a Kotlin extension as a method, though it belongs to its package.
        return super().may_be_top_level(symbol) or symbol.path.endswith(_KOTLIN)

    def extension_symbols(self, near: CodeFile, name: str) -> list[Symbol]:
        return [symbol for symbol in super().extension_symbols(near, name) if symbol.path.endswith(_KOTLIN)]

    def _declared(
        self, receiver: Object, names: list[str], kinds: tuple[int, ...], endings: tuple[str, ...]
    ) -> Resolution:
        """Find a member with one of these names and kinds, in a file of the other language."""
        for owner in self.resolver.method_order(receiver).types:
            if owner.file.path.endswith(endings):
                members = [member for name in names for member in owner.file.declared(owner.scope, name)]
                if found := [member for member in members if member.binding.kind in kinds]:
                    return resolution_of(found)
        return UNRESOLVED

    def _in_file_class(self, qualified: str, name: str, usage: Usage) -> Resolution:
        """Resolve `TextKt.slug`: Java sees the top-level definitions of `Text.kt` as members of a class."""
        package, _, file_class = qualified.rpartition(".")
        if not file_class[:1].isupper():
            return UNRESOLVED
        found: list[Declaration] = [
            declaration
            for declared_in, declarations in self.resolver.top_level(self.family, name).items()
            if package in ("", declared_in)
            for declaration in declarations
            if declaration.file.path.endswith(_KOTLIN) and self._file_class(declaration.file) == file_class
        ]
        return resolution_of(found)

    def _file_class(self, file: CodeFile) -> str:
        chosen = re.search(r'@file:\s*JvmName\("(\w+)"', self.code.text(file.path))
        stem = basename(file.path).rpartition(".")[0]
        return chosen[1] if chosen else f"{stem[:1].upper()}{stem[1:]}Kt"


def accessors_of(field: str) -> list[str]:
    """Return the names that a field's getter and setter may have."""
    title = re.sub(r"^is(?=[A-Z])", "", field)
    return [f"{verb}{title[:1].upper()}{title[1:]}" for verb in ("get", "set", "is")]


def fields_behind(accessor: str) -> list[str]:
    """Return the names that a getter's or setter's field may have; none if the name is no accessor's."""
    parts = re.fullmatch(r"(?:get|set|is|with)([A-Z])(\w*)", accessor)
    return [parts[1].lower() + parts[2], f"is{parts[1]}{parts[2]}"] if parts else []


RULES = JvmRules
