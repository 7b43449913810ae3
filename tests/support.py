"""Real repositories for tests to work in."""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import ClassVar

PALACE = [sys.executable, "-P", "-m", "palace_tui"]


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
            path = self.root / name
            if content is None:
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
        return subprocess.run(
            ["git", *args], cwd=self.root, check=True, capture_output=True, text=True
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


def settle():
    """Wait until files written so far are old enough for their timestamps to be trusted."""
    time.sleep(0.06)
