"""The workbench in a browser: textual-serve's terminal page, behind checks that it does not make.

Each tab runs the app as a process of its own. The secret is the first part of every path. A cookie
would not do, since browsers send those to every port of a host.
"""

import asyncio
import contextlib
import errno
import html
import os
import re
import secrets
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from palace_core.errors import InputError
from palace_tui.web.bookmark import VARIABLE, read_bookmark

_ADDRESS = "127.0.0.1"
# Any port, so that `ssh -L` works: it is the name that gives DNS rebinding away.
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_SECONDS_TO_QUIT = 3
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


class Dashboard:
    """A server for one Textual app. The port is taken at once; 0 picks a free one."""

    def __init__(self, command: Sequence[str], title: str, port: int) -> None:
        self._command = command
        self._title = title
        self._socket = _listen(port)
        self._token = secrets.token_urlsafe(24)
        self._ticket: str | None = secrets.token_urlsafe(24)
        self._tabs: set[_Tab] = set()
        self._bookmarks = tempfile.TemporaryDirectory(prefix="palace-tabs-")
        origin = f"http://{_ADDRESS}:{self._socket.getsockname()[1]}"
        self.url = f"{origin}/{self._token}/"
        # A browser's command line is visible to every user of the machine, so it gets a link that works once.
        self.launch_url = f"{origin}/{self._ticket}/"

    def serve(self, on_ready: Callable[[], object]) -> None:
        """Serve until Ctrl-C or another request to end, and leave no process behind."""
        with contextlib.suppress(KeyboardInterrupt), self._bookmarks:
            asyncio.run(self._serve(on_ready))

    async def _serve(self, on_ready: Callable[[], object]) -> None:
        ended = asyncio.Event()
        if sys.platform != "win32":
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                    asyncio.get_running_loop().add_signal_handler(number, ended.set)
        app = web.Application(middlewares=[self._guard])
        app.router.add_get(f"/{self._token}/", self._page)
        app.router.add_get(f"/{self._token}/ws", self._connect)
        app.router.add_get(f"/{self._token}/ws/{{tab:[0-9a-f-]{{36}}}}", self._connect)
        app.router.add_get(f"/{self._token}/background/{{tab:[0-9a-f-]{{36}}}}", self._background)
        app.router.add_static(f"/{self._token}/static", str(files("textual_serve") / "static"))
        app.on_shutdown.append(self._close_tabs)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.SockSite(runner, self._socket).start()
            on_ready()
            await ended.wait()
        finally:
            await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        own_origin = f"http://{host}"
        if not _LOOPBACK_HOST.fullmatch(host) or request.headers.get("Origin", own_origin) != own_origin:
            raise web.HTTPForbidden(text="The dashboard answers only its own page, on this machine.\n")
        given = request.path[1:].partition("/")[0].encode(errors="replace")
        if self._ticket and secrets.compare_digest(given, self._ticket.encode()):
            self._ticket = None
            raise web.HTTPFound(f"/{self._token}/")
        if not secrets.compare_digest(given, self._token.encode()):
            raise web.HTTPForbidden(text="Open the whole link that `palace dashboard` printed.\n")
        if request.path == f"/{self._token}":
            raise web.HTTPFound(f"/{self._token}/")
        return await handler(request)

    async def _page(self, request: web.Request) -> web.Response:
        nonce = secrets.token_urlsafe()
        page = Template((files(__package__) / "browser.html").read_text(encoding="utf-8")).substitute(
            title=html.escape(self._title), socket=f"ws://{request.host}/{self._token}/ws", nonce=nonce
        )
        headers = {
            "Content-Security-Policy": f"{_POLICY}; script-src 'self' 'nonce-{nonce}'",
            "Referrer-Policy": "same-origin",
            "Cache-Control": "no-store",
        }
        return web.Response(body=page.encode(errors="replace"), content_type="text/html", headers=headers)

    async def _background(self, request: web.Request) -> web.Response:
        """Return the colour of a tab's theme, for the strips of the page that no whole cell fills."""
        bookmark = read_bookmark(Path(self._bookmarks.name, request.match_info["tab"]))
        return web.Response(text=bookmark.background, headers={"Cache-Control": "no-store"})

    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        websocket = web.WebSocketResponse(heartbeat=30, timeout=1)
        await websocket.prepare(request)
        name = request.match_info.get("tab")
        tab = _Tab(self._command, websocket, os.path.join(self._bookmarks.name, name) if name else "")
        await tab.start(_cells(request.query.get("width"), 80), _cells(request.query.get("height"), 24))
        self._tabs.add(tab)
        try:
            async for message in websocket:
                if message.type is WSMsgType.TEXT:
                    with contextlib.suppress(ValueError, ConnectionError):
                        await tab.receive(message.json())
        finally:
            await tab.stop()
            self._tabs.discard(tab)
        return websocket

    async def _close_tabs(self, _: web.Application) -> None:
        await asyncio.gather(*(tab.stop() for tab in self._tabs))


class _Tab(AppService):
    """One page's app process. Unlike its base it needs no shell, and cannot be kept waiting."""

    def __init__(self, command: Sequence[str], websocket: web.WebSocketResponse, bookmark: str) -> None:
        super().__init__(
            command[0],
            write_bytes=self._show,
            write_str=websocket.send_str,
            close=self._hang_up,
            download_manager=DownloadManager(),
        )
        self._arguments = command
        self._bookmark = bookmark
        self._websocket = websocket

    async def receive(self, message: object) -> None:
        match message:
            case ["stdin", str(keys)]:
                await self.send_bytes(keys.encode(errors="replace"))
            case ["resize", {"width": width, "height": height}]:
                await self.set_terminal_size(_cells(width, 80), _cells(height, 24))
            case ["focus"]:
                await self.focus()
            case ["blur"]:
                await self.blur()

    async def run(self) -> None:
        await super().run()
        await self._hang_up()  # also when the app crashed or never started

    async def stop(self) -> None:
        assert self._process and self._task
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_QUIT):
                await self.send_meta({"type": "quit"})
                await asyncio.wait([self._task])
                await self._process.wait()
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)  # its scan workers too
        await self._process.wait()

    async def _open_app_process(self, width: int = 80, height: int = 24) -> asyncio.subprocess.Process:
        environment = self._build_environment(width, height) | {
            "PALACE_BROWSER": "1",
            VARIABLE: self._bookmark,
        }
        pipe = asyncio.subprocess.PIPE
        self._process = await asyncio.create_subprocess_exec(
            *self._arguments, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
        )
        self._stdin = self._process.stdin
        return self._process

    async def _show(self, data: bytes) -> None:
        with contextlib.suppress(ConnectionError):  # the page has gone, and the app must be heard out to quit
            await self._websocket.send_bytes(data)

    async def _hang_up(self) -> None:
        await self._websocket.close()


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"There is no port {port}. Give --port a number up to 65535, or 0 for any free one.")
    try:
        return socket.create_server((_ADDRESS, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "cannot be used"
        raise InputError(f"Port {port} {cause}. Give --port another, or 0 for any free one.") from error


def _cells(given: object, default: int) -> int:
    return min(int(str(given)), 1000) if re.fullmatch(r"[1-9][0-9]{0,5}", str(given)) else default
