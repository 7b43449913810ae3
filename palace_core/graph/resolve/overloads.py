"""Choosing among overloads that take the same number of arguments, by the arguments' types."""

from palace_core.graph.codebase import CodeFile, Declaration
from palace_core.graph.resolve.rules import Resolving
from palace_core.graph.resolve.values import (
    ExternalType,
    Function,
    Object,
    Resolution,
    Value,
    Values,
    external_name,
)
from palace_core.syntax.references.facts import ANY_NUMBER, NONE, Kind

# How well an argument fits a parameter.
_CANNOT, _MAY, _SUBTYPE, _EXACT = range(4)
_TOP_TYPES = ("Object", "Any")


def best_overloads(resolver: Resolving, file: CodeFile, index: int, resolution: Resolution) -> Resolution:
    """Drop the overloads that cannot take a call's arguments, and those that another fits better."""
    if len(resolution.found) < 2:
        return resolution
    call = file.calls.get(index)
    arguments = [resolver.evaluate(file, part) for part in call.parts] if call else []
    fits = {}
    for overload in resolution.declarations:
        parameters = _parameter_types(resolver, overload, len(arguments))
        fits[overload] = tuple(_fit(resolver, *pair) for pair in zip(arguments, parameters, strict=True))
    possible = {fit for fit in fits.values() if _CANNOT not in fit}
    best = {fit for fit in possible if not any(_beats(other, fit) for other in possible)}
    return resolution.only([overload for overload, fit in fits.items() if fit in best])


def _beats(fit: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """Say whether an overload fits some argument better than another does, and none worse."""
    return fit != other and all(ours >= theirs for ours, theirs in zip(fit, other, strict=True))


def _parameter_types(resolver: Resolving, function: Declaration, count: int) -> list[Values]:
    """Return the types of a function's first parameters, with no values for those that are unknown."""
    file, scope = function.file, function.inner
    parameters = file.within(function.binding.inner, Kind.PARAMETER) if scope else []
    if scope and scope.owner != NONE and parameters and parameters[0].binding.type == scope.owner:
        del parameters[0]  # an extension method's receiver
    if scope and scope.most == ANY_NUMBER:
        del parameters[-1:]
    types = [resolver.evaluate(file, parameter.binding.type) for parameter in parameters[:count]]
    return types + [()] * (count - len(types))


def _fit(resolver: Resolving, argument: Values, parameter: Values) -> int:
    """Return how well an argument fits a parameter, from `_CANNOT` to `_EXACT`."""
    if len(argument) != 1 or len(parameter) != 1:
        return _MAY
    [given], [wanted] = argument, parameter
    if isinstance(given, Function):
        return _CANNOT if _library_type(wanted) == "String" else _MAY
    if isinstance(wanted, Object):
        if not isinstance(given, Object):
            may_convert = wanted.file.scoping.implicit_conversions
            return _CANNOT if _library_type(given) == "String" and not may_convert else _MAY
        order = resolver.method_order(given)
        if any(ancestor.bare == wanted.bare for ancestor in order.types):
            return _EXACT if given.bare == wanted.bare else _SUBTYPE
        return _CANNOT if order.complete else _MAY
    if isinstance(given, Object):
        return _CANNOT if _library_type(wanted) == "String" else _MAY
    return _EXACT if _library_type(given) == _library_type(wanted) not in ("", *_TOP_TYPES) else _MAY


def _library_type(value: Value) -> str:
    """Return the name of a type from outside the repository, or "" if that is not certain."""
    return "" if isinstance(value, ExternalType) and not value.certain else external_name(value)
