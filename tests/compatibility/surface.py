"""What the product offers to programs, as one line for each name, argument, flag and field."""

import argparse
import dataclasses
import inspect
import json
import re
import subprocess

import palace_core
from palace_core.cli.parser import build, subcommands
from palace_core.cli.table import COMMANDS
from palace_tui.main import WORKBENCH_COMMANDS
from tests.support import PALACE, Repo

_APPLICATION = """\
from flask import Flask

from auth.login import log_in

app = Flask(__name__)


@app.post("/login")
def enter():
    # Never log the password here, because the logs are shipped to a third party.
    return log_in("user", plugin().make_token)
"""


def surface(repo):
    """`repo` is an empty repository, which the commands are run in."""
    repo.write(Repo.SHOP | {"app.py": _APPLICATION}).commit()
    commands = build([*WORKBENCH_COMMANDS, *COMMANDS])
    return {*_python(), *_flags(commands), *_json(repo), *_mcp(repo)}


def documented(lines, pages):
    """The lines that the manual shows, and so that a program may rely on. `pages` is its text by file name.

    The manual leaves a method's arguments to its docstring, and a document's fields to the record behind it.
    """
    manual = "\n".join(text for name, text in pages.items() if name != "architecture.md")
    code_and_headings = re.findall(r"(?s)```.*?```|`[^`\n]+`|\n## \w+", manual)
    shown = {word for piece in code_and_headings for word in _words(piece)}

    def is_shown(line):
        kind, _, rest = line.partition(" ")
        if kind == "python":
            return shown.issuperset(_words(re.split(r"\(| is a ", rest)[0]))
        return shown.issuperset(_words(re.sub(r": \w+\)| is optional", "", rest)))

    return set(filter(is_shown, lines))


def _words(text):
    return re.findall(r"[\w-]+", text)


def _python():
    for name in palace_core.__all__:
        public = getattr(palace_core, name)
        yield f"python {name}"
        if inspect.isfunction(public):
            yield from _parameters(f"python {name}", public)
            continue
        if dataclasses.is_dataclass(public):
            yield from (f"python {name}.{field.name}" for field in dataclasses.fields(public))
        if issubclass(public, Exception):
            yield from (f"python {name} is a {base.__name__}" for base in public.__mro__[1:-2])
        for member in vars(public):
            if not member.startswith("_"):
                yield f"python {name}.{member}"
                if inspect.isroutine(method := getattr(public, member)) and callable(method):
                    yield from _parameters(f"python {name}.{member}", method)


def _parameters(label, method):
    """With each one's position, if it has one, and whether it may be left out."""
    parameters = [each for each in inspect.signature(method).parameters.values() if each.name != "self"]
    for position, parameter in enumerate(parameters):
        yield f"{label}({parameter.name})"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{label}({parameter.name}) at {position}"
        if parameter.default is not parameter.empty:
            yield f"{label}({parameter.name}) is optional"


def _flags(parser):
    yield f"command {parser.prog}"
    for action in parser._actions:
        yield from (f"command {parser.prog} {flag}" for flag in action.option_strings)
        if not isinstance(action, argparse._SubParsersAction):
            label = " ".join([parser.prog, *action.option_strings[:1]])
            yield from (f"command {label} {choice}" for choice in action.choices or ())
    for child in subcommands(parser).values():
        yield from _flags(child)


def _json(repo):
    found = set()

    def run(command, *arguments):
        document = repo.json(*command.split(), *arguments)
        found.update(f"json {command}: {path}" for path in _paths(document))
        return document

    run("init")
    session = run("session start")["id"]
    run("session log", session, "file_edit", "auth/login.py")
    learning = run("learn", "Tokens are not salted", "--at", "make_token")["id"]
    run("learnings share", learning)
    repo.commit().edit("auth/tokens.py", "sha256", "sha512")
    for command in ("verify", "verify --learnings", "scan", "status", "lint", "rooms", "playbooks", "recall"):
        run(command)
    run("ask", "make token", "--explain")
    run("symbol", "make_token")
    run("symbol", "auth/tokens.py")
    run("impact", "make_token")
    run("symbol", "POST /login")
    run("recall", "--at", "enter")
    run("routes")
    run("trace", "POST /login")
    run("history", "make_token")
    run("map")
    run("review", "HEAD")
    run("verify --docs")
    run("why", "auth/tokens.py")
    run("collect", "salt the tokens", "--diff", "HEAD")
    run("learnings confirm", learning)
    run("corridor promote", learning)
    run("corridor personal")
    run("session show", session)
    run("session list")
    run("connect", "claude", "--dry-run")
    return found


def _paths(value, prefix=""):
    if isinstance(value, list):
        for item in value:
            yield from _paths(item, f"{prefix}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{prefix}.{key}"
            if key != "by_room":  # whose keys are one repository's rooms
                yield from _paths(item, f"{prefix}.{key}")


def _mcp(repo):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    served = subprocess.run(
        [*PALACE, "serve"], cwd=repo.root, input=lines, capture_output=True, encoding="utf-8", check=True
    )
    for tool in json.loads(served.stdout.splitlines()[-1])["result"]["tools"]:
        schema = tool["inputSchema"]
        yield f"mcp {tool['name']}"
        for name, argument in schema.get("properties", {}).items():
            yield f"mcp {tool['name']}({name}: {argument['type']})"
            yield from (f"mcp {tool['name']}({name}={choice})" for choice in argument.get("enum", ()))
            if name not in schema.get("required", ()):
                yield f"mcp {tool['name']}({name}) is optional"
