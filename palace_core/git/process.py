"""Running git without running anything that the repository configures."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from palace_core.errors import PalaceError

if TYPE_CHECKING:
    import subprocess

# A git hook that calls us sets these for its own repository, which may not be the one asked about.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
# No locks, no network, and messages in English, by which their causes are told apart.
_SETTINGS = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "LANGUAGE": "en",
}


class GitError(PalaceError):
    """Git is missing, or refused. `complaint` is all that it wrote to standard error."""

    def __init__(self, message: str, complaint: str = "") -> None:
        super().__init__(message)
        self.complaint = complaint


def start(root: Path, *args: str) -> "subprocess.Popen[bytes]":
    """Start git, so that the caller can work until it calls `finish`."""
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    try:
        return subprocess.Popen(
            ["git", "-C", str(root), "-c", "core.fsmonitor=false", "-c", "core.quotepath=off", *args],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment | _SETTINGS,
        )
    except OSError as error:
        raise GitError(f"Cannot run git: {error.strerror}. Install it, or put it on PATH.") from error


def finish(process: "subprocess.Popen[bytes]", stdin: bytes = b"") -> bytes:
    output, errors = process.communicate(stdin)
    if process.returncode:
        complaint = errors.decode(errors="replace").strip()
        lines = complaint.split("\n")
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0]).removeprefix("fatal: ")
        raise GitError(f"git: {cause or f'exit code {process.returncode}'}", complaint)
    return output


def run(root: Path, *args: str, stdin: bytes = b"") -> bytes:
    """What git prints. Raises `GitError`."""
    return finish(start(root, *args), stdin)


def matching(root: Path, *args: str, stdin: bytes = b"") -> bytes:
    """`run`, for a command that fails without a word when nothing matches, as `git grep` does."""
    try:
        return run(root, *args, stdin=stdin)
    except GitError as error:
        if error.complaint or error.__cause__:
            raise
        return b""


def fields(output: bytes) -> list[str]:
    """The items of a list that git printed with `-z`."""
    return os.fsdecode(output).split("\0")[:-1]
