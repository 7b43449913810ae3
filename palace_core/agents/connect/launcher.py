"""The command that another program should run to start this installation."""

import os
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path, PurePosixPath

ON_PATH = ("palace",)
_AS_MODULE = ("-P", "-m", "palace_tui")  # -P: a project's own modules must not shadow ours


def find_launcher() -> tuple[str, ...]:
    """Plain `palace` where that is us, since it also works for a teammate; else a path on this machine."""
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    folders = [sysconfig.get_path("scripts", scheme) for scheme in schemes]
    if sys.prefix != sys.base_prefix:
        del folders[1:]  # the user's own scripts belong to the base Python
    ours = [script for folder in folders if (script := shutil.which("palace", path=folder))]
    on_path = shutil.which("palace")
    # Where installers cannot link the script they copy it, and only having been started by it tells.
    started_as = [sys.argv[0]] if os.path.isfile(sys.argv[0]) else []
    if on_path and any(os.path.samefile(on_path, script) for script in ours + started_as):
        return ON_PATH
    # Forward slashes work on Windows too, and survive the shell that runs a hook.
    return (Path(ours[0]).as_posix(),) if ours else (Path(sys.executable).as_posix(), *_AS_MODULE)


def hook_command(launcher: tuple[str, ...]) -> str:
    return shlex.join([*launcher, "hook"])


def is_hook_command(command: object) -> bool:
    """Whether this runs our hook, from whichever installation, and does nothing else."""
    try:
        program, *arguments = shlex.split(command if isinstance(command, str) else "")
    except ValueError:
        return False
    if arguments == ["hook"]:
        return PurePosixPath(program).name.lower() in ("palace", "palace.exe")
    return arguments == [*_AS_MODULE, "hook"]
