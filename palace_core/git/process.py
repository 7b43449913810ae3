"""Running git without running anything that the repository configures."""

import errno
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from palace_core.errors import PalaceError
from palace_core.programs import find_program

if TYPE_CHECKING:
    import subprocess

_INHERITED = (
    # A git hook that calls us sets these for its own repository, which may not be the one asked about.
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"),
    # These change how git reads our arguments, or what it prints and where.
    *(f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
    *(f"GIT_REDIRECT_{stream}" for stream in ("STDIN", "STDOUT", "STDERR")),
    *("GIT_CONFIG", "GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF"),
)
# No locks, no network, and messages in English, by which their causes are told apart.
_SETTINGS = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "LANGUAGE": "en",
}
# No hook, monitor or signature checker runs, and paths are printed as they are.
_CONFIG = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "log.showSignature=false",
    "core.quotepath=off",
)


class GitError(PalaceError):
    """Git is missing, or refused. `complaint` is what it wrote to standard error, from its first error on."""

    def __init__(self, message: str, complaint: str = "") -> None:
        super().__init__(message)
        self.complaint = complaint


def git_program() -> str:
    """Return the path of git. Raises `FileNotFoundError`."""
    if program := find_program("git"):
        return program
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))


def start(root: Path, *args: str, index_file: str | None = None) -> "subprocess.Popen[bytes]":
    """Start a git process and return it, so that the caller can work until it calls `finish`."""
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    if index_file:
        environment["GIT_INDEX_FILE"] = index_file
    try:
        return subprocess.Popen(
            [git_program(), "-C", str(root), *_as_options(_CONFIG), *args],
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
        # Warnings, hints and traces also come when git has merely found nothing.
        failure = re.search(r"(?ms)^(fatal|error|usage|BUG): .*", errors.decode(errors="replace"))
        complaint = failure[0].strip() if failure else "it was killed" if process.returncode < 0 else ""
        lines = complaint.split("\n")
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0]).removeprefix("fatal: ")
        raise GitError(f"git: {cause or f'exit code {process.returncode}'}", complaint)
    return output


def run(root: Path, *args: str, stdin: bytes = b"") -> bytes:
    """Run a git command in `root` and return its standard output. Raises `GitError`."""
    return finish(start(root, *args), stdin)


def run_on_working_tree(root: Path, *args: str) -> bytes:
    """Run a git command that reads working files, such as `diff` or `blame`, and return its output.

    Git would pass those files through the repository's filters, and write what it learnt to its index in
    spite of GIT_OPTIONAL_LOCKS. So the filters are turned off, and git gets a copy of the index.
    """
    import shutil
    import tempfile

    names = fields(run(root, "config", "--list", "--name-only", "-z"))
    filters = sorted({name.rpartition(".")[0] for name in names if name.startswith("filter.")})
    if any("=" in name for name in filters):
        raise GitError("git: a filter with = in its name cannot be turned off")
    config = [
        f"{name}.{off}" for name in filters for off in ("clean=", "smudge=", "process=", "required=false")
    ]
    config += ["diff.autoRefreshIndex=true", "core.splitIndex=false"]
    index = root / os.fsdecode(run(root, "rev-parse", "--git-path", "index")).removesuffix("\n")
    with tempfile.TemporaryDirectory() as folder:
        copy = os.path.join(folder, "index")
        if index.is_file():
            shutil.copy2(index, copy)  # with its time, by which git knows which entries to distrust
        return finish(start(root, *_as_options(config), *args, index_file=copy))


def _as_options(config: Iterable[str]) -> list[str]:
    return [word for setting in config for word in ("-c", setting)]


def matching(root: Path, *args: str, stdin: bytes = b"") -> bytes:
    """Run git and return its output, or b"" if it fails silently, as `git grep` does on no match."""
    try:
        return run(root, *args, stdin=stdin)
    except GitError as error:
        if error.complaint or error.__cause__:
            raise
        return b""


def fields(output: bytes) -> list[str]:
    """The items of a list that git printed with `-z`."""
    return os.fsdecode(output).split("\0")[:-1]
