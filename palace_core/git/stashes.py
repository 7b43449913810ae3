"""What git's stashes hold."""

from collections.abc import Sequence
from pathlib import Path

from palace_core.git.process import GitError, run

_LATEST = 20


def stashed_untracked(root: Path, paths: Sequence[str]) -> bool:
    """Whether a recent stash has any of these files or folders among its untracked and ignored files."""
    try:
        stashes = run(
            root, "rev-list", "--walk-reflogs", "--parents", f"--max-count={_LATEST}", "refs/stash", "--"
        )
        # A stash's third parent holds them.
        trees = [commit for line in stashes.decode().splitlines() for commit in line.split()[3:]]
        return any(run(root, "ls-tree", tree, "--", *paths) for tree in trees)
    except GitError:
        return False
