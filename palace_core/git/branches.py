"""Branches and remotes."""

import re
from pathlib import Path
from typing import NamedTuple

from palace_core.git.process import matching, run
from palace_core.learning import Commit
from palace_core.secrets import mask

_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"
_REMOTE_URL = r"(?:\w+://)?(?:[^/]*@)?(\w[\w-]*(?:\.[\w-]+)+)(?::\d+)?[:/]([\w.~/-]+?)(?:\.git)?/?"


class DefaultBranch(NamedTuple):
    """`refs` are its local and remote copies, without the one that is checked out."""

    name: str
    refs: list[str]


def default_branch(root: Path) -> DefaultBranch | None:
    """Return the default branch: a remote's HEAD, else one with a usual name, else the only branch."""
    listing = run(root, "for-each-ref", "--format=%(HEAD)%(refname) %(symref)", _LOCAL, _REMOTE)
    copies: dict[str, list[str]] = {}
    declared, current = [], None
    for line in listing.decode(errors="surrogateescape").splitlines():
        ref, _, target = line[1:].partition(" ")
        if target:
            declared.append(_name_of(target))
        else:
            copies.setdefault(_name_of(ref), []).append(ref)
            current = ref if line[0] == "*" else current
    only = [name for name, refs in copies.items() if len(copies) == 1 and refs == [current]]
    for name in (*declared, *_USUAL_DEFAULTS, *only):
        if name in copies:
            return DefaultBranch(name, [ref for ref in copies[name] if ref != current])
    return None


def unmerged_branches(root: Path, base: str, limit: int) -> dict[str, Commit]:
    """Return the latest commit of each branch that has commits which `base` lacks, newest first."""
    options = f"--no-merged={base}", "--sort=-committerdate", f"--count={limit}"
    fields = ("refname:short", "symref", "objectname", "subject", "authorname", "authordate:iso-strict")
    layout = "%00".join(f"%({field})" for field in fields)
    listing = run(root, "for-each-ref", *options, f"--format={layout}", _LOCAL, _REMOTE)
    rows = (line.split("\0") for line in listing.decode(errors="replace").split("\n") if line)
    return {
        name: Commit(commit, mask(subject), author, date)
        for name, target, commit, subject, author, date in rows
        if not target
    }


def remote_names(root: Path) -> set[str]:
    """`owner/name` of each remote, in lower case."""
    urls = matching(root, "config", "--get-regexp", r"^remote\..*\.url$").decode(errors="replace")
    return set(re.findall(r"(?m)([\w.-]+/[\w.-]+?)(?:\.git)?/?$", urls.lower()))


def web_address(root: Path) -> str | None:
    """Return the https address of the `upstream` or `origin` remote, without credentials, or None."""
    listed = matching(root, "config", "--get-regexp", r"^remote\.(origin|upstream)\.url$")
    for line in sorted(listed.decode(errors="replace").splitlines(), reverse=True):
        if found := re.fullmatch(_REMOTE_URL, line.partition(" ")[2]):
            return f"https://{found[1]}/{found[2]}"
    return None


def _name_of(ref: str) -> str:
    return ref.removeprefix(_LOCAL) if ref.startswith(_LOCAL) else ref.split("/", 3)[-1]
