"""Recording a new learning."""

from collections.abc import Sequence

from palace_core.errors import InputError
from palace_core.git.config import user_name
from palace_core.index.secrets import mask
from palace_core.memory import stamps
from palace_core.memory.anchors.code import Code
from palace_core.memory.anchors.inference import infer
from palace_core.memory.anchors.resolving import resolve, resolve_all
from palace_core.memory.entries import Entry, Version, checked_choice, checked_confidence, checked_content
from palace_core.memory.judged import Judged
from palace_core.memory.records import KINDS, SCOPES, Learning, Scope
from palace_core.memory.revising import Reviser
from palace_core.memory.storage import tables
from palace_core.memory.storage.library import Library
from palace_core.sessions import tables as session_tables
from palace_core.text import shorten, storable


def record(
    library: Library,
    content: str,
    anchors: Sequence[str],
    confidence: float,
    kind: str,
    scope: str | None,
    path: str | None,
    author: str | None,
    session: str | None,
) -> Learning:
    now = stamps.today()
    entry = Entry(
        stamps.new_id(),
        checked_content(content),
        checked_confidence(confidence),
        checked_choice("kind", kind, KINDS),
        session=session,
        created_at=now,
        updated_at=now,
    )
    view = library.view()
    versions = resolve_all(view.code, anchors)
    scope, scope_path, file = _scope(view.code, scope, path)
    earlier = view.saying(entry.content)
    identifier = earlier.entry.id if earlier else None
    if identifier is None:
        found = versions or infer(view.code, entry.content)
        if file and all(version.path != file.path for version in found):
            found = [*versions, file]  # the scope says more than the wording does
        entry = entry._replace(
            scope=scope,
            scope_path=scope_path,
            anchors=tuple((version,) for version in found),
            author=shorten(mask(storable(author or _user_name(library))), 80),
        )
        with library.store.changing() as db:
            # Another process may have said the same since that look.
            identifier = tables.id_saying(db, entry.content, besides=view.listing.names)
            if identifier is None:
                tables.put(db, entry)
                if session:
                    session_tables.log(db, session, "learning", entry.id, "", shorten(entry.content, 120))
    if identifier is None:
        return Judged(entry, "local", view.code).learning()
    return Reviser(library).add_anchors(identifier, [*versions, file] if file and not versions else versions)


def _scope(code: Code, given: str | None, path: str | None) -> tuple[Scope, str, Version | None]:
    scope = checked_choice("scope", given or ("file" if path else "palace"), SCOPES)
    if scope == "palace":
        if path:
            raise InputError("The palace scope takes no path. Leave it out, or use the room or file scope.")
        return scope, "", None
    if not path:
        raise InputError(f"The {scope} scope needs a path. Name the {scope} with --path.")
    if scope == "room":
        return scope, code.floor_plan.resolve(path), None
    version = resolve(code, path)
    return scope, version.path, version


def _user_name(library: Library) -> str:
    if library.user_name is None:
        library.user_name = user_name(library.root)
    return library.user_name or "user"
