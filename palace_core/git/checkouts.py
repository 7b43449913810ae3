"""Checkouts and worktrees, read from git's own files so that no process is needed."""

import contextlib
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
    marker = _pointer(own / "gitdir")
    registered = marker == Path(os.path.realpath(checkout / ".git"))
    moved = not registered and marker is not None and _has_left(marker, own)
    return common if (registered or moved) and own.parent.parent == common else None


def lost_main_checkout(root: Path) -> Path | None:
    """Return the old path of `root` in the main checkout, if this worktree has lost its repository."""
    checkout = checkout_of(root)
    named = _pointer(checkout / ".git", "gitdir:") if checkout else None
    if checkout and named and named.parent.name == "worktrees" and _own_folder(checkout) is None:
        common = named.parent.parent
        return (common.parent if common.name == ".git" else common) / root.relative_to(checkout)
    return None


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
    if folder and len(folder.parts) > 3 and folder.parent.name == "worktrees" and not os.path.lexists(folder):
        folder = _moved_own_folder(checkout, folder)
    return folder if folder and os.path.isfile(folder / "HEAD") else None


def _has_left(marker: Path, own: Path) -> bool:
    """Whether the `.git` file at a worktree's registered place is gone, or points somewhere else."""
    named = _pointer(marker, "gitdir:")
    return named is None or named.name != own.name


def _moved_own_folder(checkout: Path, named: Path) -> Path | None:
    """Find a worktree's git folder after the main checkout was renamed, or moved with the worktree."""
    old_main, tail = named.parents[2], named.relative_to(named.parents[2])
    places = list(checkout.parents)
    for parent in dict.fromkeys((old_main.parent, checkout.parent)):
        with contextlib.suppress(OSError):
            places += sorted(parent.iterdir())
    for main in places:
        marker = _pointer(main / tail / "gitdir")
        went_along = (
            marker
            and not os.path.lexists(marker)
            and _is_placed_alike((marker.parent, old_main), (checkout, main))
        )
        if went_along or marker == checkout / ".git":
            return main / tail
    return None


def _is_placed_alike(old: tuple[Path, Path], new: tuple[Path, Path]) -> bool:
    """Whether the same relative path leads from the second folder of each pair to the first."""
    try:
        return os.path.relpath(*old) == os.path.relpath(*new)
    except ValueError:  # they are on different drives
        return False


def _pointer(file: Path, prefix: str = "") -> Path | None:
    """Return the path written in one of git's one-line files, or None if the file cannot be read."""
    try:
        if not file.is_file():
            return None
        with open(file, "rb") as stream:
            line = os.fsdecode(stream.readline(4096)).strip()
        return Path(os.path.realpath(file.parent / line.removeprefix(prefix).strip()))
    except (OSError, ValueError):
        return None
