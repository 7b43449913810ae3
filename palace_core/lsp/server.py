"""The protocol's messages, and what answers each."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from palace_core import InputError, PalaceError, __version__
from palace_core.lsp import actions, marks, symbols
from palace_core.lsp.document import EditorDocument
from palace_core.lsp.hover import hover
from palace_core.lsp.life_cycle import StrictProtocol
from palace_core.lsp.projects import Projects, open_uris
from palace_core.lsp.publisher import Publisher
from palace_core.text import one_line, shorten


class Server(LanguageServer):
    protocol: StrictProtocol

    def __init__(self, root: str | None) -> None:
        # Whole texts are asked for, since pygls applies an edit to the wrong line after a form feed.
        super().__init__(
            "mind-palace", __version__, types.TextDocumentSyncKind.Full, protocol_cls=StrictProtocol
        )
        self.projects = Projects(root)
        self.publisher = Publisher(self, self.projects)
        self.notes = actions.Notes(self, self.tell)
        self.heals_on_save = True

    def document(self, uri: str) -> EditorDocument | None:
        return self.projects.document(self.workspace, uri)

    def report_server_error(self, error: Exception, source: Any) -> None:
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError | RecursionError):
            self.protocol.refuse(None, types.ErrorCodes.ParseError, "This message is not valid JSON.")
        else:
            super().report_server_error(error, source)

    def tell(self, message: str, is_error: bool = False) -> None:
        # VS Code makes a link of `[text](command:…)` in a message.
        text = one_line(message).replace("](", "] (")
        kind = types.MessageType.Error if is_error else types.MessageType.Info
        with suppress(OSError, ValueError):  # the editor has gone
            self.window_show_message(types.ShowMessageParams(kind, text))
        self.publisher.wake()


def serve(root: str | None) -> int:
    """Answer an editor until it says `exit` or goes away, and return the exit code."""
    server = Server(root)
    _follow_documents(server)
    _answer_questions(server)
    _run_commands(server)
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
        server.heals_on_save = not isinstance(options, dict) or options.get("healOnSave") is not False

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
            document = server.document(params.text_document.uri)
            if document and server.heals_on_save and document.saved.palace.settings().auto_sync:
                server.publisher.heal(document.saved.palace)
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
                return marks.lenses(document)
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
                    for action in actions.offered(document, params.range)
                    if not only or action.kind in only or types.CodeActionKind.Empty in only
                ]
        return []

    @server.feature(types.WORKSPACE_SYMBOL)
    @server.thread()
    def workspace_symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        documents = list(filter(None, map(server.document, open_uris(server.workspace))))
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
    @contextmanager
    def reporting() -> Iterator[None]:
        try:
            yield
        except PalaceError as error:
            server.tell(str(error), True)

    def required(uri: str) -> EditorDocument:
        if document := server.document(uri):
            return document
        raise InputError("This file is in no project. Save it in a git repository, or run `palace init`.")

    @server.command(actions.NOTE)
    @server.thread()
    def note(uri: str, first: int, last: int, *text: str) -> bool:
        """Record a note on some lines. Return False if it was not saved, so the client keeps the text."""
        with reporting():
            server.notes.note(required(uri), first, last, " ".join(text))
            return True
        return False

    @server.command(actions.CONFIRM)
    @server.thread()
    def confirm(uri: str, id: str) -> None:
        with reporting():
            required(uri).saved.palace.learnings.confirm(id)
            server.tell("Confirmed, for the code as it is saved.")

    @server.command(actions.RETIRE)
    @server.thread()
    def retire(uri: str, id: str) -> None:
        with reporting():
            learning = required(uri).saved.palace.learnings.retire(id)
            server.tell(f"Retired. `palace learnings restore {learning.id}` brings it back.")

    @server.command(marks.SHOW)
    @server.thread()
    def show(uri: str, row: int, _column: int) -> None:
        with reporting():
            document = required(uri)
            for learning, anchor in document.saved.learnings:
                if document.head(anchor).start.line == row:
                    server.tell(f"{learning.verdict.capitalize()}: {shorten(learning.content, 500)}")
