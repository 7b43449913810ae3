"""Learnings, playbooks, commits, docs and places in code, as rows and as pages."""

from collections.abc import Hashable, Sequence

from palace_core import Anchor, Commit, DocReference, Learning, Mention, Playbook, Revision, TestToRun
from palace_core.location import Location
from palace_core.text import shorten
from palace_tui.pages.diffs import diff_lines, first_change
from palace_tui.styling.highlighting import shown_line
from palace_tui.styling.phrases import GAP, VERDICTS, ago, badge, churn, joined, named, place, verdict_of
from palace_tui.styling.runs import Part, overlaid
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


def drift_row(learning: Learning) -> ListRow:
    """A learning to review, with the size of the change and, once that is known, its commit."""
    anchor, row = main_anchor(learning), learning_row(learning)
    if anchor is None:
        return row
    where = named(anchor.symbol)[1][0] if anchor.symbol else anchor.label.rpartition("/")[2]
    cause = "uncommitted" if anchor.uncommitted else ""
    if anchor.commits and not cause:
        cause = f"{anchor.commits[0].id[:7]} {anchor.commits[0].subject}"
    size: list[Part] = [("gone", "bad")]
    if learning.verdict != "orphaned":
        size = churn(sum(at.added for at in learning.anchors), sum(at.removed for at in learning.anchors))
    facts = joined((where, "function"), (", ".join(learning.minor_kinds), "muted"), (cause, "muted"))
    return row._replace(detail=[*size, " ", *facts])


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
            lines.append(text_line(*joined((anchor.change, style), (moved or "", "muted")), gutter=["  "]))
            lines += [text_line(("not committed yet", "muted"), gutter=["  "])] * anchor.uncommitted
            lines += [
                text_line(*_commit(one), gutter=[(f"  {one.id[:7]} ", "number")]) for one in anchor.commits
            ]
            lines += [
                text_line(("perhaps now ", "muted"), (one, "good"), gutter=["  → "])
                for one in anchor.successors
            ]
            lines.append(BLANK)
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


def code_row(key: Hashable, location: Location, certainty: str = "", times: int = 1) -> ListRow:
    """A symbol, then its file and line. A doubtful match gets a question mark."""
    aside = [
        ("? " * (certainty == "possible"), "warn"),
        (f"×{times} " * (times > 1), "muted"),
        (str(location.line or ""), "faint"),
    ]
    if not location.symbol:
        return ListRow(key, place(location.path), location, aside)
    return ListRow(key, [*named(location.symbol), GAP, *place(location.path, style="muted")], location, aside)


def note_row(words: str) -> ListRow:
    """A remark, which the cursor passes over."""
    return ListRow(("note", words), [(words, "muted italic")], heading=True)


def test_row(test: TestToRun) -> ListRow:
    location = Location.at(test.path, test.line, symbol=test.symbol)
    name = named(test.symbol)[1:] if test.symbol else [(test.reason, "muted")]
    return ListRow(("test", location), [*place(test.path), GAP, *name], location)


def mention_row(mention: Mention) -> ListRow:
    label = [("¶ ", "room"), *place(mention.path, mention.line)]
    text = [(mention.text[:200].strip(), "muted")]
    return ListRow(mention, label, Location.at(mention.path, mention.line), detail=text)


def reference_row(reference: DocReference) -> ListRow:
    style = "warn" if reference.status == "moved" else "bad"
    label = [("✗ ", style), *place(reference.path, reference.line), GAP, (reference.text, "muted")]
    key = "reference", reference.path, reference.line, reference.column
    return ListRow(key, label, reference, [(reference.status, style)])


def reference_card(reference: DocReference) -> list[Line]:
    """What became of something that a document names."""
    outcome: list[Part] = [" is now ", (reference.now, "good")] if reference.now else [(" is gone", "bad")]
    lines = [text_line((reference.text, "bold"), *outcome)]
    if reference.commit:
        lines.append(text_line(reference.subject, gutter=[(f"{reference.commit[:7]} ", "number")]))
    return lines


def reference_lines(reference: DocReference, document: Sequence[str]) -> list[Line]:
    """The lines of the document around a reference, which is marked."""
    lines = []
    for number in range(max(reference.line - 3, 1), min(reference.line + 5, len(document)) + 1):
        here, text = number == reference.line, shown_line(document[number - 1])
        start = text.find(reference.text, reference.column - 1) if here else -1
        spans = [(start, start + len(reference.text))] if start >= 0 else []
        gutter = [(f"{number:>4}  ", "accent" if here else "faint")]
        lines.append(Line(overlaid([(text, "" if here else "muted")], spans, "match"), gutter))
    return lines


def revision_row(revision: Revision) -> ListRow:
    commit = revision.commit
    label: list[Part] = [(f"{commit.id[:7]} ", "number"), commit.subject]
    return ListRow(commit.id, label, revision, [(ago(commit.date), "muted")])


def revision_page(revision: Revision) -> list[Line]:
    """Slow, like `diff_lines`."""
    commit = revision.commit
    facts = joined((commit.author, "muted"), (commit.date[:10], "muted"))
    return [
        text_line((commit.subject, "bold")),
        text_line(*facts),
        BLANK,
        *diff_lines(revision.diff, revision.path),
    ]


def _commit(commit: Commit) -> list[Part]:
    return joined(commit.subject, (commit.author, "muted"), (ago(commit.date), "muted"))


def _anchor(anchor: Anchor) -> list[Part]:
    if anchor.symbol:
        return [*named(anchor.symbol), (" in ", "faint"), *place(anchor.path)]
    return place(anchor.path, anchor.line_start)
