"""Pairing what disappeared with what appeared, by the words that they share."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

_CLEAR_LEAD = 0.05


def words_of(text: str, *, without: str = "") -> Counter[str]:
    """The words of a piece of code. `without` is its own name, which a rename changes."""
    words = Counter(re.findall(r"\w+", text))
    del words[without]
    return words


def likeness(one: Counter[str], other: Counter[str]) -> float:
    """From 0 to 1: the share of their words that they have in common."""
    total = one.total() + other.total()
    return 2 * (one & other).total() / total if total else 0.0


def most_alike(scored: Iterable[tuple[float, T]], least: float) -> tuple[float, T] | None:
    """The best candidate, if it reaches `least` and no other is nearly as good."""
    ranked = sorted(scored, key=lambda pair: -pair[0])[:2]
    if not ranked or ranked[0][0] < least or (ranked[1:] and ranked[0][0] - ranked[1][0] < _CLEAR_LEAD):
        return None
    return ranked[0]
