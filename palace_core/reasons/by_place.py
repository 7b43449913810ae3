"""The reasons for a symbol, some lines or a file."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from palace_core.changes.history.blame import Blame, Origin, blame
from palace_core.changes.history.file_history import FileHistory
from palace_core.changes.history.line_map import runs_of
from palace_core.changes.history.revisions import CodePlace
from palace_core.changes.parsed_file import Lines, ParsedFile
from palace_core.changes.trees import Tree
from palace_core.git import log
from palace_core.git.branches import web_address
from palace_core.git.process import GitError
from palace_core.index.kinds import NOISE
from palace_core.learning import Commit
from palace_core.reason import Reason
from palace_core.reasons.comments import Comment, explaining_comments
from palace_core.reasons.messages import Message, SurvivingLines
from palace_core.reasons.passages import DocumentPassage, passage_at
from palace_core.reasons.subjects import symbol_around
from palace_core.reasons.tokens import Tokens, brought_by, tokens_of
from palace_core.reasons.wording import link_in, telling_terms
from palace_core.record import replace
from palace_core.review.docs.mentions import mentions
from palace_core.workspace.roles import roles_of

_SCORES = {"decision": 4.5, "instruction": 3.5, "warning": 4.0, "comment": 2.9}  # a commit has 1 to 6
_MOST_ANCHORS = 5
_MOST_PASSAGES = 4
_LEAST_LEFT = 0.5  # of the distinct tokens that a commit brought to a file
_SMALL_CHANGE = 30  # tokens, which is about four lines


class ScoredReason(NamedTuple):
    reason: Reason
    score: float
    terms: set[str]
    """The search terms of the code that it explains."""


class ReasonFinder:
    """Finds reasons for one operation. Without `history`, only comments and documents are read."""

    def __init__(self, code: Tree, history: FileHistory | None) -> None:
        self.code = code
        self.history = history
        self.wanted: set[str] = set()
        """The terms of a query. Of a long message, the passage that has them is quoted."""
        self._messages: dict[str, Message] = {}

    def at(self, places: Sequence[CodePlace]) -> list[ScoredReason]:
        """Returns every reason for the code at these places, in no order."""
        found = []
        for path in dict.fromkeys(place.path for place in places):
            if file := self.code.readable_file(path):
                here = [place for place in places if place.path == path]
                spans = [place.lines or (1, len(file.lines)) for place in here]
                found += [*self.in_code(file, spans), *self._in_documents(file, here[0])]
        return found

    def in_code(self, file: ParsedFile, spans: list[Lines]) -> list[ScoredReason]:
        """Returns the comments on these lines, and the messages of the commits that wrote the lines."""
        if not self.is_worth_explaining(file.path):
            return []
        lines = [line for first, last in spans for line in range(first, min(last, len(file.lines)) + 1)]
        comments = [self.of_comment(file, comment) for comment in explaining_comments(file, spans)]
        origins = self.blame(file.path, [*lines, *(comment.reason.line for comment in comments)])
        return [*self.of_commits(file, {line: origins[line] for line in lines}), *comments]

    def is_worth_explaining(self, path: str) -> bool:
        """Whether people of this project wrote a file: it is not generated, vendored or translated."""
        with self.code.index.read() as reader:
            indexed = reader.file(path)
        return roles_of(path).union([indexed.kind] if indexed else []).isdisjoint(NOISE)

    def of_commits(self, file: ParsedFile, origins: Blame) -> Iterator[ScoredReason]:
        """Yield a scored reason for each commit that wrote these lines and whose message explains them."""
        written: dict[str, dict[int, Origin]] = defaultdict(dict)
        for line, its_origins in sorted(origins.items()):
            for origin in its_origins:
                written[origin.commit][line] = origin
        for commit, message in self.messages(written).items():
            own, brought = self._own_tokens(file, written[commit]) if message.explains else ({}, 0)
            if not (lines := [line for line in own if re.search(r"\w", file.lines[line - 1])]):
                continue
            tokens = Counter(token for kept in own.values() for token in kept.elements())
            symbol = symbol_around(file, lines[0], lines[-1])
            words = b" ".join(tokens).decode(errors="replace")
            named = telling_terms(f"{words} {symbol.name if symbol else ''}")
            surviving = SurvivingLines(
                named, min(1, tokens.total() / max(brought, 1)), brought <= _SMALL_CHANGE
            )
            if said := message.about(surviving, self.wanted):
                terms = telling_terms("\n".join(file.lines[line - 1] for line in lines))
                runs = sorted(runs_of(lines, 3), key=lambda run: run[0] - run[1])[:_MOST_ANCHORS]
                author, date = message.logged.commit.author, message.logged.commit.date
                link = self._link(f"{message.subject}\n{message.logged.body}")
                anchors = tuple(_anchor(file.path, run) for run in sorted(runs))
                reason = Reason(
                    "commit", said.text, file.path, lines[0], commit, author, date, link, said.mark, anchors
                )
                yield ScoredReason(reason, said.score, terms)

    def of_comment(self, file: ParsedFile, comment: Comment) -> ScoredReason:
        mark = "warning" if comment.is_warning else ""
        anchors = (_anchor(file.path, comment.code),)
        link = self._link(comment.text)
        reason = Reason(
            "comment", comment.text, file.path, comment.lines[0], link=link, mark=mark, anchors=anchors
        )
        return ScoredReason(reason, _SCORES[mark or "comment"], telling_terms(file.text(*comment.code)))

    def of_passage(self, path: str, passage: DocumentPassage, anchors: tuple[str, ...] = ()) -> ScoredReason:
        link = self._link(passage.text)
        reason = Reason(passage.kind, passage.text, path, passage.lines[0], link=link, anchors=anchors)
        return ScoredReason(reason, _SCORES[passage.kind], set())

    def best(self, found: Iterable[ScoredReason], limit: int) -> tuple[Reason, ...]:
        """Returns the best reasons, each text once, with the authors of comments and passages filled in."""
        distinct: dict[object, Reason] = {}
        for reason, *_ in sorted(
            found, key=lambda scored: (-scored.score, scored.reason.path, scored.reason.line)
        ):
            distinct.setdefault(reason.commit or reason.text, reason)
        reasons = list(distinct.values())[:limit]
        for position, reason in enumerate(reasons):
            if not reason.commit and (commit := self.authors(reason.path, [reason.line])[0]):
                reasons[position] = replace(reason, author=commit.author, date=commit.date)
        return tuple(reasons)

    def authors(self, path: str, lines: Sequence[int]) -> list[Commit | None]:
        """Returns the commit that wrote each of these lines; of several, the latest."""
        origins = self.blame(path, lines)
        messages = self.messages({origin.commit for some in origins.values() for origin in some})
        return [
            max(
                (
                    messages[origin.commit].logged.commit
                    for origin in origins[line]
                    if origin.commit in messages
                ),
                key=lambda commit: commit.date,
                default=None,
            )
            for line in lines
        ]

    def blame(self, path: str, lines: Iterable[int]) -> Blame:
        return blame(self.history, path, lines) if self.history else {line: [] for line in lines}

    def messages(self, commits: Iterable[str]) -> dict[str, Message]:
        """Returns the messages of those commits that git can read."""
        commits = sorted(commits)
        if self.history and (unread := [commit for commit in commits if commit not in self._messages]):
            try:
                logged = log.describe(self.code.root, unread, paths=True)
                self._messages |= {commit: Message(entry) for commit, entry in logged.items()}
            except GitError as error:
                self.history.note_failure(error)
        return {commit: self._messages[commit] for commit in commits if commit in self._messages}

    def _own_tokens(self, file: ParsedFile, written: dict[int, Origin]) -> tuple[dict[int, Tokens], int]:
        """Return, by line, the tokens that a commit added and that survive, and the total that it added."""
        if self.history is None:
            return {}, 0
        tokens = {line: tokens_of([file.lines[line - 1].encode(errors="replace")]) for line in written}
        try:
            by_path = {origin.path: origin for origin in written.values()}
            brought = {path: brought_by(self.history, origin) for path, origin in by_path.items()}
        except GitError as error:
            self.history.note_failure(error)
            return {}, 0
        text = file.source.text.encode(errors="replace")
        here = set(brought.get(file.path, ()))
        if sum(token in text for token in here) < _LEAST_LEFT * len(here):
            return {}, 0  # what its message is about has mostly gone
        # A commit that only took something out of a line, or changed its order, brought nothing.
        own = {
            line: tokens[line] & (brought[origin.path] or tokens[line]) for line, origin in written.items()
        }
        return {line: kept for line, kept in own.items() if kept}, sum(map(Counter.total, brought.values()))

    def _in_documents(self, file: ParsedFile, place: CodePlace) -> Iterator[ScoredReason]:
        """Yields the passages that name the file or, for a part of it, the symbol that the part is in."""
        symbol = symbol_around(file, *place.lines) if place.lines and not place.symbol else None
        name = symbol.qualified if symbol else place.symbol
        if place.lines and not name:
            return
        with self.code.index.read() as reader:
            naming = mentions(reader, file.path, name, _MOST_PASSAGES, guides_only=True)
        for mention in naming:
            document = self.code.readable_file(mention.path)
            if passage := document and passage_at(mention.path, document.lines, mention.line):
                yield self.of_passage(mention.path, passage, (f"{file.path}::{name}" if name else file.path,))

    def _link(self, text: str) -> str | None:
        return link_in(text, None) and link_in(text, self._site)

    @cached_property
    def _site(self) -> str | None:
        with contextlib.suppress(GitError):
            return web_address(self.code.root) if self.history else None
        return None


def _anchor(path: str, lines: Lines) -> str:
    """Returns the location of exactly these lines. `path:LINE` would mean the whole symbol around one."""
    return f"{path}:{lines[0]}-{lines[1]}"
