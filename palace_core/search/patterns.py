"""What an exact search looks for: literal text or a regular expression, within one line."""

import math
import re
import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from palace_core.errors import InputError
from palace_core.text import shorten

_PATIENCE = 1.0  # seconds that an expression may fall behind `_SLOWEST`
_SLOWEST = 1_000_000  # characters a second
_LARGEST = 50_000  # parts of an expression once its counted repeats are written out, as the library does
_PART = r"\\.|\[\^?\]?(?:\\.|[^\]\\]){0,200}\]|\{(\d+)(?:,\d*)?\}|."
# An expression with one of these can match a line alone, and yet not the same line among its neighbours.
_SEES_NEIGHBOURS = r"\(\?(?:<?[!=]|>|[a-z]*-)|\\[AZzG]|[*+?}]\+"


class Pattern:
    """Raises `InputError` for a regular expression that is invalid, or that turns out to be too slow."""

    def __init__(self, text: str, *, regex: bool = False, ignore_case: bool = False) -> None:
        if "\n" in text:
            raise InputError("An exact search looks inside single lines. Give one line of the text.")
        self.text, self.regex, self.ignore_case = text, regex, ignore_case
        self._compiled = _compile(text, regex, ignore_case)
        self._time_left = _PATIENCE

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each match in some lines of text. A match may be empty, as that of `^` is."""
        found, offset = [], 0
        for line in text.split("\n"):
            found += [(offset + start, offset + end) for start, end in self._find(line)]
            offset += len(line) + 1
        return found

    def matching(self, chunks: Iterable[tuple[int, str]]) -> Iterator[int]:
        """The ids of the chunks, given with their texts, that have a matching line."""
        by_line = self.regex and re.search(_SEES_NEIGHBOURS, self.text)
        for chunk_id, text in chunks:
            if (by_line or self._find(text)) and any(map(self._find, text.split("\n"))):
                yield chunk_id

    def may_be_in(self, raw: bytes) -> bool:
        """Whether a file with these bytes may match. It is a quick check that needs no decoding."""
        if self.regex or not self.text.isascii() or b"\0" in raw[:1000]:  # the last is UTF-16 or UTF-32
            return True
        if self.ignore_case:  # a few other letters, such as the Kelvin sign, fold to ASCII
            return not raw.isascii() or self.text.lower().encode() in raw.lower()
        return self.text.encode() in raw

    def _find(self, text: str) -> list[tuple[int, int]]:
        if not self.regex:
            return [match.span() for match in self._compiled.finditer(text)]
        # The library's timeout counts the CPU time of the process, so a busy machine does not trip it.
        began, allowed = time.thread_time(), self._time_left + (len(text) + 20) / _SLOWEST
        try:
            found = [match.span() for match in self._compiled.finditer(text, timeout=max(allowed, 0.001))]
        except (TimeoutError, MemoryError):
            raise _refusal(self.text, "takes too long. Avoid repeats that can match the same text") from None
        self._time_left = min(_PATIENCE, allowed - (time.thread_time() - began))
        return found


@lru_cache(maxsize=8)
def _compile(text: str, is_regex: bool, ignore_case: bool) -> Any:
    if not is_regex:
        return re.compile(re.escape(text), re.IGNORECASE if ignore_case else 0)
    import regex

    if _size(text) > _LARGEST:
        raise _refusal(text, "is too large. Use smaller counts")
    try:
        return regex.compile(text, regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0))
    except RecursionError:
        raise _refusal(text, "is nested too deeply. Use fewer groups") from None
    except (regex.error, ValueError, KeyError, OverflowError) as error:
        raise _refusal(text, f"is not valid: {error}. Put \\ before a sign that is meant as text") from None


def _size(expression: str) -> float:
    """Estimate a regular expression's size with its repeats written out, so that `a{3}` counts 3."""
    groups, last = [0.0], 0.0
    for part in re.finditer(_PART, expression):
        if part[0] == "(":
            groups.append(0.0)
        elif part[1]:
            times = max(1.0, min(float(part[1]), _LARGEST + 1))
            groups[-1], last = groups[-1] + last * (times - 1), last * times
        else:
            last = groups.pop() if part[0] == ")" and groups[1:] else 1.0
            groups[-1] += last
        if groups[-1] > _LARGEST:
            return math.inf
    return sum(groups)


def _refusal(text: str, why: str) -> InputError:
    return InputError(f"The regular expression `{shorten(text, 60)}` {why}.")
