"""`palace update`."""

import argparse
from importlib.metadata import Distribution, PackageNotFoundError

from palace_core.cli.output import Output
from palace_core.cli.update.files_in_use import files_released
from palace_core.cli.update.installers import DISTRIBUTION, installer_of
from palace_core.cli.update.sources import source_of
from palace_core.errors import PalaceError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="only say whether there is an update")


def run(args: argparse.Namespace, out: Output) -> int:
    installed = _installed()
    source = source_of(installed)
    installer = installer_of(installed, source)
    comparison = source.compare()
    should_update = comparison.is_behind and not args.check
    if should_update:
        out.note(f"Updating from {source.location} with {installer.name}. {comparison.detail}")
        with files_released():
            installer.run()
    version = _installed().version
    if out.json:
        origin = {"version": version, "installer": installer.name, "source": source.location}
        out.document({**origin, "available": comparison.is_behind, "updated": should_update})
    elif should_update:
        out.line(f"Updated to palace {version}. Restart any server or workbench that is running.")
    elif comparison.is_behind:
        out.line(f"There is an update at {source.location}. {comparison.detail}")
        out.line(f"`palace update` installs it with {installer.name}.")
    else:
        out.line(f"palace {version} is up to date with {source.location}. {comparison.detail}")
    return 0


def _installed() -> Distribution:
    try:
        return Distribution.from_name(DISTRIBUTION)
    except PackageNotFoundError:
        raise PalaceError(
            "This runs from source and was never installed. Update that source instead."
        ) from None
