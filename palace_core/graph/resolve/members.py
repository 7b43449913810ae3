"""The members of types, modules and packages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.resolve.memo import Memo
from palace_core.graph.resolve.plugins import Plugins
from palace_core.graph.resolve.rules import Resolving
from palace_core.graph.resolve.usage import ANY_USAGE, Usage
from palace_core.graph.resolve.values import (
    NO_CONTEXT,
    UNRESOLVED,
    Context,
    ExternalType,
    MethodOrder,
    Module,
    Object,
    Package,
    Resolution,
    TupleType,
    Value,
    Values,
    external_name,
    objects,
    resolution_of,
)
from palace_core.index.records import Symbol
from palace_core.syntax.references.facts import NONE, TYPES, Kind

WHOLE_MODULE = "="  # the name under which a module exports a value that stands for the module itself
DEFAULT_EXPORT = "default"

_MOST_ANCESTORS = 60
_MOST_NAMESAKES = 300  # files that define one name
_FEW_NAMESAKES = 12  # symbols; among more, an extension is looked for only where the outline names its type
_MOST_MEMBERS = 60  # of one name in one type

_ByOwner = dict[Object | str, list[Declaration]]  # a library's type goes by its name


class Members:
    def __init__(self, code: Codebase, resolver: Resolving, plugins: Plugins, memo: Memo) -> None:
        self._code, self._evaluate, self._plugins, self._memo = code, resolver.evaluate, plugins, memo
        self._top_level: dict[tuple[str, str], dict[str, list[Declaration]]] = {}
        self._conformances: dict[CodeFile, dict[str, list[int]]] = {}

    def of(self, receivers: Values, name: str, usage: Usage = ANY_USAGE) -> Resolution:
        """Resolve a member's name in all of the receiver values, and merge the results."""
        if len(receivers) == 1:
            return self._of_value(receivers[0], name, usage)
        each = [self._of_value(receiver, name, usage) for receiver in receivers]
        found = tuple(dict.fromkeys(pair for resolution in each for pair in resolution.found))
        if not found and objects(receivers) and UNRESOLVED in each:
            return UNRESOLVED
        values = tuple(dict.fromkeys(value for resolution in each for value in resolution.values))
        return Resolution(found, () if found else values, any(resolution.guessed for resolution in each))

    def in_any(self, file: CodeFile, terms: Iterable[int], name: str, usage: Usage) -> Resolution:
        """Look `name` up as a member of each expression in `terms`, in turn. Return the first match."""
        for term in terms:
            resolution = self.of(self._evaluate(file, term), name, usage)
            if resolution.found or any(isinstance(value, Module) for value in resolution.values):
                return resolution
        return UNRESOLVED

    def _of_value(self, receiver: Value, name: str, usage: Usage) -> Resolution:
        if isinstance(receiver, Object):
            subject = (Object, receiver, name, usage)
            return self._memo.ask(subject, UNRESOLVED, self._of_object, receiver, name, usage)
        if isinstance(receiver, Module):
            return self._of_module(receiver, name, usage)
        if isinstance(receiver, Package):
            return self._of_package(receiver, name, usage)
        if isinstance(receiver, ExternalType):
            return Resolution(values=(ExternalType(name, certain=receiver.certain),))
        return Resolution(values=(ExternalType(name),)) if isinstance(receiver, TupleType) else UNRESOLVED

    def _from_plugins(self, family: str, receiver: Value, name: str, usage: Usage) -> Resolution:
        subject = (family, receiver[:2], name)
        return self._memo.ask(subject, UNRESOLVED, self._ask_plugins, family, receiver, name, usage)

    def _ask_plugins(self, family: str, receiver: Value, name: str, usage: Usage) -> Resolution:
        answers = (rules.missing_member(receiver, name, usage) for rules in self._plugins.all(family))
        return next((answer for answer in answers if answer != UNRESOLVED), UNRESOLVED)

    # Types

    def method_order(self, start: Object) -> MethodOrder:
        """Return a type and its ancestors, in the order that members are looked up."""
        start = start.instance
        in_a_cycle = MethodOrder((start,), (), False)
        return self._memo.ask((MethodOrder, start.file, start.scope), in_a_cycle, self._linearise, start)

    def _linearise(self, start: Object) -> MethodOrder:
        parts = [
            Object(part.file, part.binding.inner, start.arguments)
            for part in self._plugins.language(start.file).type_parts(start)
            if part.binding.kind in TYPES
        ]
        types = list(dict.fromkeys([start, *parts]))
        bases = [self._evaluate(file, term, context_of(start)) for file, term in self._base_terms(types)]
        if start.file.scoping.mixins_first:
            bases.reverse()
            bases.sort(key=_is_interface)
        complete = all(bases)
        external: list[Value] = []
        for base in sum(bases, ()):
            if not isinstance(base, Object):
                external.append(base if isinstance(base, ExternalType | Module) else ExternalType())
            elif base.bare != start.bare:
                above = self.method_order(base)
                # A base that two parents share comes after both.
                shared = {ancestor.bare for ancestor in above.types} - {start.bare}
                types = [known for known in types if known.bare not in shared]
                types += [ancestor for ancestor in above.types if ancestor.bare in shared]
                external += above.external
                complete = complete and above.complete
        return MethodOrder(tuple(types[:_MOST_ANCESTORS]), tuple(dict.fromkeys(external)), complete)

    def _base_terms(self, parts: list[Object]) -> Iterator[tuple[CodeFile, int]]:
        """Yield the terms that name a type's bases: in its declarations, and in blocks that extend it."""
        for part in parts:
            yield from ((part.file, base) for base in part.file.scopes[part.scope].bases)
        start = parts[0]
        if not (start.file.scoping.extension_blocks and start.name):
            return
        symbols = self._code.definitions(start.name, start.file.scoping.family)
        blocks = [symbol for symbol in symbols if symbol.kind == "impl"]
        for file in dict.fromkeys([start.file, *self._files_of(blocks)]):
            for number in self._conformances_in(file).get(start.name, ()):
                scope = file.scopes[number]
                if any(owner.bare == start.bare for owner in objects(self._evaluate(file, scope.owner))):
                    yield from ((file, base) for base in scope.bases)

    def _conformances_in(self, file: CodeFile) -> dict[str, list[int]]:
        """Return a file's extension blocks that add a base to a type, by the name of that type."""
        if file not in self._conformances:
            blocks = self._conformances[file] = defaultdict(list)
            for number, scope in enumerate(file.scopes.all()):
                if scope.kind == Kind.EXTENSION and scope.bases and scope.owner != NONE:
                    owner = file.term(scope.owner)
                    blocks[owner.name or file.term(max(owner.of, 0)).name].append(number)
        return self._conformances[file]

    def own(self, owner: Object, name: str) -> list[Declaration]:
        """Return the members of this name that a type declares itself, wherever they are written."""
        if found := owner.file.declared(owner.scope, name):
            found = [member for member in found[:_MOST_MEMBERS] if member.binding.kind != Kind.TYPE_PARAMETER]
        if owner.file.scoping.extends:
            found += self._extensions_of(owner.file, owner.bare, owner.name, name)
        return found

    def constructors(self, owner: Object) -> list[Declaration]:
        """Return the constructors that a type declares itself."""
        names = owner.file.scoping.constructors or (owner.name,)
        found = [member for name in sorted(names) for member in self.own(owner, name)]
        return [member for member in found if member.binding.kind == Kind.CONSTRUCTOR]

    def library_extensions(self, near: CodeFile, types: set[str], name: str) -> list[Declaration]:
        """Return the members of this name that the repository adds to library types with these names."""
        return [member for owner in sorted(types) for member in self._extensions_of(near, owner, owner, name)]

    def _extensions_of(
        self, near: CodeFile, owner: Object | str, type_name: str, name: str
    ) -> list[Declaration]:
        """Return the members of this name that are written outside their type."""
        symbols = self._plugins.language(near).extension_symbols(near, name)
        if len(symbols) > _FEW_NAMESAKES:
            symbols = [
                symbol
                for symbol in symbols
                if type_name in (symbol.parent or "") or type_name in symbol.signature
            ]
        files = dict.fromkeys([near, *self._files_of(symbols)])
        found: list[Declaration] = []
        for file in files:
            by_owner: _ByOwner = self._memo.ask((file, name), {}, self._extensions_in, file, name)
            found += by_owner.get(owner, ())
        return found

    def _extensions_in(self, file: CodeFile, name: str) -> _ByOwner:
        """Return a file's members of this name that are written outside their types, by type."""
        by_owner: _ByOwner = defaultdict(list)
        for member in file.named(name):
            for owner in self._evaluate(file, member.owner):
                by_owner[owner.bare if isinstance(owner, Object) else external_name(owner)].append(member)
        return by_owner

    def _of_object(self, receiver: Object, name: str, usage: Usage) -> Resolution:
        order = self.method_order(receiver)
        found: list[tuple[Declaration, Context]] = []
        for owner in order.types:
            if members := list(filter(usage.allows, self.own(owner, name))):
                context = Context(receiver.instance, context_of(owner).types)
                found += [(member, context) for member in members]
                if any(_hides_inherited(member, usage) for member in members):
                    break
        if found:
            return Resolution(tuple(found))
        if spread := tuple(base for base in order.external if isinstance(base, Module)):
            return self._memo.ask((spread, name), UNRESOLVED, self.of, spread, name, usage)
        resolution = self._from_plugins(receiver.file.scoping.family, receiver, name, usage)
        if resolution == UNRESOLVED and order.external and order.complete:
            return Resolution(values=(ExternalType(name, certain=False),))
        return resolution

    # Modules and packages

    def _of_module(self, module: Module, name: str, usage: Usage) -> Resolution:
        resolution = self._declared_in(module, name, usage)
        if resolution != UNRESOLVED:
            return resolution
        if name == DEFAULT_EXPORT and module.file.scoping.imports_files:
            whole = module.file.declared(module.scope, WHOLE_MODULE)
            return resolution_of(whole) if whole else Resolution(values=(module,))
        return self._memo.ask((module, name), UNRESOLVED, self._reexported, module, name, usage)

    def _declared_in(self, module: Module, name: str, usage: Usage) -> Resolution:
        """Resolve a name among a module's own exported declarations and its submodules."""
        file = module.file
        declared = [found for found in file.declared(module.scope, name) if usage.allows(found)]
        if not file.scoping.exports_imports:
            exports = [found for found in declared if found.binding.kind == Kind.EXPORT]
            declared = exports or [
                found for found in declared if found.binding.kind != Kind.IMPORT and not found.binding.private
            ]
        submodule = self._plugins.language(file).submodule(module, name)
        return resolution_of(declared[:_MOST_MEMBERS])._replace(values=submodule)

    def _reexported(self, start: Module, name: str, usage: Usage) -> Resolution:
        """Resolve a name in the modules that a module re-exports wholesale, as with `export *`."""
        pending, seen = _reexports_of(start), {start}
        while pending:
            for source in self._evaluate(*pending.pop()):
                if not isinstance(source, Module):
                    resolution = self._of_value(source, name, usage)
                elif source not in seen:
                    seen.add(source)
                    resolution = self._declared_in(source, name, usage)
                    pending += _reexports_of(source)
                else:
                    continue
                if resolution.found or any(isinstance(value, Module) for value in resolution.values):
                    return resolution
        return UNRESOLVED

    def _of_package(self, package: Package, name: str, usage: Usage) -> Resolution:
        language = self._plugins.of_family(package.family)
        if found := list(filter(usage.allows, language.in_package(package.name, name))):
            return resolution_of(found)
        resolution = self._from_plugins(package.family, package, name, usage)
        return (
            resolution if resolution != UNRESOLVED else Resolution(values=language.submodule(package, name))
        )

    def top_level(self, family: str, name: str) -> dict[str, list[Declaration]]:
        """Return the declarations of a name that are in no type or function, by package."""
        if (family, name) not in self._top_level:
            language = self._plugins.of_family(family)
            by_package = self._top_level[family, name] = {}
            for file in self._files_of(
                filter(language.may_be_top_level, self._code.definitions(name, family))
            ):
                for found in file.named(name):
                    if found.scope.kind in (Kind.FILE, Kind.NAMESPACE) and found.binding.kind != Kind.IMPORT:
                        by_package.setdefault(language.package_of(file, found.binding.scope), []).append(
                            found
                        )
        return self._top_level[family, name]

    def _files_of(self, symbols: Iterable[Symbol]) -> list[CodeFile]:
        return self._code.files(list(dict.fromkeys(symbol.path for symbol in symbols))[:_MOST_NAMESAKES])


def context_of(owner: Object) -> Context:
    """Return a context that maps a type's parameters to this instance's type arguments."""
    if not owner.arguments:
        return NO_CONTEXT
    parameters = owner.file.type_parameters(owner.scope)
    return Context(None, tuple(zip(parameters, owner.arguments, strict=False)))


def _reexports_of(module: Module) -> list[tuple[CodeFile, int]]:
    """Return the terms whose every name a module exports, the last first."""
    file, scope = module.file, module.file.scopes[module.scope]
    terms = [*scope.exported, *(whole.binding.value for whole in file.declared(module.scope, WHOLE_MODULE))]
    if file.scoping.exports_imports:
        terms += scope.wildcards
    return [(file, term) for term in reversed(terms)]


def _is_interface(base: Values) -> bool:
    return any(value.file.scopes[value.scope].kind == Kind.INTERFACE for value in objects(base))


def _hides_inherited(member: Declaration, usage: Usage) -> bool:
    """Whether a member hides inherited ones. An assigned attribute or an unfit overload does not."""
    if member.binding.kind == Kind.ATTRIBUTE:
        return False
    return not member.file.scoping.overloads or usage.can_call(member)
