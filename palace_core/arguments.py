"""Checks of what callers pass to `Palace`, so that a slip is named at once and nothing acts on it."""

import os
import threading
from collections.abc import Iterable
from typing import TypeVar

from palace_core.errors import InputError
from palace_core.text import shorten, storable

T = TypeVar("T")


def text(name: str, value: object) -> str:
    """Return an argument as a string, accepting a `Path` too. Raises `InputError` for any other type."""
    plain = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(plain, str):
        raise _refusal(name, value, "a string")
    return plain


def unicode_text(name: str, value: object) -> str:
    """Return an argument as a string that can be encoded, with any lone surrogates replaced."""
    return storable(text(name, value))


def optional_text(name: str, value: object) -> str | None:
    return None if value is None else text(name, value)


def texts(name: str, values: object) -> list[str]:
    """Return an argument as a list of strings; a lone string becomes a list of one. Raises `InputError`."""
    if isinstance(values, str | os.PathLike):
        return [text(name, values)]
    if not isinstance(values, Iterable):
        raise _refusal(name, values, "a list of strings")
    return [text(name, value) for value in values]


def count(name: str, value: object) -> int:
    if not isinstance(value, int) or value < 1:
        raise _refusal(name, value, "a whole number of 1 or more")
    return value


def optional_count(name: str, value: object) -> int | None:
    """Check an optional count, and return it capped at SQLite's largest integer. None stays None."""
    return None if value is None else min(count(name, value), 2**63 - 1)


def choice(name: str, value: object, choices: tuple[T, ...]) -> T:
    for known in choices:
        if value == known:
            return known
    names = ", ".join(map(str, choices))
    raise InputError(f"There is no {name} {shorten(repr(value), 30)}. Use one of {names}.")


def seconds(name: str, value: object) -> float:
    """Check that an argument is a number of seconds, and return it capped at the system's longest wait."""
    if not (isinstance(value, int | float) and value >= 0):
        raise _refusal(name, value, "a number of seconds")
    return min(value, threading.TIMEOUT_MAX)


def _refusal(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"The {name} cannot be {shorten(repr(value), 60)}. Give {wanted}.")
