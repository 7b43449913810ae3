"""What a call gives back, and what the parameters of a lambda are given."""

from palace_core.graph.codebase import CodeFile, Declaration
from palace_core.graph.resolve.plugins import Plugins
from palace_core.graph.resolve.rules import Resolving
from palace_core.graph.resolve.values import (
    NO_CONTEXT,
    Context,
    ExternalType,
    Function,
    Module,
    Object,
    Package,
    Value,
    Values,
    elements,
    external_name,
    instances,
    objects,
)
from palace_core.syntax.references.facts import NONE, Kind, Op, Term

_MOST_OVERLOADS = 4


class Calls:
    def __init__(self, resolver: Resolving, plugins: Plugins) -> None:
        self._resolver, self._plugins = resolver, plugins
        self._evaluate, self._value_of = resolver.evaluate, resolver.value_of

    def result(self, file: CodeFile, call: Term, context: Context) -> Values:
        """Return the possible values of a call or a `new` expression."""
        for rules in self._plugins.all(file.scoping.family):
            if results := rules.call_result(file, call, context):
                return results
        written = file.term(call.of) if call.of != NONE else None
        if written and written.op == Op.MEMBER and (results := self._from_container(file, written, context)):
            return results
        results = ()
        for callee in self._evaluate(file, call.of, context)[:_MOST_OVERLOADS]:
            if isinstance(callee, Function):
                results += self.returned(self._with_inferred_types(callee, file, call, context))
            elif isinstance(callee, Object):
                called = (
                    () if callee.is_class else self.method_result(callee, callee.file.scoping.call_method)
                )
                results += called or instances((callee,))
            elif isinstance(callee, ExternalType | Package):
                if made := self._requested_instances(callee, file, call, context):
                    results += (*made, ExternalType(certain=False))
                else:
                    results += (_library_result(callee, file, call),)
        return results

    def returned(self, function: Function) -> Values:
        """Return a function's declared result type, or else the values that its body returns."""
        file, scope = function.file, function.file.scopes[function.scope]
        if scope.returns != NONE:
            return instances(self._evaluate(file, scope.returns, function.context))
        return sum((self._evaluate(file, term, function.context) for term in scope.results), ())

    def method_result(self, receiver: Object, name: str) -> Values:
        """Return the possible results of calling the receiver's method of this name."""
        found = self._resolver.member((receiver,), name).found[:_MOST_OVERLOADS] if name else ()
        values = [value for pair in found for value in self._value_of(*pair)]
        return sum((self.returned(method) for method in values if isinstance(method, Function)), ())

    def _from_container(self, file: CodeFile, method: Term, context: Context) -> Values:
        """Return the possible results of a container's standard method, such as `pop` or `filter`."""
        gives_element = method.name in file.scoping.element_methods
        if not (gives_element or method.name in file.scoping.same_methods):
            return ()
        results: Values = ()
        for receiver in self._evaluate(file, method.of, context):
            if isinstance(receiver, ExternalType) and receiver.arguments:
                if not gives_element:
                    results += (receiver,)
                elif receiver.name in file.scoping.outcomes:
                    results += receiver.arguments[0]
                else:
                    results += elements(receiver)
            elif isinstance(receiver, Object) and not receiver.file.scoping.dynamic:
                is_derived = not self._resolver.member((receiver,), method.name).found  # as `clone` may be
                results += (receiver,) if is_derived else ()
        return results

    def _requested_instances(
        self, callee: ExternalType | Package, file: CodeFile, call: Term, context: Context
    ) -> Values:
        """Return instances of the class that is passed to a library, as in `inject(Store)`."""
        if call.op == Op.NEW or file.scoping.closed_libraries:
            return ()
        requested: Values = ()
        for given in self._evaluate(file, call.parts[0], context) if call.parts else ():
            if isinstance(given, Object) and given.is_class:
                requested += (given,)
            elif isinstance(given, ExternalType) and given.name == "Class" and given.arguments:
                requested += given.arguments[0]
        # Where `new` is not written, a capital is what tells `List<Store>()` from `get<Store>()`.
        is_function = file.scoping.requires_new or callee.name[:1].islower()
        if isinstance(callee, ExternalType) and len(callee.arguments) == 1 and is_function:
            requested += callee.arguments[0]
        return instances(tuple(objects(requested)))

    def _with_inferred_types(
        self, function: Function, file: CodeFile, call: Term, context: Context
    ) -> Function:
        """Return a generic function with its type parameters inferred from the call's arguments."""
        home = function.file
        wanted = {
            parameter.binding.name
            for scope in (0, function.scope)
            for parameter in home.within(scope, Kind.TYPE_PARAMETER)
        }
        types = dict(function.context.types)
        for parameter in home.within(function.scope, Kind.PARAMETER) if wanted else ():
            binding = parameter.binding
            if binding.type == NONE or not 0 <= binding.position < len(call.parts):
                continue
            declared = home.term(binding.type)
            contained = _contained_type(declared)
            name = home.term(contained).name if contained != NONE else declared.name
            if name in wanted and name not in types:
                given = self._evaluate(file, call.parts[binding.position], context)
                if contained != NONE and home.term(declared.of).name not in home.scoping.wrappers:
                    containers = [value for value in given if isinstance(value, Object | ExternalType)]
                    given = sum(
                        (container.arguments[0] for container in containers if container.arguments), ()
                    )
                if given:
                    types[name] = given
        return function._replace(context=function.context._replace(types=tuple(types.items())))

    # Parameters

    def passed_to_lambda(self, parameter: Declaration) -> Values:
        """Return the possible values of a lambda's parameter, from the function that takes the lambda."""
        file, scope, position = parameter.file, parameter.scope, parameter.binding.position
        if scope.call == NONE:
            return ()
        call = file.term(scope.call)
        results: Values = ()
        for callee in self._evaluate(file, call.of)[:_MOST_OVERLOADS]:
            if isinstance(callee, Function):
                function = self._with_inferred_types(callee, file, call, NO_CONTEXT)
                for expected in self._parameter_type(function, scope.position):
                    results += self._callback_parameter_type(expected, position)
        method = file.term(call.of) if call.of != NONE else None
        if not results and position == 0 and method and method.op == Op.MEMBER and method.name != "reduce":
            for receiver in self._evaluate(file, method.of):
                if isinstance(receiver, ExternalType) and receiver.arguments:
                    results += receiver.arguments[0]
                elif isinstance(receiver, Object | Module) and method.name in file.scoping.receiver_methods:
                    results += (receiver,)
        return results

    def _callback_parameter_type(self, callback: Value, position: int) -> Values:
        """Return a parameter's type in a function type, a `Consumer<T>`, or an interface's only method."""
        if isinstance(callback, Function):
            return self._parameter_type(callback, position)
        if isinstance(callback, ExternalType):
            return callback.arguments[position] if 0 <= position < len(callback.arguments) else ()
        if isinstance(callback, Object):
            methods = callback.file.within(callback.scope, Kind.FUNCTION)
            if len(methods) == 1:
                found = self._resolver.member((callback,), methods[0].binding.name).found
                values = [value for pair in found[:1] for value in self._value_of(*pair)]
                return sum((self._callback_parameter_type(value, position) for value in values), ())
        return ()

    def _parameter_type(self, function: Function, position: int) -> Values:
        for parameter in function.file.within(function.scope, Kind.PARAMETER):
            if parameter.binding.position == position and parameter.binding.type != NONE:
                return self._value_of(parameter, function.context)
        return ()


def _contained_type(declared: Term) -> int:
    """Return the term `T` of `T[]` or `Box<T>`, and NONE for any other type."""
    if declared.op == Op.GENERIC:
        return next(iter(declared.parts), NONE)
    return declared.of if declared.op == Op.LIST else NONE


def _library_result(callee: ExternalType | Package, file: CodeFile, call: Term) -> Value:
    """Return the assumed result of calling a library's function or class."""
    name = external_name(callee)
    if call.op == Op.NEW:
        arguments = callee.arguments if isinstance(callee, ExternalType) else ()
        return ExternalType(name, arguments, certain=name not in file.scoping.stand_ins)
    if file.scoping.closed_libraries:
        return ExternalType(name, certain=not isinstance(callee, ExternalType) or callee.certain)
    if file.scoping.dynamic:
        is_class = name[:1].isupper() and name not in file.scoping.anything
        return ExternalType(name, certain=is_class)
    return ExternalType(certain=False)
