"""Deciding whether a document already named something before a commit removed it.

Most names in docs that resolve to nothing never did: they belong to libraries, examples or the reader's own
project. So a reference is reported only if its line was there before the commit that took its target away.
"""

import re
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from palace_core.changes.trees import Tree
from palace_core.git.objects import files_holding
from palace_core.review.docs.documents import ENDINGS, Document, kind_of
from palace_core.review.docs.history import RemovalLog, Step
from palace_core.review.docs.references import WrittenReference
from palace_core.review.repository import Repository
from palace_core.syntax.languages import CODE, language_of
from palace_core.workspace.roles import roles_of

_SAME_LINE = 0.6
_MOST_LINES = 20
_OF_THE_PAST = (
    r"(?i)\b(removed?|renamed?|deleted?|dropped|deprecated|former(ly)?|previous(ly)?|replace[sd]?|legacy|old|was|were"
    r"|no longer|used to|moved|gone|instead of|obsolete)\b"
)


class Claim(NamedTuple):
    """A reference, with the document and the line that it is written in."""

    path: str
    document: Document
    line: str
    reference: WrittenReference


class EarlierDocs:
    def __init__(self, repository: Repository, history: RemovalLog) -> None:
        self._repository = repository
        self._history = history
        self._versions: dict[tuple[str, str], Document] = {}

    def predates(self, claim: Claim, step: Step, *, unedited: bool = False) -> bool:
        """Whether the claim's line was in its document before the step, and does not describe the past.

        A similar earlier line counts too, unless `unedited` is set or the edit added words about the past.
        """
        line_number, column, text = claim.reference[:3]
        if "no longer" in claim.line[:column] or line_number in claim.document.items_about_the_past:
            return False
        path, line = claim.path, claim.line.strip()
        for rename, earlier in self._history.earlier_paths(claim.path):
            if self._history.position(rename) <= self._history.position(step):
                path = earlier

        def was_there() -> bool:
            sources = self._sources(step.before, path, text)
            if any(document.has_line(line) for document in sources):
                return True
            candidates = (old for document in sources for old in document.lines_with(text))
            return not unedited and any(_is_edit(old, line) for old in islice(candidates, _MOST_LINES))

        return self._repository.memos.remember(("line", step.before, path, text, line, unedited), was_there)

    def version(self, commit: str, path: str) -> Document:
        """Return a document as it was at a commit. It is empty if it was not there."""
        if (commit, path) not in self._versions:
            self._versions[commit, path] = Document(self._repository.text(commit, path))
        return self._versions[commit, path]

    def _sources(self, commit: str, path: str, text: str) -> list[Document]:
        """Return the document at a commit or, if it did not exist, that commit's documents with `text`."""
        if self._repository.texts(commit, [path]):
            return [self.version(commit, path)]
        globs = [f"*{ending}" for ending in ENDINGS]
        holding = self._repository.memos.remember(
            ("holding", commit, text), lambda: files_holding(self._repository.root, commit, text, globs)
        )
        others = self._repository.texts(commit, filter(kind_of, holding))
        return [self.version(commit, other) for other in others]


def is_string_in_code(tree: Tree, text: str) -> bool:
    """Whether the project's own code, outside its tests, has this text as a whole string."""
    strings = [f"{quote}{text}{quote}" for quote in "\"'"]
    return any(
        language_of(path) in CODE and not roles_of(path) and any(string in line for string in strings)
        for path, line in tree.lines_with(text)
    )


def _is_edit(old: str, new: str) -> bool:
    if len(re.findall(_OF_THE_PAST, new)) > len(re.findall(_OF_THE_PAST, old)):
        return False
    return SequenceMatcher(None, old.split()[:200], new.split()[:200], autojunk=False).ratio() >= _SAME_LINE
