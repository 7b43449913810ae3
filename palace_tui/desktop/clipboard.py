"""Copying: through the terminal, and through the desktop's tools for terminals that ignore that."""

import contextlib
import os
import subprocess
import threading

from textual.dom import DOMNode

from palace_core.programs import find_program
from palace_core.text import shorten, storable
from palace_tui.desktop.editor import in_browser
from palace_tui.notices import tell

_TOOLS = (
    ("", ("pbcopy",)),
    ("WAYLAND_DISPLAY", ("wl-copy",)),
    ("DISPLAY", ("xclip", "-selection", "clipboard")),
    ("DISPLAY", ("xsel", "--clipboard", "--input")),
)


def copy(node: DOMNode, text: str, description: str = "") -> None:
    text = storable(text)
    node.app.copy_to_clipboard(text)
    if not (node.app.is_headless or in_browser()):
        threading.Thread(target=_copy_on_desktop, args=[text], daemon=True).start()
    tell(node, description or shorten(text, 200), title="Copied")


def _copy_on_desktop(text: str) -> None:
    """Copy with the desktop's tool, ignoring failure, since the terminal has been asked too."""
    for display, (name, *options) in _TOOLS:
        if (not display or os.environ.get(display)) and (program := find_program(name)):
            with contextlib.suppress(OSError, subprocess.SubprocessError):
                quiet = subprocess.DEVNULL
                subprocess.run(
                    [program, *options], input=text.encode(), stdout=quiet, stderr=quiet, timeout=2
                )
            return
