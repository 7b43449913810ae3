"""Keeping what the user searched for and read: for the start page, and in their session while one is open.

The lists are kept in the user's own folder, with two files for each workspace.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from textual.widget import Widget

from palace_core import Palace
from palace_core.errors import PalaceError
from palace_core.files import user_folder, write_atomic
from palace_core.location import Location
from palace_core.text import split_lines, storable
from palace_tui.monitor import Monitor
from palace_tui.styling import phrases
from palace_tui.workers import change, in_thread

_MOST_QUERIES, _MOST_PLACES = 100, 20


class VisitedPlace(NamedTuple):
    location: Location
    seconds: float  # since 1970


class Recorder(Widget):
    """An invisible widget that records searches and reading. `places` has the latest code read first."""

    def __init__(self, palace: Palace, monitor: Monitor) -> None:
        super().__init__()
        self.display = False
        self._palace = palace
        self._monitor = monitor
        self._stem = user_folder() / "queries" / hashlib.sha256(os.fsencode(palace.root)).hexdigest()[:16]
        self._logged: dict[str, tuple[str, str]] = {}  # by kind: the last activity's session and target
        self.places = _read_places(self._stem.with_suffix(".json"))

    @property
    def session(self) -> str | None:
        """The id of the user's open session."""
        session = self._monitor.state.session
        return session.id if session else None

    def earlier_queries(self) -> list[str]:
        """Return this workspace's earlier queries, the latest first."""
        try:
            return split_lines(self._stem.with_suffix(".txt").read_text(encoding="utf-8", errors="replace"))
        except OSError:
            return []

    @change
    async def searched(self, query: str) -> None:
        def write() -> None:
            queries = list(dict.fromkeys([storable(query), *self.earlier_queries()]))[:_MOST_QUERIES]
            self._write(".txt", "".join(f"{earlier}\n" for earlier in queries))

        await in_thread(write)
        if session := self._session_to_log("search", query):
            await in_thread(self._palace.sessions.note, session, "search", query)

    def read(self, location: Location) -> None:
        """Record a location as the latest place visited, replacing an earlier visit to its symbol."""
        others = [place for place in self.places if place.location[:2] != location[:2]]
        has_moved = not self.places or self.places[0] in others
        self.places = [VisitedPlace(location, phrases.now()), *others][:_MOST_PLACES]
        if (session := self._session_to_log("file_read", location.path)) or has_moved:
            self._save_reading(session, location.path)

    def on_unmount(self) -> None:
        if self.places:
            self._write_places()

    @change
    async def _save_reading(self, session: str | None, path: str) -> None:
        await in_thread(self._write_places)
        if session:
            await in_thread(self._palace.sessions.saw, session, path)

    def _session_to_log(self, kind: str, target: str) -> str | None:
        """Return the open session, unless this would repeat its last activity of the kind."""
        session = self.session
        if session is None or self._logged.get(kind) == (session, target):
            return None
        self._logged[kind] = session, target
        return session

    def _write_places(self) -> None:
        places = [(at.path, at.line, at.symbol, seconds) for at, seconds in self.places]
        self._write(".json", json.dumps(places))

    def _write(self, suffix: str, text: str) -> None:
        with suppress(OSError, PalaceError):  # a folder that cannot be written costs only these lists
            write_atomic(self._stem.with_suffix(suffix), text.encode())


def _read_places(file: Path) -> list[VisitedPlace]:
    try:
        return [
            VisitedPlace(
                Location.at(str(path), int(line or 0), symbol=symbol and str(symbol)), float(seconds)
            )
            for path, line, symbol, seconds in json.loads(file.read_bytes())
        ]
    except (OSError, ValueError, TypeError):
        return []
