"""Asking git about a repository without running anything that the repository configures."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from palace_core.errors import InputError, PalaceError

if TYPE_CHECKING:
    import subprocess

# A git hook that calls us sets these for its own repository, which may not be the one asked about.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(PalaceError):
    """Git is missing, or refused."""


class Touched(NamedTuple):
    """A file that a range of history changed. A rename is a deletion and an addition."""

    path: str
    status: str  # added, modified or deleted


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


def diff(root: Path, diff_range: str, *options: str) -> bytes:
    """`git diff` over a range that a user gave, limited to the root and relative to it."""
    diff_range = diff_range.strip()
    if not diff_range or diff_range.startswith("-") or not diff_range.isprintable():
        raise InputError(f"{diff_range!r} is not a range of commits. Give one such as HEAD~1 or main...HEAD.")
    if checkout_of(root) is None:
        raise InputError(f"A diff needs git history, and {root} is in no git repository.")
    plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--ignore-submodules")
    try:
        return run(root, *_without_filters(root), "diff", "--relative", *plain, *options, diff_range, "--")
    except GitError as error:
        common = common_folder(root)
        advice = "Check the range with git log."
        if common and os.path.exists(common / "shallow"):  # as most CI checkouts are
            advice = "This clone is shallow: run `git fetch --unshallow`, or check the range."
        raise InputError(f"Cannot diff {diff_range!r} ({error}). {advice}") from error


def _without_filters(root: Path) -> list[str]:
    """Options that turn off the clean filters which a diff against the work tree would run."""
    names = run(root, "config", "--list", "--name-only", "-z").decode(errors="replace").split("\0")
    drivers = {name.rpartition(".")[0] for name in names if name.startswith("filter.")}
    if any("=" in driver for driver in drivers):
        raise GitError("git: a filter with = in its name cannot be turned off")
    settings = ("clean=", "process=", "required=false")
    return [word for driver in sorted(drivers) for off in settings for word in ("-c", f"{driver}.{off}")]


def changed_files(root: Path, diff_range: str) -> list[Touched]:
    """The files that differ across `diff_range`, by path."""
    fields = [os.fsdecode(field) for field in diff(root, diff_range, "--name-status", "-z").split(b"\0")]
    statuses = {"A": "added", "D": "deleted"}
    pairs = zip(fields[::2], fields[1::2], strict=False)
    return sorted(Touched(path, statuses.get(letter, "modified")) for letter, path in pairs)


def checkout_of(root: Path) -> Path | None:
    """The nearest folder, from `root` upward, that holds `.git`."""
    return next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), None)


def is_worktree(checkout: Path) -> bool:
    """Whether this checkout is an extra one, made by `git worktree add`."""
    own = _own_folder(checkout)
    return own is not None and os.path.isfile(own / "commondir")


def common_folder(root: Path) -> Path | None:
    """The git folder that all worktrees of this repository share."""
    checkout = checkout_of(root)
    own = _own_folder(checkout) if checkout else None
    if checkout is None or own is None:
        return None
    common = _pointer(own / "commondir")
    if common is None:
        return own
    # Git registers a worktree in both directions. A `.git` file alone could name anybody's repository.
    registered = _pointer(own / "gitdir") == Path(os.path.realpath(checkout / ".git"))
    return common if registered and own.parent.parent == common else None


def main_checkout(root: Path) -> Path | None:
    """The folder that matches `root` in the repository's main checkout; None if bare or without git."""
    checkout, common = checkout_of(root), common_folder(root)
    if checkout is None or common is None:
        return None
    if not is_worktree(checkout):
        return root
    return common.parent / root.relative_to(checkout) if common.name == ".git" else None


def _own_folder(checkout: Path) -> Path | None:
    marker = checkout / ".git"
    folder = marker if os.path.isdir(marker) else _pointer(marker, "gitdir:")
    return folder if folder and os.path.isfile(folder / "HEAD") else None


def _pointer(file: Path, prefix: str = "") -> Path | None:
    """The path that one of git's one-line files names."""
    try:
        if not file.is_file():
            return None
        with open(file, "rb") as stream:
            line = os.fsdecode(stream.readline(4096)).strip()
        return Path(os.path.realpath(file.parent / line.removeprefix(prefix).strip()))
    except (OSError, ValueError):
        return None
