"""The paths and the defined names that each commit removed.

Asking git about each of a document's names in turn would take minutes. So the history is read once, and
what is noted of each commit is kept. The names are only hints, found by pattern; a parser confirms them.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from palace_core.changes.trees import Tree
from palace_core.git.process import GitError
from palace_core.git.ranges import Range, TouchedFile
from palace_core.git.removals import Removals, patches_in, read_commits, read_moves
from palace_core.paths import upward
from palace_core.review.docs.documents import MARKDOWN, heading_key
from palace_core.review.repository import Repository
from palace_core.syntax.languages import CODE, LANGUAGES

MOST_COMMITS = 20_000

_FEW_WORDS = 300
_BATCH = 100
_MOST_UNREADABLE = 20  # past that, the clone lacks too much to look for the few that it has
_MOST_NAMES = 3000  # in one file
_SUFFIXES = sorted(
    {extension for name in CODE for extension in LANGUAGES[name].extensions.split()} - {"ipynb"}
)
_GLOBS = (
    *(f"*.{extension}" for extension in (*_SUFFIXES, "md", "mdx", "mk")),
    *("*[Mm]akefile", "*[Jj]ustfile", "*package.json"),
    *(f":(exclude,glob)**/{folder}/**" for folder in ("node_modules", "vendor", "third_party", "dist")),
    ":(exclude)*.min.js",
)
_REMOVED = re.compile(rb"\n-[ \t]*+([^\n]{1,200})")
_AFTER_KEYWORD = re.compile(
    r"\b(?:def\w*|class|func|fn|fun|function|type|typealias|interface|struct|enum|trait|module|object|record|const"
    r"|let|var|val|protocol|message|service|rpc|model|TABLE|VIEW|EXISTS)\b[ *]++(?:\([^()\n]*+\) )?"
    r"(?:(?:class|struct|fn|mut) )?(?>\w++[.:]++)*+(\w++)"
)
_BEFORE_BRACKET = re.compile(
    r"(?m)^(?!(?:return|await|if|for|while|else|raise|throw|assert|import|from|self|this|expect)\b)"
    r"(?>[\w<>\[\],.*&?@:]++ ++(?=[\w*&<]))*+[*&@]*+(?>\w++(?:\.|::))*+(\w++)[?!]? *+(?:[(=:<{]|,?$)"
)
_TASK = re.compile(r"(?m)\"([^\"\s]++)\"\s*:|^@?([\w./ -]++)[^:\n]*+:")
_HEADING = re.compile(r"(?m)^#++ (.+)")


class Step(NamedTuple):
    """A commit, or work that is not committed: the change from `before` to `after`."""

    before: str
    after: str | None  # None for the working tree
    commit: str | None
    subject: str
    moves: dict[str, str | None]
    names: dict[str, str]
    """For each file, the names on its removed lines, separated by spaces."""


class Outcome(NamedTuple):
    """The step that moved or removed what a document names. `now` is its new place, or None if gone."""

    step: Step
    now: str | None = None
    replacement: str | None = None


def step_of(repository: Repository, span: Range, files: Sequence[TouchedFile]) -> Step:
    """Return one `Step` that holds the moved files and removed names of a whole range."""
    moves: dict[str, str | None] = {file.path: None for file in files if file.status == "deleted"}
    moves |= {file.moved_from: file.path for file in files if file.moved_from}
    patches = patches_in(repository.root, span, _GLOBS) if files else {}
    return Step(span.base, span.head, None, "", moves, _names_in(patches))


def read_steps(repository: Repository, commits: Sequence[str]) -> list[Step]:
    """Return a cached `Step` for each commit. If time runs out, the rest are left for a later call."""
    memos = repository.memos
    # Kept in groups by how their ids begin, so that neither reading all nor adding one is slow.
    groups: dict[str, dict[str, Any]] = {
        start: memos.get(("commits", start)) or {} for start in {commit[:2] for commit in commits}
    }
    unread = [commit for commit in commits if commit not in groups[commit[:2]]]
    unreadable: list[str] = []
    changed = set()
    try:
        for done in range(0, len(unread), _BATCH):
            if done and not repository.may_go_on("Reading history", done, len(unread)):
                break
            for found in _readable(repository, unread[done : done + _BATCH], unreadable):
                groups[found.id[:2]][found.id] = (found.subject, found.moves, _names_in(found.patches))
                changed.add(found.id[:2])
    finally:
        for start in changed:
            memos.put(("commits", start), groups[start])
    known = {commit: facts for group in groups.values() for commit, facts in group.items()}
    if unreadable:  # not kept, since a fetch may yet bring what they lack
        known |= {
            found.id: (found.subject, found.moves, {}) for found in read_moves(repository.root, unreadable)
        }
    return [Step(f"{commit}^", commit, commit, *known[commit]) for commit in commits if commit in known]


def _readable(repository: Repository, commits: Sequence[str], unreadable: list[str]) -> list[Removals]:
    """Return the commits that git can read, adding the rest to `unreadable`. A failed batch is halved."""
    try:
        return read_commits(repository.root, commits, _GLOBS)
    except GitError as error:
        repository.failure = error
    if len(commits) == 1 or len(unreadable) >= _MOST_UNREADABLE:
        unreadable += commits
        return []
    middle = len(commits) // 2
    return _readable(repository, commits[:middle], unreadable) + _readable(
        repository, commits[middle:], unreadable
    )


class RemovalLog:
    """Finds the steps that removed a name or a path. `steps` lead to `tree`, and come newest first."""

    def __init__(self, steps: Sequence[Step], tree: Tree) -> None:
        self.steps = steps
        self._tree = tree
        self._sorted_paths: dict[int, list[str]] = {}

    def losing_name(self, name: str) -> list[tuple[Step, str]]:
        """Return the steps that may have removed a definition of this name, each with its file."""
        return list(self._lost_names.get(name, ()))

    def losing_path(self, tail: str) -> list[tuple[Step, str]]:
        """Return the steps that removed a file or folder whose path ends in `tail`, each with that path."""
        return list(self._lost_by_tail.get(tail, ()))

    def earlier_paths(self, path: str) -> Iterator[tuple[Step, str]]:
        """Yield the steps that renamed a file, newest first, each with the file's previous path."""
        for step, sources in self._renames:
            if path in sources:
                yield step, (path := sources[path])

    def follow(self, step: Step, path: str) -> tuple[Step, str | None]:
        """Return `step` and where a path that it removed is now, or else the deleting step and None."""
        moved = self._destination(step, path)
        for later in reversed(self.steps[: self.position(step)]):
            if moved is None or self._tree.listing.has(moved):
                break
            if any(lost is later and same == moved for lost, same in self.losing_path(moved)):
                if not (onward := self._destination(later, moved)) and moved in later.moves:
                    return later, None
                moved = onward or moved
        return step, moved if moved and self._tree.listing.has(moved) else None

    def may_concern(self, path: str, text: str) -> bool:
        """Whether a document may be affected: it has moved, or has a word of a removed name or path."""
        words = self._lost_words
        return len(words) > _FEW_WORDS or any(word in text for word in words) or any(self.earlier_paths(path))

    def position(self, step: Step) -> int:
        """Return a step's index in the history, with 0 for the newest."""
        return self._positions[id(step)]

    def _destination(self, step: Step, path: str) -> str | None:
        """Return where a step moved a file, or most of a folder's files; None if they were deleted."""
        if path in step.moves:
            return step.moves[path]
        if id(step) not in self._sorted_paths:
            self._sorted_paths[id(step)] = sorted(step.moves)
        paths = self._sorted_paths[id(step)]
        inside = paths[bisect_left(paths, f"{path}/") : bisect_left(paths, f"{path}0")]  # "0" follows "/"
        moves = ((old[len(path) :], step.moves[old]) for old in inside)
        homes = Counter(new[: -len(tail)] for tail, new in moves if new and new.endswith(tail))
        return next((home for home, count in homes.most_common(1) if 2 * count > len(inside)), None)

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {id(step): position for position, step in enumerate(self.steps)}

    @cached_property
    def _lost_words(self) -> set[str]:
        """The words by which a document could refer to any removed name, file or heading."""
        names = {"#" if name.startswith("#") else name for name in self._lost_names}
        file_names = (tail for tail in self._lost_by_tail if "/" not in tail)
        return names | {re.split(r"[^\w-]", name.lstrip("."), flags=re.ASCII)[0] for name in file_names}

    @cached_property
    def _lost_names(self) -> dict[str, list[tuple[Step, str]]]:
        lost: dict[str, list[tuple[Step, str]]] = {}
        for step in self.steps:
            for path, names in step.names.items():
                loss = (step, path)
                for name in names.split():
                    lost.setdefault(name, []).append(loss)
        return lost

    @cached_property
    def _lost_by_tail(self) -> dict[str, list[tuple[Step, str]]]:
        lost: dict[str, list[tuple[Step, str]]] = {}
        for step in self.steps:
            for path in sorted({part for old in step.moves for part in upward(old)[:-1]}):
                parts, loss = path.split("/"), (step, path)
                for start in range(len(parts)):
                    lost.setdefault("/".join(parts[start:]), []).append(loss)
        return lost

    @cached_property
    def _renames(self) -> list[tuple[Step, dict[str, str]]]:
        return [
            (step, {new: old for old, new in step.moves.items() if new}) for step in self.steps if step.moves
        ]


def _names_in(patches: dict[str, bytes]) -> dict[str, str]:
    names = {}
    for path, hunks in patches.items():
        removed = b"\n".join(_REMOVED.findall(hunks)).decode(errors="replace").replace("\r", "")
        removed = removed.replace("\ufeff", "")
        if path.endswith(MARKDOWN):
            found = list(map(heading_key, _HEADING.findall(removed)))
        elif path.endswith(("file", ".mk", ".json")):
            found = [name for pair in _TASK.findall(removed) for name in "".join(pair).split()]
        else:
            found = _AFTER_KEYWORD.findall(removed) + _BEFORE_BRACKET.findall(removed)
        if found:
            names[path] = " ".join(list(dict.fromkeys(found))[:_MOST_NAMES])
    return names
