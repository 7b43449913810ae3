"""Choosing which of a data file's keys are symbols: few enough that data does not swamp the index."""

from palace_core.languages.data.keys import Key, top_keys
from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import Definition
from palace_core.syntax.outline.lines import Lines

_LARGEST = 500_000  # characters
_MOST_KEYS = 250
_MOST_ONE_LINERS = 80  # under one key; more are a table of data, such as translations
_LEVELS = 3  # of which the last has only keys that span several lines


def extract(language: Language, text: str) -> list[Definition]:
    found: list[Definition] = []
    groups = [top_keys(language.name, Lines(language, text))] if len(text) <= _LARGEST else []
    for level in range(1, _LEVELS + 1):
        taken: list[Key] = []
        for group in sorted(groups, key=len):
            blocks = [key for key in group if key.definition.line_end > key.definition.line_start]
            wanted = blocks if level == _LEVELS or len(group) - len(blocks) > _MOST_ONE_LINERS else group
            if len(found) + len(taken) + len(wanted) <= _MOST_KEYS:
                taken += wanted
        found += [key.definition for key in taken]
        groups = [key.children() for key in taken] if level < _LEVELS else []
    return sorted(found, key=lambda definition: definition.line_start)


def keys_named(language: Language, text: str, name: str) -> list[Definition]:
    """The keys with a qualified name, at any depth and whether or not `extract` lists them."""
    found, keys = [], top_keys(language.name, Lines(language, text))
    while keys:
        found += [key.definition for key in keys if key.definition.qualified == name]
        above = [key for key in keys if name.startswith(f"{key.definition.qualified}.")]
        keys = [child for key in above for child in key.children()]
    return found
