"""A tool's arguments: their schema, and the check of a call against it.

Models slip, so what can only mean one thing is taken: `"5"` for 5, one string for a list of one, null for
nothing. Anything else is refused with what to send instead, because an ignored filter gives a wrong answer.
"""

import contextlib
import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from palace_core.errors import InputError
from palace_core.text import did_you_mean, shorten, storable

_WANTED = {
    "string": "text",
    "integer": "a whole number of 1 or more",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list of strings",
}
_LARGEST = 10**9


class Argument(NamedTuple):
    name: str
    type: Literal["string", "integer", "number", "boolean", "array"]
    description: str = ""
    required: bool = False
    choices: tuple[str, ...] = ()
    takes_several: bool = False  # a list of strings is taken too, as one on each line


def schema_of(arguments: Sequence[Argument]) -> dict[str, Any]:
    def described(argument: Argument) -> dict[str, Any]:
        fields = {
            "type": argument.type,
            "items": {"type": "string"} if argument.type == "array" else None,
            "enum": list(argument.choices),
            "description": argument.description,
        }
        return {key: value for key, value in fields.items() if value}

    schema = {"type": "object", "properties": {argument.name: described(argument) for argument in arguments}}
    required = [argument.name for argument in arguments if argument.required]
    return {**schema, "required": required} if required else schema


def checked(tool: str, arguments: Sequence[Argument], given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the arguments that were given, each with its proper type."""
    known = {argument.name: argument for argument in arguments}
    usage = f"It takes {', '.join(known) or 'no arguments'}."
    for name in given:
        if name not in known:
            near = did_you_mean(name[:60], known)
            raise InputError(f"{tool} has no argument {shorten(name, 60)!r}.{near} {usage}")
    for argument in arguments:
        if argument.required and given.get(argument.name) is None:
            raise InputError(f"{tool} needs the argument {argument.name!r}. {usage}")
    return {name: _typed(known[name], value) for name, value in given.items() if value is not None}


def _typed(argument: Argument, given: Any) -> Any:
    value = given
    if isinstance(given, str) and argument.type != "string":
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(given)
    number = type(value) in (int, float) and abs(value) < _LARGEST
    match argument.type:
        case "string" if argument.choices:
            if isinstance(value, str) and value.strip().lower() in argument.choices:
                return value.strip().lower()
        case "string" if isinstance(value, str) or type(value) is int:
            return storable(str(value))
        case "string" if argument.takes_several and _is_strings(value):
            return storable("\n".join(value))
        case "integer" if number and value >= 1 and value == int(value):
            return int(value)
        case "number" if number:
            return float(value)
        case "boolean" if isinstance(value, bool):
            return value
        case "array" if _is_strings(value):
            return [storable(item) for item in value]
        case "array" if isinstance(given, str):
            return [storable(given)] if given.strip() else []
    wanted = f"one of {', '.join(argument.choices)}" if argument.choices else _WANTED[argument.type]
    raise InputError(f"{argument.name} cannot be {shorten(json.dumps(given), 60)}. Give {wanted}.")


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
