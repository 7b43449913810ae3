"""Real repositories for tests to work in."""

import json
import os
import re
import shutil
import stat
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import ClassVar

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and "WINEPREFIX" in os.environ
PALACE = [sys.executable, "-P", "-m", "palace_tui"]
if WINE:
    PALACE[2:] = [str(Path(__file__).parent / "windows/patient_palace.py")]
KILLED = 9 if WINDOWS else -9  # the exit code after `os.kill(pid, 9)`


class Repo:
    SHOP: ClassVar = {
        "README.md": "# Shop\n\nA small shop that sells things.\n",
        "auth/__init__.py": '"""Logging in, and the tokens that prove it."""\n',
        "auth/tokens.py": (
            '"""Session tokens."""\n\nimport hashlib\n\n\n'
            "class TokenStore:\n"
            '    """Keeps the tokens of users who are logged in."""\n\n'
            "    def refresh_token(self, session):\n"
            "        if session.revoked:\n"
            '            raise PermissionError(f"Session {session.id} was revoked by its owner")\n'
            "        with self.lock:\n"
            "            session.token = make_token(session.user)\n"
            "        return session.token\n\n\n"
            "def make_token(user):\n"
            "    return hashlib.sha256(user.encode()).hexdigest()\n"
        ),
        "auth/login.py": (
            "from auth.tokens import make_token\n\n\n"
            "def log_in(user, password):\n"
            "    if not password:\n"
            '        raise ValueError("empty password")\n'
            "    return make_token(user)\n"
        ),
        "billing/__init__.py": '"""Card charges and refunds."""\n',
        "billing/charge.py": "def charge_card(card, cents):\n    return {'card': card, 'cents': cents}\n",
        "billing/refund.py": "def refund_charge(charge):\n    return {**charge, 'cents': -charge['cents']}\n",
        "docs/deploying.md": "# Deploying to production\n\nCopy the files, then restart the service.\n",
        "tests/test_login.py": (
            "from auth.login import log_in\n\n\n"
            "def test_login_gives_a_token():\n"
            "    assert log_in('user', 'password')\n"
        ),
    }

    def __init__(self, root: Path, *, git=True):
        self.root = root
        self._opened = []
        root.mkdir(parents=True, exist_ok=True)
        if git:
            self.git("init", "-q")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for palace in self._opened:
            palace.close()

    def write(self, files):
        """Write text as UTF-8, bytes as they are, and a dict as JSON; None deletes."""
        for name, content in files.items():
            if WINDOWS and re.search(r'[\0-\x1f"*:<>?|\ud800-\udfff]', str(name)):
                pytest.skip("Windows forbids this file name")
            if sys.platform == "darwin" and re.search(r"[\ud800-\udfff]", str(name)):
                pytest.skip("macOS forbids a file name that is not UTF-8")
            path = self.root / name
            if content is None:
                wait_until_idle()
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content, indent=2) if isinstance(content, dict) else content
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        return self.write({name: self.read(name).replace(old, new)})

    def git(self, *args):
        if WINE and "submodule" in args:
            pytest.skip("`git submodule` is a shell script, and git's shell does not run in Wine 8")
        wait_until_idle()
        return subprocess.run(
            ["git", *args], cwd=self.root, check=True, capture_output=True, encoding="utf-8"
        ).stdout

    def commit(self, message="change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self

    def open(self, **options):
        """A `Palace` on this repository, closed when the test ends."""
        from palace_core import Palace

        self._opened.append(Palace.open(self.root, **options))
        return self._opened[-1]

    def run(self, *args, **options):
        """Run the real `palace` command here."""
        options.setdefault("cwd", self.root)
        options.setdefault("timeout", 120)
        options.setdefault("encoding", "utf-8")
        return subprocess.run([*PALACE, *args], capture_output=True, **options)

    def json(self, *args):
        done = self.run(*args, "--json")
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)


def wait_until_idle():
    """On Windows, wait until this process has closed its databases, so that they can be deleted."""
    for thread in threading.enumerate():
        if thread.name == "palace-idle" and thread.is_alive():
            thread.join(5)


def remove_tree(folder):
    """`shutil.rmtree`, also on Windows, where git's read-only files and open databases resist it."""
    wait_until_idle()
    for file in Path(folder).rglob("objects/*/*") if WINDOWS else ():
        file.chmod(stat.S_IWRITE)
    shutil.rmtree(folder)


def write_program(path, source):
    """Make a Python script into a program that this system can start, and return the program's path."""
    script = path.with_suffix(".script")
    script.write_text(source, encoding="utf-8")
    if WINDOWS:
        path = path.with_suffix(".cmd")
        path.write_text(f'@"{sys.executable}" -S "{script}" %*\n', encoding="oem")
    else:
        path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{script}" "$@"\n', encoding="utf-8")
        path.chmod(0o755)
    return path


def settle():
    """Wait until files written so far are old enough for their timestamps to be trusted."""
    time.sleep(0.06)
