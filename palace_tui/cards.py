"""Learnings and playbooks, as rows and as pages."""

from palace_core import Anchor, Learning, Playbook
from palace_core.location import Location
from palace_core.text import shorten
from palace_tui.diffs import diff_lines, first_change
from palace_tui.phrases import VERDICTS, ago, badge, joined, named, place, verdict_of
from palace_tui.runs import Part
from palace_tui.widgets.page import BLANK, Line, field, paragraphs, text_line
from palace_tui.widgets.rows import ListRow

_ORIGINS = {"local": "", "shared": "shared", "personal": "personal"}


def learning_key(learning: Learning) -> tuple[str, bool]:
    """A promoted learning's copy has the same id, and a row of its own."""
    return learning.id, learning.origin == "personal"


def main_anchor(learning: Learning) -> Anchor | None:
    """The first anchor that is not fresh, or else the first."""
    changed = (anchor for anchor in learning.anchors if anchor.verdict != "fresh")
    return next(changed, learning.anchors[0] if learning.anchors else None)


def learning_location(learning: Learning) -> Location | None:
    """Where its code is, or has changed. None if that is in a linked workspace."""
    anchor = main_anchor(learning)
    if anchor is None or learning.origin not in ("local", "shared"):
        return None
    line = first_change(anchor.diff) if anchor.verdict == "drifted" and anchor.diff else anchor.line_start
    return Location.at(anchor.path, line, symbol=anchor.symbol)


def learning_row(learning: Learning) -> ListRow:
    verdict = verdict_of(learning)
    sign, style = VERDICTS[verdict]
    anchor = main_anchor(learning)
    where = anchor and (named(anchor.symbol)[1][0] if anchor.symbol else anchor.label.rpartition("/")[2])
    origin = "" if learning.origin == "local" else learning.origin
    return ListRow(
        learning_key(learning),
        [
            (f"{sign} ", style),
            (shorten(learning.content[:600], 400), "faint" if learning.retired else ""),
        ],
        learning,
        detail=joined((verdict, style), (where or "", "muted"), (learning.author, "muted"), (origin, "room")),
    )


def learning_card(learning: Learning) -> list[Line]:
    """A learning's text, its facts and its fresh anchors. `learning_changes` gives the others."""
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
    fresh = [
        text_line(*_anchor(at), gutter=[("↳ ", "faint")]) for at in learning.anchors if at.verdict == "fresh"
    ]
    return [*paragraphs(learning.content, "bold"), text_line(*facts), *fresh]


def learning_changes(learning: Learning) -> list[Line]:
    """What happened to each anchor since it was confirmed. Slow, like `diff_lines`."""
    lines: list[Line] = []
    for anchor in learning.anchors:
        if anchor.verdict != "fresh":
            sign, style = VERDICTS[anchor.verdict]
            lines += [BLANK, text_line(*_anchor(anchor), gutter=[(f"{sign} ", style)])]
            moved = anchor.moved_from and f"was {anchor.moved_from}"
            lines += [
                text_line(*joined((anchor.change, style), (moved or "", "muted")), gutter=["  "]),
                BLANK,
            ]
            lines += diff_lines(anchor.diff, anchor.path)
    return lines[1:]


def playbook_card(playbook: Playbook) -> list[Line]:
    lines = [*paragraphs(playbook.summary, "bold"), BLANK]
    lines += [
        text_line(step, gutter=[(f"{count}. ", "accent")]) for count, step in enumerate(playbook.steps, 1)
    ]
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
