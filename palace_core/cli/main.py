"""Running one command, and turning whatever happens into output and an exit code."""

import errno
import os
import sys
from collections.abc import Sequence

from palace_core.cli.output import Output
from palace_core.cli.table import COMMANDS, Command
from palace_core.errors import InputError, PalaceError
from palace_core.text import did_you_mean
from palace_core.version import __version__

ERROR = 2
_INTERRUPTED = 130


def main(arguments: Sequence[str], extra: Sequence[Command] = (), default: str | None = None) -> int:
    """Run a command line, and return its exit code.

    `extra` are a front end's own commands. `default` runs on a terminal if no command is named.
    """
    if arguments and arguments[0] == "hook" and not {"--help", "-h"} & set(arguments):
        # No parser is built: an agent waits for this after every tool, and takes exit code 2 as a veto.
        from palace_core.agents.hook.run import root_option, run

        run(root_option(arguments), if_used="--if-used" in arguments)
    _replace_closed_streams()
    out = Output((*extra, *COMMANDS))
    try:
        try:
            code = _dispatch(list(arguments), out, default)
            sys.stdout.flush()
            return code
        finally:
            out.close()
    except PalaceError as error:
        out.error(str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        if _is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # else Python complains when it flushes at exit
            return 0
        out.error(f"{error.filename or 'Input or output failed'}: {error.strerror or error}.")
    except Exception as error:
        if os.environ.get("PALACE_DEBUG"):
            raise
        out.error(
            f"Unexpected {type(error).__name__}: {error}. Run it again with PALACE_DEBUG=1 for the details."
        )
    return ERROR


def _is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of our output has gone, as `head` does. Windows calls that an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or on_windows


def _replace_closed_streams() -> None:
    """Open the null device for each standard stream that was closed, as by `>&-`."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _dispatch(arguments: list[str], out: Output, default: str | None) -> int:
    from palace_core.cli.parser import function_of, overview, parse

    leading: list[str] = []
    while arguments and arguments[0].partition("=")[0] in ("--root", "--json"):
        count = 2 if arguments[0] == "--root" else 1
        leading, arguments = leading + arguments[:count], arguments[count:]
    if not arguments and default and sys.stdin.isatty() and sys.stdout.isatty():
        arguments = [default]
    if arguments[:1] == ["help"] and arguments[1:]:
        arguments = [*arguments[1:], "--help"]
    if not arguments or arguments[0] in ("help", "--help", "-h"):
        out.text(overview(out.commands))
        return 0
    if arguments[0] in ("--version", "-V"):
        out.line(f"palace {__version__}")
        return 0

    known = {command.name: command for command in out.commands}
    name, *rest = arguments
    if name not in known:
        hint = did_you_mean(name, known) or " `palace --help` lists them; `palace ask` searches."
        raise InputError(f"There is no command {name!r}.{hint}")
    cut = rest.index("--") if "--" in rest else len(rest)
    args = parse(known[name], [*rest[:cut], *leading, *rest[cut:]])
    out.json = args.json
    if args.json and getattr(args, "format", None):
        raise InputError("--format and --json are two kinds of output. Give one of them.")
    return int(function_of(known[name], "run")(args, out))
