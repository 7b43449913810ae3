"""Any text, given to any entry point, yields an answer or a documented error.

The entry points are discovered, so a new method, flag or tool is covered without being named here.
`TEXTS=50 SEED=1 pytest tests/test_any_text.py` searches for longer.
"""

import argparse
import inspect
import io
import os
import random
import re
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress

import pytest
from lsprotocol import types

from palace_core import Palace, PalaceError
from palace_core.cli.main import main
from palace_core.cli.parser import build, subcommands
from palace_core.cli.table import COMMANDS
from palace_core.lsp import actions
from palace_core.text import storable
from tests.agents.conftest import serve  # noqa: F401
from tests.lsp.test_server import start  # noqa: F401
from tests.support import Repo
from tests.texts import EVERY_SIGN, any_text

TEXTS = int(os.environ.get("TEXTS", "1"))  # for each argument; quick entry points get several times as many
SEED = os.environ.get("SEED", "0")

# These run until they are stopped, or reach outside the workspace.
NOT_RUN = {"serve", "lsp", "hook", "update", "connect", "open", "discover", "watch"}
ONLY_READ = re.compile("ask|search|symbol|impact|trace|routes|history|recall|why")
TOKENS = "auth/tokens.py"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """Deep inside its folder, so that a path with `..` stays there."""
    monkeypatch.setenv("PALACE_DEBUG", "1")
    with Repo(tmp_path / "a/b/c/d/shop").write(Repo.SHOP).commit() as repo:
        monkeypatch.chdir(repo.root)
        yield repo


def texts_for(entry_point, times=1):
    """The texts for one argument. One that may be written to is never an absolute path."""
    chance = random.Random(f"{SEED} {entry_point}")
    texts = [EVERY_SIGN, *(any_text(chance) for _ in range(TEXTS * times))]
    if ONLY_READ.search(entry_point.split()[0]):
        return texts
    return [re.sub(r"^(\w:|[\s/\\~])+", "", text).replace("../../..", "..") for text in texts]


def usual_value(palace, name, owner):
    """A value with which an argument is accepted, so that the call gets as far as the one being tried."""
    if name in ("id", "ids", "session"):
        if "session" in f"{owner} {name}":
            return palace.sessions.start().id
        return palace.learn("Tokens are not salted.", anchors=[f"{TOKENS}::make_token"]).id
    if re.search("path|location|entry", name):
        return TOKENS
    return {"room": "auth", "on": "billing", "kind": "file_read", "action": "confirm"}.get(name, "make_token")


def crash_of(call, *arguments, **named):
    try:
        with suppress(PalaceError):
            call(*arguments, **named)
    except Exception:
        return traceback.format_exc(-3)
    return None


def assert_none(crashes):
    """`crashes` are pairs of what was called and its traceback, or None."""
    assert len(crashes) > 10
    distinct = {trace[: trace.rstrip().rfind("\n")]: (call, trace) for call, trace in crashes if trace}
    if distinct:
        pytest.fail(
            "\n".join(f"{call!a:.300}\n{storable(trace)}" for call, trace in distinct.values()), False
        )


def methods_of(palace):
    parts = [name for name, member in vars(Palace).items() if isinstance(member, property) and name[0] != "_"]
    for owner, part in {"palace": palace, **{name: getattr(palace, name) for name in parts}}.items():
        if type(part).__module__.startswith("palace_core"):
            for name in sorted(set(vars(type(part))) - NOT_RUN):
                if name[0] != "_" and inspect.ismethod(method := getattr(part, name)):
                    yield f"{owner}.{name}", method


def test_the_api(shop):
    palace, crashes = shop.open(), []
    for label, method in methods_of(palace):
        parameters = inspect.signature(method).parameters
        kinds = {name: str(parameter.annotation) for name, parameter in parameters.items()}
        takes_text = [
            name for name, kind in kinds.items() if re.search(r"\bstr\b", kind) and "tuple" not in kind
        ]
        usual = {
            name: usual_value(palace, name, label) if name in takes_text else 1
            for name, parameter in parameters.items()
            if parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL
        }
        switches = [name for name, parameter in parameters.items() if parameter.default is False]
        for name in takes_text:
            for number, text in enumerate(texts_for(f"{label} {name}", 2)):
                given = usual | {name: text} | dict.fromkeys(switches[number % 6 :][:1], True)
                given |= {
                    key: [given[key]] for key in given if re.match(r"[\w.]*(Sequence|Iterable)", kinds[key])
                }
                crashes.append(((label, given), crash_of(method, **given)))
    assert_none(crashes)


def test_questions_in_bulk(shop):
    palace = shop.open()
    palace.learn("Tokens are not salted.", anchors=[TOKENS])
    assert_none([(text, crash_of(palace.search, text, refresh=False)) for text in texts_for("search", 200)])


def test_requests_in_bulk(shop):
    """Text in the form of a request gets past the check for one, as far as the routes and their handlers."""
    routes = '@app.get("/pets/<name>")\ndef pet(name): ...\n@app.post("/<path:rest>")\ndef other(rest): ...\n'
    shop.write({"app.py": f"from flask import Flask\napp = Flask(__name__)\n{routes}"})
    palace, crashes = shop.commit().open(), []
    assert len(palace.routes().routes) == 2
    questions = {
        **{name: getattr(palace, name) for name in ("routes", "handlers", "symbol", "trace", "history")},
        "trace to": lambda request: palace.trace("pet", to=request),
        "recall": lambda request: palace.recall(at=request).reasons,
        "learn": lambda request: palace.learn("Pets have names.", anchors=[request]),
    }
    for name, question in questions.items():
        for form in ("/pets/{}", "POST http://localhost:8000/{}", "curl -d a http://localhost/{}"):
            for text in texts_for(f"{name} {form}"):
                request = form.format("+".join(text.split()))
                crashes.append(((name, request), crash_of(question, request)))
    assert_none(crashes)


def commands_under(parser, words=()):
    """Yield the words of each command and subcommand, with the arguments that take a value."""
    yield words, [action for action in parser._actions if action.nargs not in (0, argparse.PARSER)]
    for name, child in subcommands(parser).items():
        if name not in NOT_RUN:
            yield from commands_under(child, (*words, name))


def run_command(words):
    """Standard output is strict UTF-8 here, as it is in a real process."""
    output = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with redirect_stdout(output), redirect_stderr(output):
        assert main(words) in (0, 1, 2)


def test_the_commands(shop):
    palace, crashes = shop.open(), []
    for command, arguments in commands_under(build(COMMANDS)):
        needed = [action for action in arguments if action.required and not action.option_strings]
        usual = {action: usual_value(palace, action.dest, command) for action in needed}
        for action in arguments:
            if action.dest == "root" and command != ("ask",):
                continue
            for number, text in enumerate(texts_for(f"{'.'.join(command)} {action.dest}")):
                word = os.fsdecode(text.encode(errors="surrogatepass").replace(b"\0", b""))  # as in argv
                word = word.lstrip("/") if action.dest == "root" else word
                flags = [f"{name}={word}" for name in action.option_strings[-1:]] + ["--json"] * (number % 2)
                values = usual if action.option_strings else usual | {action: word}
                words = [*command, *flags, "--", *values.values()]
                crashes.append((words, crash_of(run_command, words)))
    assert_none(crashes)


def test_the_mcp_tools(shop, serve):  # noqa: F811
    palace, wire, crashes = shop.open(), serve(shop.root, env=os.environ | {"PALACE_DEBUG": ""}), []
    wire.greet()
    for tool in wire.ask("tools/list")["result"]["tools"]:
        schema = tool["inputSchema"]
        usual = {
            name: schema["properties"][name].get("enum", [usual_value(palace, name, "")])[0]
            for name in schema.get("required", ())
        }
        for name in schema["properties"]:
            # A lone surrogate is no Unicode, and gets the protocol's own parse error.
            for text in map(storable, texts_for(f"{tool['name']} {name}", 2)):
                reply = wire.ask("tools/call", name=tool["name"], arguments=usual | {name: text})
                said = reply["result"]["content"][0]["text"] if "result" in reply else f"Unexpected {reply}"
                crashes.append(
                    ((tool["name"], name, text), f"{said}\n." if said.startswith("Unexpected") else None)
                )
    assert_none(crashes)


@pytest.mark.asyncio
async def test_the_language_server(shop, start):  # noqa: F811
    """A request that fails raises here."""
    shop.open().learn("Tokens are not salted.", anchors=[f"{TOKENS}::make_token"])
    editor = await start(shop.root)
    editor.open(TOKENS)
    for text in texts_for("lsp", 6):
        editor.type(TOKENS, f"{text}\n{shop.read(TOKENS)}")
        await editor.hover(TOKENS, 0, len(text) // 2)
        await editor.lenses(TOKENS)
        await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams(text))
        await editor.hover(f"{shop.root.as_uri()}/{text}", 0, 0)
        editor.type(TOKENS, shop.read(TOKENS))
        await editor.run(actions.NOTE, editor.uri(TOKENS), 17, 18, text)
        await editor.run(actions.CONFIRM, editor.uri(TOKENS), text)
    assert await editor.lenses(TOKENS)
