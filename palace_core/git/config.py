"""The user's git settings."""

from pathlib import Path

from palace_core.git.process import GitError, run


def user_name(root: Path) -> str:
    """Git's `user.name`, or an empty string."""
    try:
        return run(root, "config", "user.name").decode(errors="replace").strip()
    except GitError:
        return ""
