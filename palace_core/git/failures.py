"""Why git could not read the history, and what to do about it."""

import os
import shlex
from pathlib import Path

from palace_core.git.checkouts import checkout_of, common_folder
from palace_core.git.process import GitError

UNSHALLOW = "`git fetch --unshallow`, or in GitHub Actions set `fetch-depth: 0`"


def is_shallow(root: Path) -> bool:
    common = common_folder(root)
    return common is not None and os.path.exists(common / "shallow")


def shallow_commits(root: Path) -> set[str]:
    """The commits at which a shallow clone's history is cut off. Empty for any other clone."""
    try:
        return set(((common_folder(root) or root / ".git") / "shallow").read_text(errors="replace").split())
    except OSError:
        return set()


def explain(root: Path, error: GitError) -> str:
    """Return a message for the user that gives the cause of a git error and the next step."""
    if error.__cause__:  # git did not start, and the message says so
        return str(error)
    if "dubious ownership" in error.complaint:
        folder = shlex.quote(str(checkout_of(root) or root))
        return (
            "Git refuses this folder, because it belongs to another user. "
            f"If you trust it, run `git config --global --add safe.directory {folder}`."
        )
    if "not a git repository" not in error.complaint and partial_packs(root):
        return (
            "This is a partial clone that lacks earlier versions of its files, and nothing is fetched here. "
            "Run `git fetch --refetch --no-filter`, or clone without `--filter`."
        )
    return f"Git failed ({error}). Check the repository with `git status` and `git fsck`."


def partial_packs(root: Path) -> list[str]:
    """Return the names of a partial clone's packs (every fetch adds one). Empty for any other clone."""
    common = common_folder(root)
    return sorted(pack.name for pack in (common / "objects" / "pack").glob("*.promisor")) if common else []
