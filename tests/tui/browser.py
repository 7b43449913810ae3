"""Headless Chromium, driven over the DevTools protocol."""

import asyncio
import base64
import contextlib
import os
import subprocess
from urllib.parse import parse_qs, urlsplit

import pyte

ALT, SHIFT = 1, 8
_KEY_CODES = {"Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowDown": 40}


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.wait(30)


async def text_of(path):
    while not (path.exists() and path.read_text()):
        await asyncio.sleep(0.05)
    return path.read_text()


class Page:
    """A tab. Its terminal is a canvas, so the screen is read from what the page receives."""

    def __init__(self, websocket):
        self.websocket = websocket
        self.events = []
        self._emulator = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self._emulator)

    @property
    def screen(self):
        return "\n".join(self._emulator.display)

    async def call(self, method, **params):
        await self.websocket.send_json({"id": 1, "method": method, "params": params})
        while "id" not in (message := await self.websocket.receive_json()):
            self._hear(message)
        return message.get("result", {})

    async def evaluate(self, expression):
        answer = await self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        return answer.get("result", {}).get("value")

    async def until(self, expression):
        while not await self.evaluate(expression):
            await asyncio.sleep(0.1)

    async def sees(self, text):
        try:
            while text not in self.screen:
                self._hear(await self.websocket.receive_json())
        except asyncio.CancelledError:
            print(f"{text!r} never appeared:\n{self.screen}")
            raise

    async def type(self, text):
        for key in text:
            await self.call("Input.dispatchKeyEvent", type="keyDown", text=key)

    async def press(self, key, modifiers=0):
        for kind in ("rawKeyDown", "keyUp"):
            options = {"key": key, "windowsVirtualKeyCode": _KEY_CODES[key], "modifiers": modifiers}
            await self.call("Input.dispatchKeyEvent", type=kind, **options)

    async def click(self, text):
        await self.sees(text)
        row, line = next((row, line) for row, line in enumerate(self._emulator.display) if text in line)
        box = await self.evaluate("document.querySelector('.xterm-screen').getBoundingClientRect().toJSON()")
        x = box["x"] + (line.index(text) + 2.5) * box["width"] / self._emulator.columns
        y = box["y"] + (row + 0.5) * box["height"] / self._emulator.lines
        for kind in ("mousePressed", "mouseReleased"):
            await self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    async def reload(self):
        await self.call("Page.reload")
        while self.screen.strip():
            self._hear(await self.websocket.receive_json())

    def _hear(self, message):
        self.events.append(message)
        method, params = message["method"], message["params"]
        if method == "Network.webSocketCreated":
            size = parse_qs(urlsplit(params["url"]).query)
            self._emulator.reset()
            self._emulator.resize(int(size["height"][0]), int(size["width"][0]))
        elif method == "Network.webSocketFrameReceived" and params["response"]["opcode"] == 2:
            self._stream.feed(base64.b64decode(params["response"]["payloadData"]))


@contextlib.asynccontextmanager
async def chromium(client, profile):
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --remote-debugging-port=0 --window-size=1280,800"
    flags += " --no-proxy-server" + " --no-sandbox" * (os.geteuid() == 0)
    loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with running(["chromium", *flags.split(), loopback_only, f"--user-data-dir={profile}", "about:blank"]):
        port = (await text_of(profile / "DevToolsActivePort")).split()[0]
        async with client.put(f"http://127.0.0.1:{port}/json/new") as response:
            address = (await response.json())["webSocketDebuggerUrl"]
        async with client.ws_connect(address, max_msg_size=0) as websocket:
            page = Page(websocket)
            for domain in ("Network", "Log"):
                await page.call(f"{domain}.enable")
            yield page
