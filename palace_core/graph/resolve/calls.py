"""What a call gives back, and what a parameter without a declared type is given."""

from posixpath import join
from typing import Protocol

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.resolve.members import Members
from palace_core.graph.resolve.names import instances
from palace_core.graph.resolve.paths import upward
from palace_core.graph.resolve.values import (
    NO_CONTEXT,
    Context,
    Evaluator,
    ExternalType,
    Function,
    Object,
    Package,
    Value,
    Values,
)
from palace_core.syntax.references.facts import NONE, Kind, Op, Term

_MOST_OVERLOADS = 4


class Resolving(Evaluator, Protocol):
    def value_of(self, declaration: Declaration, context: Context = NO_CONTEXT) -> Values:
        """What a declared name can be."""


def held(container: ExternalType) -> Values:
    """The elements of a list, or the values of a map."""
    return next((one for one in reversed(container.arguments[:2]) if one), ())


class Calls:
    def __init__(self, code: Codebase, members: Members, resolver: Resolving) -> None:
        self._code, self._members = code, members
        self._evaluate, self._value_of = resolver.evaluate, resolver.value_of

    def result(self, file: CodeFile, call: Term, context: Context) -> Values:
        callee = file.term(call.of) if call.of != NONE else None
        if callee and callee.op == Op.MEMBER and (found := self._from_container(file, callee, context)):
            return found
        results: Values = ()
        for one in self._evaluate(file, call.of, context)[:_MOST_OVERLOADS]:
            if isinstance(one, Function):
                # In JavaScript, `new` makes an object of a function that returns nothing.
                results += self.returned(self._inferred(one, file, call, context))
            elif isinstance(one, Object):
                called = () if one.is_class else self.method_result(one, "__call__")
                results += called or instances((one,))
            elif isinstance(one, ExternalType | Package):
                made = self._asked_for(one, file, call, context)
                results += (
                    (*made, ExternalType(certain=False)) if made else (self._from_outside(one, file, call),)
                )
        return results

    def returned(self, function: Function) -> Values:
        file, scope = function.file, function.file.scopes[function.scope]
        if scope.returns != NONE:
            return instances(self._evaluate(file, scope.returns, function.context))
        return sum((self._evaluate(file, term, function.context) for term in scope.results), ())

    def method_result(self, receiver: Object, name: str) -> Values:
        found = self._members.of((receiver,), name).found[:_MOST_OVERLOADS]
        methods = [one for pair in found for one in self._value_of(*pair) if isinstance(one, Function)]
        return sum(map(self.returned, methods), ())

    def _from_container(self, file: CodeFile, method: Term, context: Context) -> Values:
        """What a standard method gives, such as a list's `pop` or `filter`."""
        gives_element = method.name in file.scoping.element_methods
        if not (gives_element or method.name in file.scoping.same_methods):
            return ()
        results: Values = ()
        for one in self._evaluate(file, method.of, context):
            if isinstance(one, ExternalType) and one.arguments:
                is_result = one.name == "Result"  # whose second argument is the error
                results += (one.arguments[0] if is_result else held(one)) if gives_element else (one,)
            elif isinstance(one, Object) and not self._members.of((one,), method.name).found:
                results += () if one.file.scoping.dynamic else (one,)  # a derived `clone`, say
        return results

    def _asked_for(
        self, callee: ExternalType | Package, file: CodeFile, call: Term, context: Context
    ) -> Values:
        """A library that is given a class mostly gives an instance: `inject(Store)`, `mock(Store.class)`."""
        if call.op == Op.NEW or file.scoping.structural:
            return ()
        given = self._evaluate(file, call.parts[0], context) if call.parts else ()
        made: Values = tuple([one for one in given if isinstance(one, Object) and one.is_class])
        for one in given:
            made += (
                one.arguments[0]
                if isinstance(one, ExternalType) and one.name == "Class" and one.arguments
                else ()
            )
        if isinstance(callee, ExternalType) and len(callee.arguments) == 1:
            # As in `GetService<Store>()`. Without `new`, a capital is what tells a container being made.
            made += callee.arguments[0] if file.scoping.reopens or callee.name[:1].islower() else ()
        return instances(tuple([one for one in made if isinstance(one, Object)]))

    def _from_outside(self, callee: ExternalType | Package, file: CodeFile, call: Term) -> Value:
        name = callee.name.rpartition(".")[2]
        types = callee.arguments if isinstance(callee, ExternalType) else ()
        if call.op == Op.NEW:
            return ExternalType(name, types, certain=name != "Proxy")
        if file.scoping.family == "go":  # with few generics, its libraries give back their own types
            return ExternalType(name, certain=not isinstance(callee, ExternalType) or callee.certain)
        if file.scoping.dynamic:
            is_class = name[:1].isupper() and name not in file.scoping.anything
            return ExternalType(name, certain=is_class)
        return ExternalType(certain=False)

    def _inferred(self, function: Function, file: CodeFile, call: Term, context: Context) -> Function:
        """A generic function, with those of its type parameters that the arguments give away."""
        home = function.file
        wanted = {
            one.binding.name
            for scope in (0, function.scope)
            for one in home.within(scope, Kind.TYPE_PARAMETER)
        }
        types = dict(function.context.types)
        for parameter in home.within(function.scope, Kind.PARAMETER) if wanted else ():
            binding = parameter.binding
            if binding.type == NONE or not 0 <= binding.position < len(call.parts):
                continue
            declared = home.term(binding.type)
            inner = {Op.LIST: declared.of, Op.GENERIC: next(iter(declared.parts), NONE)}.get(
                Op(declared.op), NONE
            )
            name = home.term(inner).name if inner != NONE else declared.name
            if name in wanted and name not in types:
                given = self._evaluate(file, call.parts[binding.position], context)
                if inner != NONE and home.term(declared.of).name not in home.scoping.wrappers:
                    given = sum(
                        (
                            v.arguments[0]
                            for v in given
                            if isinstance(v, Object | ExternalType) and v.arguments
                        ),
                        (),
                    )
                if given:
                    types[name] = given
        return function._replace(context=function.context._replace(types=tuple(types.items())))

    # Parameters

    def parameter(self, parameter: Declaration) -> Values:
        file, scope = parameter.file, parameter.scope
        if scope.call != NONE:
            return self._of_lambda(file, file.term(scope.call), scope.position, parameter.binding.position)
        fixture = self.fixture(parameter)
        if fixture is None:
            return ()
        results = self.returned(Function(fixture.file, fixture.binding.inner, NO_CONTEXT))
        yielded = [
            one for one in results if isinstance(one, ExternalType) and one.name in ("Iterator", "Generator")
        ]
        return yielded[0].arguments[0] if yielded and yielded[0].arguments else results

    def fixture(self, parameter: Declaration) -> Declaration | None:
        """The pytest fixture that a parameter of a test, or of another fixture, asks for."""
        file, name = parameter.file, parameter.binding.name
        if not (file.is_test and file.scoping.family == "python"):
            return None
        asker = file.naming(parameter.binding.scope)
        if asker is None or not (asker.binding.name.startswith("test") or self.is_fixture(asker)):
            return None
        shared = (join(folder, "conftest.py") for folder in upward(file.folder))
        candidates = [*file.declared(asker.binding.scope, name), *file.declared(0, name)]
        for other in self._code.files(path for path in shared if path in self._code.paths):
            candidates += other.declared(0, name)
        return next((one for one in candidates if one != asker and self.is_fixture(one)), None)

    def is_fixture(self, function: Declaration) -> bool:
        file, line = function.file, function.binding.line
        if function.binding.kind != Kind.FUNCTION or not file.facts.mentions("fixture"):
            return False
        start = next((s.line_start for s in reversed(self._code.around(file.path, line))), line)
        return any(start <= file.term(index).line < line for index in file.facts.named("fixture"))

    def _of_lambda(self, file: CodeFile, call: Term, argument: int, position: int) -> Values:
        """What the function that a lambda is passed to says that it will pass in turn."""
        results: Values = ()
        for callee in self._evaluate(file, call.of)[:_MOST_OVERLOADS]:
            if isinstance(callee, Function):
                for expected in self._parameter_at(self._inferred(callee, file, call, NO_CONTEXT), argument):
                    results += self._passed_to(expected, position)
        method = file.term(call.of) if call.of != NONE else None
        if not results and position == 0 and method and method.op == Op.MEMBER and method.name != "reduce":
            for receiver in self._evaluate(file, method.of):
                if isinstance(receiver, ExternalType) and receiver.arguments:
                    results += receiver.arguments[0]
                elif isinstance(receiver, Object) and method.name in ("then", "let", "also", "takeIf"):
                    results += (receiver,)
        return results

    def _passed_to(self, expected: Value, position: int) -> Values:
        """The type of a parameter of a function type, of a `Consumer<T>`, or of an interface's one method."""
        if isinstance(expected, Function):
            return self._parameter_at(expected, position)
        if isinstance(expected, ExternalType):
            return expected.arguments[position] if 0 <= position < len(expected.arguments) else ()
        if isinstance(expected, Object):
            methods = expected.file.within(expected.scope, Kind.FUNCTION)
            if len(methods) == 1:
                found = self._members.of((expected,), methods[0].binding.name).found
                return sum(
                    (self._passed_to(one, position) for pair in found[:1] for one in self._value_of(*pair)),
                    (),
                )
        return ()

    def _parameter_at(self, function: Function, position: int) -> Values:
        for one in function.file.within(function.scope, Kind.PARAMETER):
            if one.binding.position == position and one.binding.type != NONE:
                return self._value_of(one, function.context)
        return ()
