"""A review as annotations for GitHub Actions."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from palace_core import Review
from palace_core.frontend import checkout_of
from palace_core.present.docs import reference_sentence
from palace_core.present.learnings import main_anchor
from palace_core.present.parts import first_few
from palace_core.present.reasons import undone_sentence
from palace_core.present.review import review_report, taken_away, use_verb
from palace_core.text import one_line


class _Annotation(NamedTuple):
    level: str
    path: str
    line: int
    title: str
    message: str


def as_annotations(review: Review, root: Path) -> str:
    """Return a workflow command for each finding, then a summary. What fails `--check` is an error."""
    checkout = checkout_of(root) or root
    lines = []
    for level, path, line, title, message in _annotations(review):
        place = {"file": (root / path).relative_to(checkout).as_posix(), "line": str(line)} if path else {}
        options = ",".join(
            f"{name}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
            for name, value in (place | {"title": title}).items()
        )
        lines.append(f"::{level} {options}::{_escaped(message)}")
    report = review_report(review)
    summary = ". ".join(row.text("words") for row in (report.heading, report.outcome) if row)
    return "\n".join([*lines, f"Reviewed: {summary}"])


def _annotations(review: Review) -> Iterator[_Annotation]:
    for level, when, learnings in (
        ("error", "is now", review.learnings),
        ("notice", "was already", review.already_drifted),
    ):
        for learning in learnings:
            if anchor := main_anchor(learning):
                title = f"Learning {learning.id} {when} {learning.verdict}"
                message = f"{learning.content}\n\n{anchor.label}: {anchor.change}"
                yield _Annotation(level, anchor.path, anchor.line_start or 1, title, message)
    for broken in review.docs:
        yield _Annotation("error", broken.path, broken.line, "Broken reference", reference_sentence(broken))
    for undone in review.undone_fixes:
        yield _Annotation("warning", undone.path, undone.line, "A fix may be undone", undone_sentence(undone))
    gone = taken_away(review)
    for caller in sorted(review.callers, key=lambda caller: caller.generated):
        if caller.of in gone:
            message = f"This {use_verb(caller, gone=True)} {caller.of}, which is no longer there"
            yield _Annotation("warning", caller.path, caller.line, "Caller left behind", message)
    for symbol in review.symbols:
        if symbol.change == "signature" and symbol.callers:
            label = f"{symbol.path}::{symbol.name}"
            places = (f"{caller.path}:{caller.line}" for caller in review.callers if caller.of == label)
            message = f"The signature of {symbol.name} changed. Callers that did not: {first_few(places, 3)}"
            yield _Annotation("notice", symbol.path, symbol.line, "Changed signature", message)
        if symbol.unlinked and symbol.change not in ("modified", "added"):
            places = (f"{line.path}:{line.line}" for line in symbol.unlinked)
            message = f"These lines spell the name, and may also use {symbol.name}: {first_few(places, 3)}"
            yield _Annotation("notice", symbol.path, symbol.line, "Unlinked lines", message)
    for note in review.notes:
        yield _Annotation("notice", "", 0, "Left out of the review", note)


def _escaped(text: str) -> str:
    return "%0A".join(map(one_line, text.replace("%", "%25").replace("\r", "%0D").split("\n")))
