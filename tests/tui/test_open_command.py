"""The real command, in a pseudo-terminal."""

import contextlib
import os
import re
import select
import subprocess
import sys
import time

import pytest

from tests.support import PALACE
from tests.tui.driver import PATIENCE

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@contextlib.contextmanager
def opened(repo, *arguments):
    """Gives the process, and a function that types keys and reads until some texts are shown in order."""
    near, far = os.openpty()
    environment = os.environ | {
        "TERM": "xterm-256color",
        "COLUMNS": "120",
        "LINES": "36",
        "PALACE_DEBUG": "1",
    }
    process = subprocess.Popen(
        [*PALACE, *arguments], cwd=repo.root, stdin=far, stdout=far, stderr=far, env=environment
    )

    def send(keys, *expected):
        os.write(near, keys.encode())
        output, deadline = b"", time.monotonic() + PATIENCE
        while not re.search(b".*".join(re.escape(text.encode()) for text in expected), output, re.DOTALL):
            assert time.monotonic() < deadline, output[-2000:]
            if select.select([near], [], [], 0.1)[0]:
                output += os.read(near, 1 << 16)

    try:
        yield process, send
    finally:
        process.kill()
        process.wait()
        os.close(near)
        os.close(far)


def helpers_of(process):
    found = []
    for task in os.listdir(f"/proc/{process.pid}/task"):
        with contextlib.suppress(OSError), open(f"/proc/{process.pid}/task/{task}/children") as children:
            found += children.read().split()
    return found


def test_without_a_terminal_it_prints_help_and_loads_no_interface(repo):
    done = repo.run("open", "anything", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    assert "Open the workbench" in done.stdout
    assert "textual" not in done.stderr


@needs_linux
def test_the_editor_borrows_the_terminal_and_gives_it_back(shop, editor):
    with opened(shop, "open", "revoked") as (process, send):
        send("", "PermissionError")
        # Back on the alternate screen, and then in raw mode: until then the terminal keeps ctrl+q for itself.
        send("\x0f", "\x1b[?1049h", "\x1b[?1004h")
        assert editor()[1] == str(shop.root / "auth/tokens.py")
        send("\x11", "\x1b[?1049l")
        assert process.wait(PATIENCE) == 0


@needs_linux
def test_quitting_in_mid_scan_leaves_no_process_behind(repo):
    code = "".join(f"def step_{count}(value):\n    return value + {count}\n" for count in range(3000))
    repo.write({f"part{count}.py": f"{code}# {count}\n" for count in range(300)})
    with opened(repo) as (process, send):
        send("", "scanning")
        helpers = helpers_of(process)
        send("\x11", "\x1b[?1049l")
        assert process.wait(PATIENCE) == 0
    assert helpers
    assert [pid for pid in helpers if os.path.exists(f"/proc/{pid}")] == []
    assert not repo.open().status().complete
