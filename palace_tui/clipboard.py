"""The desktop's clipboard, for terminals that ignore the escape sequence for copying."""

import contextlib
import os
import shutil
import subprocess

_TOOLS = (
    ("", ("pbcopy",)),
    ("WAYLAND_DISPLAY", ("wl-copy",)),
    ("DISPLAY", ("xclip", "-selection", "clipboard")),
    ("DISPLAY", ("xsel", "--clipboard", "--input")),
)


def copy_on_desktop(text: str) -> None:
    """Best effort: the terminal has been asked too."""
    for display, command in _TOOLS:
        if (not display or os.environ.get(display)) and shutil.which(command[0]):
            with contextlib.suppress(OSError, subprocess.SubprocessError):
                quiet = subprocess.DEVNULL
                subprocess.run(command, input=text.encode(), stdout=quiet, stderr=quiet, timeout=2)
            return
