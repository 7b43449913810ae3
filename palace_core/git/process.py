"""Running git without running anything that the repository configures."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from palace_core.errors import PalaceError

if TYPE_CHECKING:
    import subprocess

# A git hook that calls us sets these for its own repository, which may not be the one asked about.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(PalaceError):
    """Git is missing, or refused."""


def start(root: Path, *args: str) -> "subprocess.Popen[bytes]":
    """Start git, so that the caller can work until it calls `finish`."""
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
    try:
        return subprocess.Popen(
            ["git", "-C", str(root), "-c", "core.fsmonitor=false", "-c", "core.quotepath=off", *args],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
        )
    except OSError as error:
        raise GitError(f"Cannot run git: {error.strerror}. Install it, or put it on PATH.") from error


def finish(process: "subprocess.Popen[bytes]") -> bytes:
    output, complaint = process.communicate()
    if process.returncode:
        first = complaint.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"git: {first.removeprefix('fatal: ') or f'exit code {process.returncode}'}")
    return output


def run(root: Path, *args: str) -> bytes:
    """What git prints. Raises `GitError`."""
    return finish(start(root, *args))
