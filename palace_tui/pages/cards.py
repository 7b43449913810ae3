"""Learnings, reasons, playbooks, commits and broken references, as rows and as pages."""

from collections.abc import Sequence

from palace_core import Anchor, DocReference, Learning, Playbook, Reason, Revision
from palace_core.location import Location
from palace_core.present import reasons
from palace_core.present.learnings import cause_rows, facts, is_here, main_anchor, status
from palace_core.present.parts import Row
from palace_core.present.rooms import playbook_report
from palace_core.text import shorten
from palace_tui.pages.diffs import diff_lines, first_change
from palace_tui.styling.highlighting import shown_line
from palace_tui.styling.phrases import VERDICTS, ago, badge, churn, joined, named, place, styled
from palace_tui.styling.runs import Part, Parts, overlaid
from palace_tui.widgets.page import BLANK, Line, paragraphs, text_line
from palace_tui.widgets.rows import ListRow


def learning_key(learning: Learning) -> tuple[str, bool]:
    """Return a learning's row key, which tells a personal copy from the original with the same id."""
    return learning.id, learning.origin == "personal"


def learning_location(learning: Learning) -> Location | None:
    """Return where a learning's code is, or has changed; None if that is in a linked workspace."""
    anchor = main_anchor(learning)
    if anchor is None or not is_here(learning):
        return None
    changed = first_change(anchor.diff) if anchor.verdict == "drifted" and anchor.diff else None
    line = changed or anchor.line_start
    return Location.at(anchor.path, line, symbol=anchor.symbol)


def learning_row(learning: Learning) -> ListRow:
    verdict = status(learning).text
    sign, style = VERDICTS[verdict]
    anchor = main_anchor(learning)
    where = _short_place(anchor) if anchor else ""
    origin = "" if learning.origin == "local" else learning.origin
    return ListRow(
        learning_key(learning),
        [
            (f"{sign} ", style),
            (shorten(learning.content[:600], 400), "faint" if learning.retired else ""),
        ],
        learning,
        detail=joined((verdict, style), (where, "muted"), (learning.author, "muted"), (origin, "room")),
    )


def drift_row(learning: Learning) -> ListRow:
    """Return the row for a learning in doubt, with the size of its change and any known commit."""
    anchor, row = main_anchor(learning), learning_row(learning)
    if anchor is None:
        return row
    cause = "uncommitted" if anchor.uncommitted else ""
    if anchor.commits and not cause:
        cause = f"{anchor.commits[0].id[:7]} {anchor.commits[0].subject}"
    size: list[Part] = [("gone", "bad")]
    if learning.verdict != "orphaned":
        size = churn(sum(at.added for at in learning.anchors), sum(at.removed for at in learning.anchors))
    about = joined(
        (_short_place(anchor), "function"), (", ".join(learning.minor_kinds), "muted"), (cause, "muted")
    )
    return row._replace(detail=[*size, " ", *about])


def learning_card(learning: Learning) -> list[Line]:
    """Return a learning's text, its facts and its fresh anchors. `learning_changes` gives the others."""
    about = joined(
        badge(status(learning).text),
        *map(styled, facts(learning)),
        (learning.author, "muted"),
        (ago(learning.created_at), "muted"),
    )
    fresh = [
        text_line(*_anchor(at), gutter=[("↳ ", "faint")]) for at in learning.anchors if at.verdict == "fresh"
    ]
    return [*paragraphs(learning.content, "bold"), text_line(*about), *fresh]


def learning_changes(learning: Learning) -> list[Line]:
    """Return what happened to each anchor since it was confirmed. Slow, like `diff_lines`."""
    lines: list[Line] = []
    for anchor in learning.anchors:
        if anchor.verdict != "fresh":
            sign, style = VERDICTS[anchor.verdict]
            lines += [BLANK, text_line(*_anchor(anchor), gutter=[(f"{sign} ", style)])]
            moved = anchor.moved_from and f"was {anchor.moved_from}"
            lines.append(text_line(*joined((anchor.change, style), (moved or "", "muted")), gutter=["  "]))
            lines += map(_cause, cause_rows(anchor))
            lines.append(BLANK)
            lines += diff_lines(anchor.diff, anchor.path)
    return lines[1:]


def reason_row(reason: Reason) -> ListRow:
    kind = reasons.reason_row(reason).spans[0]
    text = reason.text.replace("\n", " — ", 1) if reason.commit else reason.text  # after the subject
    label: Parts = [(f"{kind.text} ", "warn" if kind.tone == "warn" else "room"), shorten(text, 400)]
    source = (
        reason.source.rpartition("/")[2] if reason.kind in ("decision", "instruction") else ago(reason.date)
    )
    return ListRow(reason, label, reason, [(source, "muted")])


def reason_card(reason: Reason) -> list[Line]:
    """Return a reason's text, its source and author, and the code that it explains."""
    source = joined(*map(styled, reasons.reason_row(reason).spans), (reason.link or "", "muted"))
    explained = [text_line(anchor, gutter=[("↳ ", "faint")]) for anchor in reason.anchors]
    return [*paragraphs(reason.text), BLANK, text_line(*source), *explained]


def playbook_card(playbook: Playbook) -> list[Line]:
    lines = paragraphs(playbook.summary, "bold")
    for section in playbook_report(playbook).sections:
        lines += [BLANK, text_line((section.title, "muted"))]
        lines += [text_line(row.text(), gutter=["  "]) for row in section.rows]
    return lines


def reference_card(reference: DocReference) -> list[Line]:
    """Return what became of something that a document names."""
    outcome: list[Part] = [" is now ", (reference.now, "good")] if reference.now else [(" is gone", "bad")]
    lines = [text_line((reference.text, "bold"), *outcome)]
    if reference.commit:
        lines.append(text_line(reference.subject, gutter=[(f"{reference.commit[:7]} ", "number")]))
    return lines


def reference_lines(reference: DocReference, document: Sequence[str]) -> list[Line]:
    """Return the lines of the document around a reference, which is marked."""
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
    """Return a commit with its diff. This is slow, like `diff_lines`."""
    commit = revision.commit
    moved = f"{revision.change} from {revision.moved_from}" if revision.moved_from else ""
    author = joined((commit.author, "muted"), (commit.date[:10], "muted"), (moved, "room"))
    return [
        text_line((commit.subject, "bold")),
        text_line(*author),
        BLANK,
        *diff_lines(revision.diff, revision.path),
    ]


def _cause(row: Row) -> Line:
    return text_line(*(part for span in row.spans for part in (styled(span), " ")), gutter=["  "])


def _short_place(anchor: Anchor) -> str:
    """Return an anchor's own name, without its class or its folder."""
    return named(anchor.symbol)[1][0] if anchor.symbol else anchor.label.rpartition("/")[2]


def _anchor(anchor: Anchor) -> list[Part]:
    if anchor.symbol:
        return [*named(anchor.symbol), (" in ", "faint"), *place(anchor.path)]
    return place(anchor.path, anchor.line_start)
