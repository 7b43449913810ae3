"""Keeping the editor's diagnostics and lenses current, whoever changes the code or the learnings."""

import logging
import threading
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from lsprotocol.types import Diagnostic, PublishDiagnosticsParams
from pygls.lsp.server import LanguageServer

from palace_core import DocReference, Palace, PalaceError, Problem
from palace_core.files import PALACE
from palace_core.frontend import may_be_document
from palace_core.lsp import marks
from palace_core.lsp.document import EditorDocument, SavedFile
from palace_core.lsp.projects import Projects, state_of
from palace_core.paths import stamp

CHANGED = "palace/changed"  # tells our extension that the status may have changed
_POLL = 2.0  # seconds between looks at what other processes have done
_PAUSE = 0.15  # seconds that let a burst of keys pass
_DOCS_WITHIN = 3.0


class Publisher:
    """Updates diagnostics and lenses on one background thread, so that no request waits for them."""

    def __init__(self, server: LanguageServer, projects: Projects) -> None:
        self._server = server
        self._projects = projects
        self._woken = threading.Event()
        self._stopped = threading.Event()
        self.is_for_extension = False  # it scans by its own settings, and shows a status
        self._to_scan: set[Palace] = set()
        self._watched: set[Palace] = set()
        self._states: dict[Palace, object] = {}
        self._palaces: list[Palace] = []
        self._files: list[Path] = []
        self._seen: object = None
        self._published: dict[str, list[Diagnostic]] = {}
        self._problems: dict[Palace, tuple[object, list[Problem]]] = {}
        self._references: dict[str, tuple[SavedFile, tuple[DocReference, ...]]] = {}

    def start(self) -> None:
        threading.Thread(target=self._run, name="palace-publisher", daemon=True).start()
        self.wake()

    def wake(self) -> None:
        self._woken.set()

    def files_changed(self, palace: Palace) -> None:
        """React to changed files: notify our extension, or else queue a scan if the settings allow it."""
        if self.is_for_extension:
            self._server.protocol.notify(CHANGED, {"root": str(palace.root)})
        else:
            with suppress(PalaceError):
                if palace.settings().auto_sync:
                    self._to_scan.add(palace)
        self.wake()

    def refresh_lenses(self) -> None:
        wanted = self._server.client_capabilities.workspace
        if wanted and wanted.code_lens and wanted.code_lens.refresh_support and not self._stopped.is_set():
            self._server.workspace_code_lens_refresh(None)

    def stop(self) -> None:
        self._stopped.set()
        self.wake()

    def _run(self) -> None:
        while not self._stopped.is_set():
            if was_woken := self._woken.wait(_POLL):
                self._stopped.wait(_PAUSE)
            self._woken.clear()
            try:
                if was_woken or self._on_disk() != self._seen:
                    self._update()
            except Exception:
                if not self._stopped.is_set():
                    logging.getLogger(__name__).exception("The diagnostics could not be updated")

    def _watch(self, palace: Palace) -> None:
        for _ in palace.watch(self._stopped):
            self.files_changed(palace)

    def _on_disk(self) -> object:
        """Return a cheap value that changes whenever the marks might, apart from the editor's own text."""
        palaces = [(state_of(palace), _curated_stamps(palace)) for palace in self._palaces]
        return palaces, list(map(stamp, self._files))

    def _update(self) -> None:
        workspace = self._server.workspace
        palaces = self._projects.palaces(workspace)
        for palace in palaces:
            if palace not in self._watched:
                self._watched.add(palace)
                threading.Thread(target=self._watch, args=(palace,), daemon=True).start()
            if palace not in self._palaces or palace in self._to_scan:
                self._to_scan.discard(palace)
                with suppress(PalaceError):  # a broken config, which the diagnostics will show
                    palace.refresh()
        self._palaces, self._files = palaces, self._projects.files(workspace)
        before, self._seen = self._seen, self._on_disk()
        for palace in palaces if self.is_for_extension else ():
            if self._states.get(palace) != (state := state_of(palace)):
                self._states[palace] = state
                self._server.protocol.notify(CHANGED, {"root": str(palace.root)})
        self._publish(self._diagnostics(palaces, self._projects.documents(workspace)))
        if before != self._seen:
            self.refresh_lenses()

    def _diagnostics(
        self, palaces: list[Palace], documents: list[EditorDocument]
    ) -> dict[str, list[Diagnostic]]:
        found: dict[str, list[Diagnostic]] = defaultdict(list)
        by_place = {(document.saved.palace, document.saved.path): document for document in documents}
        for palace in palaces:
            for problem in self._curated_problems(palace):
                opened = by_place.get((palace, problem.path))
                uri = opened.uri if opened else (palace.root / problem.path).as_uri()
                found[uri].append(marks.broken_file(problem, opened))
        self._references = {
            document.uri: self._references[document.uri]
            for document in documents
            if document.uri in self._references
        }
        for document in documents:
            with suppress(PalaceError):
                found[document.uri] += marks.doubted_learnings(document)
                found[document.uri] += marks.broken_references(document, self._broken_references(document))
        return found

    def _publish(self, diagnostics: dict[str, list[Diagnostic]]) -> None:
        for uri in self._published.keys() | diagnostics.keys():
            if diagnostics.get(uri, []) != self._published.get(uri):
                params = PublishDiagnosticsParams(uri, diagnostics.get(uri, []))
                self._server.text_document_publish_diagnostics(params)
        self._published = dict(diagnostics)

    def _curated_problems(self, palace: Palace) -> list[Problem]:
        """Return the curated files' problems, cached until one of them or a learning changes."""
        state = _curated_stamps(palace)
        if palace not in self._problems or self._problems[palace][0] != state:
            self._problems[palace] = state, []
            with suppress(PalaceError):
                self._problems[palace] = state, marks.curated_problems(palace)
        return self._problems[palace][1]

    def _broken_references(self, document: EditorDocument) -> tuple[DocReference, ...]:
        saved = document.saved
        if not saved.lines or not may_be_document(saved.path):
            return ()
        if self._references.get(document.uri, (None,))[0] is not saved:
            check = saved.palace.verify_docs(saved.path, within=_DOCS_WITHIN, refresh=False)
            self._references[document.uri] = saved, check.references
        return self._references[document.uri][1]


def _curated_stamps(palace: Palace) -> list[object]:
    folder = palace.root / PALACE
    files = [folder / "palace.jsonc", *folder.glob("rooms/*"), *folder.glob("playbooks/*")]
    return [state_of(palace)[1], *((file, stamp(file)) for file in sorted(files))]
