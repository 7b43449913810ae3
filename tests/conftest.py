import ctypes
import os
import sys
import threading

import pytest
from hypothesis import HealthCheck, settings

from palace_core.index.workers import pool, worker
from tests.support import WINDOWS, Repo, wait_until_idle

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

os.environ["PALACE_MODEL"] = "off"  # here too, for the fixtures that outlive one test

# The folders whose tests run parsers in their own process.
WITHOUT_WORKERS = (
    "agents",
    "compatibility",
    "context",
    "frameworks",
    "history",
    "memory",
    "present",
    "review",
    "search",
    "workspace",
)

# What a test may need, and which systems lack it. Mark a test with `@pytest.mark.needs("fork")`.
WINDOWS_LACKS = {
    "fork": "Windows has no fork",
    "signals": "Windows has no POSIX signals",
    "pty": "Windows has no pseudo-terminals",
    "permissions": "Windows has no permission bits",
    "rlimit": "Windows has no limits on resources",
    "fifo": "Windows has no named pipes among its files",
    "sh": "Windows cannot start a shell script as a program",
    "ctime": "Windows does not give the time of a file's last change of status",
    "deleting open files": "Windows cannot delete a file that is open",
    "any file name": "Windows forbids this file name",
}


def pytest_configure(config):
    if WINDOWS:
        # Wine starts its desktop from the first process that needs one. If that were a test's command, the
        # desktop would hold the command's output open, and the test would wait for ever.
        ctypes.windll.user32.GetDesktopWindow()
    config.addinivalue_line(
        "markers", f"needs(feature): skip where one is missing: {', '.join(WINDOWS_LACKS)}"
    )


def pytest_make_parametrize_id(val):
    """Cut a long id: pytest puts it in an environment variable, whose length Windows limits."""
    return ascii(val[:60]) if isinstance(val, str | bytes) and len(val) > 2000 else None


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        for reason in [WINDOWS_LACKS[feature] for feature in mark.args]:
            if sys.platform == "win32":
                pytest.skip(reason)


@pytest.fixture(autouse=True)
def files_on_windows(monkeypatch):
    """Skip a test that cannot make its symlink, and rename a folder only once its databases are closed."""
    make, rename = os.symlink, os.rename

    def symlink(target, link, *arguments, **options):
        try:
            make(target, link, *arguments, **options)
        except OSError as error:
            if getattr(error, "winerror", None) != 1314:
                raise
        if not os.path.islink(link) and not os.fspath(link).endswith("current"):  # pytest's own links
            pytest.skip("symlinks cannot be made here: Wine 8 lacks them, and Windows asks for a privilege")

    if sys.platform == "win32":
        monkeypatch.setattr(os, "symlink", symlink)
        monkeypatch.setattr(os, "rename", lambda *names: wait_until_idle() or rename(*names))


@pytest.fixture(autouse=True, scope="module")
def parsers_in_process(request):
    """Starting a parser's process is most of what a test would cost. The index's tests cover it."""
    lock = threading.Lock()

    def attempt(_, task, calls, _deadline):
        with lock:
            return [worker._task(task)(*arguments) for arguments in calls]

    with pytest.MonkeyPatch.context() as patch:
        if request.path.parent.name in WITHOUT_WORKERS:
            patch.setattr(pool._Worker, "_attempt", attempt)
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A home folder of its own for every test, and no settings from the person running them."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("GIT_", "PALACE_", "CLAUDE_", "XDG_")):
            monkeypatch.delenv(name)
    for name in ("NO_COLOR", "FORCE_COLOR", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PALACE_MODEL", "off")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("APPDATA", str(folder / "AppData/Roaming"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (folder / ".gitconfig").write_text(
        "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
        "[maintenance]\nauto = false\n"  # or every commit starts a second git
    )
    return folder


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    with Repo(tmp_path / "project") as made:
        yield made


@pytest.fixture
def shop(repo):
    """A small committed project with two packages, tests and docs."""
    return repo.write(Repo.SHOP).commit()
