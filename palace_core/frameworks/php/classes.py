"""The ways in which PHP's frameworks name a class or a method: `Pet::class`, arrays and strings."""

import re

from palace_core.syntax.application.facts import Target
from palace_core.syntax.application.source import handler_targets
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import is_known


def class_in(expression: Expression | None) -> Expression | None:
    """Return the class's name in `Pet::class` or `new Pet`."""
    resolved = expression.resolved if expression else None
    if resolved and resolved.form == "member" and resolved.name == "class":
        return resolved.receiver
    return resolved.head if resolved and resolved.source.startswith("new ") else None


def callable_targets(callable_: Expression | None, usual: str = "__invoke") -> tuple[Target, ...]:
    """Return the targets that a PHP callable names. `usual` is the method to use if it names only a class."""
    if callable_ is None or callable_.form == "function":
        return handler_targets(callable_)
    owner, *methods = callable_.items or [callable_]
    method = methods[0].text if methods else usual
    if named := class_in(owner):
        return (Target.written(named).then(method),)
    if owner.name == "this" and (own := owner.enclosing("class")):
        return (Target.defined(own.name, own.line).then(method),)
    return (named_target(owner.text, method),) if is_known(owner.text) else ()


def named_target(text: str, usual: str = "__invoke") -> Target:
    """Return the method that `App\\Pets@show` or `App\\Pets::show` names."""
    owner, *method = re.split(r"@|::", text.strip("\\"), maxsplit=1)
    return Target.named(owner).then(method[0] if method else usual)


def first_parameter_types(method: Expression) -> list[str]:
    """Return the short names of the classes that a method's first parameter takes."""
    declared = re.search(r"function\s*\w*\s*\(\s*\??([\w\\| ]+)\s\$", method.source)
    return re.findall(r"([A-Z]\w*)(?![\w\\])", declared[1]) if declared else []


def event_name(expression: Expression) -> str:
    """Return the name that an event or a message is dispatched by: its class's, a constant's or a string."""
    if named := class_in(expression):
        return named.name
    return expression.dotted if expression.form == "member" else expression.text
