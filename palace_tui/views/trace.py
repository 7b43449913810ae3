"""A trace: what leads to some code and where that leads, as trees beside each step's code and notes."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container

from palace_core import Palace, Playbook, Trace, TraceStep
from palace_core.errors import InputError, NotFoundError, PalaceError
from palace_core.location import Location, as_request, symbol_name
from palace_core.present.application import step_row, trace_report
from palace_core.present.trace_export import trace_title, traces_as_markdown, traces_as_mermaid
from palace_core.text import plural, shorten_start
from palace_tui.desktop.clipboard import copy
from palace_tui.dialogs.form import Field, Form
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.keys import bindings
from palace_tui.messages import Visit
from palace_tui.notices import tell
from palace_tui.pages.reports import marks, note_row
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.styling.names import word_marks
from palace_tui.styling.phrases import GAP, VERDICTS, named, place, without_namespace
from palace_tui.styling.runs import Part, Parts
from palace_tui.subjects import TraceRequest, subject_of
from palace_tui.views.base import View
from palace_tui.views.notes import Notes
from palace_tui.widgets.rows import ListPane, ListRow, group_row
from palace_tui.workers import in_thread, latest

_STYLES = {"table": "bold type", "outside": "string", "text": "string", "registration": "keyword"}
_MOST_KEPT = 30  # requests


class TraceView(View):
    section = "Trace"
    BINDINGS = bindings(section)

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.main = ListPane("Trace", id="trace")
        self.notes: Notes = Notes(services)
        self._request: TraceRequest | None = None
        # The state's version, and the traces in the order in which they are shown, or why there are none.
        self._answers: dict[TraceRequest, tuple[int, Sequence[Trace] | str]] = {}

    def compose(self) -> ComposeResult:
        yield Container(self.main, Container(self.preview, self.notes, classes="second"), classes="split")

    @property
    def subject(self) -> TraceRequest | None:
        return self._request

    @property
    def label(self) -> str:
        start, to = self._request or ("", None)
        start = next((step.symbol for trace in self.traces for step in trace.steps), start)
        return f"way to {_short(to)}" if to else f"trace of {_short(start)}"

    @property
    def traces(self) -> Sequence[Trace]:
        return () if isinstance(self._answer, str) else self._answer

    @property
    def _answer(self) -> Sequence[Trace] | str:
        return self._answers[self._request][1] if self._request in self._answers and self._request else ()

    def open(self, subject: object) -> None:
        assert isinstance(subject, TraceRequest)
        self._request, self.main.folds = subject, {}
        self.main.show(())
        self.reload()
        self.focus_on(self.main)

    def inputs(self, state: WorkspaceState) -> object:
        return state.version, state.learnings

    def reload(self) -> None:
        if self._request:
            self._fill()
            if self._answers.get(self._request, (None,))[0] != self.state.version:
                self._read(self._request)

    def location_of(self, item: object) -> Location | None:
        """Return a step's definition or, on the way up, its line that leads on."""
        if not isinstance(item, TraceStep):
            return super().location_of(item)
        leads_on = item.link_path == item.path and item.line <= item.link_line <= item.last_line
        symbol = None if item.kind in ("file", "registration", "outside") else item.symbol
        return Location.at(item.path, item.link_line if leads_on else item.line, symbol=symbol)

    def show_selected(self) -> None:
        step = self.main.item
        self.notes.first = _link_rows(step) if isinstance(step, TraceStep) else ()
        self.set_class(not self.main.rows, "-blank")
        if not self.preview_selection(word_marks(*(child.symbol for child in self._next_steps()))):
            self.preview.show_nothing(self.press("fold", "to unfold it."))

    def match_lines(self) -> Collection[int]:
        step = self.main.item
        path = step.path if isinstance(step, TraceStep) else None
        return {child.link_line for child in self._next_steps() if child.link_path == path}

    def hints(self) -> Sequence[str]:
        if self.last_focus is self.preview.code:
            return self.code_hints()
        if not self.main.rows:
            return "back", "routes", "find"
        onward = ("next_match:next call",) if self.match_lines() else ()
        own = "open:code", "trace:trace from here", "back", "export", "trace_to", *onward, "fold"
        return self.note_hints() or (*own, *self.code_hints()[1:])

    def has_step_back(self) -> bool:
        return self.last_focus is not self.main

    def intercept(self, action: str) -> bool:
        """Trace from the selected step itself: the code around a table is only its migration or its model."""
        if action == "trace" and self.last_focus is self.main and isinstance(self.item, TraceStep):
            self.post_message(Visit(TraceRequest(self._name_of(self.item))))
            return True
        return False

    def action_trace_to(self) -> None:
        steps = [step for trace in self._finished() if not trace.is_upward for step in trace.steps[1:]]
        steps.sort(key=lambda step: step.kind != "table")
        start = self.traces[0].location

        def choices(typed: str) -> list[Choice]:
            listed = [
                Choice(self._name_of(step), _label(step), marks(step_row(step)))
                for step in steps
                if typed.casefold() in step.symbol.casefold()
            ]
            return [*listed, *([Choice(typed, [typed], [("as typed", "muted")])] if typed else [])]

        def chosen(end: str) -> None:
            self.post_message(Visit(TraceRequest(start, end)))

        placeholder = "Choose, or type a table or a symbol"
        self.app.push_screen(Picker("The shortest way to", choices, chosen, placeholder=placeholder))

    def action_export(self) -> None:
        traces = self._finished()

        def saved(playbook: Playbook) -> None:
            tell(self, playbook.manifest, title="Saved the playbook")
            self.services.monitor.reload()

        def save() -> None:
            field = Field("Name", placeholder="such as rename-a-check")
            self.app.push_screen(
                Form("Save as a playbook", [field], lambda name: self.palace.save_trace(name, *traces), saved)
            )

        ways: dict[str, Callable[[], None]] = {
            "Copy as Markdown": lambda: copy(self, traces_as_markdown(traces), "The trace, as Markdown"),
            "Copy as a Mermaid chart": lambda: copy(self, traces_as_mermaid(traces), "The trace, as Mermaid"),
            "Save as a playbook": save,
        }
        choices = [Choice(way, [words]) for words, way in ways.items()]
        self.app.push_screen(Picker("This trace", choices, lambda way: way()))

    def _name_of(self, step: TraceStep) -> str:
        """Return a step as `Palace.trace` takes it."""
        if step.kind in ("table", "text", "registration"):
            return step.symbol.partition(", ")[0]  # one line can register several routes
        return subject_of(self.location_of(step) or Location(step.path))

    def _finished(self) -> Sequence[Trace]:
        if not any(trace.steps for trace in self.traces):
            raise InputError("There is no trace here yet.")
        return self.traces

    def _next_steps(self) -> list[TraceStep]:
        row = self.main.row if self.current_list is self.main else None
        rows = row.children() if row and row.children else ()
        return [child.item for child in rows if isinstance(child.item, TraceStep)]

    @latest
    async def _read(self, request: TraceRequest) -> None:
        """Fetch and show a trace: the downward part as soon as it is known, then the upward part."""
        version, trace = self.state.version, partial(self.palace.trace, request.start, refresh=False)
        if len(self._answers) > _MOST_KEPT:
            self._answers.clear()
        try:
            with self.services.monitor.doing("Tracing"):
                traces = [await in_thread(trace, to=request.to)]
                # A label's way down starts with the code that shows it, which is all that leads to it.
                if not (request.to or traces[0].is_upward or traces[0].steps[0].kind == "text"):
                    if request not in self._answers:
                        self._answers[request] = -1, traces
                        self._fill()
                    traces = [await in_thread(trace, up=True), *traces]
            self._answers[request] = version, traces
        except PalaceError as error:
            self._answers[request] = version, str(error)
        self._fill()

    def _fill(self) -> None:
        traces = self.traces
        is_deep = any(step.depth for trace in traces if not trace.is_upward for step in trace.steps)
        groups = []
        for trace in traces if is_deep else traces[::-1]:
            [section] = trace_report(trace).sections
            rows = self._tree(trace)
            if len(traces) > 1 and trace.is_upward and len(rows) == 1:  # the start has its row already
                nothing = [note_row("Nothing that is known leads here, outside the tests.")]
                rows = list(rows[0].children()) if rows[0].children else nothing
            count = sum(step.depth > 0 for step in trace.steps)
            # A long way up would push the start off the screen.
            is_open = not (trace.is_upward and is_deep and count > self.app.size.height // 5)
            rows = [*(rows or [note_row(section.empty)]), *map(note_row, trace.cut)]
            group = group_row(section.title, section.title, rows, open=is_open)
            groups.append(group._replace(aside=[(plural(count, "step"), "muted")]))
        self.main.show(groups)
        self.main.set_title(trace_title(traces[0]) if traces else "Trace")
        answer = self._answer
        self.main.set_placeholder([(answer, "warn") if isinstance(answer, str) else ("Tracing…", "muted")])
        self.selection_changed()

    def _tree(self, trace: Trace) -> list[ListRow]:
        """Return a trace's steps as a tree of rows, with one top row for each start."""
        waiting: dict[int, list[ListRow]] = {}  # by depth: the rows whose parent has not been reached yet
        for step in reversed(trace.steps):
            children = waiting.pop(step.depth + 1, [])[::-1]
            key = trace.is_upward, step.path, step.symbol, step.link_path, step.link_line  # a table can recur
            label = _label(step) if children else ["  ", *_label(step)]
            aside = [*self._sign(step), *marks(step_row(step))][:-1]
            row = ListRow(key, label, step, aside, children=partial(list, children) if children else None)
            waiting.setdefault(step.depth, []).append(row)
        return waiting.get(0, [])[::-1]

    def _sign(self, step: TraceStep) -> list[Part]:
        """Return the sign of the most doubtful learning on a step, if it has any."""
        verdicts = [
            anchor.verdict
            for learning in self.state.learnings_in(step.path)
            for anchor in learning.anchors
            if anchor.path == step.path and step.line <= (anchor.line_start or 0) <= step.last_line
        ]
        return [VERDICTS[min(verdicts)], " "] if verdicts else []


def trace_start(palace: Palace, text: str, is_paste: bool) -> str | None:
    """Return where a text's trace starts: at a request, a label, or a traceback's innermost frame.

    A pasted name is only searched for, so it has a start only if the user asked for its trace.
    """
    if "\n" in text:
        hits = palace.search(text, limit=5, meaning=False, refresh=False).hits
        named = (
            hit for hit in hits if {"line_named", "innermost_frame"} & {signal.name for signal in hit.signals}
        )
        return next((str(Location(hit.path, hit.symbol)) for hit in named), None)
    with suppress(NotFoundError, InputError):
        steps = palace.trace(text, refresh=False).steps
        if steps and (as_request(text) or steps[0].kind in ("text", "label") or not is_paste):
            return text
    return None


def _label(step: TraceStep) -> list[Part]:
    if step.kind == "file":
        return place(step.path)
    style = _STYLES.get(step.kind)
    name = [(step.symbol, style)] if style else named(without_namespace(step.symbol))
    return [*name, GAP, *place(step.path, style="muted")]


def _link_rows(step: TraceStep) -> list[ListRow]:
    """Return a row for the line that joins a step to its neighbour."""
    if not step.link_path:
        return []
    link = Location.at(step.link_path, step.link_line)
    label: Parts = [
        ("guessed from " if step.certainty == "likely" else "linked by ", "room"),
        step.text.strip()[:200],
    ]
    return [
        ListRow("link", label, link, [(f"{step.link_path.rpartition('/')[2]}:{step.link_line}", "muted")])
    ]


def _short(location: str) -> str:
    return shorten_start(without_namespace(symbol_name(location)), 32)
