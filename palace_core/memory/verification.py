"""`verify --learnings`: whether the shared learnings still match the code."""

from palace_core.git import ranges
from palace_core.git.absent import left_out
from palace_core.learning import IN_DOUBT, SHARED_FOLDER
from palace_core.memory.anchors.history import explained
from palace_core.memory.anchors.judgement import Judgement
from palace_core.memory.in_range import RangeStart
from palace_core.memory.reports import LearningCheck
from palace_core.memory.stores import MemoryView, Stores
from palace_core.paths import upward
from palace_core.text import plural


def check_shared(stores: Stores, diff: str | None) -> LearningCheck:
    changed = () if diff is None else ranges.changed_files(stores.root, diff)
    touched = {path for file in changed for path in upward(file.path)}  # folders can be anchored too
    view = stores.shared_view(quiet=True)
    active = [found for found in view.everything() if not found.stored.retired]
    # In order of their files, so that each file is read once.
    active.sort(key=lambda found: ([anchor[-1].place for anchor in found.stored.anchors], found.stored.id))
    if any(found.stored.anchors for found in active):
        view.code.prepare()
    judgements = (found.judged() for found in active)
    checked = [
        judged for judged in judgements if diff is None or not touched.isdisjoint(_files(view, judged))
    ]
    in_doubt = (explained(judged) for judged in checked if judged.verdict in IN_DOUBT)
    failing = tuple(sorted(in_doubt, key=lambda learning: learning.minor))
    unknown = tuple(judged.learning() for judged in checked if judged.verdict == "unknown")
    broken = tuple(view.listing.problems.values())
    if absent := left_out(stores.root, SHARED_FOLDER):
        broken += (
            f"{SHARED_FOLDER}: {plural(len(absent), 'shared learning')} not checked out, in this sparse "
            "checkout. Run `git sparse-checkout add .palace`.",
        )
    earlier: tuple[str, ...] = ()
    if diff is not None and failing:
        with ranges.explained(stores.root):
            start = RangeStart(stores, view.code, ranges.resolve(stores.root, diff))
            earlier = tuple(
                judged.stored.id
                for judged in checked
                if judged.verdict in IN_DOUBT and start.was_in_doubt(judged)
            )
    return LearningCheck(not failing and not broken, len(checked), failing, unknown, broken, earlier)


def _files(view: MemoryView, judged: Judgement) -> set[str]:
    """Returns the files that a shared learning depends on: where its code was and is, and its own."""
    stored = {path for versions in judged.stored.anchors for version in versions for path in version.paths}
    return {
        *stored,
        *judged.paths(),
        f"{SHARED_FOLDER}/{view.listing.names[judged.stored.id]}",
    }
