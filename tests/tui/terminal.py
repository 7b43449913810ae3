"""The real `palace` in a pseudo-terminal, whose screen is read through a terminal emulator."""

import contextlib
import os
import re
import select
import signal
import struct
import subprocess
import sys
import time

import pyte

from tests.support import PALACE
from tests.tui.driver import PATIENCE

if sys.platform != "win32":
    import fcntl
    import termios

ESC = "\x1b[27u"  # as kitty sends it. A bare one would make alt+KEY of the key that follows at once
_KITTY_MODES = re.compile(rb"\x1b\[[<>=?][0-9;]*u")  # pyte would print these


class Terminal:
    def __init__(self, repo, *arguments, size=(120, 36)):
        self._near, self._far = os.openpty()
        self._emulator = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._emulator)
        self._set_size(*size)
        self.output = b""
        environment = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [*PALACE, *arguments],
            cwd=repo.root,
            stdin=self._far,
            stdout=self._far,
            stderr=self._far,
            env=environment | {"TERM": "xterm-256color", "PALACE_DEBUG": "1"},
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._near)
        os.close(self._far)

    @property
    def lines(self):
        return self._emulator.display

    @property
    def is_raw(self):
        return not termios.tcgetattr(self._far)[3] & termios.ICANON

    def send(self, keys, *expected):
        """Type keys, and wait until these texts are all on the screen."""
        os.write(self._near, keys.encode())
        self.until(lambda: all(any(text in line for line in self.lines) for text in expected))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline and self.process.poll() is None, "\n".join(self.lines)
            self._read()

    def resize(self, columns, rows):
        """What was on the screen is lost, so that only a full repaint brings it back."""
        self._emulator.resize(rows, columns)
        self.clear()
        self._set_size(columns, rows)
        self.process.send_signal(signal.SIGWINCH)

    def clear(self):
        self._emulator.erase_in_display(2)

    def quit(self):
        os.write(self._near, b"\x11")
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            self._read()
        return self.process.poll()

    def helpers(self):
        """The ids of its child processes."""
        found, pid = [], self.process.pid
        for task in os.listdir(f"/proc/{pid}/task"):
            with contextlib.suppress(OSError), open(f"/proc/{pid}/task/{task}/children") as children:
                found += children.read().split()
        return found

    def _read(self):
        if select.select([self._near], [], [], 0.05)[0]:
            data = os.read(self._near, 1 << 16)
            self.output += data
            self._stream.feed(_KITTY_MODES.sub(b"", data))

    def _set_size(self, columns, rows):
        fcntl.ioctl(self._far, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
