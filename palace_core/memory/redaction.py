"""Removing from a learning the code that must not be exported or shared.

An export holds no text of a guarded file. A shared file also holds none of a file that git does not track,
and no trace of a secret.
"""

import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from palace_core.git.checkouts import checkout_of
from palace_core.git.process import GitError, fields, run
from palace_core.index.reading import plain_text
from palace_core.location import split_label
from palace_core.memory.anchors.stored_secrets import remasked
from palace_core.memory.storage.documents import UNTRACKED, StoredLearning, Version, Versions
from palace_core.secrets import MASK, mask, masked_digests
from palace_core.text import split_lines
from palace_core.workspace.config import load_config
from palace_core.workspace.globs import Globs

_PATHS_AT_ONCE = 200  # a command line has a limit
_MAY_BE_SECRET = re.compile(rf"(?i)(?:pass|pwd|secret|token|key|credential)\w*\W*[:=]|{re.escape(MASK)}")


class Publishable(NamedTuple):
    stored: StoredLearning
    untracked: list[str]
    """The anchored files whose text is left out."""
    unstaged: list[str]
    """The anchored files with a secret that git does not have, so that not even its hash is written."""


def publishable(root: Path, stored: StoredLearning, written: StoredLearning | None) -> Publishable:
    """Return the learning without code that is unsafe to share, and the untracked and unstaged paths."""
    public = {version for anchor in written.anchors for version in anchor} if written else set()
    guarded = load_config(root).do_not_touch
    new = [version for anchor in stored.anchors for version in anchor if version not in public]
    tracked = _Tracked(root, {path for version in new for path in _paths_named(version)})
    untracked, unstaged = [], []

    def staged(path: str, digests: tuple[str, ...]) -> tuple[str, ...]:
        if digests and not _staged_digests(root, path).issuperset(digests):
            unstaged.append(path)
            return ()
        return digests

    def cleaned(version: Version) -> Version:
        if version in public:
            return version
        [[version]] = exportable(root, stored._replace(anchors=((version,),)), guarded).anchors
        if guarded.matches(version.path):
            return version
        if version.path not in tracked:
            untracked.append(version.path)
            return _place_only(version, UNTRACKED)
        lines = version.text.split("\n")
        if version.extent == "folder":
            lines = [name for name in lines if f"{version.path}/{name}" in tracked]
        elif version.whole_file:  # any of its lines would do as landmarks
            lines = [line for line in lines if not _MAY_BE_SECRET.search(line)]
        return version._replace(
            text="\n".join(lines),
            lookalikes=tuple(place for place in version.lookalikes if split_label(place)[0] in tracked),
            masked=staged(version.path, version.masked),
            constants=tuple(
                constant._replace(masked=staged(constant.path, constant.masked))
                for constant in version.constants
                if constant.path in tracked
            ),
        )

    anchors = tuple(_without_repeats(tuple(map(cleaned, anchor))) for anchor in stored.anchors)
    return Publishable(stored._replace(anchors=anchors), sorted(set(untracked)), sorted(set(unstaged)))


def exportable(root: Path, stored: StoredLearning, guarded: Globs) -> StoredLearning:
    """Return the learning without the text of files that have since been guarded, and without secrets."""
    anchors = (tuple(_unguarded_part(version, guarded) for version in anchor) for anchor in stored.anchors)
    return remasked(root, stored._replace(anchors=tuple(anchors)))


def _unguarded_part(version: Version, guarded: Globs) -> Version:
    if guarded.matches(version.path):
        return _place_only(version, "")
    if version.extent == "folder":
        names = [name for name in version.text.split("\n") if not guarded.matches(f"{version.path}/{name}")]
        version = version._replace(text="\n".join(names))
    lookalikes = [place for place in version.lookalikes if not guarded.matches(split_label(place)[0])]
    constants = [constant for constant in version.constants if not guarded.matches(constant.path)]
    return version._replace(lookalikes=tuple(lookalikes), constants=tuple(constants))


def _place_only(version: Version, surroundings: str) -> Version:
    return Version(version.path, version.symbol, "", version.line, (), version.extent, surroundings)


def _without_repeats(versions: Versions) -> Versions:
    return tuple(dict.fromkeys(reversed(versions)))[::-1]


def _paths_named(version: Version) -> list[str]:
    inside = version.text.split("\n") if version.extent == "folder" else []
    lookalikes = [split_label(place)[0] for place in version.lookalikes]
    return [*version.paths, *lookalikes, *(f"{version.path}/{name}" for name in inside if name)]


class _Tracked:
    """Which of some paths git tracks, or did until they were moved or deleted. Without git, all count."""

    def __init__(self, root: Path, paths: Iterable[str]) -> None:
        self._root = root
        self._has_git = checkout_of(root) is not None
        self._listed: set[str] = set()
        wanted = sorted(paths) if self._has_git else []
        for start in range(0, len(wanted), _PATHS_AT_ONCE):
            some = wanted[start : start + _PATHS_AT_ONCE]
            self._listed.update(fields(self._ask("ls-files", "-z", "--recurse-submodules", "--", *some)))

    def __contains__(self, path: str) -> bool:
        if not self._has_git or path in self._listed:
            return True
        if os.path.lexists(self._root / path):
            return any(other.startswith(f"{path}/") for other in self._listed)
        return bool(self._ask("rev-list", "-1", "--ignore-missing", "--branches", "HEAD", "--", path))

    def _ask(self, *arguments: str) -> bytes:
        try:
            return run(self._root, "--literal-pathspecs", *arguments)
        except GitError:
            return b""


def _staged_digests(root: Path, path: str) -> set[str]:
    """Return the digests of the secrets in a file's staged version, which are safe to share."""
    folder, name = (root / path).parent, Path(path).name  # from there, since it may be in a submodule
    with contextlib.suppress(GitError):
        plain = "\n".join(split_lines(plain_text(path, run(folder, "cat-file", "blob", f":./{name}"))))
        return set(masked_digests(plain, mask(plain, path)))
    return set()
