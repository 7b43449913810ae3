"""Ruby's constants, reopened classes and `require`.

A constant is looked up in the classes and modules written around it, then in the ancestors of the innermost,
and last at the top level. Any file may define it, since an application loads its classes automatically.
"""

from posixpath import join, normpath

from palace_core.graph.codebase import CodeFile, Declaration
from palace_core.graph.resolve.paths import nearest
from palace_core.graph.resolve.rules import LanguageRules
from palace_core.graph.resolve.values import (
    Context,
    ExternalType,
    Module,
    Object,
    Package,
    Resolution,
    objects,
    resolution_of,
)
from palace_core.index.terms import key_of, parts_of
from palace_core.paths import upward
from palace_core.syntax.references.facts import FUNCTIONS, NONE, Kind, Op, Term

_MOST_PARTS = 12  # of one class or module; a namespace is opened again by every file within it


class RubyRules(LanguageRules):
    def find_module(self, file: CodeFile, scope: int, spelling: str) -> Resolution:
        roots = [file.folder, *(join(above, "lib") for above in upward(file.folder))]
        paths = (normpath(join(root, spelling.removesuffix(".rb") + ".rb")) for root in roots)
        target = self.code.file(next((path for path in paths if path in self.code.paths), ""))
        return Resolution(
            values=(Module(target) if target and target is not file else ExternalType(spelling),)
        )

    def resolve_first(self, file: CodeFile, term: Term, context: Context) -> Resolution | None:
        if not term.name[:1].isupper() or (term.arity > 0 and not term.is_type):
            return None
        if term.op == Op.NAME:
            return self._bare_constant(file, term)
        if term.of == NONE:  # `::Name`
            return self._first_constant(file, [""], term.name)
        receivers = self.resolver.evaluate(file, term.of, context)
        owners = [receiver.name for receiver in receivers if isinstance(receiver, Package | ExternalType)]
        for receiver in objects(receivers)[:1]:
            if found := self._constant(file, self._qualified(receiver), term.name):
                return resolution_of(found)
            owners = [self._qualified(ancestor) for ancestor in self.resolver.method_order(receiver).types]
        return self._first_constant(file, list(filter(None, owners)), term.name) if receivers else None

    def narrow(self, file: CodeFile, index: int, resolution: Resolution) -> Resolution:
        term = file.term(index)
        if resolution.guessed:  # a method at the top level of another file
            required = self._required_by(file)
            if found := [method for method in resolution.declarations if method.file in required]:
                return resolution.only(found)._replace(guessed=False)
        elif len(resolution.found) > 1 and not term.name[:1].isupper():
            on_class = self._is_on_class(file, term)
            return resolution.only(
                [found for found in resolution.declarations if self._is_singleton(found) == on_class]
            )
        return resolution

    def type_parts(self, start: Object) -> list[Declaration]:
        owner, _, name = self._qualified(start).rpartition(".")
        return self._constant(start.file, owner, name)

    def _bare_constant(self, file: CodeFile, term: Term) -> Resolution:
        around: list[Object] = []
        scope = term.scope
        while scope:
            if file.scopes[scope].kind == Kind.CLASS and not self._names_superclass(file, scope, term):
                around.append(Object(file, scope))
            scope = file.scopes[scope].parent
        owners = [self._qualified(owner) for owner in around]
        for owner in owners:
            if found := self._constant(file, owner, term.name):
                return resolution_of(found)
        if around and any(symbol.parent for symbol in self.code.definitions(term.name, self.family)):
            owners += [self._qualified(ancestor) for ancestor in self.resolver.method_order(around[0]).types]
        return self._first_constant(file, [*owners, ""], term.name)

    @staticmethod
    def _names_superclass(file: CodeFile, scope: int, term: Term) -> bool:
        """Whether a name is on a class's opening line, as its superclass is, so is resolved outside it."""
        opened = file.scopes[scope]
        return term.line == opened.line and (opened.line < opened.last_line or bool(opened.bases))

    def _first_constant(self, file: CodeFile, owners: list[str], name: str) -> Resolution:
        """Resolve a constant in the first of these classes or modules that has it."""
        for owner in owners:
            if found := self._constant(file, owner, name):
                return resolution_of(found)
        # A folder is a module to the autoloader even if no file defines one, as `Admin` in `Admin::Users`.
        paths = [f"{owner}.{name}".lstrip(".") for owner in owners]
        if self.code.folders_named("_".join(parts_of(name)).lower()):
            return Resolution(values=tuple(Package(self.family, path) for path in paths))
        return Resolution(values=tuple(map(ExternalType, paths[-1:] or [name])))

    def _constant(self, file: CodeFile, owner: str, name: str) -> list[Declaration]:
        """Return the definitions of a constant in a class or module, that in the file named for it first."""
        symbols = [
            symbol for symbol in self.code.definitions(name, self.family) if (symbol.parent or "") == owner
        ]
        own_file = f"{key_of(name)}rb"
        symbols.sort(key=lambda symbol: key_of(symbol.path.rpartition("/")[2]) != own_file)
        found = [part for symbol in symbols[:_MOST_PARTS] for part in self.code.declarations_of(symbol)]
        found = [part for part in found if self.is_shared_with(file, part)] or found
        if all(part.binding.kind == Kind.CLASS for part in found):
            return found
        return [part for part in found if part.file is file] or nearest(found, file.path)

    def _qualified(self, owner: Object) -> str:
        """Return the whole dotted name of a class or module."""
        line = owner.file.scopes[owner.scope].line
        symbols = [
            symbol
            for symbol in self.code.definitions(owner.name, self.family)
            if symbol.path == owner.file.path and symbol.line_start <= line <= symbol.line_end
        ]
        return symbols[-1].qualified if symbols else owner.name

    def _required_by(self, file: CodeFile) -> list[CodeFile]:
        """Return the files that a file requires, directly or through others."""
        required = [file]
        for current in required:
            for index in current.facts.with_op(Op.MODULE):
                for module in self.resolver.evaluate(current, index):
                    if isinstance(module, Module) and module.file not in required and len(required) < 100:
                        required.append(module.file)
        return required

    def _is_on_class(self, file: CodeFile, term: Term) -> bool:
        """Say whether a method is called on a class itself, and not on an instance."""
        if term.op == Op.MEMBER and term.of != NONE and file.term(term.of).op != Op.SELF:
            return any(receiver.is_class for receiver in objects(self.resolver.evaluate(file, term.of)))
        scope = term.scope
        while scope and not (file.scopes[scope].kind in FUNCTIONS and file.scopes[scope].name):
            scope = file.scopes[scope].parent
        method = file.naming(scope) if scope else None
        return method is not None and self._is_singleton(method)

    def _is_singleton(self, method: Declaration) -> bool:
        """Say whether a method is written as `def self.name`, or within `class << self`."""
        lines, line = self.code.lines(method.file.path), method.binding.line
        if "".join(lines[line - 1 : line])[: method.binding.column - 1].endswith("."):
            return True
        indent = _indent(lines[line - 1])
        outer = (text for text in reversed(lines[: line - 1]) if text.strip() and _indent(text) < indent)
        return "<< self" in next(outer, "")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


RULES = RubyRules
