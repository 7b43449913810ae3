"""The dashboard as a real process, and a real browser that drives the workbench through it."""

import asyncio
import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import aiohttp
import pytest

from palace_core.errors import InputError
from palace_tui.web.server import Dashboard
from tests.support import PALACE, WINDOWS, write_program
from tests.tui.browser import ALT, SHIFT, chromium, running, text_of
from tests.tui.scene import PETS

SERVER = """
import sys
from palace_tui.web.server import Dashboard

dashboard = Dashboard([sys.executable, "-c", sys.argv[1]], "<shop>", 0)
dashboard.serve(lambda: print(dashboard.url, dashboard.launch_url, flush=True))
"""
DEAF_APP = """
import os, pathlib, subprocess, sys, time
print("__GANGLION__", flush=True)  # how a Textual app announces itself
worker = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
pathlib.Path("pids").write_text(f"{os.getpid()} {worker.pid}")
time.sleep(60)
"""
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


@contextlib.contextmanager
def serving(app, folder):
    with running([sys.executable, "-c", SERVER, app], cwd=folder) as server:
        yield server, *server.stdout.readline().split()


def talk(conversation, seconds=60):
    async def session():
        async with asyncio.timeout(seconds), aiohttp.ClientSession() as client:
            return await conversation(client)

    return asyncio.run(session())


def test_every_route_needs_the_token_and_our_own_host_and_origin(tmp_path):
    async def conversation(client):
        async def status(address, headers=None):
            async with client.get(address, headers=headers) as response:
                return response.status

        origin = f"http://{urlsplit(url).netloc}"
        for route, upgrade, success in [
            ("", {}, 200),
            ("static/js/textual.js", {}, 200),
            ("ws", UPGRADE, 101),
        ]:
            assert await status(f"{origin}/{route}", upgrade) == 403
            assert await status(f"{origin}/wröng/{route}", upgrade) == 403
            for foreign in (
                {"Host": "localhost.example.invalid"},
                {"Origin": "null"},
                {"Origin": origin + "0"},
            ):
                assert await status(url + route, upgrade | foreign) == 403
            assert await status(url + route, upgrade | {"Origin": origin}) == success
        assert [await status(launch_url), await status(launch_url)] == [200, 403]
        async with client.get(url.rstrip("/")) as page:
            assert "<title>&lt;shop&gt;</title>" in await page.text()

    with serving("", tmp_path) as (_, url, launch_url):
        assert urlsplit(url).hostname == "127.0.0.1"
        talk(conversation)


def test_an_app_that_cannot_start_closes_the_page_and_says_why(tmp_path):
    async def conversation(client):
        async with client.ws_connect(url + "ws?width=NaN") as websocket:
            await websocket.send_str("not JSON")
            return await websocket.receive()

    with serving("raise SystemExit('no such theme')", tmp_path) as (server, url, _):
        assert talk(conversation).type is aiohttp.WSMsgType.CLOSE
        server.terminate()
        assert "no such theme" in "".join(server.communicate())


@pytest.mark.needs("signals")
def test_ctrl_c_leaves_no_process_even_of_an_app_that_hangs(tmp_path):
    async def conversation(client):
        async with client.ws_connect(url + "ws") as websocket:
            pids = await text_of(tmp_path / "pids")
            server.send_signal(signal.SIGINT)
            await websocket.receive()
            return pids

    with serving(DEAF_APP, tmp_path) as (server, url, _):
        pids = talk(conversation).replace(" ", ",")
        assert server.communicate(timeout=30) == ("", "")
        assert server.returncode == 0
    states = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True).stdout.split()
    assert all(state.startswith("Z") for state in states)


def test_a_port_that_cannot_be_had_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="is in use"):
        Dashboard(["app"], "", taken.getsockname()[1])
    with pytest.raises(InputError, match="no port 70000"):
        Dashboard(["app"], "", 70000)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_chromium_drives_the_workbench_with_nothing_from_outside(repo, tmp_path):
    repo.write(PETS).commit()
    palace = repo.open()
    palace.remember_theme("light")

    async def conversation(client):
        async with chromium(client, tmp_path / "profile") as page:
            await page.call("Page.navigate", url=url)
            await page.sees("up to date")
            await page.type("POST /pets/7/name")
            await page.press("Enter")
            await page.sees("What leads here")
            await page.click("save_name  store.py")
            await page.sees("UPDATE pets")
            await page.until("getComputedStyle(document.body).backgroundColor == 'rgb(251, 250, 246)'")
            await page.type("C")
            await page.sees("Callers, calls and tests")
            await page.press("ArrowLeft", ALT)
            await page.sees("Where it leads")

            await page.type("n")
            await page.sees("Note a learning")
            await page.type("First")
            await page.press("Enter", SHIFT)
            await page.type("second")
            await page.sees("second")
            await page.reload()
            await page.sees("second")
            await page.press("Enter")
            await page.sees("Noted")
            await page.press("Escape")
            await page.sees("/ search")
            await page.type("q")
            await page.until("document.body.innerText.includes('has closed')")
            return [event["params"] for event in page.events]

    with running([*PALACE, "dashboard", "--port", "0", "--no-browser"], cwd=repo.root) as server:
        url = server.stdout.readline().strip()
        events = talk(conversation, seconds=180)
    [noted] = palace.recall()
    assert (noted.content, noted.anchors[0].label) == ("First\nsecond", "store.py::save_name")
    fetched = {event["request"]["url"] for event in events if "documentURL" in event}
    assert any(address.endswith(".ttf") for address in fetched)
    assert all(address.startswith((url, "data:")) for address in fetched)
    assert [event for event in events if event.get("entry", {}).get("level") == "error"] == []


def test_the_command_prints_its_link_and_gives_the_browser_one_that_works_once(shop, tmp_path):
    async def conversation(client):
        opened = await text_of(tmp_path / "browser.log")
        async with client.get(opened) as page:
            return opened, str(page.url), await page.text()

    script = "import pathlib, sys\npathlib.Path(__file__).with_suffix('.log').write_text(sys.argv[1])\n"
    browser = write_program(tmp_path / "browser", script)
    with running(
        [*PALACE, "dashboard", "--port", "0"], cwd=shop.root, env=os.environ | {"BROWSER": str(browser)}
    ) as server:
        url = server.stdout.readline().strip()
        opened, reached, page = talk(conversation)
    assert opened != reached == url
    assert "<title>project · Mind Palace</title>" in page


def test_the_workbench_itself_is_what_the_command_serves(shop):
    async def conversation(client):
        async with client.ws_connect(url + "ws?width=120&height=36") as websocket:
            screen = b""
            while b"Rooms" not in screen:
                screen += await websocket.receive_bytes()

    with running([*PALACE, "dashboard", "--port", "0", "--no-browser"], cwd=shop.root) as server:
        url = server.stdout.readline().strip()
        talk(conversation)
        if WINDOWS:  # a test cannot send Ctrl-C there
            return
        server.send_signal(signal.SIGINT)
        out, err = server.communicate(timeout=30)
    assert (server.returncode, out, err.count("\n")) == (0, "", 1)
