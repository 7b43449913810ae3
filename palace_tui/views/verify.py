"""Verify: where the index and the disk differ, what was healed, and what is left out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual.app import ComposeResult
from textual.widget import Widget

from palace_core import Change, HealedChange, Learning, Problem
from palace_core.errors import InputError
from palace_core.text import plural
from palace_tui.cards import learning_row
from palace_tui.diffs import diff_lines, first_change
from palace_tui.phrases import STATUSES, ago, bar, joined, place
from palace_tui.runs import Part, Parts
from palace_tui.spots import Spot
from palace_tui.views.base import View
from palace_tui.views.hits import group
from palace_tui.widgets.ground import Group
from palace_tui.widgets.page import BLANK, Line, Page, field, paragraphs, say
from palace_tui.widgets.rows import Row, Rows

if TYPE_CHECKING:
    from palace_core import FileInfo
    from palace_tui.app import Workbench
    from palace_tui.standing import Standing

_MOST_STALE = 2000  # rows
_HASH = 16  # digits
_CHECKS = {"scan": "", "fast": "checked by sizes and times", "strict": "checked by hashing every file"}


class _Skipped(NamedTuple):
    path: str
    reason: str


class VerifyView(View):
    section = "Verify"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.summary = Page("Index", id="summary")
        self.main = Rows("Changes", id="changes")
        self.affected = Rows("Learnings affected", id="affected", classes="shy", stack_below=999, wrap=2)
        self.summary.can_focus = False
        self._skipped: list[Row] = []
        self._skipped_at = -1
        self._lines: dict[str, int] = {}  # where each stale file's diff begins, once it has been shown

    def compose(self) -> ComposeResult:
        yield self.summary
        with Group(classes="split"):
            yield self.main
            yield Group(self.preview, self.affected, classes="second")

    def depends(self, standing: Standing) -> object:
        self._summarise(standing)  # progress changes too often to list everything again for it
        return standing.edition, standing.stale, standing.healed, standing.homes, standing.learnings

    def reload(self) -> None:
        standing, before = self.bench.standing, self.main.item
        if self._skipped_at != standing.edition:
            self._skipped_at = standing.edition
            self.bench.jobs.ask(
                self,
                lambda: _skipped_rows(self.bench.palace.skipped(refresh=False)),
                self._take,
                about="skipped",
            )
        problems = [Row(one, [("✗ ", "bad"), *place(one.path, one.line)], one) for one in standing.problems]
        rows = [
            *self._section("Stale", standing.stale, "bad"),
            *([group("Broken", "Broken files", problems, "bad")] if problems else []),
            *self._section("Healed", standing.healed, "good"),
            *self._skipped,
        ]
        if rows and not standing.stale:
            rows.insert(0, Row("fresh", [("✓ ", "good"), ("Nothing is stale", "muted")], heading=True))
        self.main.show(rows, afresh=before is None and not self.main.folds)
        if isinstance(before, Change) and before not in standing.stale:  # follow it to where it is healed
            next((self.main.select(one.id) for one in standing.healed if one.path == before.path), None)
        self.set_class(not rows, "-blank")
        self.main.say_when_empty(*self._all_is_well())

    def spot_of(self, item: object) -> Spot | None:
        if isinstance(item, HealedChange):
            return Spot(item.path, first_change(item.diff))
        if isinstance(item, _Skipped):
            return Spot(item.path)
        if isinstance(item, Change):
            return Spot(item.path, self._lines.get(item.path))
        return Spot(item.path, item.line) if isinstance(item, Problem) else super().spot_of(item)

    def show_selected(self) -> None:
        change = self.main.item
        learnings = (
            self.bench.standing.learnings_in(change.path) if isinstance(change, Change | HealedChange) else []
        )
        learnings.sort(key=lambda one: one.verdict == "fresh")
        self.affected.show(
            [learning_row(one) for one in learnings], afresh=self.current_list is not self.affected
        )
        self.affected.display = bool(learnings)
        item, standing = self.item, self.bench.standing
        if isinstance(item, Learning):
            self.preview.show_learning(item)
        elif isinstance(item, Change | HealedChange):
            self.preview.show_slow_page(item.path, partial(self._describe, item), item.path)
        elif isinstance(item, Problem):
            self.preview.show_page(
                item.path, [*paragraphs(item.message, "bad"), BLANK, self._edit_advice()], item
            )
        elif isinstance(item, _Skipped):
            self.preview.show_page(
                "Skipped", [say(*place(item.path)), BLANK, field("Reason", item.reason)], item
            )
        elif standing.stale or standing.healed or standing.problems:
            self.preview.show_nothing(["Press ", self.key("fold"), " to unfold it."])
        else:
            self.preview.show_nothing(*self._all_is_well(), title="")

    def hints(self) -> Sequence[str]:
        checks = ("check", "check_strictly", "auto_sync")
        heal = ("heal",) if self.bench.standing.stale else ()
        learnings = ("next_pane:learnings",) if self.affected.display else ()
        if isinstance(self.item, HealedChange):
            return (*heal, "dismiss", "dismiss_all", "edit", *learnings, *checks)
        return self.learning_hints() or (*heal, *(("edit",) if self.spot else ()), *learnings, *checks)

    def panes(self) -> list[Widget]:
        return sorted(super().panes(), key=lambda pane: not isinstance(pane, Rows))

    def do_heal(self) -> None:
        self.bench.live.heal()

    def do_check(self) -> None:
        self.bench.live.check()

    def do_check_strictly(self) -> None:
        self.bench.live.check(strict=True)

    def do_auto_sync(self) -> None:
        self.bench.live.set_auto_sync(not self.bench.live.standing.auto_sync)

    def do_dismiss(self) -> None:
        if not isinstance(self.main.item, HealedChange):
            raise InputError("Select a healed change first. A stale one has to be healed.")
        self._dismiss([self.main.item])

    def do_dismiss_all(self) -> None:
        self._dismiss(self.bench.standing.healed)

    def _dismiss(self, changes: Sequence[HealedChange]) -> None:
        ids = [change.id for change in changes]
        self.bench.jobs.change(lambda: self.bench.palace.dismiss(ids), lambda _: self.bench.live.read_again())

    def _take(self, skipped: list[Row]) -> None:
        self._skipped = skipped
        self.reload()
        self.selection_changed()

    def _all_is_well(self) -> list[Parts]:
        return [
            [("✓ ", "good"), ("Nothing has changed", "bold")],
            [("Save a file, and it is listed here with its diff.", "muted")],
            [],
            ["Press ", self.key("check_strictly"), " to hash every file."],
        ]

    def _edit_advice(self) -> Line:
        return say("The rest works without this file. Press ", self.key("edit"), " to repair it.")

    def _summarise(self, standing: Standing) -> None:
        state: Parts
        if step := standing.scanning:
            who = "Another process is scanning" if step.waiting else "Scanning"
            state = [
                f"{who} ",
                *bar(step.done / (step.total or 1), 24, "accent"),
                f" {step.done:,} of {step.total:,}",
            ]
        elif standing.failure:
            state = [(f"✗ {standing.failure}", "bad")]
        elif standing.checking or not standing.checked:
            state = [("Checking…", "muted")]
        elif standing.stale:
            count = len(standing.stale)
            state = [
                (f"● {plural(count, 'file')} changed since the last scan.", "bad"),
                " Press ",
                self.key("heal"),
                " to heal.",
            ]
        else:
            state = [(f"✓ The index of {plural(standing.files, 'file')} matches the disk.", "good")]
        self.summary.show([say(*state)])
        sync = f"auto-sync {'on' if standing.auto_sync else 'off'}"
        self.summary.entitle("Index", " · ".join(filter(None, (_CHECKS.get(standing.checked), sync))))

    def _section(self, name: str, changes: Sequence[Change | HealedChange], style: str) -> list[Row]:
        by_room: dict[str, list[Row]] = defaultdict(list)
        for change in changes[:_MOST_STALE]:
            by_room[self.bench.standing.homes.get(change.path, "…")].append(_change_row(change))
        rooms = [group(f"{name} {room}", room, rows)._replace(aside=()) for room, rows in by_room.items()]
        if len(changes) > _MOST_STALE:
            rooms.append(Row("more", [(f"… {len(changes) - _MOST_STALE:,} more", "muted")], heading=True))
        return (
            [group(name, name, rooms, style)._replace(aside=[(f"{len(changes):,}", "muted")])]
            if changes
            else []
        )

    def _describe(self, change: Change | HealedChange) -> list[Line]:
        if isinstance(change, HealedChange):
            diff, state = change.diff, (f"healed {ago(change.healed_at)}", "good")
        else:
            diff, state = self.bench.palace.diff(change.path), ("stale", "bad")
            self._lines[change.path] = first_change(diff)
        hashes: list[Part] = [
            ("stored ", "muted"),
            _short(change.stored),
            ("  current ", "muted"),
            _short(change.current),
        ]
        body = diff_lines(diff, change.path) or [
            say(("There is no difference in its text to show.", "muted"))
        ]
        return [say(*joined((change.status, STATUSES[change.status]), state)), say(*hashes), BLANK, *body]


def _change_row(change: Change | HealedChange) -> Row:
    label = [(f"{change.status[0].upper()} ", STATUSES[change.status]), *place(change.path)]
    if isinstance(change, HealedChange):
        return Row(change.id, label, change, [(ago(change.healed_at), "muted")])
    return Row(change.path, label, change, [(change.status, STATUSES[change.status])])


def _skipped_rows(files: Sequence[FileInfo]) -> list[Row]:
    by_reason: dict[str, list[Row]] = defaultdict(list)
    for file in files:
        reason = file.reason or "unknown"
        by_reason[reason].append(Row(("skipped", file.path), place(file.path), _Skipped(file.path, reason)))
    reasons = [
        group(f"Skipped {reason}", reason, rows, "muted", open=len(files) <= 20)
        for reason, rows in by_reason.items()
    ]
    return (
        [
            group("Skipped", "Skipped", reasons, "muted", open=False)._replace(
                aside=[(f"{len(files):,}", "muted")]
            )
        ]
        if files
        else []
    )


def _short(digest: str | None) -> str:
    return digest.removeprefix("sha256:")[:_HASH] if digest else "none"
