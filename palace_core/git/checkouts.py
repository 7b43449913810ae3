"""Checkouts and worktrees, read from git's own files so that no process is needed."""

import os
from pathlib import Path


def checkout_of(root: Path) -> Path | None:
    """The nearest folder, from `root` upward, that holds `.git`."""
    return next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), None)


def is_worktree(checkout: Path) -> bool:
    """Whether this checkout is an extra one, made by `git worktree add`."""
    own = _own_folder(checkout)
    return own is not None and os.path.isfile(own / "commondir")


def common_folder(root: Path) -> Path | None:
    """The git folder that all worktrees of this repository share."""
    checkout = checkout_of(root)
    own = _own_folder(checkout) if checkout else None
    if checkout is None or own is None:
        return None
    common = _pointer(own / "commondir")
    if common is None:
        return own
    # Git registers a worktree in both directions. A `.git` file alone could name anybody's repository.
    registered = _pointer(own / "gitdir") == Path(os.path.realpath(checkout / ".git"))
    return common if registered and own.parent.parent == common else None


def main_checkout(root: Path) -> Path | None:
    """The folder that matches `root` in the repository's main checkout; None if bare or without git."""
    checkout, common = checkout_of(root), common_folder(root)
    if checkout is None or common is None:
        return None
    if not is_worktree(checkout):
        return root
    return common.parent / root.relative_to(checkout) if common.name == ".git" else None


def _own_folder(checkout: Path) -> Path | None:
    marker = checkout / ".git"
    folder = marker if os.path.isdir(marker) else _pointer(marker, "gitdir:")
    return folder if folder and os.path.isfile(folder / "HEAD") else None


def _pointer(file: Path, prefix: str = "") -> Path | None:
    """The path that one of git's one-line files names."""
    try:
        if not file.is_file():
            return None
        with open(file, "rb") as stream:
            line = os.fsdecode(stream.readline(4096)).strip()
        return Path(os.path.realpath(file.parent / line.removeprefix(prefix).strip()))
    except (OSError, ValueError):
        return None
