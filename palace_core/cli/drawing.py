"""Drawing the presenter's reports in a terminal, or as plain lines in a pipe."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from palace_core import Palace
from palace_core.cli.output import TONE_STYLES, Output, Part, Styled
from palace_core.present.parts import Report, Row, Section, Span

if TYPE_CHECKING:
    from palace_core import Learning

_ROLE_STYLES = {"place": "cyan", "name": "bold", "id": "magenta", "status": "magenta"}
_VERDICT_SIGNS = {
    "fresh": "✓",
    "drifted": "≠",
    "orphaned": "✗",
    "unanchored": "·",
    "unknown": "?",
    "retired": "–",
}
_MOST_DIFF_LINES = 40
_MOST_CAUSES = 4


class Drawing:
    """Prints reports, with a blank line between their parts. Paths link to the files in `palace`."""

    def __init__(self, palace: Palace, out: Output) -> None:
        self._root = palace.root
        self._out = out

    def report(self, report: Report, limit: int | None = None, more: str = "--json lists them all") -> None:
        """Print at most `limit` rows of each section. `more` says how to see the rest.

        A check's notes go to standard error, so that its outcome is the last line of its output.
        """
        if report.heading:
            self.row(report.heading)
        for section in report.sections:
            self.section(section, limit, more)
        if report.outcome:
            self._out.gap()
            self.row(report.outcome)
        for note in report.notes:
            if report.outcome:
                self._out.note(f"note: {note}")
            else:
                self._out.line(Styled(note, "dim"))

    def section(self, section: Section, limit: int | None = None, more: str = "") -> None:
        out = self._out
        out.gap()
        if not section.rows:
            out.line(section.empty)
            return
        count = f" ({section.tally})" if section.tally else ""
        hint = "; --json lists them" if section.folded else ""
        out.line(Styled(section.title, "bold"), Styled(count + hint, "dim"))
        if section.folded:
            return
        # A learning is short, and may be the reason for the report, so none is left out.
        shown = section.rows if section.key == "learnings" else section.rows[:limit]
        self.rows(shown, indent="  ")
        if len(shown) < len(section.rows):
            out.line(Styled(f"  and {len(section.rows) - len(shown):,} more; {more}", "dim"))

    def rows(self, rows: Sequence[Row], *, indent: str = "") -> None:
        """Print rows with their statuses in a column."""
        width = max((len(_status(row.text("status"))) for row in rows), default=0)
        for row in rows:
            self.row(row, indent=indent, status_width=width)

    def row(self, row: Row, *, indent: str = "", status_width: int = 0) -> None:
        parts: list[Part] = [indent]
        for span, following in zip_longest(row.spans, row.spans[1:]):
            leads_in = span.role == "words" and following and following.role in ("name", "place")
            parts += [self._styled(span, row, status_width), " " if leads_in else "  "]
        # A line that only quotes code is cut at the terminal's edge. Anything else is wrapped.
        self._out.line(*parts, crop=bool(row.location) and row.spans[-1].tone == "muted")
        for detail in row.details:
            self.row(detail, indent=indent + "  ")
        if row.diff:
            self._out.diff(row.diff, indent=indent + " " * (status_width + 2))

    def learnings(self, learnings: "Sequence[Learning]", title: str = "") -> None:
        if title and learnings:
            from palace_core.present.learnings import learnings_section

            self.section(learnings_section(learnings, title))
            return
        for learning in learnings:
            self._out.gap()
            self.learning(learning)

    def learning(self, learning: "Learning", *, diffs: bool = False, whole: bool = False) -> None:
        """Print a learning and, with `diffs`, its code's changes. Long diffs are cut unless `whole`."""
        from palace_core.present.learnings import learning_row

        row = learning_row(learning, diffs=diffs)
        details = row.details if whole else tuple(_shortened(detail) for detail in row.details)
        self.row(row._replace(details=details))
        if details != row.details:
            self._out.line(Styled(f"    … `palace learnings show {learning.id}` has the rest", "dim"))

    def coverage(self, learning: "Learning") -> None:
        for anchor in learning.anchors:
            self._out.line(Styled(f"  covers {anchor.coverage}", "dim"))

    def _styled(self, span: Span, row: Row, status_width: int) -> Styled:
        text = _status(span.text).ljust(status_width) if span.role == "status" else span.text
        link = str(self._root / row.location.path) if span.role == "place" and row.location else ""
        return Styled(text, TONE_STYLES.get(span.tone) or _ROLE_STYLES.get(span.role, ""), link)


def _status(text: str) -> str:
    return f"{_VERDICT_SIGNS[text]} {text}" if text in _VERDICT_SIGNS else text


def _shortened(anchor: Row) -> Row:
    diff = "\n".join(anchor.diff.split("\n")[:_MOST_DIFF_LINES])
    return anchor._replace(details=anchor.details[:_MOST_CAUSES], diff=diff)
