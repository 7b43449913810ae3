"""Which files git lists, tracks and ignores."""

from collections.abc import Callable
from pathlib import Path

from palace_core.git.checkouts import checkout_of
from palace_core.git.process import GitError, finish, run, start

_LIST = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")


def start_ls_files(root: Path) -> Callable[[], bytes | None]:
    """Start listing the tracked and the unignored files.

    The function that this returns waits for their NUL-terminated paths. It gives None without git, or
    where git refuses the folder, as it does one that belongs to someone else.
    """
    try:
        process = start(root, *_LIST) if checkout_of(root) else None
    except GitError:
        process = None

    def wait() -> bytes | None:
        try:
            return finish(process) if process else None
        except GitError:
            return None

    return wait


def lists(folder: Path, name: str) -> bool:
    """Whether a file of this folder is tracked or unignored. Raises `GitError`."""
    return bool(run(folder, *_LIST, "--", f":(literal){name}"))


def is_tracked(root: Path, *paths: str) -> bool:
    """Whether any of the paths is tracked."""
    try:
        return bool(run(root, "ls-files", "--", *(f":(literal){path}" for path in paths)))
    except GitError:
        return False


def is_ignored(root: Path, path: str) -> bool:
    try:
        return bool(run(root, "check-ignore", "--", path))
    except GitError:  # which is also how git says no
        return False


def ignore_rule(checkout: Path, file: Path) -> str | None:
    """The rule that ignores a file, as `source:line: pattern`."""
    try:
        rule = run(checkout, "check-ignore", "-v", "--", str(file)).partition(b"\t")[0]
        source, line, pattern = rule.decode(errors="replace").split(":", 2)
    except (GitError, ValueError):
        return None
    return f"{source}:{line}: {pattern}"
