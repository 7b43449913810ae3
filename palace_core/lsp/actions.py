"""The code actions, and the commands behind them: note, confirm and retire a learning."""

from collections.abc import Callable

from lsprotocol.types import CodeAction, CodeActionKind, Command, Range, ShowDocumentParams
from pygls.lsp.server import LanguageServer

from palace_core import Anchor, PalaceError
from palace_core.location import Location
from palace_core.lsp.document import EditorDocument
from palace_core.lsp.drafts import Draft, remembered
from palace_core.lsp.marks import IN_DOUBT
from palace_core.text import one_line, shorten

NOTE, CONFIRM, RETIRE = "palace.note", "palace.confirm", "palace.retire"
_MOST_OFFERED = 5


def offered(document: EditorDocument, selection: Range) -> list[CodeAction]:
    """Return the code actions for a selection. Only a learning in doubt gets quick fixes."""
    first, last = selection.start.line, selection.end.line
    last -= last > first and not selection.end.character
    actions = []
    here = {
        learning.id: learning
        for learning, anchor in document.saved.learnings
        if _overlaps(document, anchor, first, last)
    }
    for learning in sorted(here.values(), key=lambda learning: learning.verdict not in IN_DOUBT)[
        :_MOST_OFFERED
    ]:
        text = one_line(shorten(learning.content, 50))
        kind = CodeActionKind.QuickFix if learning.verdict in IN_DOUBT else None
        if learning.verdict == "drifted":
            actions.append(
                _action(f"Confirm the learning “{text}”", kind, CONFIRM, document.uri, learning.id)
            )
        actions.append(_action(f"Retire the learning “{text}”", kind, RETIRE, document.uri, learning.id))
    if line := document.line_of(first):
        symbol = document.saved.symbol_at(line)
        subject = "these lines" if last > first else shorten(symbol.name, 50) if symbol else "this line"
        actions.append(_action(f"Note a learning on {subject}", None, NOTE, document.uri, first, last))
    return actions


def _overlaps(document: EditorDocument, anchor: Anchor, first: int, last: int) -> bool:
    return document.row_of(anchor.line_start or 1) <= last and first <= document.row_of(anchor.line_end or 1)


def _action(title: str, kind: CodeActionKind | None, command: str, *arguments: object) -> CodeAction:
    return CodeAction(title, kind, command=Command(title, command, arguments=list(arguments)))


class Notes:
    def __init__(self, server: LanguageServer, tell: Callable[[str, bool], None]) -> None:
        self._server = server
        self._tell = tell
        self._drafts: list[Draft] = []

    def note(self, document: EditorDocument, first: int, last: int, text: str) -> None:
        """Store a learning on some rows. With no text, or if it is refused, open a draft."""
        palace, path = document.saved.palace, document.saved.path
        lines = [
            line for row in range(first, min(last, len(document.rows)) + 1) if (line := document.line_of(row))
        ]
        anchor = str(Location.at(path, lines[0], lines[-1] if last > first else None)) if lines else path
        problem = "" if lines else "These lines are not saved or not indexed, so a draft is about their file."
        if text.strip() and lines:
            try:
                self._tell(remembered(palace.learn(text, anchors=[anchor])), False)
                return
            except PalaceError as error:
                problem = str(error)
        draft = Draft(palace, anchor, text.strip(), self._tell)
        self._drafts.append(draft)
        if text.strip():
            self._tell(f"The learning was not stored. {problem} Its text is kept in {draft.file}.", True)
        window = self._server.client_capabilities.window
        if window and window.show_document and window.show_document.support:
            self._server.window_show_document(ShowDocumentParams(draft.file.as_uri(), take_focus=True))
        elif not text.strip():
            self._tell(f"Write the learning in {draft.file}, and save it.", False)

    def close(self) -> None:
        for draft in self._drafts:
            draft.close()
