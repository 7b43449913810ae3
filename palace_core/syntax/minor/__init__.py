"""Telling a minor change of code from one that may change behaviour.

Each kind of minor change is erased from both texts. If what is left is the same code, the change was minor.
A rule erases only what it is sure of, so a doubtful change is never minor.
"""

from collections.abc import Collection

from palace_core.syntax.fingerprint import fingerprint
from palace_core.syntax.minor.kinds import KINDS, MESSAGES, Surroundings


def minor_kinds(language: str, old: str, new: str, path: str, file: str, whole: bool) -> tuple[str, ...]:
    """Return the kinds of minor change from `old` to `new`. Empty if any part of the change is not minor.

    `file` is the text that `new` stands in. Without `whole`, the two may be only a part of a statement.
    """
    around = Surroundings(path, file, new)

    def agree_without(kinds: Collection[str]) -> bool:
        before, after = (_without(language, text, kinds, around) for text in (old, new))
        return bool(before and after) and fingerprint(language, before) == fingerprint(language, after)

    needed = list(KINDS) if whole else [MESSAGES]
    if not agree_without(needed):
        return ()
    for kind in KINDS:
        fewer = [other for other in needed if other != kind]
        if fewer != needed and agree_without(fewer):
            needed = fewer
    return tuple(needed)


def _without(language: str, snippet: str, kinds: Collection[str], around: Surroundings) -> str:
    """Return the snippet with these kinds of minor detail erased, or "" if it cannot be parsed."""
    if language == "python":
        from palace_core.syntax.minor import python

        return python.without(snippet, kinds, around)
    from palace_core.syntax.minor import tree  # only here, as it loads tree-sitter

    return tree.without(language, snippet, kinds, around)
