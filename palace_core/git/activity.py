"""Which files the latest commits touched."""

import os
from pathlib import Path

from palace_core.git.process import GitError, run


def recent_commits(root: Path, count: int) -> list[list[str]]:
    """The paths of each of the latest commits, newest first and without merges. Empty without git."""
    arguments = "--no-merges", "--no-renames", "--relative", "--name-only", "-z", "--format=%x01%P"
    try:
        log = run(root, "log", f"-{count}", "--no-show-signature", *arguments, "--", ".")
    except GitError:
        return []
    entries = (os.fsdecode(entry).split("\0") for entry in log.split(b"\x01")[1:])
    # A commit with no parent adds every file: it is the first one, or where a shallow clone is cut.
    return [[path.lstrip("\n") for path in paths if path.strip()] for parents, *paths in entries if parents]
