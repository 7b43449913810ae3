"""What a reference means, and what an expression can be.

Each question needs the other: `a.b` means a member of what `a` is, and `a` is what its declaration says.
"""

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.resolve.calls import Calls
from palace_core.graph.resolve.members import WHOLE_MODULE, Members
from palace_core.graph.resolve.memo import Memo
from palace_core.graph.resolve.names import Names
from palace_core.graph.resolve.overloads import best_overloads
from palace_core.graph.resolve.plugins import Plugins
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
    elements,
    external_name,
    instances,
    objects,
    resolution_of,
)
from palace_core.syntax.references.facts import AS_MACRO, FUNCTIONS, NONE, TYPES, Kind, Op, Term

_DEEPEST_NESTING = 5  # of type arguments
_MOST_VALUES = 8
_REFERENCES = (Op.NAME, Op.MEMBER, Op.MODULE)


class Resolver:
    def __init__(self, code: Codebase) -> None:
        self.plugins = Plugins(code, self)
        self._memo = Memo()
        self.members = Members(code, self, self.plugins, self._memo)
        self.names = Names(self, self.members, self.plugins, self._memo)
        self.calls = Calls(self, self.plugins)
        # The rest of `rules.Resolving`.
        self.member, self.method_order = self.members.of, self.members.method_order
        self.top_level = self.members.top_level
        self.selves, self.returned = self.names.selves, self.calls.returned

    def close(self) -> None:
        """Free all answers at once, by breaking the cycles in which the resolver's parts hold each other."""
        vars(self._memo).clear()
        vars(self).clear()

    # References

    def resolve(self, file: CodeFile, index: int, context: Context = NO_CONTEXT) -> Resolution:
        """Return the declarations that a reference means, once imports and exports have been followed."""
        subject = (Resolution, file, index, context)
        return self._memo.ask(subject, UNRESOLVED, self._resolve, file, index, context)

    def implied(self, file: CodeFile, index: int) -> list[Declaration]:
        """Return the declarations that a call runs implicitly: a constructor, or an object's call method."""
        term = file.term(index)
        if term.arity in (NONE, AS_MACRO):
            return []
        usage, found = Usage(False, term.arity), []
        for callee in objects(self.evaluate(file, index)):
            if callee.is_class:
                found += self.members.constructors(callee)
            elif name := callee.file.scoping.call_method:
                found += self.members.of((callee,), name, usage).declarations
        if not file.scoping.overloads:
            return found
        resolution = resolution_of(list(filter(usage.can_call, found)))
        return best_overloads(self, file, index, resolution).declarations

    def _resolve(self, file: CodeFile, index: int, context: Context) -> Resolution:
        term, language = file.term(index), self.plugins.language(file)
        usage = Usage.of(file, index, term)
        if term.op == Op.MODULE:
            resolution = language.find_module(file, term.scope, term.name)
            if len(resolution.values) == 1 and isinstance(module := resolution.values[0], Module):
                whole = resolution_of(module.file.declared(0, WHOLE_MODULE))
                resolution = resolution._replace(found=whole.found)
        elif (special := language.resolve_first(file, term, context)) is not None:
            resolution = special
        elif term.op == Op.NAME:
            resolution = self.names.look_up(file, index, usage, context)
        else:
            resolution = self._member(file, term, usage, context)
        if any(map(self._is_alias, resolution.declarations)):
            resolution = self._follow_aliases(resolution)
        if resolution.found:
            resolution = language.narrow(file, index, resolution)
        if len(resolution.found) > 1:
            resolution = resolution.only(list(filter(usage.prefers, resolution.declarations)))
            if file.scoping.overloads and term.arity >= 0:
                resolution = best_overloads(self, file, index, resolution)
        return resolution

    def _member(self, file: CodeFile, term: Term, usage: Usage, context: Context) -> Resolution:
        receivers = self.evaluate(file, term.of, context)
        resolution = self.members.of(receivers, term.name, usage)
        if not resolution.found and file.scoping.extends_libraries:
            names = set(map(external_name, receivers)) - {""}
            if extensions := self.members.library_extensions(file, names, term.name):
                resolution = resolution_of(extensions)
        if len(resolution.found) > 1 and file.scoping.overloads:
            visible = [
                member
                for member in resolution.declarations
                if member.owner == NONE or _sees_extension(file, term, member)
            ]
            return resolution.only(visible)
        return resolution

    def _is_alias(self, declaration: Declaration) -> bool:
        """Say whether a name only stands for another, as after an import or `const { save } = useDraft()`."""
        file, binding = declaration.file, declaration.binding
        if binding.value == NONE:
            return False
        if binding.kind in IMPORT_OR_EXPORT:
            return file.term(binding.value).op in _REFERENCES
        if not file.scoping.dynamic:
            return False
        value = file.term(binding.value)
        is_destructured = (value.line, value.column) == (binding.line, binding.column)
        return is_destructured and bool(self.resolve(file, binding.value).through)

    def _follow_aliases(self, resolution: Resolution) -> Resolution:
        """Replace each alias that was found by the declarations that it stands for."""
        found: list[tuple[Declaration, Context]] = []
        through, values, guessed = list(resolution.through), list(resolution.values), resolution.guessed
        for declaration, context in resolution.found:
            if self._is_alias(declaration):
                origin = self.resolve(declaration.file, declaration.binding.value)
                found += origin.found
                through += (declaration, *origin.through)
                values += origin.values
                guessed = guessed or origin.guessed
            else:
                found.append((declaration, context))
        return Resolution(
            tuple(dict.fromkeys(found)), tuple(dict.fromkeys(values)), guessed, tuple(dict.fromkeys(through))
        )

    # Expressions

    def evaluate(self, file: CodeFile, index: int, context: Context = NO_CONTEXT) -> Values:
        """Return the possible values of the expression with this term index."""
        if index == NONE:
            return ()
        # Type arguments are left out of the subject, since a recursive generic makes ever new ones.
        subject = (file, index, context.receiver and context.receiver[:2])
        return self._memo.ask(subject, (), self._bounded_values, file, index, context)

    def _bounded_values(self, file: CodeFile, index: int, context: Context) -> Values:
        if file.term(index).op in _REFERENCES:
            values = self._value_of_reference(file, index, context)
        else:
            values = self._evaluate(file, index, context)
            values = tuple([value for value in values if not _is_nested(value, _DEEPEST_NESTING)])
        return tuple(dict.fromkeys(values))[:_MOST_VALUES] if len(values) > 1 else values

    def _evaluate(self, file: CodeFile, index: int, context: Context) -> Values:
        term = file.term(index)
        op = term.op
        if op in (Op.CALL, Op.NEW):
            return self.calls.result(file, term, context)
        if op == Op.SCOPE:
            return self._value_of_scope(file, term.of, context)
        if op == Op.SELF:
            return (context.receiver,) if context.receiver else self.selves(file, term.scope)
        if op == Op.SUPER:
            return self._parents_of_self(file, term)
        if op in (Op.LITERAL, Op.TEXT):
            return ANY_EXTERNAL if op == Op.LITERAL else (ExternalType("String"),)
        if op == Op.GENERIC:
            return self._apply_generic(file, term, context)
        if op in (Op.EITHER, Op.TUPLE):
            parts = [self.evaluate(file, part, context) for part in term.parts]
            return (TupleType(tuple(map(instances, parts))),) if op == Op.TUPLE else sum(parts, ())
        operands = self.evaluate(file, term.of, context)
        if op in (Op.LIST, Op.CLASS_OF):
            return (ExternalType("" if op == Op.LIST else "Class", (instances(operands),)),)
        if op in (Op.INSTANCE, Op.VALUE):
            return instances(operands) if op == Op.INSTANCE else operands
        return tuple([part for whole in operands for part in self._part_of(whole, term)])

    def _value_of_reference(self, file: CodeFile, index: int, context: Context) -> Values:
        term, scoping = file.term(index), file.scoping
        resolution = self.resolve(file, index, context)
        if resolution.found:
            values = resolution.values
            for declaration, its_context in resolution.found[:_MOST_VALUES]:
                values += self.value_of(declaration, its_context)
                if values and declaration.binding.type != NONE:  # a declared type holds whatever is assigned
                    break
            return values
        if term.name in scoping.anything:
            return ()
        if term.op == Op.MEMBER and scoping.dynamic:  # a library's object can hold one of the repository's
            return _with_certainty(resolution.values, bool(term.is_type))
        if resolution.values or resolution.through or term.op != Op.NAME:
            return resolution.values
        return self.plugins.language(file).unknown_value(file, term)

    def value_of(self, declaration: Declaration, context: Context = NO_CONTEXT) -> Values:
        """Return the possible values of a declared name."""
        file, binding = declaration.file, declaration.binding
        if binding.inner != NONE:
            return self._value_of_scope(file, binding.inner, context)
        if binding.kind == Kind.TYPE_PARAMETER and (given := dict(context.types).get(binding.name)):
            return given
        if binding.type != NONE:
            declared = self.evaluate(file, binding.type, context)
            return declared if binding.kind == Kind.ALIAS else instances(declared)
        for rules in self.plugins.all(file.scoping.family):
            if values := rules.declared_value(declaration, context):
                return values
        if binding.value != NONE:
            values = self.evaluate(file, binding.value, context)
            # What a class body assigns may be a descriptor, which gives something else when it is read.
            is_field = file.scoping.class_body_runs and declaration.scope.kind in TYPES
            return _with_certainty(values, False) if is_field else values
        return self.calls.passed_to_lambda(declaration) if binding.kind == Kind.PARAMETER else ()

    def _value_of_scope(self, file: CodeFile, number: int, context: Context) -> Values:
        scope = file.scopes[number]
        if scope.kind in TYPES:
            return (Object(file, number, is_class=scope.kind != Kind.OBJECT and bool(scope.name)),)
        if scope.kind == Kind.GETTER:
            return self.returned(Function(file, number, context))
        if scope.kind == Kind.ALIAS:
            return self.evaluate(file, scope.returns, context)
        if scope.kind in FUNCTIONS:
            return (Function(file, number, context),)
        return (Module(file, number),) if scope.kind == Kind.NAMESPACE else ()

    def _parents_of_self(self, file: CodeFile, term: Term) -> Values:
        """Return the possible values of `super`: instances of the enclosing type's bases."""
        for owner in objects(self.selves(file, term.scope)):
            bases = owner.file.scopes[owner.scope].bases
            if file.scoping.mixins_first:
                bases = bases[:1]
            return instances(sum((self.evaluate(owner.file, base) for base in bases), ()))
        return ()

    def _apply_generic(self, file: CodeFile, term: Term, context: Context) -> Values:
        """Return a generic type or function with its type arguments."""
        arguments = tuple([instances(self.evaluate(file, part, context)) for part in term.parts])
        generic = file.term(term.of) if term.of != NONE else None
        if generic and generic.op in _REFERENCES:
            declared = self.resolve(file, term.of, context).declarations
            if generic.name in file.scoping.wrappers and not declared:
                return sum(arguments if generic.name in file.scoping.unions else arguments[:1], ())
            for alias in declared:
                if alias.binding.kind == Kind.ALIAS and alias.inner:
                    bound = _bind_types(alias.file, alias.binding.inner, arguments, NO_CONTEXT)
                    return self.value_of(alias, bound)
        return tuple([_with_arguments(value, arguments) for value in self.evaluate(file, term.of, context)])

    def _part_of(self, whole: Value, term: Term) -> Values:
        """Return the possible values from indexing, looping over, unpacking or unwrapping a value."""
        if isinstance(whole, TupleType):
            if term.op == Op.PICK:
                return whole.parts[term.arity] if term.arity < len(whole.parts) else ()
            return (whole,) if term.op == Op.UNWRAP else sum(whole.parts, ())
        if isinstance(whole, ExternalType):
            if term.op == Op.PICK and len(whole.arguments) > 1:
                return whole.arguments[term.arity] if term.arity < len(whole.arguments) else ()
            if not whole.arguments:
                return (whole,) if term.op in (Op.PICK, Op.UNWRAP) and whole.name else ()
            return elements(whole) if term.op == Op.ELEMENT else whole.arguments[0]
        if not isinstance(whole, Object):
            return ()
        scoping = whole.file.scoping
        if term.op == Op.UNWRAP:
            return self.calls.method_result(whole, scoping.enter_method) or (whole,)
        if whole.is_class or (term.op == Op.PICK and scoping.multiple_results):
            return (whole,) if term.op != Op.PICK or term.arity == 0 else ()
        if whole.arguments and not whole.file.type_parameters(whole.scope):
            return whole.arguments[0]  # a framework has said what it holds
        bases = [base for base in self.method_order(whole).external if isinstance(base, ExternalType)]
        return sum((elements(base) for base in bases if base.name not in scoping.parameter_lists), ())


def _sees_extension(file: CodeFile, term: Term, extension: Declaration) -> bool:
    """Say whether a file is in the package of an extension function, or imports from it."""
    package = extension.file.package_of(extension.binding.scope)
    imports = (file.term(index).name for index in file.facts.with_op(Op.MODULE))
    return extension.file is file or (
        not extension.binding.private and package in (file.package_of(term.scope), *imports)
    )


def _is_nested(value: Value, depth: int) -> bool:
    """Whether a value nests other values more than `depth` deep, as repeating `x = [x]` would."""
    if isinstance(value, Object | ExternalType):
        held = value.arguments
    elif isinstance(value, Function):
        held = tuple([values for _, values in value.context.types])
    else:
        held = value.parts if isinstance(value, TupleType) else ()
    return bool(held) and (
        not depth or any(_is_nested(inner, depth - 1) for values in held for inner in values)
    )


def _with_certainty(values: Values, certain: bool) -> Values:
    return tuple(
        [value._replace(certain=certain) if isinstance(value, ExternalType) else value for value in values]
    )


def _bind_types(file: CodeFile, scope: int, arguments: tuple[Values, ...], context: Context) -> Context:
    """Return the context with a scope's type parameters standing for these arguments."""
    parameters = file.type_parameters(scope)
    return context._replace(types=(*context.types, *zip(parameters, arguments, strict=False)))


def _with_arguments(value: Value, arguments: tuple[Values, ...]) -> Value:
    if isinstance(value, Object | ExternalType):
        return value._replace(arguments=arguments)
    if isinstance(value, Function):
        return value._replace(context=_bind_types(value.file, value.scope, arguments, value.context))
    return ExternalType(external_name(value), arguments) if isinstance(value, Package) else value
