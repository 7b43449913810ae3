"""Recording a new learning."""

from collections.abc import Sequence

from palace_core import clock
from palace_core.arguments import choice
from palace_core.changes.trees import Tree
from palace_core.errors import InputError
from palace_core.git.config import user_name
from palace_core.learning import KINDS, SCOPES, Learning, Scope
from palace_core.memory.anchors.inference import infer
from palace_core.memory.anchors.judgement import Judgement
from palace_core.memory.anchors.places import resolve, resolve_all
from palace_core.memory.editor import Editor
from palace_core.memory.storage import activity_log, writes
from palace_core.memory.storage.documents import StoredLearning, Version, checked_confidence, checked_content
from palace_core.memory.storage.repository import Repository
from palace_core.memory.stores import Stores
from palace_core.secrets import mask
from palace_core.text import shorten, storable


def record(
    stores: Stores,
    content: str,
    anchors: Sequence[str],
    confidence: float,
    kind: str,
    scope: str | None,
    path: str | None,
    author: str | None,
    session: str | None,
) -> Learning:
    if session is not None:
        known = stores.session(session)
        if known is None:
            raise activity_log.no_such_session(session)
        session, author = known[0], author or known[1]
    now = clock.timestamp()
    stored = StoredLearning(
        clock.new_id(),
        checked_content(content),
        checked_confidence(confidence),
        choice("kind", kind, KINDS),
        session=session,
        created_at=now,
        updated_at=now,
    )
    view = stores.view()
    versions = resolve_all(view.code, anchors)
    scope, scope_path, file = _scope(view.code, scope, path)
    earlier = view.saying(stored.content)
    identifier = earlier.stored.id if earlier else None
    if identifier is None:
        found = versions or infer(view.code, stored.content)
        if file and all(version.path != file.path for version in found):
            found = [*versions, file]  # the scope says more than the wording does
        stored = stored._replace(
            scope=scope,
            scope_path=scope_path,
            anchors=tuple((version,) for version in found),
            author=shorten(mask(storable(author or user_name(stores.root) or "user")), 80),
        )
        with stores.store.changing() as db:
            # Another process may have said the same since that look.
            same = Repository(db).ids_saying(stored.content)
            identifier = next((id for id in same if id not in view.listing.names), None)
            if identifier is None:
                writes.put(db, stored)
                if session:
                    activity_log.log(db, session, "learning", stored.id, "", shorten(stored.content, 120))
    if identifier is None:
        return Judgement(stored, "local", view.code).learning()
    return Editor(stores).add_anchors(identifier, [*versions, file] if file and not versions else versions)


def _scope(code: Tree, given: str | None, path: str | None) -> tuple[Scope, str, Version | None]:
    scope = choice("scope", given or ("file" if path else "palace"), SCOPES)
    if scope == "palace":
        if path:
            raise InputError("The palace scope takes no path. Leave it out, or use the room or file scope.")
        return scope, "", None
    if not path:
        raise InputError(f"The {scope} scope needs a path. Name the {scope} with --path.")
    if scope == "room":
        return scope, code.floor_plan.resolve(path), None
    version = resolve(code, path)
    if version.extent == "folder":
        raise InputError(f"{version.path} is a folder, and the file scope needs a file. Give it with --at.")
    return scope, version.path, version
