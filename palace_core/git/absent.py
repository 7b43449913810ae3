"""Files that the repository has and this checkout does not: in a sparse checkout, or in a submodule."""

import os
from pathlib import Path

from palace_core.git.checkouts import checkout_of
from palace_core.git.process import GitError, fields, run

SPARSE = "it is outside this sparse checkout"
IN_SUBMODULE = "its submodule is not checked out"

_SKIPPED = "S"  # how `git ls-files -t` marks a file that is left out of the working tree
_SUBMODULE_MODE = "160000"


def why_absent(root: Path, path: str) -> str | None:
    """Return why a path is not on disk (submodule, sparse checkout), or None if it is simply gone."""
    wanted = root / path
    missing = next(place for place in (wanted, *wanted.parents) if _is_filled(place.parent))
    for tag, mode, entry in _entries(missing.parent, missing.name):
        if mode == _SUBMODULE_MODE and wanted.is_relative_to(entry):
            return IN_SUBMODULE
        if tag == _SKIPPED and entry.is_relative_to(wanted):
            return SPARSE
    return None


def left_out(root: Path, folder: str) -> list[str]:
    """The files of a folder that a sparse checkout leaves out."""
    skipped = [entry for tag, _, entry in _entries(root, folder) if tag == _SKIPPED]
    return [entry.relative_to(root).as_posix() for entry in skipped if not os.path.lexists(entry)]


def _is_filled(folder: Path) -> bool:
    """Whether a folder exists and is not empty. Git leaves an empty one for a missing submodule."""
    try:
        return bool(os.listdir(folder))
    except OSError:
        return folder == folder.parent


def _entries(folder: Path, name: str) -> list[tuple[str, str, Path]]:
    """Return the tag, mode and path of each entry of git's index at or under `name`."""
    command = ("--literal-pathspecs", "ls-files", "-z", "-t", "--stage", "--", name)
    try:
        listed = fields(run(folder, *command)) if checkout_of(folder) else []
    except GitError:
        return []
    split = (entry.partition("\t") for entry in listed)
    return [(facts[0], facts.split()[1], folder / path) for facts, _, path in split]
