"""A learning as it is stored, and the JSON that shared files, exports and the journal hold.

That JSON is a frozen format: keys may be added, and anything else needs a new `FORMAT`. It may come from
a stranger's repository, so `from_document` trusts nothing in it.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from palace_core.arguments import choice
from palace_core.errors import InputError
from palace_core.learning import DEFAULT_CONFIDENCE, KINDS, SCOPES, Kind, Scope, is_id, plain_path
from palace_core.secrets import mask, masked_digests
from palace_core.text import shorten, storable

FORMAT = 1
MAX_CONTENT = 8000
MAX_ANCHORS = 50
MAX_CONSTANTS = 100  # of one version
MAX_VERSIONS = 100  # of one anchor; older ones are dropped
UNTRACKED = "untracked"
"""The `surroundings` of a shared version that has no text, because git did not track its file."""
ROUTE = "route"
"""The `extent` of a request's symbol or file, if the URL comes from that file's path."""

T = TypeVar("T")


class Constant(NamedTuple):
    """A constant that anchored code reads, with the value that it had when that code was confirmed."""

    path: str
    symbol: str
    text: str
    entries: tuple[str, ...] = ()
    """The keys that the code reads, if the constant is a table and `text` has only their entries."""
    implied: str = ""
    """The value that it gets from its place in a list, as an enum member or a Go `iota` does."""
    masked: tuple[str, ...] = ()
    """Short hashes of the values that are masked in `text`."""

    @property
    def name(self) -> str:
        return self.symbol.rpartition(".")[2]

    @property
    def place(self) -> str:
        return f"{self.path}::{self.symbol}"


class Version(NamedTuple):
    """An anchor's code as it once was confirmed, and where it was then."""

    path: str
    symbol: str | None
    text: str
    """For a whole file, only the landmarks by which it is recognised after a rename."""
    line: int | None = None
    """Where a passage began."""
    lookalikes: tuple[str, ...] = ()
    """Places that held similar code at the time, and so are never taken for a move."""
    extent: str = ""
    """`block`, `range`, `folder` or `route`. Empty for other symbols and files, and an old paragraph."""
    surroundings: str = ""
    """Short hashes of what stood around the code; see `anchors.surroundings`. Its JSON key is `setting`."""
    masked: tuple[str, ...] = ()
    """Short hashes of the values that are masked in `text`."""
    constants: tuple[Constant, ...] = ()
    """The constants that the code reads. Releases before 2.0 stored none."""

    @property
    def paths(self) -> set[str]:
        """The files that this version's verdict depends on: its own and those of its constants."""
        return {self.path, *(constant.path for constant in self.constants)}

    @property
    def whole_file(self) -> bool:
        return self.symbol is None and self.line is None

    @property
    def lines(self) -> tuple[int, int] | None:
        """The first and last line of a passage."""
        return (self.line, self.line + self.text.count("\n")) if self.line else None

    @property
    def place(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.path


Versions = tuple[Version, ...]
"""One anchor: every confirmed version, the latest last. Never empty."""


class StoredLearning(NamedTuple):
    """A learning as it is stored: with the versions of its code, and without a verdict."""

    id: str
    content: str
    confidence: float = DEFAULT_CONFIDENCE
    kind: Kind = "learning"
    scope: Scope = "palace"
    scope_path: str = ""
    anchors: tuple[Versions, ...] = ()
    author: str = ""
    project: str = ""
    session: str | None = None
    created_at: str = ""
    updated_at: str = ""
    confirmed: bool = False
    unreviewed: bool = False
    retired: bool = False


def content_key(content: str) -> str:
    """Returns a hash of the text that ignores case and spacing."""
    import hashlib  # slow to import, and a search has no need of it

    return hashlib.sha256(" ".join(content.casefold().split()).encode()).hexdigest()[:32]


def checked_content(content: str) -> str:
    if not isinstance(content, str) or not any(mark.isprintable() and mark != " " for mark in content):
        raise InputError("The learning is empty. Say what should be remembered.")
    content = content.strip()
    if len(content) > MAX_CONTENT:
        raise InputError(
            f"The learning has {len(content):,} characters and the limit is {MAX_CONTENT:,}. "
            "Shorten it, or split it in two."
        )
    return mask(storable(content))


def checked(stored: StoredLearning) -> StoredLearning:
    """Apply the limits of `learn` to a learning that was read from a file."""
    if len(stored.anchors) > MAX_ANCHORS:
        raise InputError(f"It has more than {MAX_ANCHORS} anchors.")
    return stored._replace(content=checked_content(stored.content))


def checked_confidence(confidence: object) -> float:
    if isinstance(confidence, bool) or not isinstance(confidence, int | float) or not 0 <= confidence <= 1:
        raise InputError(f"Confidence cannot be {shorten(repr(confidence), 30)}. Give a number from 0 to 1.")
    return float(confidence)


def ids_matching(given: str, ids: Iterable[str]) -> list[str]:
    """Return the ids that start with a typed prefix, which may leave out `lrn_` or `ses_`."""
    given = given.strip()
    named = sorted({id for id in ids if id.startswith(given) or id.partition("_")[2].startswith(given)})
    return [given] if given in named else named if given else []


def to_document(stored: StoredLearning, *, private: bool = True) -> dict[str, Any]:
    """Returns a learning as JSON. Without `private`, fields that differ between teammates are left out."""
    optional = {
        "scopePath": stored.scope_path,
        "author": stored.author,
        "project": stored.project,
        "session": private and stored.session,
        "createdAt": stored.created_at,
        "updatedAt": private and stored.updated_at,
        "confirmed": stored.confirmed,
        "unreviewed": stored.unreviewed,
        "retired": stored.retired,
    }
    return {
        "format": FORMAT,
        "id": stored.id,
        "content": stored.content,
        "confidence": stored.confidence,
        "kind": stored.kind,
        "scope": stored.scope,
        **{key: value for key, value in optional.items() if value},
        "anchors": [_anchor_document(versions) for versions in stored.anchors],
    }


def _anchor_document(versions: Versions) -> dict[str, Any]:
    latest = versions[-1]
    documents = []
    for version in versions:
        document: dict[str, Any] = {}
        if _place_document(version) != _place_document(latest):
            document |= _place_document(version)
        if version.line:
            document["line"] = version.line
        if version.extent:
            document["extent"] = version.extent
        if version.surroundings:
            document["setting"] = version.surroundings
        document |= {key: list(value) for key in ("lookalikes", "masked") if (value := getattr(version, key))}
        document["landmarks" if version.whole_file else "text"] = (
            version.text.split("\n") if version.text else []
        )
        if version.constants:
            document["constants"] = list(map(_constant_document, version.constants))
        documents.append(document)
    return _place_document(latest) | {"versions": documents}


def _constant_document(constant: Constant) -> dict[str, Any]:
    optional = {
        "entries": list(constant.entries),
        "implied": constant.implied,
        "masked": list(constant.masked),
    }
    document = {"path": constant.path, "symbol": constant.symbol, "text": constant.text.split("\n")}
    return document | {key: value for key, value in optional.items() if value}


def _place_document(version: Version) -> dict[str, Any]:
    return {"path": version.path, "symbol": version.symbol}


def from_document(document: object) -> StoredLearning:
    """Reads a learning from JSON, or raises `InputError`. Only `id` and `content` are required.

    Secrets are masked here, since an older release masked less, and a hand-written file nothing.
    """
    if not isinstance(document, dict):
        raise InputError("A learning must be a JSON object.")
    if _field(document, "format", int, FORMAT) > FORMAT:
        raise InputError("The learning is in a newer format. Run `palace update`.")
    identifier, content = _text(document, "id"), _text(document, "content")
    if not is_id(identifier):
        raise InputError('"id" must be 1 to 64 letters, digits, dashes or underscores.')
    if not content.strip():
        raise InputError('"content" must say something.')
    return StoredLearning(
        id=identifier,
        content=mask(content),
        confidence=checked_confidence(document.get("confidence", DEFAULT_CONFIDENCE)),
        kind=choice("kind", document.get("kind", "learning"), KINDS),
        scope=choice("scope", document.get("scope", "palace"), SCOPES),
        scope_path=_text(document, "scopePath"),
        anchors=tuple(map(_anchor, _field(document, "anchors", list, []))),
        author=mask(_text(document, "author")),
        project=_text(document, "project"),
        session=_text(document, "session") or None,
        created_at=_text(document, "createdAt"),
        updated_at=_text(document, "updatedAt") or _text(document, "createdAt"),
        confirmed=_field(document, "confirmed", bool, False),
        unreviewed=_field(document, "unreviewed", bool, False),
        retired=_field(document, "retired", bool, False),
    )


def _anchor(document: object) -> Versions:
    if not isinstance(document, dict):
        raise InputError('An anchor must be an object with a "path".')
    versions = []
    for version in _field(document, "versions", list, [])[-MAX_VERSIONS:] or [{}]:
        if not isinstance(version, dict):
            raise InputError("A version must be an object.")
        place = version if "path" in version else document
        path = _path(place)
        text = storable("\n".join(_lines(version, "text") or _lines(version, "landmarks")))
        line = _field(version, "line", int, 0)
        symbol = _text(place, "symbol") or _text(place, "name") or None  # release 1.1 wrote `name` for some
        lookalikes = tuple(map(storable, _lines(version, "lookalikes")))
        first_line = line if line > 0 and not symbol else None
        extent, surroundings = _text(version, "extent"), _text(version, "setting")
        shown = mask(text, path)
        digests = tuple(map(storable, _lines(version, "masked")))
        if shown != text and (symbol or first_line):
            digests = masked_digests(text, shown, digests)
        constants = tuple(map(_constant, _field(version, "constants", list, [])[:MAX_CONSTANTS]))
        versions.append(
            Version(path, symbol, shown, first_line, lookalikes, extent, surroundings, digests, constants)
        )
    return tuple(versions)


def _constant(document: object) -> Constant:
    if not isinstance(document, dict) or not _text(document, "symbol"):
        raise InputError('A constant must be an object with a "path" and a "symbol".')
    path, text = _path(document), storable("\n".join(_lines(document, "text")))
    entries, digests = (tuple(map(storable, _lines(document, key))) for key in ("entries", "masked"))
    shown = mask(text, path)
    if shown != text:
        digests = masked_digests(text, shown, digests)
    return Constant(path, _text(document, "symbol"), shown, entries, _text(document, "implied"), digests)


def _path(document: dict[str, Any]) -> str:
    path = plain_path(_text(document, "path"))
    if path is None:
        raise InputError("An anchor's path must be relative, and stay inside the workspace.")
    return path


_TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "an array"}


def _field(document: dict[str, Any], key: str, expected: type[T], default: T) -> T:
    value = document.get(key)
    if value is None:
        return default
    if not isinstance(value, expected):
        raise InputError(f'"{key}" must be {_TYPE_NAMES[expected]}.')
    return value


def _text(document: dict[str, Any], key: str) -> str:
    return storable(_field(document, key, str, ""))


def _lines(document: dict[str, Any], key: str) -> list[str]:
    lines: list[Any] = _field(document, key, list, [])
    if not all(isinstance(line, str) for line in lines):
        raise InputError(f'"{key}" must be an array of strings.')
    return lines
