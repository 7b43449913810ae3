"""What a reference means, and what an expression can be.

Each needs the other: `a.b` means a member of what `a` is, and `a` is what its declaration says.
"""

from palace_core.graph.codebase import Codebase, CodeFile, Declaration, dotted
from palace_core.graph.resolve.calls import Calls, held
from palace_core.graph.resolve.members import WHOLE_MODULE, Members
from palace_core.graph.resolve.names import Names, instances
from palace_core.graph.resolve.overloads import best_overloads
from palace_core.graph.resolve.usage import IMPORT_OR_EXPORT, Usage
from palace_core.graph.resolve.values import (
    ANY_EXTERNAL,
    NO_CONTEXT,
    UNRESOLVED,
    Context,
    ExternalType,
    Function,
    Module,
    Object,
    Package,
    Resolution,
    TupleType,
    Value,
    Values,
    resolution_of,
)
from palace_core.syntax.references.facts import FUNCTIONS, NONE, TYPES, Kind, Op, Term

_DEEPEST = 50  # steps from one expression to another; each takes about ten Python frames
_MOST_VALUES = 8
_REFERENCES = (Op.NAME, Op.MEMBER, Op.MODULE)


class Resolver:
    def __init__(self, code: Codebase) -> None:
        self.members = Members(code, self)
        self.names = Names(self.members, self)
        self.calls = Calls(code, self.members, self)
        self._meanings: dict[tuple[CodeFile, int, Context], Resolution] = {}
        self._values: dict[tuple[CodeFile, int, Context], Values] = {}
        self._open: set[tuple[CodeFile, int]] = set()  # the terms that are being evaluated
        self._depth = 0

    # References

    def resolve(self, file: CodeFile, index: int, context: Context = NO_CONTEXT) -> Resolution:
        """The declarations that a reference means, once imports and exports have been followed."""
        key = (file, index, context)
        if key not in self._meanings:
            if self._depth > _DEEPEST:
                return UNRESOLVED
            self._meanings[key] = UNRESOLVED  # what a cycle of imports finds
            self._depth += 1
            self._meanings[key] = self._mean(file, index, context)
            self._depth -= 1
        return self._meanings[key]

    def _mean(self, file: CodeFile, index: int, context: Context) -> Resolution:
        term = file.term(index)
        usage = Usage.of(file, index, term)
        if term.op == Op.NAME:
            resolution = self.names.look_up(file, index, usage, context)
        elif term.op == Op.MEMBER:
            resolution = self._member(file, term, usage, context)
        else:
            resolution = self.members.module(file, term.scope, term.name)
            if len(resolution.values) == 1 and isinstance(module := resolution.values[0], Module):
                resolution = resolution._replace(
                    found=resolution_of(module.file.declared(0, WHOLE_MODULE)).found
                )
        if any(self._passes_on(one) for one, _ in resolution.found):
            resolution = self._followed(resolution)
        if len(resolution.found) > 1:
            preferred = tuple([one for one in resolution.found if usage.prefers(one[0])])
            resolution = resolution._replace(found=preferred or resolution.found)
            if len(resolution.found) > 1 and file.scoping.overloads and term.arity >= 0:
                resolution = best_overloads(self, self.members, file, index, resolution)
        return resolution

    def _member(self, file: CodeFile, term: Term, usage: Usage, context: Context) -> Resolution:
        receivers = self.evaluate(file, term.of, context)
        resolution = self.members.of(receivers, term.name, usage)
        if not (receivers or file.scoping.follows_imports):
            return self._in_namespace(file, term, usage)
        names = {one.name.rpartition(".")[2] for one in receivers if isinstance(one, ExternalType | Package)}
        if names - {""} and file.scoping.extends and file.scoping.family != "go" and not resolution.found:
            extensions = [
                one
                for one in self.members.extensions(file, term.name)
                for owner in self.evaluate(one.file, one.owner)
                if isinstance(owner, ExternalType | Package) and owner.name.rpartition(".")[2] in names
            ]
            resolution = resolution_of(extensions) if extensions else resolution
        if len(resolution.found) > 1 and file.scoping.overloads:
            seen = tuple(
                [one for one in resolution.found if one[0].owner == NONE or _can_see(file, term, one[0])]
            )
            return resolution._replace(found=seen or resolution.found)
        return resolution

    def _in_namespace(self, file: CodeFile, term: Term, usage: Usage) -> Resolution:
        """What `audio::start` means, where `audio` is no type or variable and imports are not read."""
        written = _written(file, term.of)
        if not (written and file.term(term.of).is_type and file.scoping.packages):
            return UNRESOLVED
        declared = [
            one for each in self.members.top_level(file.scoping.family, term.name).values() for one in each
        ]
        spaces = {
            one: dotted(f"{one.file.package_of(one.binding.scope)}.{_written(one.file, one.owner)}")
            for one in (*declared, *self.members.extensions(file, term.name))
            if usage.allows(one)
        }
        around = file.package_of(term.scope).split(".")
        for depth in range(len(around), -1, -1):
            wanted = dotted(".".join([*around[:depth], written]))
            if found := [one for one, space in spaces.items() if space == wanted]:
                return resolution_of(found)
        # `using namespace` may have brought in the namespace around it.
        found = [one for one, space in spaces.items() if space.endswith(f".{written}")]
        return resolution_of(found)._replace(guessed=True)

    def _passes_on(self, declaration: Declaration) -> bool:
        """Whether a name only stands for another, as after an import or `const { save } = useDraft()`."""
        file, binding = declaration.file, declaration.binding
        if binding.value == NONE or (
            binding.kind not in IMPORT_OR_EXPORT and file.scoping.family != "ecmascript"
        ):
            return False
        value = file.term(binding.value)
        if binding.kind in IMPORT_OR_EXPORT:
            return value.op in _REFERENCES
        is_taken_out = (value.line, value.column) == (binding.line, binding.column)
        return is_taken_out and bool(self.resolve(file, binding.value).through)

    def _followed(self, resolution: Resolution) -> Resolution:
        found: list[tuple[Declaration, Context]] = []
        through, values, guessed = list(resolution.through), list(resolution.values), resolution.guessed
        for declaration, context in resolution.found:
            file, binding = declaration.file, declaration.binding
            if self._passes_on(declaration):
                origin = self.resolve(file, binding.value)
                found += origin.found
                through += (declaration, *origin.through)
                values += origin.values
                guessed = guessed or origin.guessed
            else:
                found.append((declaration, context))
        return Resolution(tuple(dict.fromkeys(found)), tuple(dict.fromkeys(values)), guessed, tuple(through))

    # Expressions

    def evaluate(self, file: CodeFile, index: int, context: Context = NO_CONTEXT) -> Values:
        key = (file, index, context)
        values = self._values.get(key)
        if values is None:
            if index == NONE or self._depth > _DEEPEST or (file, index) in self._open:
                return ()
            self._open.add((file, index))
            self._depth += 1
            values = self._evaluate(file, index, context)
            self._depth -= 1
            self._open.remove((file, index))
            if len(values) > 1:
                values = tuple(dict.fromkeys(values))[:_MOST_VALUES]
            self._values[key] = values
        return values

    def _evaluate(self, file: CodeFile, index: int, context: Context) -> Values:
        term = file.term(index)
        op = term.op
        if op in _REFERENCES:
            return self._named(file, index, context)
        if op in (Op.CALL, Op.NEW):
            return self.calls.result(file, term, context)
        if op == Op.SCOPE:
            return self._scope(file, term.of, context)
        if op == Op.SELF:
            return (context.receiver,) if context.receiver else self.names.selves(file, term.scope)
        if op == Op.SUPER:
            return self._super(file, term)
        if op in (Op.LITERAL, Op.TEXT):
            return ANY_EXTERNAL if op == Op.LITERAL else (ExternalType("String"),)
        if op == Op.GENERIC:
            return self._applied(file, term, context)
        if op in (Op.EITHER, Op.TUPLE):
            parts = [self.evaluate(file, part, context) for part in term.parts]
            return (TupleType(tuple(map(instances, parts))),) if op == Op.TUPLE else sum(parts, ())
        of = self.evaluate(file, term.of, context)
        if op in (Op.LIST, Op.CLASS_OF):
            return (ExternalType("" if op == Op.LIST else "Class", (instances(of),)),)
        if op in (Op.INSTANCE, Op.VALUE):
            return instances(of) if op == Op.INSTANCE else of
        return tuple([part for whole in of for part in self._part(whole, term)])

    def _named(self, file: CodeFile, index: int, context: Context) -> Values:
        term, scoping = file.term(index), file.scoping
        resolution = self.resolve(file, index, context)
        if resolution.found:
            values = resolution.values
            for declaration, known in resolution.found[:_MOST_VALUES]:
                values += self.value_of(declaration, known)
                if values and declaration.binding.type != NONE:  # a declared type holds whatever is assigned
                    break
            return values
        if term.name in scoping.anything:
            return ()
        if term.op == Op.MEMBER and scoping.dynamic:  # a library's object can hold one of the repository's
            return tuple([_known(one, bool(term.is_type)) for one in resolution.values])
        if resolution.values or resolution.through or term.op != Op.NAME or not scoping.follows_imports:
            return resolution.values
        if scoping.packages and scoping.family != "go" and not term.is_type and term.arity == NONE:
            # Perhaps the start of a qualified name, which may go on from any namespace around it.
            around = file.package_of(term.scope).split(".") if scoping.nested_packages else []
            names = (".".join([*around[:depth], term.name]) for depth in range(len(around), -1, -1))
            return tuple([Package(scoping.family, name.lstrip(".")) for name in names])
        return (ExternalType(term.name, certain=bool(term.is_type) or not scoping.dynamic),)

    def value_of(self, declaration: Declaration, context: Context = NO_CONTEXT) -> Values:
        """What a declared name can be."""
        file, binding = declaration.file, declaration.binding
        if binding.inner != NONE:
            return self._scope(file, binding.inner, context)
        if binding.kind == Kind.TYPE_PARAMETER and (given := dict(context.types).get(binding.name)):
            return given
        if binding.type != NONE:
            declared = self.evaluate(file, binding.type, context)
            return declared if binding.kind == Kind.ALIAS else instances(declared)
        if binding.value != NONE:
            values = self.evaluate(file, binding.value, context)
            # What a Python class holds may be a descriptor, such as a model's foreign key.
            is_field = file.scoping.class_body_runs and declaration.scope.kind in TYPES
            return tuple([_known(one, False) for one in values]) if is_field else values
        return self.calls.parameter(declaration) if binding.kind == Kind.PARAMETER else ()

    def _scope(self, file: CodeFile, number: int, context: Context) -> Values:
        scope = file.scopes[number]
        if scope.kind in TYPES:
            return (Object(file, number, is_class=scope.kind != Kind.OBJECT and bool(scope.name)),)
        if scope.kind == Kind.GETTER:
            return self.calls.returned(Function(file, number, context))
        if scope.kind == Kind.ALIAS:
            return self.evaluate(file, scope.returns, context)
        if scope.kind in FUNCTIONS:
            return (Function(file, number, context),)
        return (Module(file, number),) if scope.kind == Kind.NAMESPACE else ()

    def _super(self, file: CodeFile, term: Term) -> Values:
        for one in self.names.selves(file, term.scope):
            if isinstance(one, Object):
                bases = one.file.scopes[one.scope].bases
                return instances(sum((self.evaluate(one.file, base) for base in bases), ()))
        return ()

    def _applied(self, file: CodeFile, term: Term, context: Context) -> Values:
        """A generic type or function with its type arguments."""
        arguments = tuple([instances(self.evaluate(file, part, context)) for part in term.parts])
        named = file.term(term.of) if term.of != NONE else None
        if named and named.op in _REFERENCES:
            declared = self.resolve(file, term.of, context).declarations
            if named.name in file.scoping.wrappers and not declared:
                return sum(arguments if named.name == "Union" else arguments[:1], ())
            for alias in declared:
                if alias.binding.kind == Kind.ALIAS and alias.inner:
                    return self.value_of(
                        alias, _given(alias.file, alias.binding.inner, arguments, NO_CONTEXT)
                    )
        return tuple([_with_arguments(one, arguments) for one in self.evaluate(file, term.of, context)])

    def _part(self, whole: Value, term: Term) -> Values:
        """What indexing, looping over, unpacking or unwrapping a value gives."""
        if isinstance(whole, TupleType):
            if term.op == Op.PICK:
                return whole.parts[term.arity] if term.arity < len(whole.parts) else ()
            return (whole,) if term.op == Op.UNWRAP else sum(whole.parts, ())
        if isinstance(whole, ExternalType):
            if term.op == Op.PICK and len(whole.arguments) > 1:
                return whole.arguments[term.arity] if term.arity < len(whole.arguments) else ()
            if not whole.arguments:
                return (whole,) if term.op in (Op.PICK, Op.UNWRAP) and whole.name else ()
            return held(whole) if term.op == Op.ELEMENT else whole.arguments[0]
        if not isinstance(whole, Object):
            return ()
        if term.op == Op.UNWRAP:
            return self.calls.method_result(whole, "__enter__") or (whole,)
        if whole.is_class or (term.op == Op.PICK and whole.file.scoping.family == "go"):
            return (whole,) if term.op != Op.PICK or term.arity == 0 else ()
        containers = [
            one for one in self.members.method_order(whole).external if isinstance(one, ExternalType)
        ]
        return sum((held(one) for one in containers if one.name != "Generic"), ())


def _written(file: CodeFile, index: int) -> str:
    """A chain of names, joined by dots. Empty for any other expression."""
    names = []
    while index != NONE and (term := file.term(index)).op in (Op.NAME, Op.MEMBER):
        names.append(term.name)
        if term.op == Op.NAME:
            return ".".join(reversed(names))
        index = term.of
    return ""


def _can_see(file: CodeFile, term: Term, extension: Declaration) -> bool:
    """Whether a file is in the package of an extension function, or imports from it."""
    package = extension.file.package_of(extension.binding.scope)
    imports = (file.term(index).name for index in file.facts.with_op(Op.MODULE))
    return extension.file is file or (
        not extension.binding.private and package in (file.package_of(term.scope), *imports)
    )


def _known(value: Value, certain: bool) -> Value:
    return value._replace(certain=certain) if isinstance(value, ExternalType) else value


def _given(file: CodeFile, scope: int, arguments: tuple[Values, ...], context: Context) -> Context:
    parameters = file.type_parameters(scope)
    return context._replace(types=(*context.types, *zip(parameters, arguments, strict=False)))


def _with_arguments(value: Value, arguments: tuple[Values, ...]) -> Value:
    if isinstance(value, Object | ExternalType):
        return value._replace(arguments=arguments)
    if isinstance(value, Function):
        return value._replace(context=_given(value.file, value.scope, arguments, value.context))
    return ExternalType(value.name.rpartition(".")[2], arguments) if isinstance(value, Package) else value
