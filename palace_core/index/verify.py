"""Comparing the index with the disk. Nothing here writes."""

from palace_core.git.ranges import changed_files
from palace_core.index.changes import change_between
from palace_core.index.disk.sweep import sweep
from palace_core.index.reader import Reader
from palace_core.index.reading import read
from palace_core.index.reports import Verification
from palace_core.index.service import Index


def verify(index: Index, *, strict: bool, diff_range: str | None = None) -> Verification:
    """Compare the index with the disk, hashing the files whose stamps changed or, if `strict`, all."""
    root = index.workspace.root
    only = None if diff_range is None else {touched.path for touched in changed_files(root, diff_range)}

    def compare(reader: Reader) -> Verification:
        found = sweep(root, index.workspace.config().do_not_touch, reader.stamps)
        changes = []
        for path in sorted([*(found.on_disk if strict else found.suspects), *found.gone]):
            if only is None or path in only:
                content = (
                    (found.refused.get(path) or read(str(root), path)) if path in found.on_disk else None
                )
                if change := change_between(path, reader.file(path), content):
                    changes.append(change)
        complete = reader.state.complete
        return Verification(
            complete and not changes, tuple(changes), complete, len(found.on_disk if only is None else only)
        )

    return index.answer(compare, lambda _: (), refresh=False)[0]
