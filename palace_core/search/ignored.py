"""Explaining an empty answer where the code is in clones that git ignores."""

import contextlib
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from palace_core.git.checkouts import is_worktree
from palace_core.index.reader import Reader
from palace_core.workspace.roles import VENDORED, folder_role

_DEEPEST = 3
_MOST_FOLDERS = 300  # that are looked into
_NAMED = 3


def ignored_clones(root: Path, reader: Reader) -> tuple[str, ...]:
    """Return a warning that names any git-ignored clones near the root, which were not searched."""
    clones = [
        folder
        for folder in islice(_folders(root), _MOST_FOLDERS)
        if os.path.lexists(root / folder / ".git")
        and not (reader.has_folder(folder) or is_worktree(root / folder))
        and len(_entries(root / folder)) > 1
    ]
    if not clones:
        return ()
    names = ", ".join(f"{folder}/" for folder in clones[:_NAMED])
    others = f" and {len(clones) - _NAMED} more" if clones[_NAMED:] else ""
    return (
        f"Git ignores the clones in {names}{others}, so they were not searched. Run palace inside one, "
        "link it with `palace corridor link` and ask with --linked, or take it out of .gitignore.",
    )


def _folders(root: Path) -> Iterator[str]:
    """Yield the folders near the root, shallowest first, without hidden and vendored ones."""
    level = [""]
    for _ in range(_DEEPEST):
        parents, level = level, []
        for parent in parents:
            for entry in _entries(root / parent):
                is_folder = entry.is_dir(follow_symlinks=False) and not entry.name.startswith(".")
                if is_folder and folder_role(entry.name) != VENDORED and entry.name.isprintable():
                    level.append(f"{parent}{entry.name}/")
                    yield parent + entry.name


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return sorted(entries, key=lambda entry: entry.name)
    return []
