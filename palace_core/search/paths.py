"""What a file's path says about it."""

import re
from functools import lru_cache
from typing import NamedTuple

from palace_core.index.reader import Reader
from palace_core.index.terms import key_of, stem, stems_of
from palace_core.workspace.roles import roles_of

_NAMELESS = frozenset({"index", "mod", "__init__", "init", "lib"})  # these take their folder's name
_VERSIONED = re.compile(r"((?:.*/)?)v(\d)/(.*)")


class PathTerms(NamedTuple):
    name: tuple[str, ...]  # the stems of its name
    joined: str  # and that of the whole name
    folders: frozenset[str]
    roles: frozenset[str]


@lru_cache(maxsize=8192)
def path_terms(path: str) -> PathTerms:
    folder, _, file = path.rpartition("/")
    name = file.rpartition(".")[0] or file
    if name.lower() in _NAMELESS and folder:
        name = folder.rpartition("/")[2]
    return PathTerms(tuple(stems_of(name)), stem(key_of(name)), _folder_terms(folder), roles_of(path))


@lru_cache(maxsize=2048)
def _folder_terms(folder: str) -> frozenset[str]:
    if not folder:
        return frozenset()
    parent, _, name = folder.rpartition("/")
    return _folder_terms(parent) | {*stems_of(name), stem(key_of(name))}


def is_superseded(reader: Reader, path: str, query: str) -> bool:
    """Whether a file is in a `v1` that has a later version, or a namesake, beside it and is not asked for."""
    found = _VERSIONED.fullmatch(path)
    if found is None or f"v{found[2]}" in query.lower():
        return False
    parent, version, rest = found.groups()
    later = [f"{parent}v{number}/" for number in range(int(version) + 1, 10)]
    under = "SELECT 1 FROM files WHERE path > ?1 AND path < ?1 || char(1114111) LIMIT 1"
    return reader.file(parent + rest) is not None or any(reader.rows(under, folder) for folder in later)
