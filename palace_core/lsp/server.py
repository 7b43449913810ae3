"""The protocol's messages, and what answers each."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from palace_core import InputError, Palace, PalaceError, Use, __version__
from palace_core.learning import IN_DOUBT
from palace_core.lsp import actions, links, marks, symbols
from palace_core.lsp.document import EditorDocument
from palace_core.lsp.drafts import Draft
from palace_core.lsp.hover import hover
from palace_core.lsp.life_cycle import StrictProtocol
from palace_core.lsp.projects import NO_PROJECT, Projects
from palace_core.lsp.publisher import Publisher
from palace_core.present.parts import first_few
from palace_core.record import fields_of
from palace_core.text import one_line, shorten

_MOST_IN_DOUBT = 1000  # of each verdict
_MOST_NAMED = 10  # places in a message


class Server(LanguageServer):
    protocol: StrictProtocol

    def __init__(self, root: str | None) -> None:
        # Whole texts are asked for, since pygls applies an edit to the wrong line after a form feed.
        super().__init__(
            "mind-palace", __version__, types.TextDocumentSyncKind.Full, protocol_cls=StrictProtocol
        )
        self.projects = Projects(root, lambda: self.publisher.refresh_lenses())
        self.publisher: Publisher = Publisher(self, self.projects)
        self.notes = actions.LearningEdits(self)

    def document(self, uri: str) -> EditorDocument | None:
        return self.projects.document(self.workspace, uri)

    def locations(self, origin: EditorDocument, found: Sequence[Use]) -> list[types.Location]:
        documents = self.projects.documents(self.workspace) if found else ()
        return links.locations(origin.saved.palace, found, documents)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show an error to the user, in place of failing the request."""
        try:
            yield
        except PalaceError as error:
            self.tell(str(error), True)

    def report_server_error(self, error: Exception, source: Any) -> None:
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError | RecursionError):
            self.protocol.refuse(None, types.ErrorCodes.ParseError, "This message is not valid JSON.")
        else:
            super().report_server_error(error, source)

    def tell(self, message: str, is_error: bool = False, buttons: actions.Buttons | None = None) -> None:
        """Show a message in the editor. Only our extension gets `buttons`, which would block others."""
        # VS Code makes a link of `[text](command:…)` in a message.
        text = one_line(message).replace("](", "] (")
        kind = types.MessageType.Error if is_error else types.MessageType.Info

        def pressed(button: types.MessageActionItem | None) -> None:
            if button and buttons:
                self.thread_pool.submit(self.reporting()(buttons[button.title]))

        with suppress(OSError, ValueError):  # the editor has gone
            if buttons and self.publisher.is_for_extension:
                items = list(map(types.MessageActionItem, buttons))
                self.window_show_message_request(types.ShowMessageRequestParams(kind, text, items), pressed)
            else:
                self.window_show_message(types.ShowMessageParams(kind, text))
        self.publisher.wake()

    def open_draft(self, draft: Draft) -> None:
        window = self.client_capabilities.window
        if window and window.show_document and window.show_document.support:
            self.window_show_document(types.ShowDocumentParams(draft.file.as_uri(), take_focus=True))
        else:
            self.tell(f"Write the learning in {draft.file}, and save it.")


def serve(root: str | None) -> int:
    """Answer an editor until it says `exit` or goes away, and return the exit code."""
    server = Server(root)
    _follow_documents(server)
    _answer_questions(server)
    _run_commands(server)
    _serve_extension(server)
    try:
        server.start_io(stdout=os.fdopen(os.dup(1), "wb"))  # a copy, since pygls closes it
    finally:
        server.publisher.stop()
        server.notes.close()
        server.projects.close()
    return server.protocol.exit_code


def _follow_documents(server: Server) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        options = params.initialization_options
        server.publisher.is_for_extension = isinstance(options, dict) and options.get("isExtension") is True

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        server.publisher.start()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(_: types.DidOpenTextDocumentParams) -> None:
        server.publisher.wake()

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(_: types.DidChangeTextDocumentParams) -> None:
        server.publisher.wake()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.projects.forget(params.text_document.uri)
        server.publisher.wake()

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    @server.thread()
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        with suppress(PalaceError):
            if document := server.document(params.text_document.uri):
                server.publisher.files_changed(document.saved.palace)
        server.publisher.wake()

    @server.feature(types.SHUTDOWN)
    def shut_down(_: None) -> None:
        server.publisher.stop()
        server.notes.close()


def _answer_questions(server: Server) -> None:
    """Register the read-only requests. They answer nothing on an error, which diagnostics report."""

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    @server.thread()
    def on_hover(params: types.HoverParams) -> types.Hover | None:
        wanted = server.client_capabilities.text_document
        formats = (wanted and wanted.hover and wanted.hover.content_format) or ()
        with suppress(PalaceError):
            if document := server.document(params.text_document.uri):
                return hover(document, params.position, markdown=types.MarkupKind.Markdown in formats)
        return None

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    @server.thread()
    def lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        with suppress(PalaceError):
            if document := server.document(params.text_document.uri):
                return [*marks.route_lenses(document), *marks.learning_lenses(document)]
        return []

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    @server.thread()
    def definition(params: types.DefinitionParams) -> list[types.Location]:
        with suppress(PalaceError):
            if document := server.document(params.text_document.uri):
                return server.locations(document, links.targets(document, params.position))
        return []

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    @server.thread()
    def references(params: types.ReferenceParams) -> list[types.Location]:
        with server.reporting():  # an empty list alone would claim that there are none
            if document := server.document(params.text_document.uri):
                found = links.uses(document, document.saved_position(params.position))
                return server.locations(document, found)
        return []

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION)
    @server.thread()
    def code_actions(params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
        wanted = server.client_capabilities.text_document
        takes_actions = wanted and wanted.code_action and wanted.code_action.code_action_literal_support
        with suppress(PalaceError):
            if document := server.document(params.text_document.uri):
                only = params.context.only
                return [
                    action if takes_actions or not action.command else action.command
                    for action in actions.offered(document, params.range, server.notes.can_undo)
                    if not only or action.kind in only or types.CodeActionKind.Empty in only
                ]
        return []

    @server.feature(types.WORKSPACE_SYMBOL)
    @server.thread()
    def workspace_symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        documents = server.projects.documents(server.workspace)
        found = []
        for palace in server.projects.palaces(server.workspace):
            with suppress(PalaceError):
                found += symbols.matching(palace, params.query, documents)
        wanted = server.client_capabilities.workspace
        if not (
            wanted and wanted.symbol and wanted.symbol.symbol_kind and wanted.symbol.symbol_kind.value_set
        ):
            for symbol in found:  # such a client knows only the kinds of the protocol's first version
                symbol.kind = (
                    symbol.kind if symbol.kind <= types.SymbolKind.Array else types.SymbolKind.Variable
                )
        return found


def _run_commands(server: Server) -> None:
    def required(uri: str) -> EditorDocument:
        if document := server.document(uri):
            return document
        raise InputError(NO_PROJECT)

    def on_learning(command: str, action: Callable[[Palace, str], None]) -> None:
        @server.command(command)
        @server.thread()
        def run(uri: str, id: str) -> None:
            with server.reporting():
                action(server.projects.holding(server.workspace, uri), id)

    on_learning(actions.CONFIRM, server.notes.confirm)
    on_learning(actions.EDIT, server.notes.edit)
    on_learning(actions.SHARE, server.notes.share)
    on_learning(actions.RETIRE, server.notes.retire)

    @server.command(actions.UNDO)
    @server.thread()
    def undo() -> None:
        with server.reporting():
            server.notes.undo()

    @server.command(actions.NOTE)
    @server.thread()
    def note(uri: str, first: int, last: int, *text: str) -> str:
        """Note a learning on some rows. Returns `taken`, `unsaved` if it waits for a save, or `refused`."""
        with server.reporting():
            if server.notes.note(required(uri), first, last, " ".join(text).strip()):
                return "taken"
            if not server.publisher.is_for_extension:  # which offers to save the file
                server.tell("These lines are not saved. Save the file, and the learning will be stored.")
            return "unsaved"
        return "refused"

    @server.command(marks.SENDERS)
    @server.thread()
    def senders(uri: str, line: int) -> list[types.Location]:
        """Return the lines that request a handler, or else those that register it."""
        with server.reporting():
            uses = links.uses(document := required(uri), (line, None))
            found = [use for use in uses if use.via != "route"] or uses
            if not server.publisher.is_for_extension:
                places = first_few((f"{use.path}:{use.line}" for use in found), _MOST_NAMED)
                server.tell(f"Used at {places}." if found else "No line is known to request it.")
            return server.locations(document, found)
        return []

    @server.command(marks.SHOW)
    @server.thread()
    def show(uri: str, row: int, _column: int) -> None:
        with server.reporting():
            document = required(uri)
            for learning, anchor in document.saved.learnings:
                if document.head(anchor).start.line == row:
                    server.tell(f"{learning.verdict.capitalize()}: {shorten(learning.content, 500)}")


def _serve_extension(server: Server) -> None:
    """Register the requests that only our VS Code extension makes."""

    @server.feature("palace/root")
    @server.thread()
    def root(params: Any) -> str | None:
        palace = server.projects.of_folder(params.uri)
        return str(palace.root) if palace else None

    @server.feature("palace/coverage")
    @server.thread()
    def coverage(params: Any) -> str | None:
        document = server.document(params.uri)
        return actions.coverage(document, params.first, params.last) if document else None

    @server.feature("palace/status")
    @server.thread()
    def status(params: Any) -> object:
        """Return a project's settings, its learnings in doubt and whether its index is up to date."""
        try:
            palace = server.projects.holding(server.workspace, params.uri)
            settings = palace.settings()
            in_doubt = [
                learning
                for verdict in IN_DOUBT
                for learning in palace.recall(verdict=verdict, limit=_MOST_IN_DOUBT)
            ]
            found = {"settings": settings, "in_doubt": in_doubt, "is_up_to_date": palace.verify().fresh}
        except PalaceError as error:
            return {"problem": str(error)}
        return json.loads(json.dumps(found, default=fields_of))
