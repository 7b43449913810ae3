"""Learnings and playbooks, as rows and as pages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from palace_core.text import shorten
from palace_tui.diffs import diff_lines
from palace_tui.phrases import VERDICTS, ago, badge, joined, named, place, verdict_of
from palace_tui.runs import Part
from palace_tui.spots import telling_anchor
from palace_tui.widgets.page import BLANK, Line, field, paragraphs, say
from palace_tui.widgets.rows import Row

if TYPE_CHECKING:
    from palace_core import Anchor, Learning, Playbook

_ORIGINS = {"local": "", "shared": "shared", "personal": "personal"}


def learning_key(learning: Learning) -> tuple[str, bool]:
    """A promoted learning's copy has the same id, and a row of its own."""
    return learning.id, learning.origin == "personal"


def learning_row(learning: Learning) -> Row:
    verdict = verdict_of(learning)
    sign, style = VERDICTS[verdict]
    anchor = telling_anchor(learning)
    where = anchor and (named(anchor.symbol)[1][0] if anchor.symbol else anchor.label.rpartition("/")[2])
    origin = "" if learning.origin == "local" else learning.origin
    return Row(
        learning_key(learning),
        [
            (f"{sign} ", style),
            (shorten(learning.content[:600], 400), "faint" if learning.retired else ""),
        ],
        learning,
        detail=joined((verdict, style), (where or "", "muted"), (learning.author, "muted"), (origin, "room")),
    )


def learning_card(learning: Learning) -> list[Line]:
    """Its anchors that are in trouble are left to `learning_changes`."""
    facts = joined(
        badge(verdict_of(learning)),
        ("not reviewed yet" * learning.unreviewed, "warn"),
        (f"{learning.confidence:.0%} sure", "muted"),
        (learning.author, "muted"),
        (ago(learning.created_at), "muted"),
        (_ORIGINS.get(learning.origin, f"linked from {learning.origin}"), "room"),
        (learning.project and f"from {learning.project}", "muted"),
        (f"about the room {learning.scope_path}" * (learning.scope == "room"), "muted"),
    )
    fresh = [say(*_anchor(at), gutter=[("↳ ", "faint")]) for at in learning.anchors if at.verdict == "fresh"]
    return [*paragraphs(learning.content, "bold"), say(*facts), *fresh]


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
        return [*named(anchor.symbol), (" in ", "faint"), *place(anchor.path)]
    return place(anchor.path, anchor.line_start)
