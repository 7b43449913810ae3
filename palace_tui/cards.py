"""Learnings and playbooks, as rows and as pages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from palace_core.text import shorten
from palace_tui.diffs import diff_lines
from palace_tui.phrases import FOLDER, VERDICTS, Part, ago, badge, bar, joined, place, verdict_of
from palace_tui.spots import telling_anchor
from palace_tui.widgets.page import BLANK, Line, field, paragraphs, say
from palace_tui.widgets.rows import Row

if TYPE_CHECKING:
    from palace_core import Anchor, Learning, Playbook

_ORIGINS = {
    "local": "this checkout only",
    "shared": "shared, in .palace/learnings/",
    "personal": "your personal store",
}


def learning_row(learning: Learning) -> Row:
    verdict = verdict_of(learning)
    sign, style = VERDICTS[verdict]
    anchor = telling_anchor(learning)
    where = anchor and (anchor.symbol or anchor.label.rpartition("/")[2])
    origin = "" if learning.origin == "local" else learning.origin
    return Row(
        ("learning", learning.id, learning.origin == "personal"),
        [
            (f"{sign} ", style),
            (shorten(learning.content[:600], 400), "faint" if learning.retired else "none"),
        ],
        learning,
        detail=joined((verdict, style), (where or "", "muted"), (learning.author, "muted"), (origin, "room")),
    )


def learning_card(learning: Learning) -> list[Line]:
    origin = _ORIGINS.get(learning.origin, f"the linked workspace {learning.origin}")
    lines = [*paragraphs(learning.content, "bold"), BLANK]
    lines.append(
        field("Verdict", *joined(badge(verdict_of(learning)), "not reviewed yet" * learning.unreviewed))
    )
    lines += [
        field("" if count else "About", *_anchor(anchor)) for count, anchor in enumerate(learning.anchors)
    ]
    if learning.scope == "room":
        lines.append(field("Room", (learning.scope_path, "room")))
    return [
        *lines,
        field("Trust", *bar(learning.confidence, 10, "accent"), f" {learning.confidence:.0%}"),
        field(
            learning.kind.title(),
            *joined(learning.author and f"by {learning.author}", ago(learning.created_at)),
        ),
        field("Kept in", *joined(origin, learning.project and f"from {learning.project}")),
    ]


def learning_changes(learning: Learning) -> list[Line]:
    """What happened to each anchor since it was confirmed. Slow, like `diff_lines`."""
    lines: list[Line] = []
    for anchor in learning.anchors:
        if anchor.verdict != "fresh":
            sign, style = VERDICTS[anchor.verdict]
            lines += [BLANK, say(*_anchor(anchor), gutter=[(f"{sign} ", style)])]
            moved = anchor.moved_from and f"was {anchor.moved_from}"
            lines += [say(*joined((anchor.change, style), (moved or "", "muted")), gutter=["  "]), BLANK]
            lines += diff_lines(anchor.diff, anchor.path)
    return lines[1:]


def playbook_card(playbook: Playbook) -> list[Line]:
    lines = [*paragraphs(playbook.summary, "bold"), BLANK]
    lines += [say(step, gutter=[(f"{count}. ", "accent")]) for count, step in enumerate(playbook.steps, 1)]
    lines.append(BLANK)
    checks = [f"{name}: {expected}" for name, expected in playbook.checks]
    for name, values in (
        ("Rooms", [", ".join(playbook.rooms)]),
        ("Evidence", playbook.evidence),
        ("Checks", checks),
    ):
        lines += [field("" if count else name, value) for count, value in enumerate(values) if value]
    return lines


def _anchor(anchor: Anchor) -> list[Part]:
    if anchor.symbol:
        return [(anchor.symbol, "function"), (" in ", FOLDER), *place(anchor.path)]
    return place(anchor.path, anchor.line_start)
