"""The actions that write learnings: noting, confirming, editing, retiring and sharing."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from palace_core import Learning, Palace, Reason, UndoneFix
from palace_core.errors import InputError, NotFoundError, PalaceError
from palace_core.location import Location
from palace_core.present.learnings import main_anchor
from palace_core.record import replace
from palace_core.text import plural, printable, shorten
from palace_tui.dialogs.form import Field, Form
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.notices import tell
from palace_tui.styling.phrases import place
from palace_tui.views.base import View
from palace_tui.workers import change, in_thread, latest

_KINDS = "learning, decision or idea"
_NOTE = "note"  # the name of a new learning's draft; that of an edit is the learning's id


def action_note(view: View) -> None:
    item = view.item.reason if isinstance(view.item, UndoneFix) else view.item
    if isinstance(item, Reason):
        _keep_reason(view, item)
    else:
        about = view.preview.selected_lines or view.location
        _note(view, ("", str(about or ""), "learning", "80%"))


@latest
async def resume_draft(view: View, name: str, *values: str) -> None:
    """Reopen a learning's form that was being typed in, with the values from `DraftChanged`."""
    if name == _NOTE:
        _note(view, values)
    else:
        _reword(view, await in_thread(view.palace.learnings.get, name), values)


def _note(view: View, values: Sequence[str]) -> None:
    session = view.services.recorder.session

    def save(content: str, anchor: str, kind: str, confidence: str) -> Learning:
        anchors = [anchor.strip()] if anchor.strip() else []
        return view.palace.learn(
            content, anchors=anchors, kind=kind.strip(), confidence=_fraction(confidence), session=session
        )

    fields = [
        Field("What should the next person know?", values[0], long=True),
        Field("About", values[1], "path, path:LINE or path::Symbol"),
        Field("Kind", values[2], _KINDS, narrow=True),
        Field("Confidence", values[3], narrow=True),
    ]
    view.app.push_screen(Form("Note a learning", fields, save, partial(_report_noted, view), _NOTE))


@change
async def _keep_reason(view: View, reason: Reason) -> None:
    session = view.services.recorder.session
    _report_noted(view, await in_thread(view.palace.learn_reason, reason, session=session))


def _report_noted(view: View, learning: Learning) -> None:
    anchor = main_anchor(learning)
    done = "That was known already" if learning.repeated else "Noted"
    tell(view, f"{done}, on {anchor.label}." if anchor else f"{done}.")
    view.services.monitor.reload()


def action_confirm(view: View) -> None:
    learning, key = _learning(view), view.key
    if learning.verdict == "orphaned":
        raise InputError(
            f"Its code is gone. Press {key('anchor')} to re-anchor it, or {key('retire')} to retire it."
        )
    _change(view, "Confirmed", learning, view.palace.learnings.confirm, replace(learning, verdict="fresh"))


@change
async def action_confirm_minor(view: View) -> None:
    confirmed = await in_thread(view.palace.learnings.confirm_minor)
    if not confirmed:
        raise InputError("There are no minor drifts.")
    for learning in confirmed:
        view.services.monitor.show_change(learning)
    undo = f"Press {view.key('undo')} to undo, one at a time."
    tell(view, undo, title=f"Confirmed {plural(len(confirmed), 'minor drift')}")


def action_reword(view: View) -> None:
    _reword(view, _learning(view))


def _reword(view: View, learning: Learning, draft: Sequence[str] = ()) -> None:
    shown, percent = printable(learning.content), f"{learning.confidence:.0%}"
    before = learning.content, learning.kind, learning.confidence

    def save(content: str, kind: str, confidence: str) -> Learning:
        return view.palace.learnings.edit(
            learning.id,
            None if content == shown else content,
            kind=kind.strip(),
            confidence=None if confidence == percent else _fraction(confidence),
        )

    def saved(edited: Learning) -> None:
        if (edited.content, edited.kind, edited.confidence) == before:
            tell(view, "Nothing was changed.")
        else:
            _report(view, "Saved", edited)

    values = draft or (shown, learning.kind, percent)
    fields = [
        Field("What is true of today's code", values[0], long=True),
        Field("Kind", values[1], _KINDS, narrow=True),
        Field("Confidence", values[2], narrow=True),
    ]
    view.app.push_screen(Form("Edit the learning", fields, save, saved, learning.id))


def action_anchor(view: View) -> None:
    learning = _learning(view)
    old = main_anchor(learning)
    kept = [anchor.label for anchor in learning.anchors if anchor is not old and anchor.verdict != "orphaned"]

    def anchor(label: str) -> None:
        _change(view, "Re-anchored", learning, partial(view.palace.learnings.edit, anchors=[label, *kept]))

    view.app.push_screen(
        Picker(
            f"Instead of {old.label}, anchor it to" if old else "Anchor it to",
            lambda typed: _anchors_for(view.palace, typed, learning),
            anchor,
            placeholder="Search, or type path::Symbol",
        )
    )


def action_retire(view: View) -> None:
    learning, learnings = _learning(view), view.palace.learnings
    done, write = ("Restored", learnings.restore) if learning.retired else ("Retired", learnings.retire)
    _change(view, done, learning, write, replace(learning, retired=not learning.retired))


@change
async def action_undo(view: View) -> None:
    learning = await in_thread(view.palace.learnings.undo)
    if not learning:
        raise InputError("There is nothing to undo.")
    _report(view, "Undone", learning, undoable=False)
    view.call_after_refresh(view.select_learning, learning)


def action_share(view: View) -> None:
    learning = _learning(view)
    done = f"Shared: commit .palace/learnings/{learning.id}.jsonc"
    _change(view, done, learning, view.palace.learnings.share, undoable=False)


def action_promote(view: View) -> None:
    done = "Promoted to your personal store"
    _change(view, done, _learning(view), view.palace.corridors.promote, undoable=False)


def _learning(view: View) -> Learning:
    if isinstance(view.item, Learning):
        return view.item
    raise InputError(f"Select a learning first. Press {view.key('history')} for all of them.")


def _change(
    view: View,
    done: str,
    learning: Learning,
    write: Callable[[str], Learning],
    expected: Learning | None = None,
    *,
    undoable: bool = True,
) -> None:
    """Call `write` with the learning's id. Until it returns, the learning is shown as `expected`."""
    view.services.monitor.show_change(expected or learning, unsaved=1)
    _write(view, done, learning, write, undoable)


@change
async def _write(
    view: View, done: str, learning: Learning, write: Callable[[str], Learning], undoable: bool
) -> None:
    try:
        learning = await in_thread(write, learning.id)
    except PalaceError:  # the cursor has moved on, and goes back so that the key can be tried again
        view.call_after_refresh(view.select_learning, learning)
        raise
    finally:
        view.services.monitor.show_change(learning, unsaved=-1)
    _report(view, done, learning, undoable)


def _report(view: View, done: str, learning: Learning, undoable: bool = True) -> None:
    undo = f"\nPress {view.key('undo')} to undo." if undoable else ""
    tell(view, f"{shorten(learning.content, 56)}{undo}", title=done)
    view.services.monitor.show_change(learning)


def _fraction(typed: str) -> float:
    """Parse a confidence. `70%`, `70` and `0.7` are all 0.7, and `1` is 1%."""
    with suppress(ValueError):
        if 0 <= (number := float(typed.strip().removesuffix("%"))) <= 100:
            return number / 100 if "%" in typed or number > 1 or "." not in typed else number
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
            for hit in palace.search(query, meaning=False, refresh=False).hits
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
