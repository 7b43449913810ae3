"""Bringing the stored application facts up to date with the index, file by file."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from palace_core.graph.application.route_table import WholeRoute
from palace_core.graph.application.store import FactStore, composing_part
from palace_core.groups import grouped
from palace_core.index.reader import FileRow, Reader
from palace_core.paths import upward
from palace_core.syntax.application.facts import Manifest, unpack
from palace_core.syntax.languages import MANIFEST_NAMES
from palace_core.workspace.roles import VENDORED, is_test

if TYPE_CHECKING:
    from palace_core.graph.codebase import Codebase

_MANIFEST = re.compile(f"(?:.*/)?(?:{MANIFEST_NAMES})")
_BATCH = 400  # files whose text is held at once
_FEW = 10  # files; a worker reads so many in less time than it takes to load the rules here too
_LONGEST_LINES = 1_000  # characters on average; such a file is a bundle, or data


class Means(NamedTuple):
    """How an update gets its work done: by workers for a question, or at first hand in a worker."""

    # Calls `application_facts` with each set of arguments. Yields its position, and its result or None.
    run_rules: Callable[[Sequence[tuple[Any, ...]]], Iterable[tuple[int, bytes | None]]]
    codebase: Callable[[], "Codebase"]
    prepare: Callable[[Iterable[str]], None] = lambda paths: None  # makes the facts of many files at once
    report: Callable[[int, int], None] = lambda done, total: None


def update(store: FactStore, reader: Reader, means: Means, *, complete: bool, also: str = "") -> None:
    """Run the rules on the changed files, and compose the routes again if their inputs changed.

    Without `complete`, the routes of tests may be left out. Before the first complete update, tests are not
    read at all, and the deferred rules run only on the file `also`.
    """
    with store.writing():
        manifests = _Manifests(reader, _take_in_changes(store, reader))
        stale = set(store.outdated()).union(store.partly_read() if complete else ())
        stale.update([also] if also and reader.file(also) and not store.is_read_whole(also) else ())
    paths, reads_tests = sorted(stale), complete or bool(store.meta("reads tests"))
    for start in range(0, len(paths), _BATCH):
        is_whole = {path: reads_tests or path == also for path in paths[start : start + _BATCH]}
        facts = dict(_read(reader, is_whole, manifests, means))
        with store.writing():
            if not complete:  # another process may have read some whole meanwhile
                outdated = store.outdated()
                facts = {path: facts[path] for path in facts if path in outdated or path == also}
            store.remove(facts)
            for path, packed in facts.items():
                found = unpack(packed) if packed else ()
                store.put(path, None if packed is None else found, is_whole[path])
        means.report(min(start + _BATCH, len(paths)), len(paths))
    everything = store.composing()
    # Tests can have most of the routes, and an edit of a handler is seldom followed by a question on them.
    needed = everything if complete else [(path, packed) for path, packed in everything if not is_test(path)]
    whole = _checksum(everything)
    if store.meta("composed") not in (whole, _checksum(needed)):
        _compose(store, needed, means)
    with store.writing():
        store.set_meta("failed", store.failed())
        store.set_meta("complete", store.meta("composed") == whole and not store.partly_read(1))
        store.set_meta("reads tests", reads_tests)
        store.set_meta("generation", reader.generation)


def _take_in_changes(store: FactStore, reader: Reader) -> list[str]:
    """Drop or expire the stored facts that changed files outdate. Return the paths of all manifests."""
    manifests: list[str] = store.meta("manifests") or []
    if store.is_current:
        return manifests
    is_new, gone = store.outdated(), store.gone()
    if gone or any(is_new.values()) or _affects_composition(store, reader, list(is_new)):
        store.set_meta("composed", None)
    store.remove(gone)
    changed = list(filter(_MANIFEST.fullmatch, [*is_new, *gone]))
    for path in changed:  # rules detect frameworks by manifests, so facts expire with them
        store.expire(path.removesuffix(path.rpartition("/")[2]))
    manifests = sorted({*manifests, *changed}.difference(gone))
    store.set_meta("manifests", manifests)
    return manifests


def routes_with(
    store: FactStore, reader: Reader, replaced: Sequence[str], means: Means
) -> list[WholeRoute] | None:
    """Return the routes of `reader`, whose `replaced` files differ from those that `store` describes.

    Returns None if they are the stored ones. Those of tests may be missing.
    """
    from palace_core.graph.application.composition import Composition
    from palace_core.graph.application.targets import Targets

    replaced = [path for path in replaced if not is_test(path)]
    manifests = _Manifests(reader, filter(_MANIFEST.fullmatch, reader.paths()))
    present = {path: False for path in replaced if reader.file(path)}
    read = {
        path: composing_part(unpack(packed))
        for path, packed in _read(reader, present, manifests, means)
        if packed
    }
    stored = {path: packed for path, packed in store.composing() if not is_test(path)}
    is_same = all(read.get(path, ()) == (unpack(stored[path]) if path in stored else ()) for path in replaced)
    if is_same and not _affects_composition(store, reader, replaced):
        return None
    facts = {path: unpack(stored[path]) for path in stored.keys() - replaced} | read
    return Composition(sorted(facts.items()), Targets(means.codebase(), means.prepare)).routes


def _affects_composition(store: FactStore, reader: Reader, changed: Sequence[str]) -> bool:
    """Whether routes must be composed again: a changed file was read for them, or has a name sought."""
    paths, names = store.meta("inputs") or (None, ())
    if paths is None or not paths.isdisjoint(changed):
        return bool(changed)
    return any(symbol.name in names for path in changed for symbol in reader.symbols(path))


def _compose(store: FactStore, composing: list[tuple[str, bytes]], means: Means) -> None:
    from palace_core.graph.application.composition import Composition
    from palace_core.graph.application.targets import Targets

    targets = Targets(means.codebase(), means.prepare)
    composition = Composition([(path, unpack(packed)) for path, packed in composing], targets)
    with store.writing():
        store.set_meta("routes", [tuple(route) for route in composition.routes])
        store.set_meta("providers", composition.providers)
        store.set_meta("inputs", targets.inputs())
        store.set_meta("composed", _checksum(composing))


def _checksum(composing: list[tuple[str, bytes]]) -> int:
    return zlib.crc32(b"".join(path.encode() + packed for path, packed in composing))


def _read(
    reader: Reader, is_whole: Mapping[str, bool], manifests: "_Manifests", means: Means
) -> Iterator[tuple[str, bytes | None]]:
    """Yield each file's packed facts: empty if no rule fits it, and None if the rules failed."""
    calls = []
    for path, with_deferred in is_whole.items():
        file = reader.file(path)
        assert file
        is_wanted = (with_deferred or not is_test(path)) and _is_worth_reading(file)
        if is_wanted and (len(is_whole) <= _FEW or _has_rules(file, with_deferred)):
            text = reader.text(path) or ""
            calls.append((path, file.language, text, manifests.above(path), with_deferred))
        else:
            yield path, b""
    for position, packed in means.run_rules(calls) if calls else ():
        yield calls[position][0], packed


def _has_rules(file: FileRow, with_deferred: bool) -> bool:
    """Whether any rule is for a file's path and language. Workers look for the rules' words in its text."""
    from palace_core.syntax.application.rules import rules_for

    return any(rules_for(file.path, file.language, with_deferred=with_deferred))


def _is_worth_reading(file: FileRow) -> bool:
    return file.kind != VENDORED and 0 < file.size < _LONGEST_LINES * max(file.lines, 5)


class _Manifests:
    """The manifests above each file."""

    def __init__(self, reader: Reader, paths: Iterable[str]) -> None:
        self._reader = reader
        self._in_folder = grouped(sorted(paths), lambda path: path.rpartition("/")[0])
        self._read: dict[str, Manifest] = {}

    def above(self, path: str) -> list[Manifest]:
        paths = [
            found for outer in upward(path.rpartition("/")[0]) for found in self._in_folder.get(outer, ())
        ]
        for found in set(paths).difference(self._read):
            folder, slash, name = found.rpartition("/")
            self._read[found] = Manifest(folder + slash, name, self._reader.text(found) or "")
        return [self._read[found] for found in paths]
