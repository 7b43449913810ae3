"""The files of a derived room that a reader should open first."""

import re
from collections.abc import Sequence

from palace_core.workspace.derive import MIGRATIONS, SCAFFOLDING, TRANSLATIONS
from palace_core.workspace.describe.contents import RoomFile
from palace_core.workspace.roles import DOCS, roles_of

_MOST = 3
_SMALLEST = 200  # bytes; an index or `__init__.py` below this has nothing to read
# Where a program starts, then where its parts are wired together, then what a package exports.
_CONVENTIONS = tuple(
    re.compile(rf"(?i)({names})\.\w+")
    for names in (
        r"main|__main__|program|\w+application|manage|cli|\w*server",
        r"app|routes?|routers?|urls|handlers|schema|models|settings",
        r"index|lib|mod|__init__|_?layout",
    )
)
_OTHER_STARTS = re.compile(
    r"(?i)(readme|index|(\d+-)?intro\w*)\.\w+|(docker-)?compose\.ya?ml|kustomization\.yaml|values\.yaml"
)
_TEXT = re.compile(r"\.(mdx?|rst|ya?ml|toml|sql|proto|tf|html)$|Dockerfile|Makefile")


def entry_points(folder: str, files: Sequence[RoomFile]) -> tuple[str, ...]:
    """Return a room's files to read first: conventional names near its top, then the largest files."""
    inherited = roles_of(f"{folder}/")
    own = [file for file in files if roles_of(file.path) <= inherited] or list(files)
    written = [
        file for file in own if not MIGRATIONS.search(file.path) and not TRANSLATIONS.search(file.path)
    ]
    if not written:  # of migrations, the first holds the schema; of translations, English is the source
        return tuple(sorted((file.path for file in own), key=lambda path: ("/en" not in path, path))[:1])
    code = [file for file in written if file.is_code and ".config." not in file.path]
    if len(code) > 0.2 * len(written) and DOCS not in inherited:
        ranked = sorted(code, key=lambda file: _code_order(folder, file))
    else:
        ranked = sorted(written, key=lambda file: _text_order(folder, file))
    return tuple(file.path for file in ranked[:_MOST])


def _code_order(folder: str, file: RoomFile) -> tuple[int, int, int, str]:
    depth, name = _depth_and_name(folder, file)
    named_as_room = name.partition(".")[0].lower() == folder.rpartition("/")[2].lower()
    fits = [named_as_room, *(pattern.fullmatch(name) for pattern in _CONVENTIONS)]
    # Deep in a tree, `index.ts` starts only its own folder. Java's packages are deep by nature.
    near = depth <= 1 or name.endswith((".java", ".kt"))
    if any(fits) and near and file.size >= _SMALLEST:
        return min(depth, 2), next(order for order, fit in enumerate(fits) if fit), -file.symbols, file.path
    return 3, not file.symbols, -file.size, file.path


def _text_order(folder: str, file: RoomFile) -> tuple[bool, int, int, str]:
    depth, name = _depth_and_name(folder, file)
    distance = min(depth, 2) * 2 + (0 if _OTHER_STARTS.fullmatch(name) else 3)
    return not _TEXT.search(name), distance, -file.size, file.path


def _depth_and_name(folder: str, file: RoomFile) -> tuple[int, str]:
    *folders, name = file.path.removeprefix(f"{folder}/").split("/")
    return sum(part not in SCAFFOLDING for part in folders), name
