"""The command that another program should run to start this installation."""

import os
import shlex
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from palace_core.programs import find_program

ON_PATH = ("palace",)
IF_USED = "--if-used"
_AS_MODULE = ("-P", "-m", "palace_tui")  # -P: a project's own modules must not shadow ours


def find_launcher(*, portable: bool = True) -> tuple[str, ...]:
    """Return the command that starts us: `palace` if that is this program, else a full path.

    Without `portable` it is always a path, which works in every project, whatever environment is active.
    """
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    folders = [sysconfig.get_path("scripts", scheme) for scheme in schemes]
    if sys.prefix != sys.base_prefix:
        del folders[1:]  # the user's own scripts belong to the base Python
    ours = [script for folder in folders if (script := find_program("palace", [folder]))]
    on_path = find_program("palace")
    # Where installers cannot link the script they copy it, and only having been started by it tells.
    started_as = list(filter(os.path.isfile, (sys.argv[0], f"{sys.argv[0]}.exe")))
    if on_path and any(os.path.samefile(on_path, script) for script in ours + started_as):
        return ON_PATH if portable else (Path(on_path).as_posix(),)
    # Forward slashes work on Windows too, and survive the shell that runs a hook.
    return (Path(ours[0]).as_posix(),) if ours else (Path(sys.executable).as_posix(), *_AS_MODULE)


def shell_command(words: Sequence[str], *, powershell: bool = False) -> str:
    """Return the words as one line for a shell. PowerShell runs a quoted program only after an `&`."""
    if not powershell:
        return shlex.join(words)
    quoted = [word if shlex.quote(word) == word else "'" + word.replace("'", "''") + "'" for word in words]
    return ("" if quoted[0] == words[0] else "& ") + " ".join(quoted)


def hook_words(command: object) -> tuple[str, ...]:
    """Return the words of a shell line that runs only our hook, from whichever installation; or none."""
    line = command if isinstance(command, str) else ""
    if line.startswith("& "):
        line = line.removeprefix("& ").replace("''", """'"'"'""")
    try:
        words = tuple(shlex.split(line))
    except ValueError:
        return ()
    return words if arguments_of(words) in (("hook",), ("hook", IF_USED)) else ()


def arguments_of(words: Sequence[str]) -> tuple[str, ...]:
    """Return the arguments that a command gives to `palace`; none if it runs some other program."""
    if words and PureWindowsPath(words[0]).name.lower() in ("palace", "palace.exe"):
        return tuple(words[1:])
    return tuple(words[1 + len(_AS_MODULE) :]) if tuple(words[1:][: len(_AS_MODULE)]) == _AS_MODULE else ()
