"""Which of a repository's checkouts an agent is in."""

import os
from collections.abc import Sequence
from pathlib import Path

from palace_core import Palace
from palace_core.agents import state
from palace_core.files import PALACE


def checkout_at(worktrees: Sequence[Path], path: str) -> Path | None:
    """Return the worktree whose checkout holds this path; the innermost, if they are nested."""
    real = Path(os.path.realpath(path))
    holding = {top: root for root in worktrees if real.is_relative_to(top := _top(root))}
    return holding[max(holding)] if holding else None


def mark_used(root: Path) -> None:
    """Record outside the checkout that it was used, in case it is read-only or gets cleaned."""
    state.save({"used": True}, "used", root)


def is_used(palace: Palace) -> bool:
    """Whether Mind Palace has ever been used in this repository."""
    return any(os.path.lexists(root / PALACE) or state.load("used", root) for root in palace.worktrees())


def _top(root: Path) -> Path:
    """Return the top folder of the checkout, of which a workspace may be a subfolder."""
    return next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), root)
