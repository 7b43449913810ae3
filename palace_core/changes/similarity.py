"""How alike two texts are, judged by the words that they share."""

import re
from collections import Counter

words_in = re.compile(r"\w+").findall

_COMMENTS = re.compile(r'^[ \t]*(?://.*|#\s.*|/\*(?s:.*?)\*/|"""(?s:.*?)""")', re.MULTILINE)
_NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")


def likeness(first: str, second: str) -> float:
    """Returns the share of their words that two texts have in common, from 0 to 1."""
    return overlap(Counter(words_in(first)), Counter(words_in(second))) or float(first == second)


def overlap(first: Counter[str], second: Counter[str]) -> float:
    """Return the share of words, from 0 to 1, that two counts of words have in common."""
    total = first.total() + second.total()
    return 2 * (first & second).total() / total if total else 0.0


def name_likeness(first: str, second: str) -> float:
    """Returns the share of their parts that two names have in common: 0.5 for `getUser` and `load_user`."""
    first_parts, second_parts = (
        Counter({part.lower() for part in _NAME_PARTS.findall(name)}) for name in (first, second)
    )
    return overlap(first_parts, second_parts)


def code_words(text: str, own_name: str) -> list[str]:
    """Returns a definition's words in order, without comments or its name, which a rename changes."""
    return [word for word in words_in(_COMMENTS.sub("", text)) if word != own_name]


def longest_words(text: str) -> list[str]:
    """Returns the ten longest distinct words of a text, which are usually its most distinctive."""
    return sorted(dict.fromkeys(words_in(text)), key=len)[-10:]
