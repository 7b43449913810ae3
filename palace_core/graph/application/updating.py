"""Bringing the stored application facts up to date with the index, file by file."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator

from palace_core.errors import StorageError
from palace_core.graph.application.composition import Composition
from palace_core.graph.application.store import FactStore
from palace_core.graph.application.targets import Targets
from palace_core.graph.linking import Linking
from palace_core.graph.resolve.paths import upward
from palace_core.index.reader import FileRow, Reader
from palace_core.index.service import Index
from palace_core.syntax.application.facts import unpack
from palace_core.syntax.application.rules import rules_for
from palace_core.syntax.application.source import Manifest
from palace_core.workspace.roles import VENDORED

_MANIFEST = re.compile(
    r"package\.json|composer\.json|pyproject\.toml|requirements\.txt|Gemfile|go\.mod|Cargo\.toml|pom\.xml"
    r"|build\.gradle(?:\.kts)?|mix\.exs|.*\.csproj"
)
_BATCH = 400  # files whose text is held at once
_LONGEST_LINES = 1_000  # characters on average; such a file is a bundle, or data
_ATTEMPTS = 3  # another process may be storing another generation


def updated_store(store: FactStore, index: Index, linking: Linking) -> FactStore:
    """Return a store that is pinned to the facts of the reader's snapshot: the given one, if possible."""
    generation = linking.reader.generation
    try:
        for _ in range(_ATTEMPTS):
            _Update(store, index, linking).run()
            if store.pin(generation):
                return store
    except StorageError:
        pass
    store.close()
    store = FactStore(None)
    _Update(store, index, linking).run()
    return store


class _Update:
    def __init__(self, store: FactStore, index: Index, linking: Linking) -> None:
        self._store, self._index, self._linking, self._reader = store, index, linking, linking.reader
        self._files = {file.path: file for file in linking.reader.each_file() if _is_worth_reading(file)}
        self._manifests = _Manifests(linking.reader, self._files)
        self._stamps = {
            path: f"{file.sha256}{self._manifests.stamp(path)}" for path, file in self._files.items()
        }

    def run(self) -> None:
        stored = self._store.stamps()
        stale = [self._files[path] for path, stamp in self._stamps.items() if stored.get(path) != stamp]
        for start in range(0, len(stale), _BATCH):
            facts = dict(self._extract(stale[start : start + _BATCH]))
            with self._store.writing():
                self._store.remove(facts)
                for path, packed in facts.items():
                    # A parser that a busy machine held up is tried again after the next change.
                    stamp = "" if packed is None else self._stamps[path]
                    self._store.put(path, stamp, unpack(packed) if packed else ())
            self._linking.report("Reading routes and keys", min(start + _BATCH, len(stale)), len(stale))
        composing = [(path, packed) for path, packed in self._store.composing() if path in self._files]
        composition = Composition(
            [(path, unpack(packed)) for path, packed in composing], Targets(self._linking)
        )
        with self._store.writing():
            stored = self._store.stamps()
            self._store.remove(stored.keys() - self._stamps.keys())
            if all(stored.get(path) in (stamp, "") for path, stamp in self._stamps.items()):
                self._store.set_meta("routes", [tuple(route) for route in composition.routes])
                self._store.set_meta("providers", composition.providers)
                self._store.set_meta("generation", self._reader.generation)

    def _extract(self, files: list[FileRow]) -> Iterator[tuple[str, bytes | None]]:
        """Yield each file's packed facts: empty if no rule fits it, and None if the parser failed."""
        calls = []
        for file in files:
            text = (self._reader.text(file.path) or "") if rules_for(file.path, file.language) else ""
            if text and rules_for(file.path, file.language, text):
                calls.append((file.path, file.language, text, self._manifests.above(file.path)))
            else:
                yield file.path, b""
        for position, packed in self._index.workers().map("application", calls) if calls else ():
            yield calls[position][0], packed


def _is_worth_reading(file: FileRow) -> bool:
    return file.kind != VENDORED and file.size < _LONGEST_LINES * max(file.lines, 5)


class _Manifests:
    """The manifests above each file. Rules detect frameworks by them, so facts expire with them."""

    def __init__(self, reader: Reader, files: dict[str, FileRow]) -> None:
        self._reader = reader
        self._in_folder: dict[str, list[FileRow]] = defaultdict(list)
        for path, file in files.items():
            folder, _, name = path.rpartition("/")
            if _MANIFEST.fullmatch(name):
                self._in_folder[folder].append(file)
        self._stamps: dict[str, int] = {}
        self._read: dict[str, Manifest] = {}

    def stamp(self, path: str) -> int:
        folder = path.rpartition("/")[0]
        if folder not in self._stamps:
            listing = " ".join(f"{file.path} {file.sha256}" for file in self._files_above(folder))
            self._stamps[folder] = zlib.crc32(listing.encode())
        return self._stamps[folder]

    def above(self, path: str) -> list[Manifest]:
        files = self._files_above(path.rpartition("/")[0])
        for file in files:
            if file.path not in self._read:
                folder, slash, name = file.path.rpartition("/")
                self._read[file.path] = Manifest(folder + slash, name, self._reader.text(file.path) or "")
        return [self._read[file.path] for file in files]

    def _files_above(self, folder: str) -> list[FileRow]:
        return [file for outer in upward(folder) for file in self._in_folder.get(outer, ())]
