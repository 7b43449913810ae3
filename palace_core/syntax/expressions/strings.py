"""Working out the text of an expression from the strings, constants and small functions of its file."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import TYPE_CHECKING

from palace_core.syntax.expressions.expression import Expression

if TYPE_CHECKING:
    from tree_sitter import Node

HOLE = "\ufffc"  # stands for a part of a string that is only known at run time

Texts = tuple[str, ...]
Arguments = dict[str, Texts]  # of the function being evaluated, by parameter

_UNKNOWN: Texts = (HOLE,)
_MOST_ALTERNATIVES = 4
_MOST_STEPS = 200  # for one expression, so that strings built from each other cannot take for ever
_DEEPEST = 40
_LONGEST = 20_000  # characters
_OPENING = re.compile(r"""([A-Za-z@$]{0,3})#*("{3}|'{3}|["'`])|:["']?""")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sdvqi]|\{\w*\}")
_JOINING = ("+", ".", "<<")
_ALTERNATING = ("||", "??", "or", "?:")
_FORMATTERS = ("format", "formatted", "sprintf")
_JOINING_PATHS = ("join", "Join", "JoinPath", "urljoin")
_KEEPING_TEXT = ("freeze", "to_string", "to_owned", "into", "toString", "as_str", "strip", "trim", "squish")


def is_known(text: str) -> bool:
    """Whether a text is not empty and has no `HOLE` for an unknown part."""
    return bool(text) and HOLE not in text


def text_of(expression: Expression | None, default: str = "") -> str:
    """Return an expression's string value, or `default` if the expression is None."""
    return expression.text if expression else default


def texts_in(expression: Expression | None) -> list[str]:
    """The known texts of a list's items, or the text of a single string."""
    return [item.text for item in expression.items if is_known(item.text)] if expression else []


class Evaluation:
    """Evaluates one expression."""

    def __init__(self, interpolation_types: frozenset[str]) -> None:
        self._interpolation_types = interpolation_types
        self._steps = self._depth = 0

    def texts(self, expression: Expression | None, arguments: Arguments) -> Texts:
        self._steps += 1
        if expression is None or self._steps > _MOST_STEPS or self._depth > _DEEPEST:
            return _UNKNOWN
        self._depth += 1
        texts = self._by_form(expression, arguments)
        self._depth -= 1
        return texts

    def _by_form(self, expression: Expression, arguments: Arguments) -> Texts:
        if expression.form == "text":
            return self._string(expression, arguments)
        if expression.form == "join":
            return _joined([self.texts(part, arguments) for part in expression.parts])
        if expression.form in ("operation", "choice"):
            return self._operation(expression, arguments)
        if expression.form == "call":
            return self._call(expression, arguments)
        if expression.form == "name" and expression.name in arguments:
            return arguments[expression.name]
        resolved = expression.resolved
        return _UNKNOWN if resolved is expression else self.texts(resolved, arguments)

    def _string(self, string: Expression, arguments: Arguments) -> Texts:
        source, start = string.tree.source, string.node.start_byte
        literals, inserted = [], []
        for node in self._interpolations(string.node):
            braces = int(bool(node.prev_sibling and node.prev_sibling.type == "{"))  # as in `"{$id}"`
            literals.append(source[start : node.start_byte - braces].decode(errors="replace"))
            inserted.append(self.texts(string.tree.wrap(node), arguments))
            start = node.end_byte + braces
        literals.append(source[start : string.node.end_byte].decode(errors="replace"))
        if opening := _OPENING.match(literals[0]):
            literals[0] = literals[0][opening.end() :]
            literals[-1] = literals[-1].rstrip("#").removesuffix(opening[2] or opening[0][1:])
            if not set(opening[1] or "") & set("rR@"):
                literals = [re.sub(r"""\\([\\'"/`])""", r"\1", literal) for literal in literals]
        return _interleaved(literals, inserted)

    def _interpolations(self, string: "Node") -> "Iterator[Node]":
        for child in string.named_children:
            if child.type in self._interpolation_types:
                yield child
            else:
                yield from self._interpolations(child)

    def _operation(self, operation: Expression, arguments: Arguments) -> Texts:
        left, right = operation.receiver, operation.value
        operator = next((child.type for child in operation.node.children if not child.is_named), "")
        if operation.form == "choice" or operator in _ALTERNATING:
            return _either([self.texts(left, arguments), self.texts(right, arguments)])
        if operator in _JOINING:
            return _joined([self.texts(left, arguments), self.texts(right, arguments)])
        if operator == "%" and right:
            return self._formatted(left, right.items, arguments)
        return _UNKNOWN

    def _call(self, call: Expression, arguments: Arguments) -> Texts:
        receiver, given = call.receiver, call.arguments
        if call.name.lower() in _FORMATTERS:
            if receiver and receiver.resolved.form in ("text", "join"):
                return self._formatted(receiver, given, arguments)
            return self._formatted(call.argument(0), given[1:], arguments)
        if call.name in _JOINING_PATHS and len(given) > 1:
            pieces = [tuple(text.strip("/") for text in self.texts(part, arguments)) for part in given[1:]]
            return _interleaved(["", *["/"] * len(pieces), ""], [self.texts(given[0], arguments), *pieces])
        if call.name == "nameof" and given:
            return (given[0].name or HOLE,)
        if call.name in _KEEPING_TEXT:
            return self.texts(receiver, arguments)
        if call.name == "replace" and receiver and len(given) == 2:
            old, new = (self.texts(argument, arguments)[0] for argument in given)
            return tuple(text.replace(old, new, 1) for text in self.texts(receiver, arguments))
        function = call.callee
        if function is None:
            return _UNKNOWN
        parameters = [part.name for part in function.parts if part.name not in ("self", "cls")]
        passed = {name: self.texts(value, arguments) for name, value in zip(parameters, given, strict=False)}
        return _either(self.texts(result, passed) for result in function.results[:_MOST_ALTERNATIVES])

    def _formatted(
        self, template: Expression | None, values: list[Expression], arguments: Arguments
    ) -> Texts:
        text = self.texts(template, arguments)[0]
        literals = _PLACEHOLDER.split(text)
        is_positional = len(values) == len(literals) - 1 and not re.search(r"\{\w+\}", text)
        if is_positional:
            return _interleaved(literals, [self.texts(value, arguments) for value in values])
        return (HOLE.join(literals),)


def _interleaved(literals: list[str], inserted: list[Texts]) -> Texts:
    pieces: list[Texts] = [(literals[0],)]
    for texts, literal in zip(inserted, literals[1:], strict=True):
        pieces += (texts, (literal,))
    return _joined(pieces)


def _joined(pieces: list[Texts]) -> Texts:
    combinations = islice(product(*pieces), _MOST_ALTERNATIVES)
    return tuple(re.sub(f"{HOLE}+", HOLE, "".join(parts)[:_LONGEST]) for parts in combinations)


def _either(alternatives: Iterable[Texts]) -> Texts:
    """Merge alternative texts without duplicates, with a wholly unknown one last, up to a limit."""
    merged = dict.fromkeys(text for texts in alternatives for text in texts)
    return tuple(sorted(merged, key=lambda text: text == HOLE))[:_MOST_ALTERNATIVES] or _UNKNOWN
