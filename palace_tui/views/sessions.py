"""The tab of Memory for sessions, the user's and agents': what each did, and where the work went."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Sparkline

from palace_core import Activity, Learning, Palace, Session
from palace_core.location import Location
from palace_core.text import one_line, plural, shorten
from palace_tui.dialogs.form import Field, Form
from palace_tui.messages import Visit
from palace_tui.notices import tell
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.styling import phrases
from palace_tui.styling.phrases import ago, bar, joined, place
from palace_tui.styling.runs import Part
from palace_tui.subjects import Reading, SearchRequest
from palace_tui.views.base import View
from palace_tui.widgets.page import BLANK, Line, field, paragraphs, text_line
from palace_tui.widgets.pane import set_titles
from palace_tui.widgets.rows import ListPane, ListRow
from palace_tui.workers import in_thread, latest

_SESSIONS, _ACTIVITIES = 50, 100
_LATEST = 8  # activities; a session's earlier ones start folded
_SPANS = {"hour": 1, "6 hours": 6, "24 hours": 24, "week": 168, "month": 720}
_BUCKETS = 720
_STATES = {"active": ("●", "good"), "completed": ("✓", "muted"), "abandoned": ("○", "faint")}
_KINDS = {
    "search": ("search", "accent"),
    "file_read": ("read", "muted"),
    "file_edit": ("edit", "warn"),
    "learning": ("learn", "good"),
    "command": ("run", "type"),
}


class _Timeline(NamedTuple):
    sessions: list[Session]
    span: str
    pulse: tuple[int, ...]
    edited: tuple[tuple[str, int], ...]


class SessionsView(View):
    section = "Memory"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.sparkline = Sparkline(summary_function=sum)
        self.main = ListPane("Timeline", id="timeline")
        self.edited = ListPane("Most edited", id="edited", classes="secondary")
        self._folded: dict[str, set[str]] = {}  # by session; fixed once shown, so that no row moves

    def compose(self) -> ComposeResult:
        yield self.sparkline
        with Container(classes="split"):
            yield Container(self.main, self.edited, classes="first")
            yield self.preview

    def inputs(self, state: WorkspaceState) -> object:
        return state.activity, state.learnings, state.version, phrases.now() // 60

    def reload(self) -> None:
        self._load()

    @latest
    async def _load(self) -> None:
        self._show(await in_thread(_read, self.palace))

    def location_of(self, item: object) -> Location | None:
        if isinstance(item, Activity) and item.kind in ("file_read", "file_edit"):
            return Location(item.target)
        return super().location_of(self._learning_of(item) or item)

    def show_selected(self) -> None:
        item = self.item
        if learning := self._learning_of(item):
            self.preview.show_record(learning)
        elif location := self.location_of(item):
            self.preview.show_code(location)
        elif isinstance(item, Activity):
            self.preview.show_page("Activity", self._activity_page(item), item.id)
        elif isinstance(item, Session):
            self.preview.show_page("Session", _session_page(item), item.id)
        else:
            self.preview.show_nothing()

    def hints(self) -> Sequence[str]:
        item = self.item
        if item is None or isinstance(item, Session):
            own = "session:end your session" if self.state.session else "session:begin a session"
            return (own, *(("down", "fold", "next_pane") if item else ()), "next_tab")
        if self._learning_of(item):
            return ("open:go to the learning", "edit", "next_tab")
        if self.location:
            return ("open:go to the code", *self.code_hints(), "next_tab")
        searched = isinstance(item, Activity) and item.kind == "search"
        return (*(("open:search again",) if searched else ()), "next_tab")

    def action_open(self) -> None:
        item = self.item if isinstance(self.pane, ListPane) else None
        if learning := self._learning_of(item):
            self.post_message(Visit(learning))
        elif location := self.location_of(item):
            self.post_message(Visit(Reading(location)))
        elif isinstance(item, Activity) and item.kind == "search":
            self.post_message(Visit(SearchRequest(one_line(item.target))))
        else:
            super().action_open()

    def _show(self, timeline: _Timeline) -> None:
        self.set_class(not timeline.sessions, "-blank")
        self.main.set_placeholder(
            [("No session has been held here yet", "bold")],
            [("Sessions appear here live, with each search, read and edit.", "muted")],
            [],
            self.press("session", "to begin your own, with a goal."),
            ["Run ", ("palace connect", "accent"), " to follow your coding agent's."],
        )
        for count, session in enumerate(timeline.sessions):  # a session that has been shown open stays open
            self.main.folds.setdefault(session.id, not count or session.state == "active")
        self.main.show([self._session_row(session) for session in timeline.sessions])
        active = sum(session.state == "active" for session in timeline.sessions)
        self.main.set_title("Timeline", f"{active} active" if active else "")
        total, self.sparkline.data = sum(timeline.pulse), timeline.pulse
        set_titles(
            self.sparkline,
            f"Activity in the last {timeline.span}",
            f"{total:,} {'activity' if total == 1 else 'activities'}",
        )
        most = timeline.edited[0][1] if timeline.edited else 1
        self.edited.display = bool(timeline.edited)
        self.edited.show(
            [
                ListRow(
                    path,
                    place(path),
                    Location(path),
                    [*bar(count / most, 6, "warn"), (f" {count:>3}", "muted")],
                )
                for path, count in timeline.edited
            ]
        )
        self.selection_changed()

    def _session_row(self, session: Session) -> ListRow:
        sign, style = _STATES[session.state]
        label: list[Part] = [(f"{sign} ", style), (session.agent, "bold"), f"  {shorten(session.goal, 200)}"]
        activities = partial(self._activity_rows, session) if session.activities else None
        return ListRow(
            session.id, label, session, [(ago(session.last_activity), "muted")], children=activities
        )

    def _activity_rows(self, session: Session) -> list[ListRow]:
        activities = session.activities[::-1]
        folded = self._folded.setdefault(session.id, {activity.id for activity in activities[_LATEST:]})
        rows = [self._activity_row(activity) for activity in activities if activity.id not in folded]
        if earlier := [self._activity_row(activity) for activity in activities if activity.id in folded]:
            label = [(f"{len(earlier)} earlier", "muted")]
            rows.append(
                ListRow(("earlier", session.id), label, session, children=lambda: earlier, open=False)
            )
        return rows

    def _activity_row(self, activity: Activity) -> ListRow:
        word, style = _KINDS.get(activity.kind, (activity.kind, "muted"))
        target: Sequence[Part] = [shorten(activity.target, 200)]
        if learning := self._learning_of(activity):
            target = [shorten(learning.content, 200)]
        elif activity.kind in ("file_read", "file_edit"):
            target = place(activity.target)
        return ListRow(
            ("activity", activity.id),
            [(f"  {word:<6} ", style), *target],
            activity,
            [(ago(activity.at), "muted")],
        )

    def _learning_of(self, item: object) -> Learning | None:
        if not (isinstance(item, Activity) and item.kind == "learning"):
            return None
        return next((learning for learning in self.state.learnings if learning.id == item.target), None)

    def _activity_page(self, activity: Activity) -> list[Line]:
        lines = [*paragraphs(activity.target, "bold"), BLANK, field("Kind", activity.kind)]
        lines.append(field("By", *joined(activity.agent, ago(activity.at))))
        lines += [field("Outcome", activity.outcome)] if activity.outcome else []
        lines += [BLANK, *paragraphs(activity.details)] if activity.details else []
        return lines + (
            [BLANK, text_line(*self.press("open", "to search for it."))] if activity.kind == "search" else []
        )


def session_form(view: View) -> Form:
    """Return the form that begins the user's own session, or ends the open one."""
    sessions, session = view.palace.sessions, view.state.session

    def saved(changed: Session) -> None:
        recorded = plural(changed.activity_count, "step")
        begun = f"Your searches, reading and learnings are recorded. Press {view.key('session')} to end it."
        tell(
            view,
            f"Memory has its {recorded}." if session else begun,
            title=f"Session {'ended' if session else 'begun'}",
        )
        view.services.monitor.reload()

    if session is None:
        return Form(
            "Begin a session", [Field("What do you want to get done?")], partial(sessions.start, None), saved
        )
    fields = [Field("What came of it?", long=True)]
    return Form(f"End the session: {session.goal}", fields, partial(sessions.end, session.id), saved)


def _read(palace: Palace) -> _Timeline:
    sessions = palace.sessions
    recent = sessions.recent()
    age = (phrases.now() - datetime.fromisoformat(recent[-1].at).timestamp()) / 3600 if recent else 0
    span = next((name for name, hours in _SPANS.items() if hours >= age), "month")
    return _Timeline(
        [sessions.get(session.id, activities=_ACTIVITIES) for session in sessions.list(limit=_SESSIONS)],
        span,
        sessions.pulse(hours=_SPANS[span], buckets=_BUCKETS),
        sessions.most_edited(limit=5),
    )


def _session_page(session: Session) -> list[Line]:
    sign, style = _STATES[session.state]
    lines = [*paragraphs(session.goal or f"A session of {session.agent}", "bold"), BLANK]
    lines += [
        field("By", session.agent),
        field("State", (f"{sign} {session.state}", style)),
        field("Started", ago(session.started_at)),
        field("Steps", *joined(f"{session.activity_count:,}", f"the last {ago(session.last_activity)}")),
    ]
    for name, kind in (("Edited", "file_edit"), ("Read", "file_read"), ("Searched", "search")):
        targets = list(
            dict.fromkeys(activity.target for activity in session.activities[::-1] if activity.kind == kind)
        )
        shown: list[list[Part]] = [place(target) if kind != "search" else [target] for target in targets[:8]]
        if len(targets) > 8:
            shown.append([(f"… {plural(len(targets) - 8, 'other')}", "muted")])
        lines += ([BLANK] if shown else []) + [
            field("" if count else name, *parts) for count, parts in enumerate(shown)
        ]
    return lines + ([BLANK, *paragraphs(session.summary)] if session.summary else [])
