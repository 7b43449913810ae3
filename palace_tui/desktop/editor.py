"""The command that opens a file at a line in the user's editor."""

import os
import shlex
import subprocess
import threading
from pathlib import Path
from typing import Any, NamedTuple

from textual.app import App, SuspendNotSupported

from palace_core.errors import InputError
from palace_core.location import Location
from palace_core.programs import command_line, find_program

_PLUS, _COLON = ("+{line}", "{path}"), ("{path}:{line}",)
_IN_TERMINAL = {
    **dict.fromkeys(("vi", "vim", "nvim", "view", "nano", "pico", "emacs", "emacsclient"), _PLUS),
    **dict.fromkeys(("micro", "kak", "joe", "mg", "ne", "vis", "editor"), _PLUS),
    **dict.fromkeys(("hx", "helix"), _COLON),
}
_IN_WINDOW = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor", "windsurf"), ("--goto", *_COLON)),
    **dict.fromkeys(("zed", "zeditor", "subl"), _COLON),
    **dict.fromkeys(("gvim", "mvim", "gedit"), _PLUS),
    **dict.fromkeys(("idea", "pycharm", "goland", "webstorm", "kate"), ("--line", "{line}", "{path}")),
}


class Launch(NamedTuple):
    """The command that starts an editor. A `windowed` editor does not take over the terminal."""

    arguments: list[str]
    windowed: bool

    def run(self, folder: Path) -> str:
        """Run the editor in the terminal until it ends. Return what went wrong, if anything did."""
        try:
            code = subprocess.run(command_line(self.arguments), cwd=folder).returncode
        except OSError as error:
            return self._cannot_start(error)
        return f"The editor ended with status {code}." if code else ""

    def start(self, folder: Path) -> None:
        quiet = subprocess.DEVNULL
        try:
            process = subprocess.Popen(
                command_line(self.arguments),
                cwd=folder,
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
                start_new_session=True,
            )
        except OSError as error:
            raise InputError(self._cannot_start(error)) from error
        threading.Thread(target=process.wait, daemon=True).start()

    def _cannot_start(self, error: OSError) -> str:
        return f"The editor {self.arguments[0]} cannot be started: {error.strerror}."


def in_browser() -> bool:
    return os.environ.get("PALACE_BROWSER") == "1"


def editor_for(path: Path, line: int) -> Launch:
    """Return the command that opens a file at a line. `path` is absolute, so it is never an option."""
    if in_browser():
        raise InputError("No editor is started from a browser. Copy the path instead.")
    variable = next((name for name in ("VISUAL", "EDITOR") if os.environ.get(name, "").strip()), None)
    if variable is None:
        raise InputError("No editor is set. Set $VISUAL or $EDITOR, for example to vim or code.")
    value = os.environ[variable].strip()
    try:
        program, *options = [value] if os.path.isfile(value) else shlex.split(value, posix=os.name != "nt")
    except ValueError:
        raise InputError(f"${variable} has an unclosed quote. Correct it.") from None
    found = find_program(program.strip('"'))
    if found is None:
        raise InputError(f"The editor {program} was not found. Install it, or change ${variable}.")
    name = Path(found).stem.lower()
    place = _IN_WINDOW.get(name) or _IN_TERMINAL.get(name, ("{path}",))
    arguments = [found, *options, *(part.format(path=path, line=line) for part in place)]
    return Launch(arguments, name in _IN_WINDOW)


def open_editor(app: App[Any], root: Path, location: Location) -> None:
    path = root / location.path
    launch = editor_for(path, location.line or 1)
    if not path.resolve().is_relative_to(root.resolve()):
        raise InputError(f"{location.path} leads outside the repository, so it is not opened.")
    if not path.exists():
        raise InputError(f"{location.path} has been deleted.")
    if launch.windowed or app.is_headless:
        launch.start(root)
        return
    try:
        with app.suspend():
            failure = launch.run(root)
    except SuspendNotSupported:
        failure = "This terminal cannot be handed to an editor. Copy the path instead."
    if failure:
        raise InputError(failure)
