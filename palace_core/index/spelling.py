"""The one place where a path from outside takes the spelling that the index has."""

import os
import sys
from pathlib import Path

from palace_core.index.reader import Reader
from palace_core.paths import composed, folded, relative_path, spelling_on_disk


def indexed_path(reader: Reader, root: Path, given: str, *, may_be_name: bool = False) -> str:
    """Return a path relative to the root, and spelt as in the index. The file need not exist.

    With `may_be_name`, a bare word keeps its case: the class `Billing` is not the folder `billing`.
    """
    path = relative_path(root, given)
    if not path or reader.file(path) or reader.has_folder(path):
        return path
    if may_be_name and not any(sign in given for sign in "/\\."):
        return path
    path = spelling_on_disk(root, path)
    if reader.file(path) or reader.has_folder(path) or not os.path.lexists(root / path):
        return path
    # The index follows git, which keeps a name after its case has changed on disk, and composes it on macOS.
    key, depth = folded(path), path.count("/") + 1
    for known in reader.paths_like(_pattern(path)):
        known = "/".join(known.split("/")[:depth])
        if folded(known) == key and _is_same_file(root / known, root / path):
            return known
    return composed(path) if sys.platform == "darwin" else path


def _pattern(path: str) -> str:
    """Return a pattern for LIKE that fits every spelling of the path, and of the paths below it."""
    return "".join(letter if letter.isascii() else "%" for letter in folded(path))[:1000] + "%"


def _is_same_file(first: Path, second: Path) -> bool:
    try:
        return os.path.samestat(os.lstat(first), os.lstat(second))
    except OSError:
        return False
