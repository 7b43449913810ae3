"""How C and C++ find names in other files: `#include`, prototypes, `static` and namespaces.

A name is first looked for in every file. What the user's `#include` lines lead to then makes a candidate
certain: either it is in an included header, or such a header has its prototype.
"""

import re
from functools import cached_property
from posixpath import dirname, join, normpath

from palace_core.graph.codebase import Codebase, CodeFile, Declaration, dotted
from palace_core.graph.resolve.overloads import best_overloads
from palace_core.graph.resolve.paths import module_name, nearest, shared_depth
from palace_core.graph.resolve.rules import LanguageRules
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import (
    ExternalType,
    Module,
    Package,
    Resolution,
    Value,
    Values,
    resolution_of,
)
from palace_core.syntax.references.facts import FUNCTIONS, NONE, Kind, Op, Term

_INCLUDE = r'(?m)^[ \t]*#[ \t]*(?:include|import)[ \t]*["<]([^">\n]+)'
_MOST_HEADERS = 2000  # that are followed from one file
_MOST_MACROS = 300  # of one name
_TOP = (Kind.FILE, Kind.NAMESPACE)


def _find_header(code: Codebase, folder: str, spelling: str) -> str | None:
    """Return the file that an `#include` means. The compiler's flags are unknown, so it is the nearest."""
    if (beside := normpath(join(folder, spelling))) in code.paths:
        return beside
    return max(code.paths_named(spelling), key=lambda path: shared_depth(path, f"{folder}/"), default=None)


def _included_by(code: Codebase, path: str) -> list[str]:
    """Return the files that a file includes itself. Its text is much cheaper to read than its facts."""
    spellings = re.findall(_INCLUDE, code.text(path))
    return list(filter(None, (code.cached(_find_header, dirname(path), spelling) for spelling in spellings)))


def _reached_from(code: Codebase, source: str) -> set[str]:
    """Return a file and all that it includes, directly or not."""
    order, reached = [source], {source}
    for path in order:
        for header in code.cached(_included_by, path):
            if header not in reached and len(order) < _MOST_HEADERS:
                order.append(header)
                reached.add(header)
    return reached


class CRules(LanguageRules):
    def find_module(self, file: CodeFile, scope: int, spelling: str) -> Resolution:
        if "." not in spelling and "/" not in spelling:  # `using namespace`
            around = self.packages_around(file, scope)
            return Resolution(
                values=tuple(Package(self.family, dotted(f"{outer}.{spelling}")) for outer in around)
            )
        header = self.code.file(self.code.cached(_find_header, file.folder, spelling.strip("<>")) or "")
        return Resolution(values=(Module(header) if header else ExternalType(spelling),))

    def in_package(self, package: str, name: str) -> list[Declaration]:
        found = [
            declaration for declaration in super().in_package(package, name) if declaration.owner == NONE
        ]
        # `void mixer::fade() {}` may define a member of a namespace, and not of a class.
        symbols = self.code.definitions(name, self.family)
        qualified = [
            symbol for symbol in symbols if package and symbol.parent == package and symbol.kind == "method"
        ]
        outside = [member for symbol in qualified for member in self.code.declarations_of(symbol)]
        return found + [member for member in outside if member.owner != NONE]

    def is_shared_with(self, file: CodeFile, declaration: Declaration) -> bool:
        return declaration.file.path in self._reached(file) or super().is_shared_with(file, declaration)

    def unbound_name(self, file: CodeFile, term: Term, usage: Usage) -> Resolution:
        # A header or a macro may have opened its namespace.
        found = [
            declaration for declaration in self.anywhere(file, term.name, usage) if declaration.owner == NONE
        ]
        if found:
            return resolution_of(found)._replace(guessed=True)
        # What the grammar takes for a type may be a macro.
        symbols = self.code.definitions(term.name, self.family) if term.is_type else []
        macros = [symbol for symbol in symbols if symbol.kind == "macro"][:_MOST_MACROS]
        return resolution_of([macro for symbol in macros for macro in self.code.declarations_of(symbol)])

    def unknown_value(self, file: CodeFile, term: Term) -> Values:
        if not term.is_type:
            return ()
        # It is a library's type, or else a namespace within any that is open here.
        opened = [
            namespace.name
            for scope in file.scopes.all()
            for wildcard in scope.wildcards
            for namespace in self.resolver.evaluate(file, wildcard)
            if isinstance(namespace, Package)
        ]
        outer = [*self.packages_around(file, term.scope), *opened]
        return tuple(Package(self.family, dotted(f"{namespace}.{term.name}")) for namespace in outer)

    def narrow(self, file: CodeFile, index: int, resolution: Resolution) -> Resolution:
        term, found = file.term(index), resolution.declarations
        if any(declaration.scope.kind not in _TOP or self._is_method(declaration) for declaration in found):
            return self._definitions_of_methods(file, index, resolution)
        if all(declaration.file is file for declaration in found):
            return resolution
        reached = self._reached(file)
        visible = [declaration for declaration in found if declaration.file.path in reached]
        if visible and not file.scoping.overloads:
            return resolution.only(visible)
        prototypes = self._prototypes(file, term.name)
        linked = [
            declaration
            for declaration in found
            if declaration not in visible and not declaration.binding.private
            if declaration.binding.kind in (*FUNCTIONS, Kind.VARIABLE)
        ]
        if not (prototypes and linked):
            is_qualified = term.op == Op.MEMBER
            return resolution.only(visible) if visible or is_qualified else resolution._replace(guessed=True)
        # Several programs or platforms may each define it. A header is mostly named as its source is.
        headers = {module_name(prototype.file.path) for prototype in prototypes}
        paired = [declaration for declaration in linked if module_name(declaration.file.path) in headers]
        chosen = nearest(paired or linked, file.path)
        is_ambiguous = len({declaration.file for declaration in chosen}) > 1 and not file.scoping.overloads
        through = tuple(dict.fromkeys([*resolution.through, *prototypes]))
        return resolution.only(visible + chosen)._replace(guessed=is_ambiguous, through=through)

    def _definitions_of_methods(self, file: CodeFile, index: int, resolution: Resolution) -> Resolution:
        """Replace the declaration of a method in its class by its definition, which is no overload."""
        definitions = {
            _signature(method): method for method in resolution.declarations if method.owner != NONE
        }
        in_class = [method for method in resolution.declarations if method.owner == NONE]
        if not (definitions and in_class):
            return resolution
        # Only the declaration has the default arguments, so the overload is chosen among those.
        fitting = list(filter(Usage(arity=file.term(index).arity).can_call, in_class)) or in_class
        declared = best_overloads(self.resolver, file, index, resolution.only(fitting)).declarations
        chosen = [definitions.get(_signature(method), method) for method in declared]
        return resolution.only(chosen)._replace(
            through=tuple(method for method in declared if method not in chosen)
        )

    def _is_method(self, declaration: Declaration) -> bool:
        owners: tuple[Value, ...] = self.resolver.evaluate(declaration.file, declaration.owner)
        return any(not isinstance(owner, Package) for owner in owners)

    def _prototypes(self, file: CodeFile, name: str) -> list[Declaration]:
        """Return the prototypes and `extern` declarations of a name that a file has or includes."""
        reached = self._reached(file)
        paths = [symbol.path for symbol in self.code.definitions(name, self.family) if symbol.path in reached]
        declared = (found for other in self.code.files([file.path, *paths]) for found in other.named(name))
        return [found for found in declared if found.binding.kind == Kind.IMPORT]

    def _reached(self, file: CodeFile) -> set[str]:
        if file not in self._reached_by_file:
            self._reached_by_file[file] = self.code.cached(_reached_from, file.path)
        return self._reached_by_file[file]

    @cached_property
    def _reached_by_file(self) -> dict[CodeFile, set[str]]:
        return {}


def _signature(function: Declaration) -> tuple[str, ...]:
    """Return the last name of each of a function's parameter types."""
    file = function.file
    parameters = file.within(function.binding.inner, Kind.PARAMETER) if function.inner else []
    return tuple(
        "" if found.binding.type == NONE else file.term(found.binding.type).name for found in parameters
    )


RULES = CRules
