"""Noting a learning, and keeping it true."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from palace_core import Learning
from palace_core.errors import InputError, NotFoundError
from palace_core.text import printable, shorten
from palace_tui.dialogs.form import Field, Form
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.phrases import place
from palace_tui.spots import Spot, telling_anchor

if TYPE_CHECKING:
    from palace_core import Anchor, Palace
    from palace_tui.app import Workbench

_KINDS = "learning, decision or idea"


class LearningActions:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench

    def do_note(self) -> None:
        bench, spot = self._bench, self._bench.view.spot

        def save(content: str, anchor: str, kind: str, confidence: str) -> Learning:
            anchors = [anchor.strip()] if anchor.strip() else []
            return bench.palace.learn(
                content, anchors=anchors, kind=kind.strip(), confidence=_share(confidence)
            )

        def saved(learning: Learning) -> None:
            anchor = telling_anchor(learning)
            done = "That was known already" if learning.repeated else "Noted"
            bench.tell(f"{done}, on {anchor.label}." if anchor else f"{done}.")
            bench.live.read_again()

        fields = [
            Field("What should the next person know?", long=True),
            Field("About", spot.anchor if spot else "", "path, path:LINE or path::Symbol"),
            Field("Kind", "learning", _KINDS, narrow=True),
            Field("Confidence", "80%", narrow=True),
        ]
        bench.push_screen(Form("Note a learning", fields, save, saved))

    def do_confirm(self) -> None:
        learning, key = self._learning(), self._bench.key
        if learning.verdict == "orphaned":
            raise InputError(
                f"Its code is gone. Press {key('anchor')} to re-anchor it, or {key('retire')} to retire it."
            )
        self._change("Confirmed", lambda palace: palace.learnings.confirm(learning.id))

    def do_reword(self) -> None:
        bench, learning = self._bench, self._learning()
        shown, percent = printable(learning.content), f"{learning.confidence:.0%}"

        def save(content: str, kind: str, confidence: str) -> Learning:
            return bench.palace.learnings.edit(
                learning.id,
                None if content == shown else content,
                kind=kind.strip(),
                confidence=None if confidence == percent else _share(confidence),
            )

        def saved(edited: Learning) -> None:
            same = (edited.content, edited.kind, edited.confidence) == (
                learning.content,
                learning.kind,
                learning.confidence,
            )
            bench.tell("Nothing was changed.") if same else self._report("Saved", edited)

        fields = [
            Field("What is true of today's code", shown, long=True),
            Field("Kind", learning.kind, _KINDS, narrow=True),
            Field("Confidence", percent, narrow=True),
        ]
        bench.push_screen(Form("Edit the learning", fields, save, saved))

    def do_anchor(self) -> None:
        bench, learning = self._bench, self._learning()
        old = telling_anchor(learning)
        kept = [one.label for one in learning.anchors if one is not old and one.verdict != "orphaned"]

        def anchor(label: str) -> None:
            self._change(
                "Re-anchored", lambda palace: palace.learnings.edit(learning.id, anchors=[label, *kept])
            )

        bench.push_screen(
            Picker(
                f"Instead of {old.label}, anchor it to" if old else "Anchor it to",
                lambda typed: _anchors_for(bench.palace, typed, old, learning.content),
                anchor,
                placeholder="Search, or type path::Symbol",
            )
        )

    def do_retire(self) -> None:
        learning = self._learning()
        if learning.retired:
            self._change("Restored", lambda palace: palace.learnings.restore(learning.id))
        else:
            self._change("Retired", lambda palace: palace.learnings.retire(learning.id))

    def do_undo(self) -> None:
        bench = self._bench

        def undo() -> Learning:
            if learning := bench.palace.learnings.undo():
                return learning
            raise InputError("There is nothing to undo.")

        def undone(learning: Learning) -> None:
            self._report("Undone", learning, undoable=False)
            bench.later(partial(bench.view.select_learning, learning))

        bench.jobs.change(undo, undone)

    def do_share(self) -> None:
        id = self._learning().id
        self._change(
            f"Shared: commit .palace/learnings/{id}.jsonc",
            lambda palace: palace.learnings.share(id),
            undoable=False,
        )

    def do_promote(self) -> None:
        id = self._learning().id
        self._change(
            "Promoted to your personal store", lambda palace: palace.corridors.promote(id), undoable=False
        )

    def _learning(self) -> Learning:
        if isinstance(item := self._bench.view.item, Learning):
            return item
        raise InputError(f"Select a learning first. Press {self._bench.key('history')} for all of them.")

    def _change(self, done: str, work: Callable[[Palace], Learning], *, undoable: bool = True) -> None:
        self._bench.jobs.change(
            lambda: work(self._bench.palace), lambda one: self._report(done, one, undoable)
        )

    def _report(self, done: str, learning: Learning, undoable: bool = True) -> None:
        bench = self._bench
        undo = f"\nPress {bench.key('undo')} to undo." * undoable
        bench.tell(f"{shorten(learning.content, 56)}{undo}", title=done)
        bench.live.take(learning)


def _share(typed: str) -> float:
    """`70%`, `70` and `0.7` are all 0.7."""
    try:
        number = float(typed.strip().removesuffix("%"))
    except ValueError:
        raise InputError(f"The confidence is {typed!r}. Give a percentage, such as 70%.") from None
    return number / 100 if "%" in typed or number > 1 else number


def _anchors_for(palace: Palace, typed: str, old: Anchor | None, content: str) -> list[Choice]:
    """What was typed if it is an anchor, the symbols of the old file, and the hits for the words."""
    literal = [Choice(typed, [typed], [("as typed", "muted")])] if set(typed) & set("/:") else []
    spots: list[Spot] = []
    try:
        symbols = palace.file(old.path).symbols if old else ()
    except NotFoundError:
        symbols = ()
    near = [
        Spot(one.path, one.line_start, one.qualified)
        for one in symbols
        if typed.lower() in one.qualified.lower()
    ]
    if not literal:
        query = typed or (old and old.symbol) or content[:200]
        spots = [Spot(hit.path, hit.line, hit.symbol) for hit in palace.search(query, refresh=False).hits]
    unique = {spot.anchor: spot for spot in ([*near, *spots] if typed else [*spots[:3], *near, *spots])}
    return literal + [
        Choice(
            anchor, [(f"{spot.symbol}  " if spot.symbol else "", "function"), *place(spot.path, spot.line)]
        )
        for anchor, spot in unique.items()
    ]
