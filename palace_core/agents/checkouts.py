"""Which of a repository's checkouts an agent is in."""

import os
from collections.abc import Sequence
from pathlib import Path

from palace_core import Palace
from palace_core.agents import state
from palace_core.errors import WorkspaceError
from palace_core.files import PALACE
from palace_core.frontend import checkout_of
from palace_core.paths import real_path


def checkout_at(worktrees: Sequence[Path], path: str) -> Path | None:
    """Return the worktree whose checkout holds this path; the innermost, if they are nested."""
    real = real_path(path)
    holding = {top: root for root in worktrees if real.is_relative_to(top := checkout_of(root) or root)}
    return holding[max(holding)] if holding else None


def project_at(folder: str) -> Path | None:
    """Return the root of the git repository or `.palace/` workspace that holds a folder, if there is one."""
    try:
        root = Palace.discover(folder).root if folder else None
    except WorkspaceError:
        return None
    marks = (PALACE, ".git/HEAD")
    is_project = root and ((root / ".git").is_file() or any(os.path.lexists(root / mark) for mark in marks))
    return root if is_project else None


def mark_used(root: Path) -> None:
    """Record that Mind Palace was used at `root`. The record is kept outside the checkout."""
    state.save({"used": True}, "used", root)


def is_used(palace: Palace) -> bool:
    """Whether Mind Palace has ever been used in this repository."""
    return any(os.path.lexists(root / PALACE) or state.load("used", root) for root in palace.worktrees())
