"""The reasons that answer a query, and where a commit's lines live today.

Two ways lead to them: from the messages that have the words to the lines that survive, and from the code that
has the words to its commits, comments and documents.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from palace_core.changes.history.blame import Origin
from palace_core.changes.history.line_map import content_of, keys_of
from palace_core.git import log
from palace_core.git.process import GitError
from palace_core.index.terms import expand, words_in
from palace_core.memory.recall.matching import terms_of
from palace_core.reasons.by_place import ReasonFinder, ScoredReason
from palace_core.reasons.comments import explaining_comments
from palace_core.reasons.messages import Message
from palace_core.reasons.passages import guide_kind, passage_at
from palace_core.reasons.subjects import symbol_around
from palace_core.reasons.tokens import brought_by
from palace_core.reasons.wording import telling_terms
from palace_core.review.docs.documents import is_superseded
from palace_core.search.records import Hit
from palace_core.syntax.languages import PROSE, language_of
from palace_core.workspace.roles import is_test, roles_of

_MOST_TERMS = 12
_MESSAGES_READ = 3000  # the latest that have any of the words
_COMMITS_TRIED = 6
_FILES_COMPARED = 12  # with the message of their commit, to choose the few whose lines are looked for
_FILES_OF_A_COMMIT = 3
_HITS_BLAMED = 4
_LINES_OF_A_HIT = 6
_LONGEST_FUNCTION = 80  # lines, up to which the commits of a whole function are tried
_LEAST_SHARE = 0.5  # of the query's weight, which a reason and its code must have
_IN_CODE = 0.7  # what a term counts for if only the code has it
_IN_TESTS = 0.7  # and a reason that is about a test
_NEARLY_BEST = 0.75
_ENOUGH = 3  # reasons
_LINES_TRIED = 60  # of a commit, in one file
_FILLER = "use reason code need have has not set"


class WeightedQuery:
    """A query's terms, each weighted by its rarity in the repository's code."""

    def __init__(self, finder: ReasonFinder, text: str) -> None:
        terms, filler = terms_of(text), expand(_FILLER).split()
        terms = ([term for term in terms if term not in filler] or terms)[:_MOST_TERMS]
        with finder.code.index.read() as reader:
            counts = {term: len(reader.fulltext.chunks_with(term, 2000)) for term in terms}
        self.weights = {term: math.log(8000 / (count + 4)) for term, count in counts.items()}
        # A stem such as `retri` is not in the word that it came from, but their common start is.
        spellings = {term: word.lower() for word in words_in(text) for term in expand(word).split()[:1]}
        self.starts = [term if term in spellings.get(term, term) else term[:-1] for term in terms]

    def share(self, text: str, code: Iterable[str] = ()) -> float:
        """Return the weighted share, 0 to 1, of query terms in a text. Terms in `code` count in part."""
        said, code = set(expand(text).split()), set(code)
        found = sum(
            weight if term in said else weight * _IN_CODE if term in code else 0
            for term, weight in self.weights.items()
        )
        return found / (sum(self.weights.values()) or 1)

    def ranked(self, found: Iterable[ScoredReason]) -> list[ScoredReason]:
        """Returns the reasons that answer the query, scored mostly by how well they do."""
        shares = [(scored, self.share(scored.reason.text, scored.terms)) for scored in found]
        shares = [
            (scored, share * _IN_TESTS if is_test(scored.reason.path) else share) for scored, share in shares
        ]
        least = max([_LEAST_SHARE, *(_NEARLY_BEST * share for _, share in shares)])
        return [
            scored._replace(score=20 * share + scored.score) for scored, share in shares if share >= least
        ]


def answering(finder: ReasonFinder, query: WeightedQuery, hits: Sequence[Hit]) -> list[ScoredReason]:
    """Returns the reasons for a query, given the hits of a search for it."""
    finder.wanted = set(query.weights)
    found = list(_from_hits(finder, query, hits))
    for share, commit in _commits_saying(finder, query):
        best = max((query.share(scored.reason.text, scored.terms) for scored in found), default=0)
        # Finding a commit's lines is slow, so it is done only while it may improve the answer.
        if share < _NEARLY_BEST * best or (share <= best and len(query.ranked(found)) >= _ENOUGH):
            break
        if all(scored.reason.commit != commit for scored in found):
            found += surviving(finder, commit, query)
    return query.ranked(found)


def surviving(finder: ReasonFinder, commit: str, query: WeightedQuery | None = None) -> list[ScoredReason]:
    """Return a commit's message as reasons for the lines of it that survive in today's files."""
    history = finder.history
    message = finder.messages([commit]).get(commit)
    if history is None or message is None:
        return []
    terms = telling_terms(f"{message.subject} {message.logged.body}")

    def by_name(path: str) -> tuple[bool, bool, int]:
        return not roles_of(path), language_of(path) not in PROSE, len(terms & telling_terms(path))

    def by_content(path: str) -> tuple[bool, bool, int]:
        brought = b" ".join(brought_by(history, Origin(commit, path, 1))).decode(errors="replace")
        return *by_name(path)[:2], len(terms & telling_terms(f"{path} {brought}"))

    found: list[ScoredReason] = []
    try:
        paths = sorted(message.logged.paths, key=by_name, reverse=True)[:_FILES_COMPARED]
        for path in sorted(paths, key=by_content, reverse=True)[:_FILES_OF_A_COMMIT]:
            if query and found:
                break
            old, version = history.before_and_after(commit, path)
            added = Counter(version.keys if version else ()) - Counter(old.keys if old else ())
            for file in filter(None, map(finder.code.readable_file, _homes(finder, path, added, commit))):
                lines = _lines_with(file.source.text, added)
                if query and len(lines) > _LINES_TRIED:
                    lines = sorted(lines, key=lambda line: -query.share(file.text(line, line)))[:_LINES_TRIED]
                origins = finder.blame(file.path, lines)
                own = {
                    line: some
                    for line, some in origins.items()
                    if any(origin.commit == commit for origin in some)
                }
                found += [scored for scored in finder.of_commits(file, own) if scored.reason.commit == commit]
    except GitError as error:
        history.note_failure(error)
    return found


def _lines_with(text: str, keys: Iterable[bytes]) -> list[int]:
    """Return the numbers of the lines that match one of the keys, even if reformatted."""
    contents = dict.fromkeys(filter(None, map(content_of, keys)))
    joined = b"".join(contents)[:20_000]
    lines = enumerate(map(content_of, keys_of(text.encode(errors="replace"))), 1)
    return [
        line for line, content in lines if content in contents or (len(content) > 7 and content in joined)
    ]


def _homes(finder: ReasonFinder, path: str, added: Iterable[bytes], commit: str) -> list[str]:
    """Returns the files that may hold the lines which a commit added to `path`."""
    keys = {key for key in added if content_of(key)}
    file = finder.code.readable_file(path)
    if not keys or (file and 2 * len(_lines_with(file.source.text, keys)) >= len(keys)):
        return [path] if keys else []
    lines = finder.code.at(commit).texts([path]).get(path, "").split("\n")
    code = "\n".join(line for line in lines if keys.intersection(keys_of(line.encode(errors="replace"))))
    texts = finder.code.texts(finder.code.files_like(code, 6))
    counts = {other: len(_lines_with(text, keys)) for other, text in texts.items()}
    others = sorted(filter(counts.__getitem__, counts), key=lambda other: -counts[other])
    return list(dict.fromkeys([path, *others[:2]]))


def _commits_saying(finder: ReasonFinder, query: WeightedQuery) -> list[tuple[float, str]]:
    """Return (share of the query, commit id) for the commit messages that match best, the best first."""
    history = finder.history
    if history is None:
        return []
    # No text has half of the query without one of its rarer terms.
    by_rarity = sorted(zip(query.weights.values(), query.starts, strict=True), reverse=True)
    rare = [start for _, start in by_rarity[: len(by_rarity) // 2 + 1]]
    try:
        logged = log.saying_any(history.root, history.head, rare, _MESSAGES_READ)
    except GitError as error:
        history.note_failure(error)
        return []
    candidates = []
    for entry in logged:
        if query.share(f"{entry.commit.subject} {entry.body}") >= _LEAST_SHARE:
            message = Message(entry)
            texts = [message.subject, *(f"{message.subject} {passage.text}" for passage in message.passages)]
            if message.explains and (share := max(map(query.share, texts))) >= _LEAST_SHARE:
                candidates.append((share, entry.commit.id))
    return sorted(candidates, key=lambda candidate: -candidate[0])[:_COMMITS_TRIED]


def _from_hits(finder: ReasonFinder, query: WeightedQuery, hits: Sequence[Hit]) -> Iterator[ScoredReason]:
    blamed = 0
    for file in filter(None, (finder.code.readable_file(hit.path) for hit in hits)):
        shares = {line: share for line, text in enumerate(file.lines, 1) if (share := query.share(text))}
        best = sorted(shares, key=lambda line: -shares[line])[:_LINES_OF_A_HIT]
        if guide_kind(file.path) and not is_superseded(file.source.text):
            passages = filter(None, (passage_at(file.path, file.lines, line) for line in best))
            title = set(expand(f"{file.path} {file.text(1, 1)}").split())
            yield from (finder.of_passage(file.path, passage)._replace(terms=title) for passage in passages)
        elif file.source.language not in PROSE and finder.is_worth_explaining(file.path):
            comments = explaining_comments(file, [(1, len(file.lines))])
            yield from (finder.of_comment(file, comment) for comment in comments)
            lines = [line for line in best if shares[line] >= _LEAST_SHARE / 2]
            if lines and (blamed := blamed + 1) <= _HITS_BLAMED:
                symbol = symbol_around(file, lines[0], lines[0])
                if symbol and symbol.line_end - symbol.line_start < _LONGEST_FUNCTION:
                    lines += range(symbol.line_start, symbol.line_end + 1)
                yield from finder.of_commits(file, finder.blame(file.path, lines))
