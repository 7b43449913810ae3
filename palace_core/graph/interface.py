"""Comparing two versions of a file: for which names could another file now get a different answer?

A name is described by all that the resolver can reach from its declarations without looking up another
shared name: types, assigned and returned values, parameters, and the local variables that those use.
Positions are left out, so moved lines and edits of most statements change nothing.
"""

from bisect import bisect_right
from collections.abc import Iterable

from palace_core.graph.code_file import LOCAL_SCOPES, PARAMETERS, CodeFile, Declaration
from palace_core.syntax.references.facts import NONE, TYPES, Kind, Op

WHOLE_FILE = ""  # in place of a name: what every reader of the file depends on, such as its package

_Item = tuple[str, int, str]  # a form ("term", "scope", "binding" or "locals"), a number, and a name


def changed_names(old: CodeFile, new: CodeFile) -> set[str]:
    """The names whose declarations differ in anything but their positions."""
    before, after = _Interface(old), _Interface(new)
    names = {WHOLE_FILE, *before.names, *after.names}
    return {name for name in names if before.describe(name) != after.describe(name)}


class _Interface:
    def __init__(self, file: CodeFile) -> None:
        self._file = file
        declarations = map(file.declaration, range(file.bindings.size))
        self.names = {found.binding.name for found in declarations if _is_shared(found)}
        self._parts: dict[_Item, tuple[object, list[_Item]]] = {}
        self._visible_from: dict[tuple[int, str], list[tuple[int, int]]] = {}

    def describe(self, name: str) -> list[object]:
        """Return a description of a name's declarations, free of positions, for comparing versions."""
        file = self._file
        description: list[object] = []
        if name == WHOLE_FILE:
            kinds = (Kind.FILE, Kind.NAMESPACE, Kind.EXTENSION)
            items = [
                ("scope", number, "") for number, scope in enumerate(file.scopes.all()) if scope.kind in kinds
            ]
            items += _bindings(file.within(0, Kind.TYPE_PARAMETER))
            description.append(file.is_script)
        else:
            items = _bindings(filter(_is_shared, file.named(name)))
        numbers = {item: number for number, item in enumerate(items)}
        description.append(len(items))
        for item in items:  # the list grows as the visit goes on
            if item not in self._parts:
                self._parts[item] = self._take_apart(*item)
            plain, referred = self._parts[item]
            for other in referred:
                if other not in numbers:
                    numbers[other] = len(items)
                    items.append(other)
            description.append((plain, [numbers[other] for other in referred]))
        return description

    def _take_apart(self, form: str, number: int, name: str) -> tuple[object, list[_Item]]:
        """An item's plain fields, and the items that it refers to."""
        if number == NONE:
            return None, []
        if form == "locals":
            return name, _bindings(self._file.declared(number, name))
        return {"term": self._term, "scope": self._scope, "binding": self._binding}[form](number)

    def _binding(self, number: int) -> tuple[object, list[_Item]]:
        binding = self._file.bindings[number]
        value = None if binding.value == NONE else self._file.term(binding.value)
        is_shorthand = value is not None and (value.line, value.column) == (binding.line, binding.column)
        plain = binding._replace(scope=0, line=0, column=0, visible_from=(0, 0), inner=0, type=0, value=0)
        scopes = [("scope", binding.scope, ""), ("scope", binding.inner, "")]
        return (plain, is_shorthand), [*scopes, *_terms(binding.type, binding.value)]

    def _scope(self, number: int) -> tuple[object, list[_Item]]:
        file, scope = self._file, self._file.scopes[number]
        lists = (scope.results, scope.bases, scope.wildcards, scope.exported)
        referred = [("scope", scope.parent, ""), *_terms(scope.owner, scope.returns, scope.call)]
        referred += _terms(*(term for terms in lists for term in terms))
        if number:
            kinds = (None,) if scope.kind == Kind.INTERFACE else PARAMETERS
            referred += _bindings(found for kind in kinds for found in file.within(number, kind))
        plain = (scope.kind, scope.name, scope.fewest, scope.most, scope.position, [*map(len, lists)])
        return plain, referred

    def _term(self, number: int) -> tuple[object, list[_Item]]:
        file, term = self._file, self._file.term(number)
        referred = [("scope", term.scope, ""), ("scope" if term.op == Op.SCOPE else "term", term.of, "")]
        referred += _terms(*term.parts)
        declared_before = []  # in each scope around a name, since the last such declaration is in force
        scope = term.scope if term.op == Op.NAME else NONE
        while scope != NONE:
            if scope and (starts := self._starts(scope, term.name)):
                declared_before.append(bisect_right(starts, (term.line, term.column)))
                if file.scopes[scope].kind in LOCAL_SCOPES:
                    referred.append(("locals", scope, term.name))
            scope = file.scopes[scope].parent
        role = (number in file.imported, number in file.headers)
        return (term.op, term.name, term.arity, term.is_type, role, declared_before), referred

    def _starts(self, scope: int, name: str) -> list[tuple[int, int]]:
        if (scope, name) not in self._visible_from:
            declared = self._file.declared(scope, name)
            self._visible_from[scope, name] = sorted(found.binding.visible_from for found in declared)
        return self._visible_from[scope, name]


def _is_shared(declaration: Declaration) -> bool:
    """Whether other files can find a declaration by name: it is not local, or is a type or a member."""
    return not declaration.is_local or declaration.binding.kind in TYPES or declaration.owner != NONE


def _bindings(declarations: Iterable[Declaration]) -> list[_Item]:
    return [("binding", declaration.number, "") for declaration in declarations]


def _terms(*numbers: int) -> list[_Item]:
    return [("term", number, "") for number in numbers]
