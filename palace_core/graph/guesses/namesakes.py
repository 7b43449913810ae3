"""The definitions that share a name, arranged so that the likely owners of a member are found quickly."""

from collections import defaultdict
from collections.abc import Iterator

from palace_core.graph.codebase import Codebase
from palace_core.graph.resolve.paths import module_name
from palace_core.groups import grouped
from palace_core.index.records import Symbol
from palace_core.index.terms import stems_of
from palace_core.paths import upward

Owner = tuple[str, str]  # the name of a type, or of a module for a top-level symbol, and the path of its file

_NOT_REFERRED_TO = ("heading", "route", "test", "key")
_MOST_ALIKE = 100  # owners; a word that more have in their names says nothing


class Namesakes:
    """Get one with `code.cached(Namesakes, name, family)`."""

    def __init__(self, code: Codebase, name: str, family: str) -> None:
        self.symbols = [
            found for found in code.definitions(name, family) if found.kind not in _NOT_REFERRED_TO
        ]
        self.top_level = [symbol for symbol in self.symbols if not symbol.parent]
        self.by_owner = grouped(self.symbols, owner_of)
        self.by_path: dict[str, list[Owner]] = defaultdict(list)
        self.by_owner_name: dict[str, list[Owner]] = defaultdict(list)
        self.top_level_below: dict[str, list[Symbol]] = defaultdict(list)  # by each folder above them
        self._by_part: dict[object, list[Owner]] = defaultdict(list)
        for owner in self.by_owner:
            self.by_path[owner[1]].append(owner)
            self.by_owner_name[owner[0]].append(owner)
            stems = stems_of(owner[0])
            starts = [tuple(stems[:length]) for length in range(1, len(stems) + 1)]
            for part in (*starts, *(f" {stem}" for stem in stems[-1:]), owner[0].lower()):
                self._by_part[part].append(owner)
        for symbol in self.top_level:
            for folder in upward(symbol.path.rpartition("/")[0]):
                self.top_level_below[folder].append(symbol)

    def resembling(self, receiver: str) -> Iterator[Owner]:
        """The owners that a receiver is named after, as `store` and `userStores` are after `UserStore`."""
        if stems := stems_of(receiver):
            endings = (receiver.lower()[start:] for start in range(len(receiver)))
            for part in (tuple(stems), f" {stems[-1]}", *endings):
                if len(owners := self._by_part.get(part, ())) <= _MOST_ALIKE:
                    yield from owners

    def nearest(self, folder: str) -> list[Symbol]:
        """The top-level symbols that share the most folders with this one."""
        return next(filter(None, map(self.top_level_below.get, upward(folder))), [])


def owner_of(symbol: Symbol) -> Owner:
    return symbol.parent.rpartition(".")[2] if symbol.parent else module_name(symbol.path), symbol.path
