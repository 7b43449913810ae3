"""`palace.jsonc`: the project's name, guardrails and neighbours."""

import os
from pathlib import Path
from typing import NamedTuple

from palace_core.errors import ConfigError, WorkspaceError
from palace_core.files import PALACE, inside
from palace_core.jsonc.document import CuratedDocument
from palace_core.paths import is_link
from palace_core.workspace.globs import Globs, globs_in

CONFIG = f"{PALACE}/palace.jsonc"


class Neighbor(NamedTuple):
    """Another project that the config names. It is shown, and never followed."""

    name: str
    local_path: str
    url: str


class Config(NamedTuple):
    name: str
    default_room: str
    do_not_touch: Globs
    read_only: Globs
    neighbors: tuple[Neighbor, ...]
    document: CuratedDocument

    @property
    def ignored_docs(self) -> Globs:
        """The globs of the documents whose references are not checked."""
        return globs_in(self.document, "docs.ignore")


def load_config(root: Path) -> Config:
    """Read the workspace's config, or the defaults if it has none. A broken file raises `ConfigError`."""
    document = CuratedDocument("{}", CONFIG)
    if not is_link(root / PALACE) and os.path.lexists(root / CONFIG):
        try:
            document = CuratedDocument.read(inside(root, CONFIG), CONFIG)
        except WorkspaceError:
            raise ConfigError(CONFIG, None, "is a symlink, which is never followed; replace it") from None
    neighbors = document.table("neighbors")
    return Config(
        name=document.text("project.name") or root.name,
        default_room=document.text("defaultRoom"),
        do_not_touch=globs_in(document, "guardrails.doNotTouchGlobs"),
        read_only=globs_in(document, "guardrails.readOnlyGlobs"),
        neighbors=tuple(
            Neighbor(name, str(entry.get("localPath") or ""), str(entry.get("url") or ""))
            for name, entry in sorted(neighbors.items())
            if isinstance(entry, dict)
        ),
        document=document,
    )
