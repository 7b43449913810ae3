"""The tab of History that follows agents: their sessions, what each did, and where the work went."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual.app import ComposeResult

from palace_core import Activity, Session
from palace_core.text import plural, shorten
from palace_tui import phrases
from palace_tui.phrases import ago, bar, joined, place
from palace_tui.runs import Part
from palace_tui.spots import Spot
from palace_tui.views.base import CODE_HINTS, View
from palace_tui.widgets.ground import Group
from palace_tui.widgets.page import BLANK, Line, field, paragraphs, say
from palace_tui.widgets.pulse import Pulse
from palace_tui.widgets.rows import Row, Rows

if TYPE_CHECKING:
    from palace_core import Learning, Palace
    from palace_tui.app import Workbench
    from palace_tui.standing import Standing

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
    section = "History"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.pulse = Pulse()
        self.main = Rows("Timeline", id="timeline")
        self.edited = Rows("Most edited", id="edited", classes="shy")
        self._folded: dict[str, set[str]] = {}  # by session; fixed once shown, so that no row moves

    def compose(self) -> ComposeResult:
        yield self.pulse
        with Group(classes="split"):
            yield Group(self.main, self.edited, classes="first")
            yield self.preview

    def depends(self, standing: Standing) -> object:
        return standing.activity, standing.learnings, standing.edition, phrases.now() // 60

    def reload(self) -> None:
        self.bench.jobs.ask(self, partial(_read, self.bench.palace), self._show, about="timeline")

    def spot_of(self, item: object) -> Spot | None:
        if isinstance(item, Activity) and item.kind in ("file_read", "file_edit"):
            return Spot(item.target)
        return super().spot_of(self._learning_of(item) or item)

    def show_selected(self) -> None:
        item = self.item
        if learning := self._learning_of(item):
            self.preview.show_learning(learning)
        elif spot := self.spot_of(item):
            self.preview.show_code(spot)
        elif isinstance(item, Activity):
            self.preview.show_page("Activity", self._activity_page(item), item.id)
        elif isinstance(item, Session):
            self.preview.show_page("Session", _session_page(item), item.id)
        else:
            self.preview.show_nothing()

    def hints(self) -> Sequence[str]:
        item = self.item
        if isinstance(item, Session):
            return ("down", "fold", "next_pane", "next_tab")
        if self._learning_of(item):
            return ("open:go to the learning", "edit", "next_tab")
        if self.spot:
            return ("open:go to the code", *CODE_HINTS, "next_tab")
        searched = isinstance(item, Activity) and item.kind == "search"
        return (*(("open:search again",) if searched else ()), "next_tab")

    def do_open(self) -> None:
        item = self.item if isinstance(self.pane, Rows) else None
        if learning := self._learning_of(item):
            self.bench.show_learning(learning)
        elif self.spot_of(item):
            self.bench.perform("room")
        elif isinstance(item, Activity) and item.kind == "search":
            self.bench.show_search(query=item.target, room=None, exact=False)
        else:
            super().do_open()

    def do_filter(self) -> None:
        self.bench.show(self.bench.learnings)
        self.bench.learnings.do_filter()

    def _show(self, timeline: _Timeline) -> None:
        self.set_class(not timeline.sessions, "-blank")
        self.main.say_when_empty(
            [("No agent has worked here yet", "bold")],
            [("Sessions appear here live, with each search, read and edit.", "muted")],
            [],
            ["Run ", ("palace connect", "accent"), " to set up your coding agent."],
        )
        for count, session in enumerate(timeline.sessions):  # a session that has been shown open stays open
            self.main.folds.setdefault(session.id, not count or session.state == "active")
        self.main.show([self._session_row(session) for session in timeline.sessions])
        active = sum(session.state == "active" for session in timeline.sessions)
        self.main.entitle("Timeline", f"{active} active" if active else "")
        self.pulse.show(f"Activity in the last {timeline.span}", timeline.pulse)
        most = timeline.edited[0][1] if timeline.edited else 1
        self.edited.display = bool(timeline.edited)
        self.edited.show(
            [
                Row(path, place(path), Spot(path), [*bar(count / most, 6, "warn"), (f" {count:>3}", "muted")])
                for path, count in timeline.edited
            ]
        )
        self.selection_changed()

    def _session_row(self, session: Session) -> Row:
        sign, style = _STATES[session.state]
        label: list[Part] = [(f"{sign} ", style), (session.agent, "bold"), f"  {shorten(session.goal, 200)}"]
        activities = partial(self._activity_rows, session) if session.activities else None
        return Row(session.id, label, session, [(ago(session.last_activity), "muted")], children=activities)

    def _activity_rows(self, session: Session) -> list[Row]:
        activities = session.activities[::-1]
        folded = self._folded.setdefault(session.id, {one.id for one in activities[_LATEST:]})
        rows = [self._activity_row(one) for one in activities if one.id not in folded]
        if earlier := [self._activity_row(one) for one in activities if one.id in folded]:
            label = [(f"{len(earlier)} earlier", "muted")]
            rows.append(Row(("earlier", session.id), label, session, children=lambda: earlier, open=False))
        return rows

    def _activity_row(self, activity: Activity) -> Row:
        word, style = _KINDS.get(activity.kind, (activity.kind, "muted"))
        target: Sequence[Part] = [shorten(activity.target, 200)]
        if learning := self._learning_of(activity):
            target = [shorten(learning.content, 200)]
        elif activity.kind in ("file_read", "file_edit"):
            target = place(activity.target)
        return Row(
            ("activity", activity.id),
            [(f"  {word:<6} ", style), *target],
            activity,
            [(ago(activity.at), "muted")],
        )

    def _learning_of(self, item: object) -> Learning | None:
        if not (isinstance(item, Activity) and item.kind == "learning"):
            return None
        return next((one for one in self.bench.standing.learnings if one.id == item.target), None)

    def _activity_page(self, activity: Activity) -> list[Line]:
        lines = [*paragraphs(activity.target, "bold"), BLANK, field("Kind", activity.kind)]
        lines.append(field("By", *joined(activity.agent, ago(activity.at))))
        lines += [field("Outcome", activity.outcome)] * bool(activity.outcome)
        lines += [BLANK, *paragraphs(activity.details)] * bool(activity.details)
        return lines + [BLANK, say("Press ", self.key("open"), " to search for it.")] * (
            activity.kind == "search"
        )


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
        field("Agent", session.agent),
        field("State", (f"{sign} {session.state}", style)),
        field("Started", ago(session.started_at)),
        field("Steps", *joined(f"{session.activity_count:,}", f"the last {ago(session.last_activity)}")),
    ]
    for name, kind in (("Edited", "file_edit"), ("Read", "file_read"), ("Searched", "search")):
        targets = list(dict.fromkeys(one.target for one in session.activities[::-1] if one.kind == kind))
        shown: list[list[Part]] = [place(target) if kind != "search" else [target] for target in targets[:8]]
        if len(targets) > 8:
            shown.append([(f"… {plural(len(targets) - 8, 'other')}", "muted")])
        lines += [BLANK] * bool(shown) + [
            field("" if count else name, *parts) for count, parts in enumerate(shown)
        ]
    return lines + [BLANK, *paragraphs(session.summary)] * bool(session.summary)
