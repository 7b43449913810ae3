"""The branches and commits that can be chosen for a review."""

from pathlib import Path

from palace_core.git.branches import default_branch, unmerged_branches
from palace_core.git.log import touching
from palace_core.git.process import GitError
from palace_core.learning import Commit
from palace_core.review.records import NamedRange


def named_ranges(root: Path, limit: int) -> tuple[NamedRange, ...]:
    """Return up to `limit` branches and as many commits, newest first. There are none without git."""
    try:
        default = default_branch(root)
        base = (default.refs[0] if default.refs else default.name) if default else "HEAD"
        branches = unmerged_branches(root, base, limit)
        commits = [entry.commit for entry in touching(root, ["."], limit) if len(entry.parents) < 2]
    except GitError:
        return ()
    base = base.removeprefix("refs/heads/").removeprefix("refs/remotes/")
    return (
        *(_named("branch", name, f"{base}...{name}", tip) for name, tip in branches.items()),
        *(_named("commit", commit.id[:7], f"{commit.id[:12]}^!", commit) for commit in commits),
    )


def _named(kind: str, name: str, range: str, commit: Commit) -> NamedRange:
    return NamedRange(kind, name, range, commit.subject, commit.author, commit.date)
