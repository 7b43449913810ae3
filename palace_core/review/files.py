"""Which files a range changed, counting untracked ones, and renames that git was not told of."""

from collections import Counter
from collections.abc import Iterable
from posixpath import basename

from palace_core.changes.file_matcher import LineCounts, plausible_paths, same_file
from palace_core.changes.history.line_map import keys_of
from palace_core.git.ranges import Range, TouchedFile, touched
from palace_core.groups import grouped
from palace_core.review.repository import Repository

_MOST_PAIRS = 10_000  # of a deleted and a new file; past that, only files of one name are compared


def changed_in(repository: Repository, span: Range, *, untracked: bool) -> list[TouchedFile]:
    """Return the files changed in a range, by path. Untracked ones count only against the working tree."""
    files = {file.path: file for file in touched(repository.root, span, renames=True)}
    if untracked and span.head is None:
        new = [path for path in repository.untracked if path not in files]
        deleted = [path for path, file in files.items() if file.status == "deleted"]
        files |= {
            path: TouchedFile(path, "modified" if path in files else "added") for path in repository.untracked
        }
        for old, path in _renames(repository, span.base, set(deleted).difference(repository.untracked), new):
            del files[old]
            files[path] = TouchedFile(path, "renamed", old)
    return sorted(files.values())


def paths_taken_away(files: Iterable[TouchedFile]) -> list[str]:
    """Return the old paths of the files that were deleted or renamed."""
    return [file.moved_from or file.path for file in files if file.status in ("deleted", "renamed")]


def _renames(repository: Repository, base: str, deleted: set[str], new: list[str]) -> list[tuple[str, str]]:
    """Return (old, new) for each deleted file that reappears as an untracked file, as after a plain `mv`."""
    if not deleted or not new:
        return []
    before, after = _lines(repository, base, deleted), _lines(repository, None, new)
    is_many = len(deleted) * len(new) > _MOST_PAIRS
    by_name = grouped([*sorted(deleted), *new], basename)

    def match(path: str, lines: LineCounts, side: dict[str, LineCounts]) -> str | None:
        others = filter(side.__contains__, by_name[basename(path)] if is_many else side)
        return same_file(path, lines, {other: side[other] for other in plausible_paths(path, others)})

    pairs: dict[str, str] = {}
    for old in sorted(deleted):
        if old not in before:  # an image or an empty file has only its name to go by
            namesakes = [path for path in by_name[basename(old)] if path not in deleted and path not in pairs]
            pairs |= dict.fromkeys(namesakes if len(namesakes) == 1 else (), old)
        elif (found := match(old, before[old], after)) and match(found, after[found], before) == old:
            pairs[found] = old
    return [(old, path) for path, old in pairs.items()]


def _lines(repository: Repository, commit: str | None, paths: Iterable[str]) -> dict[str, LineCounts]:
    """Return the lines of those of the files that are read and are not blank."""
    texts = repository.texts(commit, paths).items()
    return {path: Counter(keys_of(text.encode(errors="replace"))) for path, text in texts if text.strip()}
