"""The code actions, and the commands behind them: note, confirm, edit, share and retire a learning."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Protocol

from lsprotocol.types import CodeAction, CodeActionKind, Command, Range

from palace_core import Anchor, InputError, Learning, Palace, PalaceError
from palace_core.learning import IN_DOUBT, SHARED_FOLDER
from palace_core.location import Location
from palace_core.lsp.document import EditorDocument, SavedFile
from palace_core.lsp.drafts import Draft
from palace_core.paths import stamp
from palace_core.text import one_line, shorten

NOTE, UNDO = "palace.note", "palace.undo"
CONFIRM, EDIT, SHARE, RETIRE = "palace.confirm", "palace.edit", "palace.share", "palace.retire"
_MOST_OFFERED = 5

Buttons = Mapping[str, Callable[[], None]]


class Window(Protocol):
    def tell(self, message: str, is_error: bool = False, buttons: Buttons | None = None) -> None: ...

    def open_draft(self, draft: Draft) -> None: ...


def offered(document: EditorDocument, selection: Range, can_undo: bool) -> list[CodeAction]:
    """Return the code actions for a selection. Only a learning in doubt gets quick fixes."""
    first, last = selection.start.line, selection.end.line
    last -= last > first and not selection.end.character
    actions = []
    here = {
        learning.id: learning
        for learning, anchor in document.saved.learnings
        if _overlaps(document, anchor, first, last)
    }
    in_order = sorted(here.values(), key=lambda learning: learning.verdict not in IN_DOUBT)
    for learning in in_order[:_MOST_OFFERED]:
        fix = CodeActionKind.QuickFix if learning.verdict in IN_DOUBT else None
        choices = [("Confirm", fix, CONFIRM)] if learning.verdict == "drifted" else []
        choices += [("Edit", fix, EDIT), ("Retire", fix, RETIRE)]
        choices += [("Share", None, SHARE)] if learning.origin == "local" and not fix else []
        subject = f"the learning “{one_line(shorten(learning.content, 50))}”"
        for verb, kind, command in choices:
            actions.append(_action(f"{verb} {subject}", kind, command, document.uri, learning.id))
    title = f"Note a learning on {coverage(document, first, last)}"
    actions.append(_action(title, None, NOTE, document.uri, first, last))
    if can_undo:
        actions.append(_action("Undo the last change to a learning", None, UNDO))
    return actions


def coverage(document: EditorDocument, first: int, last: int) -> str:
    """Return in words what a learning on some rows would cover."""
    if last > first:
        return f"these lines ({first + 1}-{last + 1})"
    symbol = document.saved.symbol_at(document.line_of(first) or 0)
    has_members = symbol and any(inner.parent == symbol.qualified for inner in document.saved.symbols)
    if symbol and (symbol.kind in ("function", "method", "test") or not has_members):
        start, end = (document.row_of(line) + 1 for line in (symbol.line_start, symbol.line_end))
        return f"{shorten(symbol.name, 50)} ({f'lines {start}-{end}' if end > start else f'line {start}'})"
    return f"the code around line {first + 1}"


def _overlaps(document: EditorDocument, anchor: Anchor, first: int, last: int) -> bool:
    return document.row_of(anchor.line_start or 1) <= last and first <= document.row_of(anchor.line_end or 1)


def _action(title: str, kind: CodeActionKind | None, command: str, *arguments: object) -> CodeAction:
    return CodeAction(title, kind, command=Command(title, command, arguments=list(arguments)))


class _Selection:
    """Some rows of an editor's text. If they are unsaved, they are looked for in the file once it is."""

    def __init__(self, document: EditorDocument, first: int, last: int) -> None:
        self._document, self._first, self._last = document, first, min(last, len(document.rows) - 1)
        self._file = document.saved.palace.root / document.saved.path
        self._stamp = stamp(self._file)
        is_unread = self._stamp and not document.saved.lines  # ignored or binary, which no save would change
        self.anchor = None if document.has_unsaved(first, self._last) else self._anchor_in(document)
        self.anchor = document.saved.path if is_unread else self.anchor

    def is_unsaved(self) -> bool:
        if self.anchor is None and (now := stamp(self._file)) != self._stamp:
            self._stamp, saved = now, self._document.saved
            self.anchor = self._anchor_in(self._document.beside(SavedFile(saved.lookups, saved.path)))
        return self.anchor is None

    def _anchor_in(self, document: EditorDocument) -> str | None:
        lines = list(filter(None, map(document.line_of, range(self._first, self._last + 1))))
        if not lines:
            return None
        return str(Location.at(document.saved.path, lines[0], lines[-1] if len(lines) > 1 else None))


class LearningEdits:
    """The changes to learnings that were made in this editor."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._drafts: list[Draft] = []
        self._undoable: list[tuple[Palace, Learning]] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable)

    def note(self, document: EditorDocument, first: int, last: int, text: str) -> bool:
        """Store a learning on some rows, or else keep it in a draft. Returns False if it waits for a save."""
        palace, path, selection = (
            document.saved.palace,
            document.saved.path,
            _Selection(document, first, last),
        )

        def store(content: str, earlier: Learning | None) -> Learning:
            if earlier:
                return self._reword(palace, content, earlier)
            learning = palace.learn(content, anchors=[selection.anchor or path])
            places = "; ".join(anchor.coverage for anchor in learning.anchors)
            later = {"Edit": self.edit, "Share": self.share, "Retire": self.retire}
            buttons = {title: partial(action, palace, learning.id) for title, action in later.items()}
            self._window.tell(f"Remembered, about {places}.", buttons=buttons)
            return learning

        problem, is_waiting = "", selection.is_unsaved if selection.anchor is None else None
        if text and not is_waiting:
            try:
                store(text, None)
                return True
            except PalaceError as error:
                problem = str(error)
        draft = Draft(selection.anchor or path, text, store, self._complain, is_waiting=is_waiting)
        self._drafts.append(draft)
        if problem:
            self._complain(f"The learning was not stored. {problem} Its text is kept in {draft.file}.")
        if problem or not text:
            self._window.open_draft(draft)
        return bool(problem or not text)

    def confirm(self, palace: Palace, id: str) -> None:
        self._changed(palace, palace.learnings.confirm(id), "Confirmed, for the code as it is saved.")

    def retire(self, palace: Palace, id: str) -> None:
        self._changed(palace, palace.learnings.retire(id), "Retired.")

    def share(self, palace: Palace, id: str) -> None:
        self._window.tell(f"Shared. Commit {SHARED_FOLDER}/{palace.learnings.share(id).id}.jsonc.")

    def edit(self, palace: Palace, id: str) -> None:
        learning = palace.learnings.get(id)
        subject = "; ".join(anchor.coverage for anchor in learning.anchors) or "this project"
        draft = Draft(
            subject,
            learning.content,
            lambda text, earlier: self._reword(palace, text, earlier or learning),
            self._complain,
            learning=learning,
        )
        self._drafts.append(draft)
        self._window.open_draft(draft)

    def undo(self, change: Learning | None = None) -> None:
        """Undo the last change to a learning. Raises if `change` is given and is not the last one."""
        if change and not (self._undoable and change is self._undoable[-1][1]):
            raise InputError("Only the last change to a learning can be undone, and this is not the last.")
        learning = self._undoable.pop()[0].learnings.undo() if self._undoable else None
        if learning is None:
            raise InputError("There is nothing to undo.")
        self._window.tell(f"Undone: “{shorten(learning.content, 50)}” is as it was.")

    def close(self) -> None:
        for draft in self._drafts:
            draft.close()

    def _reword(self, palace: Palace, text: str, before: Learning) -> Learning:
        after = palace.learnings.edit(before.id, text)
        if after.content != before.content:
            self._changed(palace, after, "The learning was edited.")
        return after

    def _changed(self, palace: Palace, after: Learning, message: str) -> None:
        self._undoable.append((palace, after))
        self._window.tell(message, buttons={"Undo": partial(self.undo, after)})

    def _complain(self, message: str) -> None:
        self._window.tell(message, True)
