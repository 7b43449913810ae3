"""What became of a path or a link in a document."""

import posixpath
import re
from functools import cached_property
from urllib.parse import quote, unquote

from palace_core.changes.trees import Tree
from palace_core.git.branches import remote_names
from palace_core.paths import upward
from palace_core.review.docs.documents import Document, heading_key
from palace_core.review.docs.evidence import Claim, EarlierDocs, is_string_in_code
from palace_core.review.docs.history import Outcome, RemovalLog
from palace_core.review.docs.references import LINK
from palace_core.review.repository import Repository
from palace_core.syntax.languages import CODE, language_of
from palace_core.workspace.roles import VENDORED, roles_of

_MOST_STEPS = 6
# A site's links leave out a page's ending, or give that of the page as it is built.
_PAGE_ENDINGS = ("", ".md", ".mdx", ".rst", ".txt", "/index.md", "/index.mdx", "/README.md")
_EXTENSION = r"\.[A-Za-z]\w*$"  # `releases/1.2` has none
# A path in one of these belongs to the machine, whatever the repository once held under a like name.
_SYSTEM_FOLDER = r"/(bin|boot|dev|etc|lib|proc|run|sbin|sys|tmp|usr(?!/src/)|var(?!/www/))/"
_ON_A_CODE_HOST = r"https?://[^/]+/([^/]+/[^/]+)/(?:-/)?(?:blob|tree)/(?:main|master|trunk|develop|HEAD)/"
_FOR_EXAMPLE = r"(?i)\b(e\.g\.|for example|such as)[^.;]{0,20}$"
_PLACEHOLDER = (
    r"(?i)[\[\]]|(^|[/_.-])(foo|bar|my|your|new|example|some|name|x+|nnn+|path/to)([/_.-]|$)|(My|Your)[A-Z]"
    r"|(?-i:/[A-Z]+_[A-Z_]+\.(?!md|rst|txt))"
)
# Neither an e-mail address nor Go's `server/access.CheckRead`.
_FILE = r"(?!/|[^/]+@[^/]+\.(?:com|org|net|io|dev)$)\S+\.(?:[a-z]\w*|[A-Z]+)"


class PathCheck:
    def __init__(
        self, repository: Repository, tree: Tree, history: RemovalLog, evidence: EarlierDocs
    ) -> None:
        self._repository = repository
        self._tree = tree
        self._history = history
        self._evidence = evidence
        self._pages: dict[str, Document] = {}

    def meanings(self, claim: Claim, document: str | None = None) -> dict[str, tuple[str, str]]:
        """The paths that a reference can mean, each with the folder that it then starts from and the ending
        that it leaves out. `document` is an earlier path of the document.
        """
        prefix, written, _ = self._parts(claim)
        above = upward(posixpath.dirname(document or claim.path))
        if claim.reference.kind != LINK:
            starts = [above[0], ""] if written.startswith(("./", "../")) else ["", *above]
        else:
            starts = above[::-1] if written.startswith("/") else [""] if prefix else above[:1]
        endings: tuple[str, ...] = ("",)
        if claim.reference.kind == LINK and not re.search(_EXTENSION, written):
            endings = _PAGE_ENDINGS
        found: dict[str, tuple[str, str]] = {}
        for start in starts if written else ():
            path = posixpath.normpath(posixpath.join(start, written.lstrip("/")))
            if path.partition("/")[0] != "..":
                found = {
                    ("" if path == "." else path) + ending: (start, ending) for ending in endings
                } | found
        return found

    def outcome(self, claim: Claim) -> Outcome | None:
        """Return what became of the path or heading that a claim names. None if it exists or never did."""
        meanings = self.meanings(claim)
        if there := next(filter(self._tree.listing.has, meanings), None):
            return self._lost_heading(claim, there)
        if claim.reference.kind != LINK:
            if _is_example(claim):
                return None
            outcome = (
                self._lost(claim, meanings) or self._lost_by_its_tail(claim) or self._lost_from_above(claim)
            )
            return None if outcome and not outcome.now and self._is_the_programs(claim) else outcome
        if claim.reference.text.startswith("#"):
            return self._lost_heading(claim, claim.path)
        return self._lost(claim, meanings) or self._left_behind(claim)

    def missing(self, claim: Claim) -> str | None:
        """Return the path that a reference seems to mean, if it is missing but its folder exists."""
        written, meanings = self._parts(claim)[1], self.meanings(claim)
        if claim.reference.in_block or not re.fullmatch(_FILE, written):
            return None
        if (
            re.search(_PLACEHOLDER, written)
            or written.endswith(".html")
            or any(map(self._tree.listing.has, meanings))
        ):
            return None
        plain = re.sub(r"^(\.\.?/)+", "", written)
        if claim.reference.kind != LINK and ("/" not in plain or self._tree.listing.ending_with(plain)):
            return None
        if self._tree.listing.has(written):  # agents follow a link from the root, though a browser would not
            return None
        return next(
            (path for path in meanings if posixpath.dirname(path) in self._tree.listing.folders), None
        )

    def _is_the_programs(self, claim: Claim) -> bool:
        """Whether a bare name, such as `config.yaml`, is one that the program uses at run time."""
        name = self._tail(claim)
        return "/" not in name and language_of(name) not in CODE and is_string_in_code(self._tree, name)

    def _lost(self, claim: Claim, meanings: dict[str, tuple[str, str]]) -> Outcome | None:
        losses = [
            (step, lost)
            for path in meanings
            for step, lost in self._history.losing_path(path)
            if lost == path
        ]
        for step, path in sorted(losses, key=lambda loss: self._history.position(loss[0]))[:_MOST_STEPS]:
            # Where other files end the same way, the line may have been adjusted to mean one of them.
            namesakes = claim.reference.kind != LINK and self._tree.listing.ending_with(self._tail(claim))
            if self._evidence.predates(claim, step, unedited=bool(namesakes)):
                step, now = self._history.follow(step, path)
                if namesakes and (claim.reference.in_block or not now) and "/" not in self._tail(claim):
                    return None
                return Outcome(step, now, now and self._rewritten(claim, now, *meanings[path]))
        return None

    def _lost_by_its_tail(self, claim: Claim) -> Outcome | None:
        """Return what became of a removed file named by the end of its path, as in `auth/tokens.py`."""
        tail = self._tail(claim)
        if not tail or claim.reference.text.startswith(("/", "../")) or self._tree.listing.ending_with(tail):
            return None
        own = [loss for loss in self._history.losing_path(tail) if VENDORED not in roles_of(f"{loss[1]}/a")]
        for step, path in own[:_MOST_STEPS]:
            if self._evidence.predates(claim, step):
                alone = sum(other is step for other, _ in self._history.losing_path(tail)) == 1
                step, now = self._history.follow(step, path)
                if not (now and alone):
                    return Outcome(step, now)
                start = path.removesuffix(tail)
                name = now.rpartition("/")[2] if "/" not in tail else now.removeprefix(start)
                return Outcome(step, now, claim.reference.text.replace(tail, name))
        return None

    def _lost_from_above(self, claim: Claim) -> Outcome | None:
        """Return what became of a removed file named from above the root, as in `/project/tests/x.py`."""
        written = claim.reference.text
        is_absolute_file = (
            written.startswith("/")
            and re.search(_EXTENSION, written)
            and not re.match(_SYSTEM_FOLDER, written)
        )
        parts = written.rstrip("/").split("/")
        for start in range(1, len(parts)):
            path = "/".join(parts[start:])
            if not (parts[start - 1].lower() in self._own_names or (is_absolute_file and "/" in path)):
                continue
            if self._tree.listing.has(path):
                return None
            losses = [step for step, lost in self._history.losing_path(path) if lost == path]
            for step in losses[:_MOST_STEPS]:
                if self._evidence.predates(claim, step) and not self._repository.memos.ignored({path}):
                    step, now = self._history.follow(step, path)
                    return Outcome(step, now, now and now.join(written.rsplit(path, 1)))
        return None

    def _left_behind(self, claim: Claim) -> Outcome | None:
        """Return the outcome for a relative link that broke because its own document moved, or None."""
        for step, earlier in self._history.earlier_paths(claim.path):
            for path, (_, ending) in self.meanings(claim, earlier).items():
                losses = [lost for lost, same in self._history.losing_path(path) if same == path]
                if self._tree.listing.has(path) and self._evidence.predates(claim, step):
                    now: str | None = path
                elif losses and self._evidence.predates(
                    claim, max(step, losses[0], key=self._history.position)
                ):
                    step, now = self._history.follow(losses[0], path)
                else:
                    continue
                return Outcome(
                    step, now, now and self._rewritten(claim, now, posixpath.dirname(claim.path), ending)
                )
        return None

    def _lost_heading(self, claim: Claim, page: str) -> Outcome | None:
        """Return the outcome for a link whose heading was removed from an existing page, or None."""
        anchor = unquote(claim.reference.text.partition("#")[2]) if claim.reference.kind == LINK else ""
        losses = [step for step, path in self._history.losing_name(heading_key(anchor)) if path == page]
        if not anchor or not losses:
            return None
        if page not in self._pages:
            self._pages[page] = Document(self._tree.searched_text(page) or "")
        step = losses[0]
        if self._pages[page].has_anchor(anchor) or not self._evidence.version(step.before, page).has_anchor(
            anchor
        ):
            return None
        return Outcome(step) if self._evidence.predates(claim, step) else None

    def _rewritten(self, claim: Claim, now: str, start: str, ending: str) -> str | None:
        """Return the reference rewritten to point to `now` in the same style, or None if it cannot be."""
        prefix, written, suffix = self._parts(claim)
        if not now.endswith(ending):
            return None
        path = posixpath.relpath(f"/{now.removesuffix(ending)}", f"/{start}")
        is_link = claim.reference.kind == LINK
        if path.startswith("../") and written.startswith("/"):
            return None
        if path.startswith("../") and not is_link and not written.startswith("."):
            path = now
        if written.startswith(("./", "/")) and not path.startswith("../"):
            path = written[: written.index("/") + 1] + path
        path += "/" * written.endswith("/")
        if is_link:
            return prefix + re.sub(r"[\s()<>\"'#?%]", lambda odd: quote(odd[0]), path) + suffix
        return path if re.fullmatch(r"[\w./@+\[\]()-]+", path) else None  # else it would need quoting

    def _parts(self, claim: Claim) -> tuple[str, str, str]:
        """Split a reference into its prefix, its path and its suffix (such as `#anchor`)."""
        text = claim.reference.text
        if claim.reference.kind != LINK:
            return "", text, ""
        prefix = "mdc:" if text.startswith("mdc:") else ""
        if "://" in text:
            hosted = re.match(_ON_A_CODE_HOST, text)
            if not hosted or hosted[1].lower() not in self._remotes:
                return "", "", ""
            prefix = hosted[0]
        path = re.split(r"[#?]|:\d+$", text[len(prefix) :])[0]
        return prefix, unquote(path).replace("\0", ""), text[len(prefix) + len(path) :]

    @staticmethod
    def _tail(claim: Claim) -> str:
        return claim.reference.text.removeprefix("./").strip("/")

    @cached_property
    def _remotes(self) -> set[str]:
        return remote_names(self._repository.root) if self._history.steps else set()

    @cached_property
    def _own_names(self) -> set[str]:
        """The names that the repository's own folder is likely to have on its authors' machines."""
        return {
            self._repository.root.name.lower(),
            *(remote.partition("/")[2] for remote in self._remotes),
        }


def _is_example(claim: Claim) -> bool:
    """Whether a bare file name is offered as one that the reader might have."""
    before = claim.line[: claim.reference.column]
    return "/" not in claim.reference.text and re.search(_FOR_EXAMPLE, before) is not None
