"""The state of git, apart from the commits, that can change its answers. It goes into cache keys."""

import os
from pathlib import Path
from typing import NamedTuple

from palace_core.git.checkouts import checkout_of, common_folder
from palace_core.git.process import GitError, fields, run
from palace_core.paths import stamp

_ANCESTRY_FILES = ("shallow", "info/grafts")
_HISTORY_FILES = (*_ANCESTRY_FILES, "info/attributes")
_HISTORY_SETTINGS = ("diff.", "grep.", "core.attributesfile", "core.usereplacerefs")
_ATTRIBUTES = ".gitattributes"


class GitState(NamedTuple):
    history: object
    """What decides a commit's parents and its diff. It seldom changes, so facts about commits last."""
    checkout: object
    """HEAD, the settings and remotes, and the files that differ from HEAD, staged or not."""


def state_of(root: Path) -> GitState:
    """Return git's state as values that JSON can hold. Where git cannot be used, the state is the reason."""
    from palace_core.git.failures import partial_packs
    from palace_core.git.objects import commit_named, empty_tree
    from palace_core.git.ranges import Range, touched, untracked

    if checkout_of(root) is None:
        return GitState(None, None)
    try:
        settings = fields(run(root, "config", "--list", "-z"))
        replaced = os.fsdecode(run(root, "for-each-ref", "refs/replace/"))
        tracked_attributes = fields(run(root, "ls-files", "-z", "--", f"*{_ATTRIBUTES}"))
        new = untracked(root)
        head = commit_named(root, "HEAD")
        changed = touched(root, Range(head or empty_tree(root), None), renames=True)
    except GitError as error:
        return GitState(None, str(error))
    common = common_folder(root) or root
    attributes = sorted(path for path in (*tracked_attributes, *new) if path.endswith(_ATTRIBUTES))
    history = (
        [setting for setting in settings if setting.startswith(_HISTORY_SETTINGS)],
        replaced,
        [stamp(common / name) for name in _HISTORY_FILES],
        [(path, stamp(root / path)) for path in attributes],
    )
    stamps = [stamp(root / path) for path in (*new, *(file.path for file in changed))]
    return GitState(history, (str(root), head, settings, partial_packs(root), changed, new, stamps))


def head_and_ancestry(root: Path) -> tuple[str | None, object]:
    """Return HEAD's commit, and a value that changes when replace refs, grafts or the mailmap do.

    Without a repository or a first commit, HEAD is None. Raises `GitError`.
    """
    checkout = checkout_of(root)
    if checkout is None:
        return None, None
    ids = run(root, "rev-parse", "--revs-only", "--glob=refs/replace", "HEAD").decode().split()
    head, replaced = (ids[-1], ids[:-1]) if ids else (None, [])
    files = [(common_folder(root) or root) / name for name in _ANCESTRY_FILES]
    return head, (replaced, [stamp(file) for file in (*files, checkout / ".mailmap")])
