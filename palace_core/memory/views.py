"""One operation's view of the shelves: which of them count, in what order, and against whose code."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from palace_core.errors import InputError, NotFoundError
from palace_core.memory.entries import Entry, named_by
from palace_core.memory.storage.repository import Shelf
from palace_core.memory.storage.shared_files import Listing
from palace_core.text import shorten

if TYPE_CHECKING:
    from palace_core.memory.anchors.code import Code
    from palace_core.memory.judged import Judged


class Source(NamedTuple):
    origin: str
    shelf: Shelf
    code: "Code | None"
    """What its anchors are judged against. The personal store has none."""
    overridden: frozenset[str] = frozenset()
    """The ids that have a shared file, which counts instead."""


class Found(NamedTuple):
    entry: Entry
    source: Source

    def judged(self) -> "Judged":
        from palace_core.memory.judged import Judged

        return Judged(self.entry, self.source.origin, self.source.code)


class View(NamedTuple):
    sources: list[Source]
    """The nearest first: shared, local, personal, then the links by name."""
    listing: Listing
    code: "Code"

    def find(self, given: str) -> Found:
        named = named_by(
            given, [id for source in self.sources for id in source.shelf.ids_holding(given.strip())]
        )
        if len(named) > 1:
            more = f" and {len(named) - 5:,} more" if len(named) > 5 else ""
            raise InputError(
                f"{given!r} could be learning {', '.join(named[:5])}{more}. Give more of the id."
            )
        for source in self.sources:
            if entry := named and source.shelf.entry(named[0]):
                return Found(entry, source)
        raise NotFoundError(f"There is no learning {shorten(given, 40)!r}. See `palace recall --all`.")

    def saying(self, content: str) -> Found | None:
        for source in self.sources:
            for identifier in source.shelf.ids_saying(content):
                if identifier not in source.overridden and (entry := source.shelf.entry(identifier)):
                    return Found(entry, source)
        return None

    def everything(self) -> Iterator[Found]:
        for source in self.sources:
            yield from (
                Found(entry, source) for entry in source.shelf.entries() if entry.id not in source.overridden
            )
