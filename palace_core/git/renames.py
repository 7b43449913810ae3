"""Finding the earlier paths of a folder that was moved."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from palace_core.git.process import GitError, fields, run

_MOST_MOVES = 10
_RENAMES = ("--find-renames", "--diff-filter=R", "--name-status", "-z")


def earlier_paths(checkout: Path, folder: str) -> Iterator[str]:
    """The paths that a folder had before it was moved, the latest first. A staged move counts."""
    tip = "HEAD"
    try:
        if old := _source(fields(run(checkout, "diff-index", "--cached", *_RENAMES, tip, "--")), folder):
            yield (folder := old)
        for _ in range(_MOST_MOVES):
            commits = run(
                checkout, "--literal-pathspecs", "rev-list", "--topo-order", tip, "--", folder
            ).split()
            if not commits:
                return
            tip = commits[-1].decode()  # the one that brought the folder
            renames = run(checkout, "diff-tree", "-r", "--no-commit-id", *_RENAMES, tip, "--")
            if not (old := _source(fields(renames), folder)):
                return
            yield (folder := old)
    except GitError:
        return


def _source(renames: list[str], folder: str) -> str | None:
    """Return the folder from which these renames moved the most files into `folder`, or None."""
    sources = Counter(
        old.removesuffix(tail)
        for old, new in zip(renames[1::3], renames[2::3], strict=True)
        if new.startswith(f"{folder}/") and old.endswith(tail := new.removeprefix(folder))
    )
    return sources.most_common(1)[0][0] if sources else None
