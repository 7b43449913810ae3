"""Bringing the stored application facts up to date with the index, file by file."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from palace_core.graph.application.route_table import WholeRoute
from palace_core.graph.application.store import FAILED, WHOLE, FactStore, composing_part
from palace_core.graph.resolve.paths import upward
from palace_core.index.names import file_versions
from palace_core.index.reader import FileRow, Reader
from palace_core.syntax.application.facts import Manifest, unpack
from palace_core.workspace.roles import VENDORED, is_test

if TYPE_CHECKING:
    from palace_core.graph.codebase import Codebase

_MANIFEST = re.compile(
    r"(?:.*/)?(?:package\.json|composer\.json|pyproject\.toml|requirements\.txt|Gemfile|go\.mod|Cargo\.toml"
    r"|pom\.xml|build\.gradle(?:\.kts)?|mix\.exs|[^/]*\.csproj)"
)
_BATCH = 400  # files whose text is held at once
_LONGEST_LINES = 1_000  # characters on average; such a file is a bundle, or data


class Means(NamedTuple):
    """How an update gets its work done: by workers for a question, or at first hand in a worker."""

    # Calls `application_facts` with each set of arguments. Yields its position, and its result or None.
    run_rules: Callable[[Sequence[tuple[Any, ...]]], Iterable[tuple[int, bytes | None]]]
    codebase: Callable[[], "Codebase"]
    prepare: Callable[[Iterable[str]], None] = lambda paths: None  # makes the facts of many files at once
    report: Callable[[int, int], None] = lambda done, total: None


def update(store: FactStore, reader: Reader, means: Means, *, complete: bool, also: str = "") -> None:
    """Read the files that changed, and compose the routes again if anything that they rest on did.

    Until a `complete` update, tests are not read, and the deferred rules only run on the file `also`.
    """
    complete = complete or store.is_complete
    versions, stored = file_versions(reader), store.versions()
    manifests = _Manifests(reader, {path: versions[path] for path in filter(_MANIFEST.fullmatch, versions)})
    stamps = {}
    for path, version in versions.items():
        stamp = version + manifests.stamp(path)
        stamps[path] = (
            stamp + WHOLE if complete or path == also or stored.get(path) == stamp + WHOLE else stamp
        )
    stale = sorted(path for path, _ in stamps.items() - stored.items())
    edited = [path for path in stale if stored.get(path, "") + WHOLE != stamps[path]]
    gone = stored.keys() - stamps.keys()
    if gone or not stored.keys() >= set(stale) or _affects_composition(store, reader, edited):
        with store.writing():
            store.set_meta("composed", None)
            store.remove(gone)
    for start in range(0, len(stale), _BATCH):
        batch = {path: stamps[path].endswith(WHOLE) for path in stale[start : start + _BATCH]}
        facts = dict(_read(reader, batch, manifests, means))
        with store.writing():
            store.remove(facts)
            for path, packed in facts.items():
                store.put(path, FAILED if packed is None else stamps[path], unpack(packed) if packed else ())
        means.report(min(start + _BATCH, len(stale)), len(stale))
    composing = store.composing()
    checksum = zlib.crc32(b"".join(path.encode() + packed for path, packed in composing))
    if store.meta("composed") != checksum:
        _compose(store, composing, checksum, means)
    with store.writing():
        store.set_meta("failed", sorted(path for path, stamp in store.versions().items() if stamp == FAILED))
        store.set_meta("complete", complete)
        store.set_meta("generation", reader.generation)


def routes_with(
    store: FactStore, reader: Reader, replaced: Sequence[str], means: Means
) -> list[WholeRoute] | None:
    """Return the routes of `reader`, whose `replaced` files differ from those that `store` describes.

    Returns None if they are the stored ones. Those of tests may be missing.
    """
    from palace_core.graph.application.composition import Composition
    from palace_core.graph.application.targets import Targets

    replaced = [path for path in replaced if not is_test(path)]
    manifests = _Manifests(reader, dict.fromkeys(filter(_MANIFEST.fullmatch, reader.paths()), ""))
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
    """Whether finding the handlers read one of the files, or looked for a name that one now defines."""
    paths, names = store.meta("inputs") or (None, ())
    if paths is None or not paths.isdisjoint(changed):
        return bool(changed)
    return any(symbol.name in names for path in changed for symbol in reader.symbols(path))


def _compose(store: FactStore, composing: list[tuple[str, bytes]], checksum: int, means: Means) -> None:
    from palace_core.graph.application.composition import Composition
    from palace_core.graph.application.targets import Targets

    targets = Targets(means.codebase(), means.prepare)
    composition = Composition([(path, unpack(packed)) for path, packed in composing], targets)
    with store.writing():
        store.set_meta("routes", [tuple(route) for route in composition.routes])
        store.set_meta("providers", composition.providers)
        store.set_meta("inputs", targets.inputs())
        store.set_meta("composed", checksum)


def _read(
    reader: Reader, is_whole: Mapping[str, bool], manifests: "_Manifests", means: Means
) -> Iterator[tuple[str, bytes | None]]:
    """Yield each file's packed facts: empty if no rule fits it, and None if the rules failed."""
    from palace_core.syntax.application.rules import rules_for

    calls = []
    for path, with_deferred in is_whole.items():
        file = reader.file(path)
        assert file
        fitting = partial(rules_for, path, file.language, with_deferred=with_deferred)
        is_wanted = (with_deferred or not is_test(path)) and _is_worth_reading(file) and fitting()
        if is_wanted and (text := reader.text(path)) and fitting(text):
            calls.append((path, file.language, text, manifests.above(path), with_deferred))
        else:
            yield path, b""
    for position, packed in means.run_rules(calls) if calls else ():
        yield calls[position][0], packed


def _is_worth_reading(file: FileRow) -> bool:
    return file.kind != VENDORED and file.size < _LONGEST_LINES * max(file.lines, 5)


class _Manifests:
    """The manifests above each file. Rules detect frameworks by them, so facts expire with them."""

    def __init__(self, reader: Reader, versions: Mapping[str, str]) -> None:
        self._reader, self._versions = reader, versions
        self._in_folder: dict[str, list[str]] = defaultdict(list)
        for path in sorted(versions):
            self._in_folder[path.rpartition("/")[0]].append(path)
        self._stamps: dict[str, str] = {}
        self._read: dict[str, Manifest] = {}

    def stamp(self, path: str) -> str:
        return self._stamp_of_folder(path.rpartition("/")[0])

    def above(self, path: str) -> list[Manifest]:
        paths = [
            found for outer in upward(path.rpartition("/")[0]) for found in self._in_folder.get(outer, ())
        ]
        for found in set(paths).difference(self._read):
            folder, slash, name = found.rpartition("/")
            self._read[found] = Manifest(folder + slash, name, self._reader.text(found) or "")
        return [self._read[found] for found in paths]

    def _stamp_of_folder(self, folder: str) -> str:
        if folder not in self._stamps:
            stamp = self._stamp_of_folder(folder.rpartition("/")[0]) if folder else ""
            if own := [path + self._versions[path] for path in self._in_folder.get(folder, ())]:
                stamp = f" {zlib.crc32(' '.join([stamp, *own]).encode())}"
            self._stamps[folder] = stamp
        return self._stamps[folder]
