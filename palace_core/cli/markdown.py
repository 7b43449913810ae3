"""Drawing a report as Markdown, for a pull request's comment.

All text from the repository goes in code spans, where no markup, link or @name is live.
"""

from palace_core.present.agent_text import fitting
from palace_core.present.parts import Report, Row, Section, Span, code_span

_MOST_ROWS = 20
_MOST_DETAILS = 5
_SECTION_SIZE = 5000  # characters, so that a review stays under GitHub's limit of 65,536


def as_markdown(report: Report, title: str, most_rows: int | None = None) -> str:
    """Return the report under a heading that starts with `title`. Its outcome comes first."""
    lines = [f"## {title} {_row_text(report.heading)}" if report.heading else f"## {title}"]
    if report.outcome:
        lines += ["", _row_text(report.outcome)]
    for section in report.sections:
        lines += ["", *_section_lines(section, most_rows or _MOST_ROWS)]
    if report.notes:
        lines += ["", "### Notes", "", *(f"- {note}" for note in report.notes)]
    return "\n".join(lines)


def _section_lines(section: Section, most_rows: int) -> list[str]:
    if not section.rows:
        return [section.empty]
    items = fitting([_list_item(row) for row in section.rows[:most_rows]], _SECTION_SIZE)
    if len(items) < len(section.rows):
        items.append(f"- and {len(section.rows) - len(items):,} more")
    title = f"{section.title} ({section.tally})" if section.tally else section.title
    if section.folded:
        return [f"<details><summary>{title}</summary>", "", *items, "", "</details>"]
    return [f"### {title}", "", *items]


def _list_item(row: Row) -> str:
    details = [text for detail in row.details if (text := _row_text(detail))]
    details += [code_span(line) for line in row.diff.splitlines()]
    if len(details) > _MOST_DETAILS:
        details[_MOST_DETAILS:] = ["…"]
    return "\n".join([f"- {_row_text(row)}", *(f"  - {detail}" for detail in details)])


def _row_text(row: Row) -> str:
    return " ".join(map(_span_text, row.spans))


def _span_text(span: Span) -> str:
    if span.role == "status":
        return f"**{span.text}**" if span.tone in ("warn", "bad") else span.text
    return span.text if span.role == "words" else code_span(span.text)
