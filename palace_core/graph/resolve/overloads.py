"""Choosing among overloads that take the same number of arguments, by the arguments' types."""

from palace_core.graph.codebase import CodeFile, Declaration
from palace_core.graph.resolve.members import Members
from palace_core.graph.resolve.values import (
    Evaluator,
    ExternalType,
    Function,
    Object,
    Package,
    Resolution,
    Value,
    Values,
)
from palace_core.syntax.references.facts import ANY_NUMBER, NONE, Kind

# How well an argument fits a parameter.
_CANNOT, _MAY, _SUBTYPE, _EXACT = range(4)
_TOP_TYPES = ("Object", "Any")


def best_overloads(
    evaluator: Evaluator, members: Members, file: CodeFile, index: int, resolution: Resolution
) -> Resolution:
    """Without the overloads that cannot take the arguments, and those that another beats at every one."""
    call = file.calls.get(index)
    arguments = [evaluator.evaluate(file, part) for part in call.parts] if call else []
    fits = [
        [
            _fit(members, *pair)
            for pair in zip(arguments, _parameters(evaluator, one, len(arguments)), strict=True)
        ]
        for one in resolution.declarations
    ]
    possible = [fit for fit in fits if _CANNOT not in fit]
    best = [fit for fit in possible if not any(_beats(other, fit) for other in possible)]
    found = tuple([one for one, fit in zip(resolution.found, fits, strict=True) if fit in best])
    return resolution._replace(found=found or resolution.found)


def _beats(one: list[int], other: list[int]) -> bool:
    """An argument of unknown type may fit either, but then the two seldom differ anywhere else."""
    return one != other and all(a >= b for a, b in zip(one, other, strict=True))


def _parameters(evaluator: Evaluator, function: Declaration, count: int) -> list[Values]:
    """The types that a function's first parameters have; nothing for those that are unknown."""
    file, scope = function.file, function.inner
    declared = [one.binding for one in file.within(function.binding.inner, Kind.PARAMETER)] if scope else []
    if scope and scope.owner != NONE and declared and declared[0].type == scope.owner:
        del declared[0]  # a C# extension's receiver
    if scope and scope.most == ANY_NUMBER:
        del declared[-1:]
    types = [evaluator.evaluate(file, one.type) for one in declared[:count]]
    return types + [()] * (count - len(types))


def _fit(members: Members, argument: Values, parameter: Values) -> int:
    if len(argument) != 1 or len(parameter) != 1:
        return _MAY
    [given], [wanted] = argument, parameter
    if isinstance(given, Function):
        return _CANNOT if _name(wanted) == "String" else _MAY
    if isinstance(wanted, Object):
        if not isinstance(given, Object):
            return _CANNOT if _name(given) == "String" and not wanted.file.scoping.reopens else _MAY
        method_order = members.method_order(given)
        if any(one.bare == wanted.bare for one in method_order.types):
            return _EXACT if given.bare == wanted.bare else _SUBTYPE
        return _CANNOT if method_order.complete else _MAY
    if isinstance(given, Object):
        return _CANNOT if _name(wanted) == "String" else _MAY
    return _EXACT if _name(given) == _name(wanted) not in ("", *_TOP_TYPES) else _MAY


def _name(value: Value) -> str:
    """The name of a type from outside the repository, if that is certain."""
    if isinstance(value, ExternalType):
        return value.name.rpartition(".")[2] if value.certain else ""
    return value.name.rpartition(".")[2] if isinstance(value, Package) else ""
