"""What linking a file read of the rest of the repository, so that it is linked again only if that changes.

Each read is a token: one of these prefixes and its subject. A token without a prefix is a name that was
looked up in the interface of some file.
"""

import zlib
from collections.abc import Iterable, Set

INTERFACE = "i:"  # a path: the file was opened, to look names up in it
TEXT = "t:"  # a path: any part of the file may have been read
NAMESAKES = "d:"  # a name: the symbols that have it, in any file
EXISTS = "e:"  # a path without its extension: whether there is such a file
FOLDER = "l:"  # a folder: the list of its files
LAST_PART = "n:"  # the name of a file or a folder: where there is one
BELOW = "b:"  # a folder and an extension: whether it has such a file at any depth
ALL_PATHS = "*:paths"
ALL_TEXT = "*:text"


class Reads:
    """The tokens read so far for `subject`, the path being linked. Reads of that file need no token."""

    def __init__(self) -> None:
        self.subject: str | None = None
        self.tokens: set[str] = set()


def checksum_of(token: str) -> int:
    """Return the number that is stored for a token. A collision only makes a file be linked again."""
    return zlib.crc32(token.encode(errors="replace"))


def existence_token(path: str) -> str:
    """Return the dependency token for whether a file exists. Paths that differ by extension share one."""
    folder, _, name = path.rpartition("/")
    return f"{EXISTS}{folder}/{name.partition('.')[0]}"


def below_token(folder: str, extension: str) -> str:
    return f"{BELOW}{folder}/*{extension}"


def extension_of(path: str) -> str:
    """Return a file's extension with its dot, or "" if it has none."""
    name = path.rpartition("/")[2]
    return name[name.rindex(".") :] if "." in name else ""


def below_tokens(paths: Iterable[str]) -> set[str]:
    """The token of each folder and extension for which `paths` have a file at some depth."""
    tokens = set()
    for folder, extension in {(path.rpartition("/")[0], extension_of(path)) for path in paths}:
        while folder and below_token(folder, extension) not in tokens:
            tokens.add(below_token(folder, extension))
            folder = folder.rpartition("/")[0]
        tokens.add(below_token("", extension))
    return tokens


def path_tokens(before: Set[str], after: Set[str]) -> set[str]:
    """Return the dependency tokens that are invalidated when the set of paths changes."""
    tokens = {ALL_PATHS}
    for path in before ^ after:
        folder, _, name = path.rpartition("/")
        tokens |= {existence_token(path), FOLDER + folder, LAST_PART + name}
    for token in below_tokens(before) ^ below_tokens(after):
        tokens |= {token, LAST_PART + token.removeprefix(BELOW).split("/")[-2]}
    return tokens
