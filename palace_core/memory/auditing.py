"""The gate on shared learnings."""

from collections.abc import Iterable, Iterator

from palace_core.git.ranges import changed_files
from palace_core.memory.judged import Judged
from palace_core.memory.reports import LearningCheck
from palace_core.memory.storage.library import Library
from palace_core.memory.storage.traces import FOLDER
from palace_core.memory.views import Found, View


def check_shared(library: Library, diff: str | None) -> LearningCheck:
    touched = None if diff is None else {file.path for file in changed_files(library.root, diff)}
    view = library.shared_view(quiet=True)
    checked = [
        judged
        for judged in _judge(view, (found for found in view.everything() if not found.entry.retired))
        if touched is None or not touched.isdisjoint(_files(view, judged))
    ]
    failing = tuple(judged.learning() for judged in checked if judged.verdict in ("drifted", "orphaned"))
    unknown = tuple(judged.learning() for judged in checked if judged.verdict == "unknown")
    broken = tuple(view.listing.problems.values())
    return LearningCheck(not failing and not broken, len(checked), failing, unknown, broken)


def _judge(view: View, learnings: Iterable[Found]) -> Iterator[Judged]:
    """File by file, so that each is read once."""
    ordered = sorted(
        learnings, key=lambda found: ([anchor[-1].place for anchor in found.entry.anchors], found.entry.id)
    )
    if ordered and ordered[-1].entry.anchors:
        view.code.prepare()
    return (found.judged() for found in ordered)


def _files(view: View, judged: Judged) -> set[str]:
    """Where its code was, where that is now, and its own file."""
    stored = {version.path for versions in judged.entry.anchors for version in versions}
    return {
        *stored,
        *(finding.path for finding in judged.findings),
        f"{FOLDER}/{view.listing.names[judged.entry.id]}",
    }
