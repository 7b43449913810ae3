"""Finding other programs, and never in the current folder: that is the repository, which is not trusted.

Windows looks there first, and so does `shutil.which` on Windows. Any system does if `PATH` has `.` or an
empty entry. So every program is started by the absolute path that `find_program` gives.
"""

import os
import sys
from collections.abc import Iterable, Sequence

from palace_core.errors import InputError

_BATCH_FILES = (".bat", ".cmd")
_EXTENSIONS = (".exe", ".com", *_BATCH_FILES) if sys.platform == "win32" else ("",)


def find_program(name: str, folders: Iterable[str] | None = None) -> str | None:
    """Return the path of a program in `folders`, by default those of `PATH`. An absolute path is checked."""
    names = [name] if name.lower().endswith(_EXTENSIONS) else [name + ending for ending in _EXTENSIONS]
    for folder in [""] if os.path.dirname(name) else os.get_exec_path() if folders is None else folders:
        for path in (os.path.join(folder.strip('"'), file_name) for file_name in names):
            if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return None


def command_line(words: Sequence[str]) -> Sequence[str] | str:
    """Return a command for `subprocess`: unchanged or, for a Windows batch file, as a quoted string.

    Windows runs a batch file, such as VS Code's `code.cmd`, through its shell. Quotes disarm `&` there,
    but nothing disarms `%`.
    """
    if not words[0].lower().endswith(_BATCH_FILES):
        return words
    if unsafe := next((word for word in words if any(sign in word for sign in '%!"\n')), None):
        raise InputError(f"{unsafe} cannot be passed safely to the batch file {words[0]}.")
    return " ".join(f'"{word}"' for word in words)


def keep_children_from_current_folder() -> None:
    """On Windows, stop this process and its children from finding programs in the current folder."""
    if sys.platform == "win32":
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
