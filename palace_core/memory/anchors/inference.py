"""Inferring anchors from a learning's text: file names and identifiers that match exactly one place."""

import contextlib
import re

from palace_core.changes.trees import Tree
from palace_core.errors import InputError
from palace_core.memory.anchors.places import capture, distinct, places_named, resolve
from palace_core.memory.storage.documents import Version

_MOST = 5
_MOST_TRIED = 30
_MENTION = re.compile(r"(`?)([\w.$/@\[\]-]*[\w\]](?:::\w+(?:\.\w+)*|:\d+)*)(\(?)", re.ASCII)
_FILE_SHAPED = re.compile(r".*/.*|.*\w\.[A-Za-z]\w{0,7}|[A-Z][a-z]+file")
_CODE_SHAPED = re.compile(r".*(?:_|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|\w\.\w\w|::).*")


def infer(code: Tree, content: str) -> list[Version]:
    mentions = {
        text.removeprefix("./"): bool(tick or call)
        for tick, text, call in _MENTION.findall(content)
        if tick or call or _CODE_SHAPED.fullmatch(text) or _FILE_SHAPED.fullmatch(text.partition(":")[0])
    }
    exact: list[Version] = []
    files: list[str] = []
    names: list[str] = []
    for text, marked in list(mentions.items())[:_MOST_TRIED]:
        head, colon, tail = text.partition(":")
        paths = _files_named(code, head) if _FILE_SHAPED.fullmatch(head) else []
        if len(paths) == 1:
            files += paths
            with contextlib.suppress(InputError):
                exact += [resolve(code, f"{paths[0]}:{tail}")] if colon else []
        elif not paths and "/" not in text and (marked or _CODE_SHAPED.fullmatch(text)):
            names.append(text)
    for name in names:
        places = places_named(code, name)
        places = [place for place in places if place.path in files] or places
        if len(places) == 1 and (file := code.file(places[0].path)) and places[0].qualified in file.named:
            exact.append(capture(code, file, places[0].qualified))
    # A file that is named with a symbol in it only says where that symbol is.
    covered = {version.path for version in exact}
    whole = [capture(code, file) for path in files if path not in covered and (file := code.file(path))]
    return distinct([*exact, *whole])[:_MOST]


def _files_named(code: Tree, name: str) -> list[str]:
    paths = [path for path in code.paths() if path == name or path.endswith(f"/{name}")]
    return [name] if name in paths and "/" in name else paths
