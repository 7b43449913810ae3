"""Which files are documents, what each is for, and which speak of the past."""

import re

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


def kind_of(path: str) -> str | None:
    """One of `KINDS`; None for a file that is no document, or is one about the past or somebody else's."""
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
