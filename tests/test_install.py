"""A built wheel, unpacked far from the checkout, with the dependencies of the running Python."""

import json
import os
import subprocess
import sys
import threading
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.support import WINDOWS

PROJECT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(PROJECT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


@pytest.fixture
def start(site, shop):
    """Start the wheel's `palace`. With -S, no editable installation can stand in for a missing file."""
    (script,) = next(distributions(path=[str(site)])).entry_points.select(name="palace")
    command = [sys.executable, "-S", "-P", "-c", f"from {script.module} import {script.attr} as main; main()"]
    libraries = [entry for entry in sys.path if Path(entry).resolve() != PROJECT.resolve()]
    started = []

    def run(*arguments, **variables):
        environment = os.environ | variables | {"PYTHONPATH": os.pathsep.join([str(site), *libraries])}
        pipe = subprocess.PIPE
        started.append(
            subprocess.Popen([*command, *arguments], cwd=shop.root, env=environment, stdin=pipe, stdout=pipe)
        )
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.__exit__(None, None, None)


def files_below(folder):
    found = (path for path in folder.rglob("[!.]*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in found}


def test_the_wheel_holds_every_file_of_the_product_and_nothing_else(site):
    themes = {f"builtin_themes/{name}" for name in files_below(PROJECT / "themes")}
    core, workbench = files_below(site / "palace_core"), files_below(site / "palace_tui")
    assert core == files_below(PROJECT / "palace_core")
    assert workbench == files_below(PROJECT / "palace_tui") | themes
    assert len(themes) >= 4
    assert "py.typed" in core
    assert any(name.endswith(".scm") for name in core)
    assert {"py.typed", "web/browser.html"} <= workbench
    assert any(name.endswith(".tcss") for name in workbench)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {
        "palace_core",
        "palace_tui",
    }


def test_the_command_line_finds_a_symbol(start):
    answer, _ = start("ask", "refresh_token", "--json").communicate(timeout=120)
    assert "refresh_token" in json.loads(answer)["rooms"][0]["hits"][0]["symbol"]


def test_the_server_lists_its_tools(start):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    replies, _ = start("serve").communicate(lines.encode(), timeout=120)
    assert "search_mind_palace" in [
        tool["name"] for tool in json.loads(replies.splitlines()[-1])["result"]["tools"]
    ]


def test_the_workbench_draws_itself(start):
    """Textual's web driver draws into a pipe, so this needs no terminal."""
    workbench = start("open", TEXTUAL_DRIVER="textual.drivers.web_driver:WebDriver", PALACE_BROWSER="1")
    watchdog = threading.Timer(60, workbench.kill)
    watchdog.start()
    screen = b""
    while b"Rooms" not in screen and (drawn := workbench.stdout.read1()):
        screen += drawn
    watchdog.cancel()
    workbench.terminate()
    workbench.communicate(timeout=60)
    assert b"Rooms" in screen
    assert workbench.returncode == (1 if WINDOWS else 0)  # there, `terminate` kills
