"""Telling which files are documents and of which kind, and looking things up in a document's text."""

import re
from collections.abc import Iterator
from functools import cached_property

from palace_core.text import split_lines
from palace_core.workspace.roles import CHANGELOG, VENDORED, roles_of

INSTRUCTIONS, DECISION, DOC = KINDS = ("instructions", "decision", "doc")
RST = (".rst", ".txt")
MARKDOWN = (".md", ".mdx", ".markdown", ".mdc", ".cursorrules", ".windsurfrules", ".clinerules")
ENDINGS = (*MARKDOWN, *RST)

_SPHINX_FOLDER = r"(^|/)docs?/"  # only there is a .txt file a page
_INSTRUCTIONS = (
    r"(^|/)(agents?|claude|gemini|copilot-instructions)(\.local)?\.md$|\.instructions\.md$|\.mdc$|rules$"
    r"|(^|/)\.(agents|claude|clinerules|cursor|junie|kiro|roo|windsurf)/"
)
_DECISIONS = r"(^|/)(adrs?|decisions?|(architecture[-_])?decision[-_](records?|log))/|(^|/)adr[-_]?\d"
_OF_THE_PAST = (
    r"(^|/)(_?archived?s?|blog|_?posts|\.changeset|changelogs?(\.d)?|changes|news|releases|release[-_]?notes"
    r"|versioned_docs|(version-|v)\d+(\.(\d+|x))+|post-?mortems?)/"
    r"|(^|[/_-])(migration|migrating|upgrade|upgrading|breaking[-_]changes|deprecations?|whats[-_]?new)"
    r"([-_.][^/]*)?$"
)
_DATED = r"(^|/)(19|20)\d\d-?[01]\d-?[0-3]\d[-_]"
_SAMPLES = r"(^|/)(_*fixtures_*|test_?data|__snapshots__)/"
_SUPERSEDED = (
    r"(?im)^[\W_]{0,8}status[\W_]{0,60}(?:accepted[^\n]{0,30}\s+)?[\W_]{0,8}"
    r"(super[sc]eded|deprecated|rejected|obsolete|withdrawn)|^[\W_]{0,8}super[sc]eded[ -]by\W+\w"
)
_HEAD = 2000  # characters, within which a document gives its status
_LIST_ITEM = r"\s*([-*+]|\d+\.)\s"
_INTRODUCES_THE_PAST = r"(?i)\b(had|previously|formerly|originally)\b[^.]*:\s*$"
_HEADING = r"(?m)^ *#+ (.+)|^(.+)\n(?:===|---)|<h\d[^>\n]*>(.+)"
_EXPLICIT_ANCHOR = r"(?:id=|name=|\{:? ?#|\()[\"']?([^\s\"'(){}>=]++)(?=[\"' )}>])"


class Document:
    """A document's text. Each look-up table is built once, so a long document is checked in linear time."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = split_lines(text)

    def has_line(self, line: str) -> bool:
        """Whether the document has this line, however it is indented."""
        return line.strip() in self._distinct_lines

    def lines_with(self, text: str) -> Iterator[str]:
        """Yield the distinct lines that hold `text` as whole words, without their indentation."""
        by_word = [self._lines_by_word.get(word, []) for word in re.findall(r"\w+", text)]
        return (line for line in min(by_word, key=len, default=self._distinct_lines) if text in line)

    def has_anchor(self, anchor: str) -> bool:
        """Whether a link to `#anchor` finds a heading or an id in the document."""
        return heading_key(anchor) in self._anchors or anchor in self._anchors

    @cached_property
    def items_about_the_past(self) -> set[int]:
        """The line numbers of the list items whose introduction says that they describe the past."""
        numbers, is_past = set(), False
        for number, line in enumerate(self.lines, 1):
            if re.match(_LIST_ITEM, line):
                if is_past:
                    numbers.add(number)
            elif line.strip():
                is_past = re.search(_INTRODUCES_THE_PAST, line[-200:]) is not None
        return numbers

    @cached_property
    def _distinct_lines(self) -> dict[str, None]:
        return dict.fromkeys(map(str.strip, self.lines))

    @cached_property
    def _lines_by_word(self) -> dict[str, list[str]]:
        lines: dict[str, list[str]] = {}
        for line in self._distinct_lines:
            for word in set(re.findall(r"\w+", line)):
                lines.setdefault(word, []).append(line)
        return lines

    @cached_property
    def _anchors(self) -> set[str]:
        headings = ("".join(groups) for groups in re.findall(_HEADING, self.text))
        keys = {heading_key(re.sub(r"<[^<>]*>|\{[^{}]*\}", "", heading)) for heading in headings}
        return keys.union(re.findall(_EXPLICIT_ANCHOR, self.text))


def heading_key(heading: str) -> str:
    """Return a key that is the same for a heading and for its anchor, however a site spells that."""
    return "#" + re.sub(r"\]\([^()]*\)|[\W_]", "", heading).lower()


def kind_of(path: str) -> str | None:
    """Return a document's kind, one of `KINDS`. None for other files and historical or vendored docs."""
    name = path.lower()
    if not name.endswith(ENDINGS) or (name.endswith(".txt") and not re.search(_SPHINX_FOLDER, name)):
        return None
    if re.search(_SAMPLES, name) or VENDORED in roles_of(path):
        return None
    if re.search(_INSTRUCTIONS, name):
        return INSTRUCTIONS
    if re.search(_DECISIONS, name):
        return DECISION
    if CHANGELOG in roles_of(path) or re.search(_OF_THE_PAST, name) or re.search(_DATED, name):
        return None
    return DOC


def is_superseded(text: str) -> bool:
    """Whether a document's status says that it no longer holds."""
    return re.search(_SUPERSEDED, text[:_HEAD]) is not None
