"""Verify: where the index and the disk differ, what scans took in, and what is left out."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from palace_core import Change, DocCheck, DocReference, FileInfo, HealedChange, Learning, Problem
from palace_core.errors import InputError, PalaceError
from palace_core.location import Location
from palace_core.present.docs import reference_row
from palace_core.text import plural
from palace_tui import workers
from palace_tui.keys import bindings
from palace_tui.pages.cards import learning_row
from palace_tui.pages.diffs import diff_lines, first_change
from palace_tui.pages.reports import list_row
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.styling.phrases import STATUSES, ago, bar, joined, place
from palace_tui.styling.runs import Part, Parts
from palace_tui.views.base import View
from palace_tui.widgets.page import BLANK, Line, Page, field, paragraphs, text_line
from palace_tui.widgets.rows import ListPane, ListRow, group_row
from palace_tui.workers import in_thread, latest

_MOST_STALE = 2000  # rows
_SCANNED = "Changed and scanned"
_HASH = 16  # digits
_CHECKS = {"scan": "", "fast": "checked by sizes and times", "strict": "checked by hashing every file"}


class _Skipped(NamedTuple):
    path: str
    reason: str


class VerifyView(View):
    section = "Verify"
    BINDINGS = bindings(section)

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.summary = Page("Index", id="summary")
        self.main = ListPane("Findings", id="changes")
        self.affected = ListPane(
            "Learnings affected", id="affected", classes="secondary", stack_below=999, wrap=2
        )
        self.summary.can_focus = False
        self._skipped: list[ListRow] = []
        self._skipped_at = self._docs_at = -1
        self._docs: DocCheck | str | None = None  # or why they could not be checked
        self._moved = False  # until then, the cursor stays on whatever comes first
        self._lines: dict[str, int] = {}  # where each stale file's diff begins, once it has been shown

    def compose(self) -> ComposeResult:
        yield self.summary
        with Container(classes="split"):
            yield self.main
            yield Container(self.preview, self.affected, classes="second")

    def inputs(self, state: WorkspaceState) -> object:
        self._summarise(state)  # progress changes too often to list everything again for it
        return (
            state.version,
            state.stale,
            state.healed,
            state.room_of,
            state.learnings,
            bool(state.checked),
            not state.scanning,
        )

    def reload(self) -> None:
        state, before = self.state, self.main.item
        if self._skipped_at != state.version:
            self._skipped_at = state.version
            self._list_skipped()
        if self._docs_at != state.version and state.checked and not state.scanning:
            self._docs_at = state.version
            self._check_docs()
        found = self._docs.references if isinstance(self._docs, DocCheck) else ()
        references = [list_row(reference_row(broken)) for broken in found if broken.status != "never"]
        problems = [
            ListRow(problem, [("✗ ", "bad"), *place(problem.path, problem.line)], problem)
            for problem in state.problems
        ]
        rows = [
            *self._section("Stale", state.stale, "bad"),
            *([group_row("Broken", "Broken files", problems, "bad")] if problems else []),
            *([group_row("Docs", "Broken references in docs", references, "bad")] if references else []),
            *(row._replace(open=False) for row in self._section(_SCANNED, state.healed, "good")),
            *self._skipped,
        ]
        if rows and not (state.stale or problems or references):
            rows.insert(
                0, ListRow("all is well", [("✓ ", "good"), ("Nothing needs you", "muted")], heading=True)
            )
        self.main.show(rows, reset=before is None and not self._moved)
        self.set_class(not rows, "-blank")
        self.main.set_placeholder(*self._all_is_well())

    def on_pane_moved(self) -> None:
        self._moved = True

    def location_of(self, item: object) -> Location | None:
        if isinstance(item, HealedChange):
            return Location.at(item.path, first_change(item.diff))
        if isinstance(item, _Skipped):
            return Location(item.path)
        if isinstance(item, Change):
            return Location.at(item.path, self._lines.get(item.path))
        return Location.at(item.path, item.line) if isinstance(item, Problem) else super().location_of(item)

    def show_selected(self) -> None:
        change = self.main.item
        learnings = self.state.learnings_in(change.path) if isinstance(change, Change | HealedChange) else []
        learnings.sort(key=lambda learning: learning.verdict == "fresh")
        self.affected.show(
            [learning_row(learning) for learning in learnings], reset=self.current_list is not self.affected
        )
        self.affected.display = bool(learnings)
        item, state = self.item, self.state
        if isinstance(item, Learning | DocReference):
            self.preview.show_record(item)
        elif isinstance(item, Change | HealedChange):
            self.preview.show_slow_page(item.path, partial(self._describe, item), item.path)
        elif self.main.row and self.main.row.key == _SCANNED:
            lines = [
                text_line(*_change_row(healed).label, (f"  {ago(healed.healed_at)}", "muted"))
                for healed in state.healed
            ]
            self.preview.show_page(_SCANNED, lines, note=f"{self.key('fold')} unfolds them, with their diffs")
        elif isinstance(item, Problem):
            self.preview.show_page(
                item.path, [*paragraphs(item.message, "bad"), BLANK, self._edit_advice()], item
            )
        elif isinstance(item, _Skipped):
            self.preview.show_page(
                "Skipped", [text_line(*place(item.path)), BLANK, field("Reason", item.reason)], item
            )
        elif state.stale or state.healed or state.problems:
            self.preview.show_nothing(self.press("fold", "to unfold it."))
        else:
            self.preview.show_nothing(*self._all_is_well(), title="")

    def hints(self) -> Sequence[str]:
        checks = ("check", "check_strictly", "auto_sync")
        heal = ("heal",) if self.state.stale else ()
        learnings = ("next_pane:learnings",) if self.affected.display else ()
        if isinstance(self.item, DocReference):
            return (*(("fix_doc",) if self.item.replacement else ()), "edit", "copy", *heal, *checks)
        if self.main.row and self.main.row.key == _SCANNED:
            return (*heal, "fold:unfold", "dismiss_all", *checks)
        if isinstance(self.item, HealedChange):
            return (*heal, "dismiss", "dismiss_all", "edit", *learnings, *checks)
        return self.note_hints() or (*heal, *(("edit",) if self.location else ()), *learnings, *checks)

    def panes(self) -> list[Widget]:
        return sorted(super().panes(), key=lambda pane: not isinstance(pane, ListPane))

    def action_heal(self) -> None:
        self.services.monitor.heal()

    def action_check(self) -> None:
        self.services.monitor.check()

    def action_check_strictly(self) -> None:
        self.services.monitor.check(strict=True)

    def action_auto_sync(self) -> None:
        self.services.monitor.set_auto_sync(not self.state.auto_sync)

    def action_dismiss(self) -> None:
        if not isinstance(self.main.item, HealedChange):
            raise InputError("Select a change that was scanned first. A stale file has to be scanned.")
        self._dismiss([self.main.item])

    def action_dismiss_all(self) -> None:
        self._dismiss(self.state.healed)

    @workers.change
    async def _dismiss(self, changes: Sequence[HealedChange]) -> None:
        await in_thread(self.palace.dismiss, [change.id for change in changes])
        self.services.monitor.reload()

    @latest
    async def _list_skipped(self) -> None:
        self._skipped = await in_thread(lambda: _skipped_rows(self.palace.skipped(refresh=False)))
        self.reload()
        self.selection_changed()

    @latest
    async def _check_docs(self) -> None:
        try:
            with self.services.monitor.doing("Checking the docs"):
                self._docs = await in_thread(self.palace.verify_docs, refresh=False)
        except PalaceError as error:
            self._docs = str(error)
        self._summarise(self.state)
        self.reload()
        self.selection_changed()

    def _docs_status(self) -> Parts:
        docs = self._docs
        if not isinstance(docs, DocCheck):
            return (
                [(f"✗ {docs}", "bad")]
                if docs
                else [("○ Checking the docs. The first check reads the history.", "muted")]
            )
        notes = [(f" {note}", "muted") for note in docs.notes]
        if docs.broken:
            return [(f"✗ {plural(docs.broken, 'broken reference')} in the docs.", "bad"), *notes]
        if not docs.documents:
            return [("There are no documents to check.", "muted")]
        return [(f"✓ No broken reference in {plural(docs.documents, 'document')}.", "good"), *notes]

    def _all_is_well(self) -> list[Parts]:
        return [
            [("✓ ", "good"), ("Nothing has changed", "bold")],
            [("Save a file, and it is listed here with its diff.", "muted")],
            [],
            self.press("check_strictly", "to hash every file."),
        ]

    def _edit_advice(self) -> Line:
        advice = self.press("edit", "to repair it.") if self.key("edit") else []
        return text_line("The rest works without this file. ", *advice)

    def _summarise(self, state: WorkspaceState) -> None:
        status: Parts
        if step := state.scanning:
            who = "Another process is scanning" if step.waiting else "Scanning"
            status = [
                f"{who} ",
                *bar(step.done / (step.total or 1), 24, "accent"),
                f" {step.done:,} of {step.total:,}",
            ]
        elif state.failure:
            status = [(f"✗ {state.failure}", "bad")]
        elif state.checking or not state.checked:
            status = [("Checking…", "muted")]
        elif state.stale:
            count = len(state.stale)
            status = [
                (f"● {plural(count, 'file')} changed since the last scan.", "bad"),
                " ",
                *self.press("heal", "to scan."),
            ]
        else:
            status = [(f"✓ The index of {plural(state.files, 'file')} matches the disk.", "good")]
        self.summary.show([text_line(*status), text_line(*self._docs_status())])
        sync = f"auto-sync {'on' if state.auto_sync else 'off'}"
        self.summary.set_title("Index", " · ".join(filter(None, (_CHECKS.get(state.checked), sync))))

    def _section(self, name: str, changes: Sequence[Change | HealedChange], style: str) -> list[ListRow]:
        by_room: dict[str, list[ListRow]] = defaultdict(list)
        for change in changes[:_MOST_STALE]:
            by_room[self.state.room_of.get(change.path, "…")].append(_change_row(change))
        rooms = [group_row(f"{name} {room}", room, rows)._replace(aside=()) for room, rows in by_room.items()]
        if len(changes) > _MOST_STALE:
            rooms.append(ListRow("more", [(f"… {len(changes) - _MOST_STALE:,} more", "muted")], heading=True))
        return (
            [group_row(name, name, rooms, style)._replace(aside=[(f"{len(changes):,}", "muted")])]
            if changes
            else []
        )

    def _describe(self, change: Change | HealedChange) -> list[Line]:
        if isinstance(change, HealedChange):
            diff, state = change.diff, (f"scanned {ago(change.healed_at)}", "good")
        else:
            diff, state = self.palace.diff(change.path), ("stale", "bad")
            self._lines[change.path] = first_change(diff) or 1
        hashes: list[Part] = [
            ("stored ", "muted"),
            _short(change.stored),
            ("  current ", "muted"),
            _short(change.current),
        ]
        body = diff_lines(diff, change.path) or [
            text_line(("There is no difference in its text to show.", "muted"))
        ]
        return [
            text_line(*joined((change.status, STATUSES[change.status]), state)),
            text_line(*hashes),
            BLANK,
            *body,
        ]


def _change_row(change: Change | HealedChange) -> ListRow:
    label = [(f"{change.status[0].upper()} ", STATUSES[change.status]), *place(change.path)]
    if isinstance(change, HealedChange):
        return ListRow(change.id, label, change, [(ago(change.healed_at), "muted")])
    return ListRow(change.path, label, change, [(change.status, STATUSES[change.status])])


def _skipped_rows(files: Sequence[FileInfo]) -> list[ListRow]:
    by_reason: dict[str, list[ListRow]] = defaultdict(list)
    for file in files:
        reason = file.reason or "unknown"
        by_reason[reason].append(
            ListRow(("skipped", file.path), place(file.path), _Skipped(file.path, reason))
        )
    reasons = [
        group_row(f"Skipped {reason}", reason, rows, "muted", open=len(files) <= 20)
        for reason, rows in by_reason.items()
    ]
    return (
        [
            group_row("Skipped", "Skipped", reasons, "muted", open=False)._replace(
                aside=[(f"{len(files):,}", "muted")]
            )
        ]
        if files
        else []
    )


def _short(digest: str | None) -> str:
    return digest.removeprefix("sha256:")[:_HASH] if digest else "none"
