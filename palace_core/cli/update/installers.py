"""Which installer owns an installation, and the commands that make it install the same source again."""

import json
import os
import shlex
import site
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass, field
from importlib.metadata import Distribution
from pathlib import Path

from palace_core.cli.update.sources import Source
from palace_core.errors import PalaceError
from palace_core.programs import command_line, find_program

DISTRIBUTION = "mind-palace-workbench"


@dataclass(frozen=True)
class Installer:
    name: str
    commands: tuple[tuple[str, ...], ...]
    environment: dict[str, str] = field(default_factory=dict)  # so that it finds this very installation

    def run(self) -> None:
        """Run the installer. Its output goes to standard error, as progress."""
        for program, *arguments in self.commands:
            shown = shlex.join([program, *arguments])
            if not (path := find_program(program)):
                raise PalaceError(f"{program} installed this, but is not on PATH. Find it and run: {shown}")
            # Installers read configuration from the current folder, which may be a stranger's repository.
            with tempfile.TemporaryDirectory() as nowhere:
                command = command_line([path, *arguments])
                done = subprocess.run(command, cwd=nowhere, env=os.environ | self.environment, stdout=2)
            if done.returncode:
                raise PalaceError(f"The update failed. See what {self.name} said above, then run: {shown}")


def installer_of(installed: Distribution, source: Source) -> Installer:
    prefix = Path(sys.prefix)
    try:
        if (receipt := prefix / "uv-receipt.toml").is_file() and (tool := _uv_tool(receipt)):
            return tool
        if (receipt := prefix / "pipx_metadata.json").is_file() and (tool := _pipx(receipt, source)):
            return tool
    except (OSError, ValueError, LookupError) as error:
        raise PalaceError(f"Cannot understand {receipt}. Install again from {source.location}.") from error
    if (installed.read_text("INSTALLER") or "").strip() == "uv":
        command = ("uv", "pip", "install", "--python", sys.executable, "--reinstall-package", DISTRIBUTION)
        return Installer("uv pip", ((*command, *source.arguments),))
    is_for_user = Path(str(installed.locate_file(""))) == Path(site.getusersitepackages())
    pip = (sys.executable, "-P", "-m", "pip", "install", *(["--user"] if is_for_user else []))
    # pip skips a version that it already has unless forced, and forcing would replace every dependency too.
    return Installer(
        "pip", ((*pip, *source.arguments), (*pip, "--force-reinstall", "--no-deps", *source.arguments))
    )


def _uv_tool(receipt: Path) -> Installer | None:
    """Return how to upgrade a `uv tool` install, or None if we are only another tool's dependency."""
    tool = tomllib.loads(receipt.read_text(encoding="utf-8"))["tool"]
    requirement = tool["requirements"][0]
    if requirement["name"] != DISTRIBUTION:
        return None
    # The name picks the tool, and uv takes the source from this receipt, with the user's other options.
    if not {"git", "directory", "editable"} & set(requirement):
        raise ValueError("uv would look the name up in an index")
    command = ("uv", "tool", "upgrade", "--reinstall-package", DISTRIBUTION, DISTRIBUTION)
    scripts = Path(tool["entrypoints"][0]["install-path"]).parent
    return Installer(
        "uv tool", (command,), {"UV_TOOL_DIR": str(receipt.parents[1]), "UV_TOOL_BIN_DIR": str(scripts)}
    )


def _pipx(receipt: Path, source: Source) -> Installer | None:
    main = json.loads(receipt.read_bytes())["main_package"]
    if main["package"] != DISTRIBUTION:
        return None
    options = [f"--suffix={main['suffix']}"] if main.get("suffix") else []
    if pip_arguments := [
        word for word in main.get("pip_args", ()) if word not in ("--editable", "--force-reinstall")
    ]:
        options.append(f"--pip-args={shlex.join(pip_arguments)}")
    command = ("pipx", "install", "--force", *options, *source.arguments)
    return Installer("pipx", (command,), {"PIPX_HOME": str(receipt.parents[2])})
