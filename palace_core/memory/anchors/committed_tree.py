"""The code at a commit, for judging anchors as they stood then."""

from functools import cached_property

from palace_core.git.objects import paths_at, read_blobs
from palace_core.git.ranges import Range, touched, untracked
from palace_core.index.reading import MAX_BYTES
from palace_core.index.records import SourceFile, Symbol
from palace_core.index.service import Index
from palace_core.index.versions import files_at, with_symbols
from palace_core.memory.anchors.similarity import longest_words
from palace_core.memory.anchors.working_tree import ParsedFile, WorkingTree


class CommittedTree(WorkingTree):
    """Files come from git. The index still suggests where code moved to, among files that are unchanged."""

    def __init__(self, index: Index, today: WorkingTree, commit: str) -> None:
        super().__init__(index, today.cache, None, refresh=False)
        self._commit = commit

    def file(self, path: str) -> ParsedFile | None:
        if path not in self._files:
            source = files_at(self._index, self._commit, [path]).get(path)
            self._files[path] = ParsedFile(with_symbols(self._index, source)) if source else None
        return self._files[path]

    def masked_in(self, file: ParsedFile, lines: tuple[int, int]) -> tuple[str, ...]:
        if file.raw is None:
            file.raw = read_blobs(self.root, self._commit, [file.path], MAX_BYTES).get(file.path) or b""
        return super().masked_in(file, lines)

    def exists(self, path: str) -> bool:
        return path in self._paths or self.has_folder(path)

    def has_folder(self, path: str) -> bool:
        return any(other.startswith(f"{path}/") for other in self._paths)

    def why_absent(self, path: str) -> str | None:
        in_submodule = any(path.startswith(f"{other}/") for other in self._paths)
        return "it is in a submodule" if in_submodule else None

    def paths(self) -> list[str]:
        return sorted(self._paths)

    def definitions(self, name: str) -> list[Symbol]:
        found = [symbol for symbol in super().definitions(name) if symbol.path not in self._differing]
        for path, source in self._earlier.items():
            if name in source.text and (file := self.file(path)):
                found += [symbol for symbol in file.source.symbols if symbol.name == name]
        return found

    def files_like(self, text: str, limit: int) -> list[str]:
        words = longest_words(text)
        shared = {path: sum(word in file.text for word in words) for path, file in self._earlier.items()}
        alike = sorted((path for path in shared if 2 * shared[path] > len(words)), key=lambda p: -shared[p])
        return alike[:limit] + [
            path for path in super().files_like(text, limit) if path not in self._differing
        ]

    def generation(self) -> int:
        """Cached answers about today's code must not be taken for answers about this commit."""
        return int(self._commit, 16)

    @cached_property
    def _paths(self) -> set[str]:
        return set(paths_at(self.root, self._commit))

    @cached_property
    def _differing(self) -> set[str]:
        return {file.path for file in touched(self.root, Range(self._commit, None))}.union(
            untracked(self.root)
        )

    @cached_property
    def _earlier(self) -> dict[str, SourceFile]:
        return files_at(self._index, self._commit, self._differing)
