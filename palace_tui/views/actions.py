"""The actions on the selected code or learning, which every view has."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from palace_core import DocReference, Learning, Palace, Revision
from palace_core.errors import InputError, NotFoundError, PalaceError
from palace_core.location import Location
from palace_core.present.learnings import main_anchor
from palace_core.record import replace
from palace_core.text import plural, printable, shorten
from palace_tui.desktop.clipboard import copy
from palace_tui.desktop.editor import open_editor
from palace_tui.dialogs.form import Field, Form
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.keys import bindings
from palace_tui.messages import ShowRoom, ShowUses
from palace_tui.notices import tell
from palace_tui.styling.phrases import place
from palace_tui.views.following import FollowingView
from palace_tui.workers import change, in_thread, latest

_KINDS = "learning, decision or idea"


class ActionView(FollowingView):
    BINDINGS = bindings("On code", "On a learning")

    def edit(self, location: Location) -> None:
        try:
            open_editor(self.app, self.palace.root, location)
        finally:
            self.services.monitor.reload()

    def action_edit(self) -> None:
        self.edit(self.selected_code())

    def action_copy(self) -> None:
        if isinstance(self.item, Learning):
            copy(self, self.item.content)
        elif isinstance(self.item, Revision):
            copy(self, self.item.commit.id)
        else:
            location = self.selected_code()
            copy(self, str(Location.at(location.path, location.line)))

    @latest
    async def action_uses(self) -> None:
        location = self.selected_code()
        if not location.symbol:
            raise InputError("There is no symbol here. Move to a line inside a function or a class.")
        with self.services.monitor.doing("Finding uses"):
            report = await in_thread(self.palace.symbol, str(location), refresh=False)
        if self.is_in_front:
            self.post_message(ShowUses(report))

    @latest
    async def action_room(self) -> None:
        location = self.selected_code()
        rooms = await in_thread(lambda: self.palace.rooms_of([self.palace.file(location.path).path]))
        self.post_message(ShowRoom(rooms[location.path], location))

    @change
    async def action_fix_doc(self) -> None:
        reference = self.item
        if not isinstance(reference, DocReference):
            raise InputError("Select a broken reference first. Verify and Changes list them.")
        if not reference.replacement:
            raise InputError(f"It is not clear what took the place of {reference.text}. Edit the document.")
        with self.services.monitor.doing("Rewriting"):
            fix = await in_thread(self.palace.fix_docs, reference.path)
        tell(self, f"Rewrote {plural(len(fix.fixed), 'reference')} in {reference.path}.")
        self.services.monitor.heal()

    def learning_hints(self) -> tuple[str, ...]:
        learning = self.item
        if not isinstance(learning, Learning):
            return ()
        if learning.retired:
            return ("retire:restore", "undo")
        if learning.verdict == "orphaned":
            return ("anchor", "retire", "reword", "undo")
        return ("confirm", "reword", "anchor", "retire", "undo", "share", "promote")

    def action_note(self) -> None:
        location = self.location

        def save(content: str, anchor: str, kind: str, confidence: str) -> Learning:
            anchors = [anchor.strip()] if anchor.strip() else []
            return self.palace.learn(
                content, anchors=anchors, kind=kind.strip(), confidence=_fraction(confidence)
            )

        def saved(learning: Learning) -> None:
            anchor = main_anchor(learning)
            done = "That was known already" if learning.repeated else "Noted"
            tell(self, f"{done}, on {anchor.label}." if anchor else f"{done}.")
            self.services.monitor.reload()

        fields = [
            Field("What should the next person know?", long=True),
            Field("About", str(location) if location else "", "path, path:LINE or path::Symbol"),
            Field("Kind", "learning", _KINDS, narrow=True),
            Field("Confidence", "80%", narrow=True),
        ]
        self.app.push_screen(Form("Note a learning", fields, save, saved))

    def action_confirm(self) -> None:
        learning, key = self._learning(), self.key
        if learning.verdict == "orphaned":
            raise InputError(
                f"Its code is gone. Press {key('anchor')} to re-anchor it, or {key('retire')} to retire it."
            )
        self._change("Confirmed", learning, self.palace.learnings.confirm, replace(learning, verdict="fresh"))

    @change
    async def action_confirm_minor(self) -> None:
        confirmed = await in_thread(self.palace.learnings.confirm_minor)
        if not confirmed:
            raise InputError("There are no minor drifts.")
        for learning in confirmed:
            self.services.monitor.show_change(learning)
        undo = f"Press {self.key('undo')} to undo, one at a time."
        tell(self, undo, title=f"Confirmed {plural(len(confirmed), 'minor drift')}")

    def action_reword(self) -> None:
        learning = self._learning()
        shown, percent = printable(learning.content), f"{learning.confidence:.0%}"
        before = learning.content, learning.kind, learning.confidence

        def save(content: str, kind: str, confidence: str) -> Learning:
            return self.palace.learnings.edit(
                learning.id,
                None if content == shown else content,
                kind=kind.strip(),
                confidence=None if confidence == percent else _fraction(confidence),
            )

        def saved(edited: Learning) -> None:
            if (edited.content, edited.kind, edited.confidence) == before:
                tell(self, "Nothing was changed.")
            else:
                self._report("Saved", edited)

        fields = [
            Field("What is true of today's code", shown, long=True),
            Field("Kind", learning.kind, _KINDS, narrow=True),
            Field("Confidence", percent, narrow=True),
        ]
        self.app.push_screen(Form("Edit the learning", fields, save, saved))

    def action_anchor(self) -> None:
        learning = self._learning()
        old = main_anchor(learning)
        kept = [
            anchor.label for anchor in learning.anchors if anchor is not old and anchor.verdict != "orphaned"
        ]

        def anchor(label: str) -> None:
            self._change("Re-anchored", learning, partial(self.palace.learnings.edit, anchors=[label, *kept]))

        self.app.push_screen(
            Picker(
                f"Instead of {old.label}, anchor it to" if old else "Anchor it to",
                lambda typed: _anchors_for(self.palace, typed, learning),
                anchor,
                placeholder="Search, or type path::Symbol",
            )
        )

    def action_retire(self) -> None:
        learning, learnings = self._learning(), self.palace.learnings
        done, write = ("Restored", learnings.restore) if learning.retired else ("Retired", learnings.retire)
        self._change(done, learning, write, replace(learning, retired=not learning.retired))

    @change
    async def action_undo(self) -> None:
        learning = await in_thread(self.palace.learnings.undo)
        if not learning:
            raise InputError("There is nothing to undo.")
        self._report("Undone", learning, undoable=False)
        self.call_after_refresh(self.select_learning, learning)

    def action_share(self) -> None:
        learning = self._learning()
        done = f"Shared: commit .palace/learnings/{learning.id}.jsonc"
        self._change(done, learning, self.palace.learnings.share, undoable=False)

    def action_promote(self) -> None:
        done = "Promoted to your personal store"
        self._change(done, self._learning(), self.palace.corridors.promote, undoable=False)

    def _learning(self) -> Learning:
        if isinstance(self.item, Learning):
            return self.item
        raise InputError(f"Select a learning first. Press {self.key('history')} for all of them.")

    def _change(
        self,
        done: str,
        learning: Learning,
        write: Callable[[str], Learning],
        expected: Learning | None = None,
        *,
        undoable: bool = True,
    ) -> None:
        """Call `write` with the learning's id. Until it returns, the learning is shown as `expected`."""
        self.services.monitor.show_change(expected or learning, unsaved=1)
        self._write(done, learning, write, undoable)

    @change
    async def _write(
        self, done: str, learning: Learning, write: Callable[[str], Learning], undoable: bool
    ) -> None:
        try:
            learning = await in_thread(write, learning.id)
        except PalaceError:  # the cursor has moved on, and goes back so that the key can be tried again
            self.call_after_refresh(self.select_learning, learning)
            raise
        finally:
            self.services.monitor.show_change(learning, unsaved=-1)
        self._report(done, learning, undoable)

    def _report(self, done: str, learning: Learning, undoable: bool = True) -> None:
        undo = f"\nPress {self.key('undo')} to undo." if undoable else ""
        tell(self, f"{shorten(learning.content, 56)}{undo}", title=done)
        self.services.monitor.show_change(learning)


def _fraction(typed: str) -> float:
    """Parse a confidence. `70%`, `70` and `0.7` are all 0.7."""
    with suppress(ValueError):
        if 0 <= (number := float(typed.strip().removesuffix("%"))) <= 100:
            return number / 100 if "%" in typed or number > 1 else number
    raise InputError(f"The confidence is {typed!r}. Give a percentage from 0 to 100, such as 70%.")


def _anchors_for(palace: Palace, typed: str, learning: Learning) -> list[Choice]:
    """Return anchors to offer: what was typed, an orphan's successors, its file's symbols, and hits."""
    old = main_anchor(palace.learnings.get(learning.id) if not typed else learning)
    successors = [
        Choice(label, [label], [("likely successor", "good")]) for label in (old.successors if old else ())
    ]
    literal = [Choice(typed, [typed], [("as typed", "muted")])] if set(typed) & set("/:") else []
    locations: list[Location] = []
    try:
        symbols = palace.file(old.path).symbols if old else ()
    except NotFoundError:
        symbols = ()
    near = [
        Location.at(symbol.path, symbol.line_start, symbol=symbol.qualified)
        for symbol in symbols
        if typed.lower() in symbol.qualified.lower()
    ]
    if not literal:
        query = typed or (old and old.symbol) or learning.content[:200]
        locations = [
            Location.at(hit.path, hit.line, symbol=hit.symbol)
            for hit in palace.search(query, refresh=False).hits
        ]
    unique = {
        str(location): location
        for location in ([*near, *locations] if typed else [*locations[:3], *near, *locations])
    }
    return (
        literal
        + successors
        + [
            Choice(
                anchor,
                [
                    (f"{location.symbol}  " if location.symbol else "", "function"),
                    *place(location.path, location.line),
                ],
            )
            for anchor, location in unique.items()
            if not (old and anchor in old.successors)
        ]
    )
