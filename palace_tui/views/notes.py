"""The list beside code that says why it is as it is: its learnings, its reasons and the docs that name it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from palace_core import Learning, Mention, Reasons
from palace_core.errors import InputError, NotFoundError
from palace_core.location import Location
from palace_core.present.code import line_row
from palace_tui.pages.cards import learning_row, reason_row
from palace_tui.pages.reports import list_row, note_row
from palace_tui.services import Services
from palace_tui.subjects import subject_of
from palace_tui.widgets.rows import ListPane, ListRow
from palace_tui.workers import in_thread, latest

_REST = 0.3  # seconds on some code before its reasons and docs are looked for
_MOST_REASONS, _MOST_DOCS = 4, 3


class Notes(ListPane):
    """The list of learnings, reasons and docs for some code. The rows in `first` go above them."""

    def __init__(self, services: Services) -> None:
        super().__init__(
            "Why: learnings, reasons and docs", classes="secondary -empty", stack_below=999, wrap=2
        )
        self.can_focus = False
        self.first: Sequence[ListRow] = ()
        self._services = services
        self._location: Location | None = None
        self._asked: object = None
        self._about = ""  # the symbol or file that the next two are about
        self._mentions: Sequence[Mention] = ()
        self._reasons: Reasons | None = None

    def follow(self, location: Location | None, *, reads_history: bool) -> None:
        """Show the notes on a location's symbol, or else its file. Reasons wait for `reads_history`."""
        self._location, about = location, subject_of(location) if location else ""
        has_moved = about != self._about
        if has_moved:
            self._about, self._mentions, self._reasons = about, (), None
        if (asked := (about, reads_history, self._services.monitor.state.version)) != self._asked:
            self._asked = asked
            self._look_up(location, reads_history)
        self._fill(reset=has_moved)

    @latest
    async def _look_up(self, location: Location | None, reads_history: bool) -> None:
        if location is None:
            return
        palace = self._services.palace
        await asyncio.sleep(_REST)  # so that typing and moving never wait for this
        with suppress(NotFoundError, InputError):  # the preview says if the file is gone
            self._mentions = await in_thread(
                palace.mentions, location.path, location.symbol, limit=_MOST_DOCS, refresh=False
            )
            self._fill()
        while reads_history:
            try:
                self._reasons = await in_thread(
                    palace.reasons, at=self._about, limit=_MOST_REASONS, refresh=False
                )
            except (NotFoundError, InputError):
                self._reasons = Reasons()
            self._fill()
            reads_history = self._reasons.pending

    def _fill(self, *, reset: bool = False) -> None:
        reasons = self._reasons.reasons if self._reasons else ()
        quoted = {(reason.path, reason.line) for reason in reasons}
        rows = [
            *self.first,
            *(learning_row(learning) for learning in self._learnings()),
            *map(reason_row, reasons),
            *(list_row(line_row(doc)) for doc in self._mentions if (doc.path, doc.line) not in quoted),
        ]
        self.can_focus = bool(rows)
        gaps = self._reasons.notes if self._reasons else ()
        self.show([*rows, *map(note_row, gaps)] if rows else [], reset=reset)
        self.set_class(not rows, "-empty")
        key = self._services.keymap.key("note", typing=self._reasons is None)
        advice = [("No learning here yet. Press ", "muted"), (key, "accent"), (" to note one.", "muted")]
        self.set_placeholder([(gaps[0], "muted")] if gaps else advice if self._location else [])

    def _learnings(self) -> list[Learning]:
        """Return the learnings on the selected line and its symbol, then those on its whole file."""
        location = self._location
        if location is None:
            return []

        def distance(learning: Learning) -> int:
            anchors = [anchor for anchor in learning.anchors if anchor.path == location.path]
            if any((at.line_start or 0) <= (location.line or -1) <= (at.line_end or 0) for at in anchors):
                return 0
            is_other_symbol = location.symbol and all(
                at.symbol not in (None, location.symbol) for at in anchors
            )
            return 2 if is_other_symbol else 1

        learnings = self._services.monitor.state.learnings_in(location.path)
        near = [learning for learning in learnings if distance(learning) < 2]
        return sorted(near, key=lambda learning: (distance(learning), learning.verdict != "drifted"))
