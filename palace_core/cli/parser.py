"""Reading a command line. Only the command that is asked for gets a parser."""

import argparse
import importlib
import os
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from palace_core.cli.table import Command
from palace_core.errors import InputError

DESCRIPTION = "Find where things are in a repository, and keep notes that are checked against the code."
_LITERAL = "\0"  # marks an argument that came after --; no real one can hold it


class _Help(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # Left to find the width itself, argparse would import shutil for every command.
        width = os.get_terminal_size(1).columns if os.isatty(1) else 0
        super().__init__(prog, max_help_position=28, width=min(width or 100, 100))


class CommandParser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"formatter_class": _Help, "allow_abbrev": False, **options})

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def function_of(command: Command, name: str) -> Callable[..., Any]:
    """Return a command's `configure` or `run`."""
    module = importlib.import_module(command.module)
    found: Callable[..., Any] = getattr(module, f"{name}_{command.name}", None) or getattr(module, name)
    return found


def parse(command: Command, arguments: Sequence[str]) -> argparse.Namespace:
    parser = CommandParser(prog=f"palace {command.name}", description=f"{command.summary}.")
    _configure(parser, command)
    words = list(arguments)
    if "--" in words:  # argparse loses track of it when flags and positionals are mixed
        cut = words.index("--")
        words[cut:] = [_LITERAL + word if word.startswith("-") else word for word in words[cut + 1 :]]
    args, extra = _known(parser, words)
    if extra and subcommands(parser) and not extra[0].startswith("-"):
        args, extra = parser.parse_known_args(_flags_last(words, extra))
    if extra:
        hint = (
            "Put -- before text that starts with a dash"
            if extra[0].startswith("-")
            else "Quote text that has spaces"
        )
        stray = extra[0].lstrip(_LITERAL)
        raise InputError(f"`{parser.prog}` does not take {stray!r}. {hint}, or see `{parser.prog} --help`.")
    for name, value in vars(args).items():
        setattr(args, name, [_plain(item) for item in value] if isinstance(value, list) else _plain(value))
    return args


def build(commands: Sequence[Command]) -> argparse.ArgumentParser:
    """Return the whole tree of commands and flags, for completion and for checking the manual."""
    parser = CommandParser(prog="palace", description=DESCRIPTION)
    parser.add_argument("--version", action="store_true", help="print the version")
    children = parser.add_subparsers(dest="command", metavar="COMMAND")
    for command in commands:
        _configure(
            children.add_parser(command.name, help=command.summary, description=command.summary), command
        )
    return parser


def overview(commands: Sequence[Command]) -> str:
    """Return the help for `palace` itself."""
    lines = [
        "usage: palace [COMMAND] [--root DIR] [--json] …",
        "",
        DESCRIPTION,
        "With no command, it opens the workbench.",
    ]
    for section in dict.fromkeys(command.section for command in commands):
        lines += ["", f"{section}:", *(f"  {c.name:12}{c.summary}" for c in commands if c.section == section)]
    return "\n".join(
        [*lines, "", "`palace COMMAND --help` explains one; `palace --version` prints the version."]
    )


def at_least_one(text: str) -> int:
    """Parse a limit or a budget, which must be a whole number of at least 1."""
    if not text.isdecimal() or len(text) > 18 or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _configure(parser: argparse.ArgumentParser, command: Command) -> None:
    function_of(command, "configure")(parser)
    parser.set_defaults(root=None, json=False)
    for each in (parser, *dict.fromkeys(subcommands(parser).values())):
        # Without SUPPRESS, a subcommand's default would undo a flag that came before it.
        unset: dict[str, Any] = {} if each is parser else {"default": argparse.SUPPRESS}
        each.add_argument("--root", metavar="DIR", help="the workspace (default: found from here)", **unset)
        if command.reports:
            each.add_argument("--json", action="store_true", help="print one JSON document", **unset)


def subcommands(parser: argparse.ArgumentParser) -> dict[str, argparse.ArgumentParser]:
    return next((a.choices for a in parser._actions if isinstance(a, argparse._SubParsersAction)), {})


def _known(parser: CommandParser, words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Parse `words`, and return the arguments and the words that the parser does not recognise."""
    if subcommands(parser):
        return parser.parse_known_args(words)
    try:
        return parser.parse_known_intermixed_args(words)
    except InputError as error:
        # In `ask '->'`, argparse takes the query for a flag and complains that there is none.
        flags = parser._option_string_actions
        unknown = [word for word in words if word.startswith("-") and word.partition("=")[0] not in flags]
        if unknown and "are required" in str(error):
            return argparse.Namespace(), unknown
        raise


def _flags_last(words: list[str], stray: list[str]) -> list[str]:
    """Return `words` with the positionals that followed a flag moved up to join the others."""
    rest = list(words)
    for word in reversed(stray):
        del rest[len(rest) - 1 - rest[::-1].index(word)]
    first_flag = next((n for n, word in enumerate(rest) if n and word.startswith("--")), len(rest))
    return [*rest[:first_flag], *stray, *rest[first_flag:]]


def _plain(value: object) -> object:
    return value.removeprefix(_LITERAL) if isinstance(value, str) else value


def add_limit(parser: argparse.ArgumentParser, default: int, where: str = "") -> None:
    summary = f"the most to show{where} (default: {default})"
    parser.add_argument("--limit", type=at_least_one, default=default, metavar="N", help=summary)
