"""PHP's namespaces. A class name is looked up only in its own, while a function falls back to the global."""

from palace_core.graph.codebase import CodeFile, dotted
from palace_core.graph.resolve.paths import nearest
from palace_core.graph.resolve.rules import LanguageRules
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import ExternalType, Package, Resolution, Values, resolution_of
from palace_core.syntax.references.facts import NONE, TYPES, Kind, Op, Term


class PhpRules(LanguageRules):
    def find_module(self, file: CodeFile, scope: int, spelling: str) -> Resolution:
        package, _, name = self._absolute(file, scope, spelling).rpartition(".")
        found = nearest(self.in_package(package, name), file.path)
        return (
            resolution_of(found)
            if found
            else Resolution(values=(Package(self.family, dotted(f"{package}.{name}")),))
        )

    def resolve_first(self, file: CodeFile, term: Term, context: object) -> Resolution | None:
        # The last name of a `use`, whose path is absolute even without a backslash in front.
        if term.op != Op.MEMBER or term.of == NONE or (path := file.term(term.of)).op != Op.MODULE:
            return None
        if not any(
            binding.kind == Kind.IMPORT and binding.line == term.line for binding in file.bindings.all()
        ):
            return None
        namespace = dotted(path.name)
        found = nearest(self.in_package(namespace, term.name), file.path)
        return (
            resolution_of(found)
            if found
            else Resolution(values=(Package(self.family, dotted(f"{namespace}.{term.name}")),))
        )

    def unbound_name(self, file: CodeFile, term: Term, usage: Usage) -> Resolution:
        declared = [] if term.is_type or term.name.startswith("$") else self.in_package("", term.name)
        return resolution_of(
            nearest([found for found in declared if found.binding.kind not in TYPES], file.path)
        )

    def unknown_value(self, file: CodeFile, term: Term) -> Values:
        return () if term.name.startswith("$") else (ExternalType(term.name, certain=bool(term.is_type)),)

    def _absolute(self, file: CodeFile, scope: int, spelling: str) -> str:
        """Return the whole dotted name of a qualified name in code."""
        if spelling.startswith("\\") or not spelling:
            return dotted(spelling)
        first, _, rest = dotted(spelling).partition(".")
        for imported in file.named(first):
            if (
                imported.binding.kind == Kind.IMPORT
                and (last := file.term(imported.binding.value)).of != NONE
            ):
                return dotted(f"{dotted(file.term(last.of).name)}.{last.name}.{rest}")
        return dotted(f"{file.package_of(scope)}.{rest if first == 'namespace' else dotted(spelling)}")


RULES = PhpRules
