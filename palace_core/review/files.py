"""Which files a range changed, counting untracked ones, and renames that git was not told of."""

from collections import Counter

from palace_core.changes.matcher import CLEAR_LEAD
from palace_core.changes.similarity import overlap, words_in
from palace_core.git.ranges import Range, Touched, touched
from palace_core.review.repository import Repository

_RENAMED = 0.75
_MOST_PAIRS = 10_000


def changed_in(repository: Repository, span: Range, *, untracked: bool) -> list[Touched]:
    """Return the files changed in a range, by path. Untracked ones count only against the working tree."""
    files = {file.path: file for file in touched(repository.root, span, renames=True)}
    if untracked and span.head is None:
        new = [path for path in repository.untracked if path not in files]
        deleted = [path for path, file in files.items() if file.status == "deleted"]
        files |= {
            path: Touched(path, "modified" if path in files else "added") for path in repository.untracked
        }
        for old, path in _renames(repository, span.base, set(deleted).difference(repository.untracked), new):
            del files[old]
            files[path] = Touched(path, "renamed", old)
    return sorted(files.values())


def _renames(repository: Repository, base: str, deleted: set[str], new: list[str]) -> list[tuple[str, str]]:
    """Return (old, new) for each deleted file that reappears as an untracked file, as after a plain `mv`."""
    if not deleted or not new:
        return []
    before = {path: Counter(words_in(text)) for path, text in repository.texts(base, deleted).items()}
    after = {path: Counter(words_in(text)) for path, text in repository.texts(None, new).items()}
    free: dict[str, list[str]] = {}
    for path in new:
        free.setdefault(path.rpartition("/")[2], []).append(path)
    pairs: dict[str, str] = {}
    for old in sorted(deleted):
        namesakes = [path for path in free.get(old.rpartition("/")[2], ()) if path not in pairs]
        if not before.get(old):  # an image or an empty file has only its name to go by
            pairs |= dict.fromkeys(namesakes if len(namesakes) == 1 else (), old)
            continue
        others = list(after) if len(deleted) * len(after) <= _MOST_PAIRS else []
        for candidates in (namesakes, others):
            scored = [
                (overlap(before[old], after[p]), p) for p in candidates if p in after and p not in pairs
            ]
            (best, path), (second, _) = [*sorted(scored, reverse=True), (0, ""), (0, "")][:2]
            if best >= max(_RENAMED, second + CLEAR_LEAD):
                pairs[path] = old
                break
    return [(old, path) for path, old in pairs.items()]
