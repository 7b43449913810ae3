"""Whether a document named something while it still existed.

Most names in docs that resolve to nothing never did: they belong to libraries, examples or the reader's own
project. So a reference is reported only if its line was there before the commit that took its target away.
"""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from palace_core.git.objects import files_holding
from palace_core.review.docs.documents import ENDINGS, kind_of
from palace_core.review.docs.history import History, Step
from palace_core.review.docs.references import Reference
from palace_core.review.trees import Repository

_SAME_LINE = 0.6
_MOST_LINES = 20
_ITEM = r"\s*([-*+]|\d+\.)\s"
_ONCE = r"(?i)\b(had|previously|formerly|originally)\b[^.]*:\s*$"
_OF_THE_PAST = (
    r"(?i)\b(removed?|renamed?|deleted?|dropped|deprecated|former(ly)?|previous(ly)?|replace[sd]?|legacy|old|was|were"
    r"|no longer|used to|moved|gone|instead of|obsolete)\b"
)


class Claim(NamedTuple):
    """A reference in its place: the document's path and text, and the line."""

    path: str
    document: str
    line: str
    reference: Reference


class Evidence:
    def __init__(self, repository: Repository, history: History) -> None:
        self._repository = repository
        self._history = history

    def predates(self, claim: Claim, step: Step, *, unedited: bool = False) -> bool:
        """Whether the line was there before a step. It may have been edited since, unless that was to put it
        in the past tense.
        """
        if "no longer" in claim.line[: claim.reference.column] or _is_listed_as_past(claim):
            return False
        path, text, line = claim.path, claim.reference.text, claim.line.strip()
        for rename, earlier in self._history.earlier_paths(claim.path):
            if self._history.position(rename) <= self._history.position(step):
                path = earlier
        before = self._repository.memos.remember(
            ("lines", step.before, path, text), lambda: self._lines_with(step.before, path, text)
        )
        return line in before or (not unedited and any(_is_edit(old, line) for old in before))

    def _lines_with(self, commit: str, path: str, text: str) -> list[str]:
        files = self._repository.files(commit, [path])
        if not files:  # a new document may have taken its text from another
            globs = [f"*{ending}" for ending in ENDINGS]
            holding = self._repository.memos.remember(
                ("holding", commit, text), lambda: files_holding(self._repository.root, commit, text, globs)
            )
            files = self._repository.files(commit, filter(kind_of, holding))
        lines = (line.strip() for file in files.values() for line in file.text.split("\n") if text in line)
        return list(dict.fromkeys(lines))[:_MOST_LINES]


def _is_listed_as_past(claim: Claim) -> bool:
    """Whether the line is an item of a list that is introduced as how things once were."""
    if not re.match(_ITEM, claim.line):
        return False
    above = reversed(claim.document.split("\n")[: claim.reference.line - 1])
    introduction = next((line for line in above if line.strip() and not re.match(_ITEM, line)), "")
    return re.search(_ONCE, introduction[-200:]) is not None


def _is_edit(old: str, new: str) -> bool:
    if len(re.findall(_OF_THE_PAST, new)) > len(re.findall(_OF_THE_PAST, old)):
        return False
    return SequenceMatcher(None, old.split()[:200], new.split()[:200], autojunk=False).ratio() >= _SAME_LINE
