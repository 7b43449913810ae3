"""Listing a repository's checkouts, from git's own files."""

import contextlib
import os
from pathlib import Path

from palace_core.git.checkouts import checkout_of, common_folder, main_checkout


def worktrees(root: Path) -> tuple[Path, ...]:
    """The folder that matches `root` in each checkout of its repository, with `root` itself first."""
    checkout, common = checkout_of(root), common_folder(root)
    found = [root, main_checkout(root)]
    if checkout and common:
        for pointer in sorted(common.glob("worktrees/*/gitdir")):
            with contextlib.suppress(OSError, ValueError):
                marker = os.fsdecode(pointer.read_bytes()).strip() if pointer.is_file() else ""
                other = Path(os.path.realpath(pointer.parent / marker)).parent
                if common_folder(other) == common and checkout_of(other) == other:
                    found.append(other / root.relative_to(checkout))
    return tuple(dict.fromkeys(folder for folder in found if folder and folder.is_dir()))
