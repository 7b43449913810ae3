"""What changed across a range of commits."""

import os
from pathlib import Path
from typing import NamedTuple

from palace_core.errors import InputError
from palace_core.git.checkouts import checkout_of, common_folder
from palace_core.git.process import GitError, run


class Touched(NamedTuple):
    """A file that a range of history changed. A rename is a deletion and an addition."""

    path: str
    status: str  # added, modified or deleted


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
