"""Checking that the paths, symbols and commands named in documents still exist."""

from collections.abc import Sequence
from typing import NamedTuple

from palace_core.changes.trees import Tree
from palace_core.git.checkouts import checkout_of
from palace_core.git.failures import UNSHALLOW, explain, is_shallow
from palace_core.git.objects import commit_named, empty_tree
from palace_core.git.process import GitError
from palace_core.git.ranges import Range, TouchedFile
from palace_core.git.removals import commits_in
from palace_core.record import replace
from palace_core.review.docs.documents import Document, is_superseded, kind_of
from palace_core.review.docs.evidence import Claim, EarlierDocs
from palace_core.review.docs.history import MOST_COMMITS, Outcome, RemovalLog, Step, read_steps, step_of
from palace_core.review.docs.names import NameCheck
from palace_core.review.docs.paths import PathCheck
from palace_core.review.docs.records import DocCheck, DocReference
from palace_core.review.docs.references import LINK, PATH, SYMBOL, WrittenReference, references_in
from palace_core.review.docs.tasks import TaskCheck
from palace_core.review.files import changed_in
from palace_core.review.repository import Repository
from palace_core.text import shorten, storable

_MOST_IN_RANGE = 300  # commits that are read one by one
_WITHOUT_HISTORY = "So only paths were checked, and one that has gone is listed as `never`."
_UNFINISHED = "The check has not finished. Run `palace verify --docs`."
_PARSER_FAILED = "A parser crashed or timed out, so a removed name may be missed. Run the check again."


class Findings(NamedTuple):
    references: list[DocReference]
    documents: int
    checked: int


def check_docs(repository: Repository, only: str | None) -> DocCheck:
    """Check the working tree's documents, or `only` that one, against the whole history."""
    root = repository.root
    try:
        head = commit_named(root, "HEAD") if checkout_of(root) else None
        if head:
            return _with_history(repository, head, only)
        cause = "There are no commits yet." if checkout_of(root) else "This folder is in no git repository."
    except GitError as error:
        repository.failure, cause = error, explain(root, error)
    found = find_broken(repository, repository.code, [], only=only, warn=True)
    return _report(found, [f"{cause} {_WITHOUT_HISTORY}", *([_UNFINISHED] if repository.ran_out else [])])


def broken_by(
    repository: Repository, tree: Tree, span: Range, files: Sequence[TouchedFile], checked_out: str | None
) -> list[DocReference]:
    """Return the references that a range broke. `tree` is its end, and `files` are those that it changed."""
    if all(file.status == "added" for file in files) and span.base == empty_tree(repository.root):
        return []
    # Step by step finds the commit, and what was both written and broken within the range.
    head = span.head or checked_out
    commits = commits_in(repository.root, span.base, head, _MOST_IN_RANGE + 1) if head else []
    steps = read_steps(repository, commits) if len(commits) <= _MOST_IN_RANGE else []
    if checked_out and not span.head and commits:
        steps.insert(0, _uncommitted(repository, checked_out))
    found = find_broken(repository, tree, steps).references if steps else []
    if len(steps) == 1 and commit_named(repository.root, steps[0].before) == span.base:
        return found
    # As one step finds what merges did, and is all there is if the start is no ancestor of the end.
    whole = find_broken(repository, tree, [step_of(repository, span, files)]).references
    places = {(broken.path, broken.line, broken.column): broken for broken in (*whole, *found)}
    return [places[place] for place in sorted(places)]


def find_broken(
    repository: Repository, tree: Tree, steps: Sequence[Step], *, only: str | None = None, warn: bool = False
) -> Findings:
    """Return the references in a tree's docs that these steps broke. `warn` adds never-valid paths."""
    history = RemovalLog(steps, tree)
    evidence = EarlierDocs(repository, history)
    known = (repository, tree, history, evidence)
    paths, names, tasks = PathCheck(*known), NameCheck(*known), TaskCheck(*known)
    ignore = repository.index.workspace.config().ignored_docs
    listed = sorted(tree.listing.files) if only is None else [only]
    documents = [path for path in listed if kind_of(path) and not ignore.matches(path)]
    tree.preload(documents)
    if not warn:
        documents = [path for path in documents if history.may_concern(path, tree.searched_text(path) or "")]
    found: dict[tuple[str, int, int], tuple[DocReference, list[str]]] = {}
    read = checked = 0
    for done, path in enumerate(documents):
        if done and not repository.may_go_on("Checking documents", done, len(documents)):
            break
        claims = _claims(tree, path)
        read += claims is not None
        checked += len({claim.reference[:2] for claim in claims or ()})
        for claim in claims or ():
            kind = claim.reference.kind
            is_path = kind in (PATH, LINK)
            try:
                outcome = (paths if is_path else names if kind == SYMBOL else tasks).outcome(claim)
            except GitError as error:
                outcome, repository.failure = None, error
            missing = paths.missing(claim) if warn and is_path and not outcome else None
            if outcome or missing:
                meant = [missing] if missing else list(paths.meanings(claim)) if is_path else []
                found.setdefault((path, *claim.reference[:2]), (_described(claim, outcome), meant))
    ignored = repository.memos.ignored({path for _, meant in found.values() for path in meant})
    return Findings([broken for broken, meant in found.values() if ignored.isdisjoint(meant)], read, checked)


def _with_history(repository: Repository, head: str, only: str | None) -> DocCheck:
    root = repository.root
    step = _uncommitted(repository, head)
    commits = commits_in(root, None, head, MOST_COMMITS)
    steps = read_steps(repository, commits)
    repository.code.include_absent(step.moves)
    found = find_broken(repository, repository.code, [step, *steps], only=only, warn=not repository.ran_out)
    lacking = [_UNFINISHED] if repository.ran_out else []
    if is_shallow(root):
        lacking.append(f"This clone is shallow, so older changes are not checked. Run {UNSHALLOW}.")
    if repository.failure:
        lacking.append(f"Part of the history cannot be read. {explain(root, repository.failure)}")
    if repository.memos.parser_failed:
        lacking.append(_PARSER_FAILED)
    check = _report(found, lacking)
    if len(commits) == MOST_COMMITS:
        return replace(check, notes=(*check.notes, f"Only the latest {MOST_COMMITS:,} commits were read."))
    return check


def _uncommitted(repository: Repository, head: str) -> Step:
    span = Range(head, None)
    return step_of(repository, span, changed_in(repository, span, untracked=True))


def _report(found: Findings, lacking: list[str]) -> DocCheck:
    broken = sum(reference.status != "never" for reference in found.references)
    return DocCheck(
        not broken,
        tuple(found.references),
        found.documents,
        found.checked,
        broken,
        not lacking,
        tuple(lacking),
    )


def _claims(tree: Tree, path: str) -> list[Claim] | None:
    """Return a document's references as claims, or None if it is unreadable or superseded."""
    text = tree.searched_text(path)
    if text is None or is_superseded(text):
        return None
    rows = tree.memos.remember(("references", path, text), lambda: references_in(path, text))
    document = Document(text)
    return [Claim(path, document, document.lines[row[0] - 1], WrittenReference(*row)) for row in rows]


def _described(claim: Claim, outcome: Outcome | None) -> DocReference:
    line, column, text, kind, _ = claim.reference
    found = DocReference(claim.path, line, text, "never", kind=kind, column=column)
    if outcome is None:
        return found
    step, now, replacement = outcome
    return replace(
        found,
        status="moved" if now else "gone",
        now=now and storable(now),
        commit=step.commit,
        subject=shorten(step.subject, 200),
        replacement=replacement or None,
    )
