"""The passages of decision records and of agents' instructions that say something about some code."""

import re
from typing import NamedTuple

from palace_core.changes.parsed_file import Lines
from palace_core.reason import ReasonKind
from palace_core.reasons.wording import excerpt, gives_cause, warns, word_count
from palace_core.review.docs.documents import DECISION, INSTRUCTIONS, kind_of

_KINDS: dict[str | None, ReasonKind] = {DECISION: "decision", INSTRUCTIONS: "instruction"}
_OPENS = re.compile(r"\s*(?:[-*+]\s|\d+[.)]\s|\||#+ )")
_BOUNDS = re.compile(r"\s*(?:$|#+ |```|~~~|[-=]{3,}\s*$)")
_RULE = re.compile(r"\b(?:must|never|always|should|only|prefer|avoid|instead|do not|don't|requir\w+)\b", re.I)
# An entry of an inventory, such as "- `store.go`: the database".
_ENTRY = re.compile(r"\s*(?:\||(?:[-*+]|\d+[.)])\s+(?:\*\*[^*]+\*\*|\**[`\[]\S+)\s*(?:[-–—:(]|$|`))")


class DocumentPassage(NamedTuple):
    kind: ReasonKind
    text: str
    lines: Lines


def guide_kind(path: str) -> ReasonKind | None:
    """Returns `decision` or `instruction` for such a document, and None for any other file."""
    return _KINDS.get(kind_of(path))


def passage_at(path: str, lines: list[str], line: int) -> DocumentPassage | None:
    """Returns the paragraph or list item around a line, unless it only lists where things are."""
    kind = guide_kind(path)
    if kind is None or not 0 < line <= len(lines) or _BOUNDS.match(lines[line - 1]):
        return None
    first = last = line
    while first > 1 and not _OPENS.match(lines[first - 1]) and not _BOUNDS.match(lines[first - 2]):
        first -= 1
    while last < len(lines) and not _OPENS.match(lines[last]) and not _BOUNDS.match(lines[last]):
        last += 1
    text = " ".join(lines[first - 1 : last])
    is_rule = gives_cause(text) or warns(text) or _RULE.search(text)
    if word_count(text) < 4 or (not is_rule and (_ENTRY.match(text) or word_count(text) < 6)):
        return None
    return DocumentPassage(
        kind, excerpt(_OPENS.sub("", text, 1) if _OPENS.match(text) else text), (first, last)
    )
