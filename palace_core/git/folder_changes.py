"""What new commits did to the files of one folder, on any local branch."""

import contextlib
import os
from pathlib import Path

from palace_core.git.objects import available_contents
from palace_core.git.process import GitError, fields, run

_COMMITS_SEARCHED = 2000
_TIPS_KEPT = 200


BlobChange = tuple[str, bytes | None, bytes]
"""The name of a file that a commit added or changed, with its content before and after."""


def branches_stamp(common: Path) -> int:
    """Return a number that changes when a branch or checkout moves to another commit, without running git."""
    heads = ["HEAD", "logs/HEAD", "refs/heads", "reftable/tables.list"]
    heads += [f"worktrees/{name}/{file}" for name in _worktrees(common) for file in heads[:2]]
    stamps = []
    for name in heads:
        with contextlib.suppress(OSError):
            status = os.stat(f"{common}/{name}")
            stamps.append((status.st_mtime_ns, status.st_size, status.st_ino))
    return hash(tuple(stamps))


def changes_since(
    root: Path, common: Path, folder: str, tips: list[str]
) -> tuple[list[BlobChange], list[str]]:
    """Return the changes to a folder's files committed since `tips`, oldest first, and the new tips.

    Only the latest commits are searched. Raises `GitError`.
    """
    heads = ["HEAD", "main-worktree/HEAD", *(f"worktrees/{name}/HEAD" for name in _worktrees(common))]
    options = ("--ignore-missing", "--parents", "--date-order", f"--max-count={_COMMITS_SEARCHED}")
    known = "".join(f"^{tip}\n" for tip in tips).encode()
    listed = run(root, "rev-list", *options, "--branches", *heads, "--stdin", "--", stdin=known)
    commits = [line.split() for line in listed.decode().splitlines()]
    if not commits:
        return [], tips
    parents = {parent for _, *own in commits for parent in own}
    tips = [tip for tip in (*(commit for commit, *_ in commits), *tips) if tip not in parents]
    shown = ("-r", "-z", "--root", "--no-commit-id", "--no-renames", "--diff-filter=AM")
    oldest_first = "".join(f"{commit}\n" for commit, *_ in reversed(commits)).encode()
    entries = fields(run(root, "diff-tree", "--stdin", *shown, "--", folder, stdin=oldest_first))
    changed = [(path, *facts.split()[2:4]) for facts, path in zip(entries[::2], entries[1::2], strict=True)]
    try:
        blobs = available_contents(root, {blob for _, *pair in changed for blob in pair if blob.strip("0")})
    except GitError:
        blobs = {}
    found = [
        (path.rpartition("/")[2], blobs.get(before), blobs[after])
        for path, before, after in changed
        if after in blobs
    ]
    return found, tips[:_TIPS_KEPT]


def _worktrees(common: Path) -> list[str]:
    try:
        return sorted(os.listdir(common / "worktrees"))
    except OSError:
        return []
