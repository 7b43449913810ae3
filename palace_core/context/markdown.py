"""A pack as Markdown, written line by line against its budget, so that it cannot exceed it."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from palace_core.context.records import Passage, Reference
from palace_core.location import Location
from palace_core.mention import Mention
from palace_core.present.agent_text import row_line
from palace_core.present.parts import Report
from palace_core.present.reasons import REASONS_TITLE
from palace_core.review.records import ChangedFile, ChangedSymbol
from palace_core.text import one_line, plural, printable, shorten, shorten_start
from palace_core.workspace.records import Playbook, Room

T = TypeVar("T")

TOP = ""
PLAYBOOK = "Playbook"
GUARDRAILS = "Guardrails"
LEARNINGS = "Learnings"
REASONS = REASONS_TITLE
ROOMS = "Rooms"
CHANGES = "Changed files"
DIFFS = "Changed lines"
CALLERS = "Callers that the change did not touch"
UNLINKED = "Unlinked lines that spell a changed name"
DOCS = "Docs"
CODE = "Code"
SIGNATURES = "Also relevant"
TESTS = "Related tests"
END = "."
_ORDER = (
    TOP,
    PLAYBOOK,
    GUARDRAILS,
    LEARNINGS,
    REASONS,
    ROOMS,
    CHANGES,
    DIFFS,
    CALLERS,
    UNLINKED,
    DOCS,
    CODE,
    SIGNATURES,
    TESTS,
    END,
)
_MARKED = ("signature", "removed", "renamed", "moved")


class Sheet:
    """A pack's Markdown, in sections that can be filled in any order. `left` counts the free characters."""

    def __init__(self, size: int) -> None:
        self.size = self.left = size
        self._sections: dict[str, list[str]] = {section: [] for section in _ORDER}

    def add(self, section: str, text: str, *, keep: int = 0) -> bool:
        """Add text to a section, and return True.

        Return False if fewer than `keep` characters would be left.
        """
        lines = self._sections[section]
        heading = [] if lines or section == TOP else [""] if section == END else [f"\n## {section}"]
        cost = sum(len(line) + 1 for line in (*heading, text))
        if cost > self.left - keep:
            return False
        lines += [*heading, printable(text)]
        self.left -= cost
        return True

    def fill(self, section: str, items: Iterable[T], line: Callable[[T], str], share: float) -> tuple[T, ...]:
        """Add to a section the items that fit in this share of the sheet, and return those items."""
        keep = max(0, self.left - int(share * self.size))
        return tuple(item for item in items if self.add(section, line(item), keep=keep))

    def list(self, section: str, lines: list[str], share: float, rest: str = "") -> None:
        """Add the first lines, within this share of the whole, and say how many are missing."""
        keep = max(0, self.left - int(share * self.size))
        for place, line in enumerate(lines):
            missing = f"… and {len(lines) - place} more{rest}"
            if not self.add(section, line, keep=keep + (len(missing) + 1) * (place < len(lines) - 1)):
                self.add(section, missing, keep=self.size // 4)
                break

    def text(self) -> str:
        return "".join(f"{line}\n" for lines in self._sections.values() for line in lines)


def passage_block(passage: Passage) -> str:
    language = "" if passage.language in ("other", "text") else passage.language
    return f"### {_place(passage)}{passage_title(passage)}\n{_fenced(passage.text, language)}"


def diff_block(symbol: ChangedSymbol, size: int) -> str:
    """Return a symbol's changed lines: as many whole ones as fit in `size` characters."""
    diff = symbol.diff
    if len(diff) > size:
        diff = diff[:size].rpartition("\n")[0] + "\n…"
    source = f" from {symbol.moved_from}" if symbol.moved_from else ""
    title = " ".join(
        filter(None, (symbol.path, shorten_start(symbol.name, 80), f"({symbol.change}{source})"))
    )
    return f"### {one_line(title)}\n{_fenced(diff, 'diff')}"


def passage_title(passage: Passage) -> str:
    part = "part of {}-{}".format(*passage.part_of) if passage.part_of else ""
    remarks = "; ".join(filter(None, (part, passage.reason, "read-only" if passage.read_only else "")))
    symbol = f" {shorten_start(passage.symbol, 80)}" if passage.symbol else ""
    return one_line(symbol + (f" ({remarks})" if remarks else ""))


def reference_line(reference: Reference) -> str:
    owner = (reference.symbol or "").rpartition(".")[0]
    # A class that its file is named after goes without saying.
    is_known = owner in reference.signature or owner.rpartition(".")[2] in reference.path
    remarks = "; ".join(
        filter(None, ("" if is_known else f"in {shorten_start(owner, 40)}", reference.reason))
    )
    return one_line(
        f"- {_place(reference)} {reference.signature}" + (f" ({remarks})" if remarks else "")
    ).rstrip()


def change_line(change: ChangedFile, changes: Mapping[tuple[str, str], str]) -> str:
    """Return a changed file's list item. `changes` says what happened to each (path, symbol)."""
    names = [
        f"{name} ({mark})" if (mark := changes.get((change.path, name))) in _MARKED else name
        for name in change.symbols
    ]
    symbols = f": {shorten(', '.join(names), 160)}" if names else ""
    return one_line(f"- {change.status} {change.path}{symbols}")


def section_items(report: Report, *keys: str) -> list[str]:
    """Return the rows of these sections as list items. A folded section is one item."""
    items = []
    for section in report.sections:
        if section.key in keys and section.folded:
            items.append(f"- {section.title}: {section.tally}")
        elif section.key in keys:
            items += [f"- {row_line(row)}" for row in section.rows]
    return items


def mention_line(mention: Mention) -> str:
    return one_line(f"- {mention.path}:{mention.line} {shorten(mention.text, 160)}")


def room_line(room: Room) -> str:
    summary = f": {shorten(room.summary, 160)}" if room.summary else ""
    entries = "".join(f"; {entry}" for entry in room.entry_points[:3])
    return one_line(f"- {room.name} ({plural(room.files, 'file')}{entries}){summary}")


def playbook_lines(playbook: Playbook) -> list[str]:
    return [
        shorten(f"{playbook.name}: {playbook.summary}", 300),
        *(f"{number}. {step}" for number, step in enumerate(playbook.steps, 1)),
        *(f"- Evidence: {evidence}" for evidence in playbook.evidence),
        *(
            f"- Check, not yet run: {name}{f': {expected}' * bool(expected)}"
            for name, expected in playbook.checks
        ),
    ]


def _fenced(text: str, language: str) -> str:
    """Return a code block whose fence is longer than any in the text, so the text cannot end it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _place(code: Passage | Reference) -> str:
    return one_line(str(Location.at(code.path, code.line_start, code.line_end)))
