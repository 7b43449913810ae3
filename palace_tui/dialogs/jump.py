"""Jumping to any file or symbol by a few of its letters."""

import heapq
import re
from collections.abc import Callable
from functools import cache

from palace_core import Palace
from palace_core.location import Location
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.styling.phrases import GAP, named, place

_MOST = 40  # of files, and of symbols


def jump_picker(palace: Palace, chosen: Callable[[Location], object]) -> Picker:
    @cache
    def paths() -> list[str]:
        return [file.path for file in palace.files(refresh=False)]

    def choices(typed: str) -> list[Choice]:
        name, line = re.findall(r"^(.*?)(?::(\d{0,9}))?$", typed.replace(" ", ""))[0]
        files = ((closeness(name, path, "/"), path) for path in paths())
        found = []
        for symbol in palace.symbols(name, limit=_MOST, refresh=False) if name and not line else ():
            location = Location.at(symbol.path, symbol.line_start, symbol=symbol.qualified)
            label = [*named(symbol.qualified), GAP, *place(symbol.path, style="muted")]
            # Symbols with exactly this name keep the core's order, which puts source before tests.
            is_exact = name.lower() in (symbol.name.lower(), symbol.qualified.lower())
            if rank := (0, 0, 0) if is_exact else closeness(name, symbol.qualified, "."):
                found.append((rank, Choice(location, label, [(symbol.kind, "faint")])))
        for rank, path in heapq.nsmallest(_MOST, ((rank, path) for rank, path in files if rank)):
            number = int(line or 0)
            found.append((rank, Choice(Location.at(path, number), place(path, number), [("file", "faint")])))
        return [choice for _, choice in sorted(found, key=lambda pair: pair[0])]

    placeholder = "Letters of a file or a symbol, such as rulEng or views.py:40"
    return Picker("Go to", choices, chosen, placeholder=placeholder, marks=letters_in)


def closeness(typed: str, text: str, separator: str) -> tuple[int, int, int] | None:
    """Return a sort key, lowest for the best match. None unless `text` has the typed letters in order.

    A match in fewer pieces comes first, then one at the start of the last part of a path or a dotted name.
    """
    last = text.rpartition(separator)[2]
    if not typed:
        return 0, text.count(separator), 0
    if not (pieces := letters_in(typed, text)):
        return None
    inside = letters_in(typed, last)
    counts = [len(spans) + bool(spans[0][0]) for spans in (inside, pieces) if spans]
    return min(counts), not inside, len(last.partition(".")[0] if inside else text)


def letters_in(typed: str, text: str) -> list[tuple[int, int]]:
    """Return the spans of `text` that spell `typed` in order, each as long as it can be.

    None if it cannot be spelt.
    """
    rest, text = typed.replace(" ", "").lower(), text.lower()
    spans: list[tuple[int, int]] = []
    at = 0
    if not _has_letters(text, rest):
        return []
    while rest:
        for length in range(len(rest), 0, -1):
            start = text.find(rest[:length], at)
            if start >= 0 and _has_letters(text[start + length :], rest[length:]):
                break
        at, rest = start + length, rest[length:]
        spans.append((start, at))
    return spans


def _has_letters(text: str, letters: str) -> bool:
    remaining = iter(text)
    return all(letter in remaining for letter in letters)
