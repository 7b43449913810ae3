"""What differs on Windows and macOS. Every test here runs on every system."""

import json
import os
import shutil
import stat
import sys
import threading
import unicodedata
from pathlib import PureWindowsPath

import psutil
import pytest

from palace_core import InputError, files, paths
from palace_core.agents.hook.answers import answer
from palace_core.agents.hook.events import parse
from palace_core.index import idle
from palace_core.programs import command_line, find_program
from tests.support import wait_until_idle

PRICES = "Caf\u00e9/Prices.py"
DECOMPOSED = unicodedata.normalize("NFD", PRICES)


@pytest.fixture
def cafe(shop):
    return shop.write({PRICES: "def price():\n    return 3\n"}).commit()


def test_no_program_is_taken_from_the_repository(shop, monkeypatch):
    """Neither `git` here can do git's work, so a command that ran one would fail."""
    shop.write(
        {"git": "#!/bin/sh\nexit 9\n", "git.exe": "MZ", "palace": "#!/bin/sh\n", "palace.bat": "@echo"}
    )
    for name in ("git", "palace"):
        (shop.root / name).chmod(0o755)
    monkeypatch.chdir(shop.root)
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", os.path.dirname(find_program("git"))]))
    assert find_program("palace") is None and find_program("./palace") is None
    assert shop.edit("auth/tokens.py", "sha256", "sha512").open().review("HEAD").symbols


def test_a_file_name_never_becomes_a_command_of_a_batch_file():
    assert command_line(["/bin/code", "a&b%c%"]) == ["/bin/code", "a&b%c%"]
    assert command_line(["C:/code.CMD", "R&D.py"]) == '"C:/code.CMD" "R&D.py"'
    with pytest.raises(InputError, match="cannot be passed safely"):
        command_line(["C:/code.cmd", "%PATH%.py"])


@pytest.mark.parametrize(
    "given",
    [
        *("/c:/src/a b", "/c/src/a b", "/cygdrive/c/src/a b", "/mnt/c/src/a b"),
        *("\\\\?\\C:\\src\\a b", "file:///c%3A/src/a%20b"),
    ],
)
def test_every_notation_for_a_drive(given):
    assert paths.native_path(given, "win32") == "C:\\src\\a b"


@pytest.mark.parametrize("given", ["/api/pets/7", "GET /c/x", "src/a.py", "C:\\src", "//host/share/a", "/"])
def test_what_names_no_drive_is_left_alone(given):
    assert paths.native_path(given, "win32") == given


def test_sqlite_is_given_a_share_without_a_host():
    assert paths.sqlite_uri(PureWindowsPath(r"\\host\home\a b.db")) == "file:////host/home/a%20b.db"


def test_a_junction_counts_as_a_link(monkeypatch):
    class Junction:
        st_mode, st_reparse_tag = stat.S_IFDIR, 0xA0000003

    monkeypatch.setattr(os, "lstat", lambda _: Junction)
    assert paths.is_link("anything")


@pytest.mark.parametrize("scanned", [False, True])
def test_any_spelling_of_a_path_gives_that_of_the_index(cafe, scanned):
    palace = cafe.open()
    if scanned:
        palace.scan()
    whole = cafe.root / PRICES
    for given in (
        PRICES.upper(),
        DECOMPOSED.lower(),
        PRICES.replace("/", "\\"),
        str(whole).upper(),
        whole.as_uri(),
    ):
        assert palace.relative_path(given) == PRICES, given
    assert palace.relative_path("AUTH/New.py") == "auth/New.py"


def test_every_command_takes_another_spelling(cafe):
    palace, given = cafe.open(), DECOMPOSED.upper().replace("/", "\\")
    learning = palace.learnings.share(palace.learn("Includes tax", anchors=[f"{given}::price"]).id)
    assert [anchor.path for anchor in learning.anchors] == [PRICES]
    [shared] = (cafe.root / ".palace/learnings").iterdir()
    assert PRICES in shared.read_text(encoding="utf-8")
    assert palace.symbol(given).path == palace.why(given).path == palace.file(given).path == PRICES
    assert [hit.path for hit in palace.search("price", path=given).hits] == [PRICES]
    assert cafe.run("why", "PRICES.PY", cwd=cafe.root / "Caf\u00e9").stdout.startswith(PRICES)
    read = {"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": given}}
    assert "Includes tax" in answer(parse(json.dumps({**read, "cwd": str(cafe.root)}).encode()), None)


def test_a_name_is_not_taken_for_a_folder_in_another_case(shop):
    palace = shop.write({"model.py": "class Billing:\n    def total(self):\n        return 1\n"}).open()
    for name, symbol in (("Billing", "Billing"), ("Billing::total", "Billing.total")):
        assert palace.learn(f"About {name}", anchors=[name]).anchors[0].symbol == symbol
        assert palace.symbol(name).definitions[0].symbol.qualified == symbol


def test_git_decides_the_spelling_where_the_disk_has_another(shop):
    shop.git("config", "core.ignoreCase", "true")
    (shop.root / "auth").rename(shop.root / "Auth")
    palace = shop.open()
    palace.scan()
    [indexed] = [file.path for file in palace.files() if file.path.endswith("/login.py")] or ["Auth/login.py"]
    assert palace.relative_path("AUTH/LOGIN.PY") == indexed


@pytest.mark.parametrize("place", ["", "::price", ":1-2"])
def test_a_learning_that_was_shared_with_another_spelling_is_fresh(cafe, place):
    cafe.write({"copy.py": cafe.read(PRICES)})  # so that it cannot just be followed as moved code
    with cafe.open() as palace:
        palace.learnings.share(palace.learn("Includes tax", anchors=[PRICES + place]).id)
    [shared] = (cafe.root / ".palace/learnings").iterdir()
    text = shared.read_text(encoding="utf-8").replace(PRICES, DECOMPOSED.lower()).replace("\n", "\r\n")
    with type(cafe)(cafe.root.parent / "teammate") as teammate:
        teammate.write({name: cafe.read(name).replace("\n", "\r\n") for name in (PRICES, "copy.py")})
        palace = teammate.write({f".palace/learnings/{shared.name}": text}).open()
        palace.scan()
        [learning] = palace.learnings.about(PRICES)
        assert (learning.verdict, learning.anchors[0].path) == ("fresh", PRICES)


def test_no_spelling_gets_past_a_guardrail(shop):
    config = {"guardrails": {"doNotTouchGlobs": ["Caf\u00e9/**", "vault/**"]}}
    palace = shop.write(
        {".palace/palace.jsonc": config, DECOMPOSED: "pin = 1\n", "vault/a.py": "pin = 2\n"}
    ).open()
    assert not palace.search("pin").hits
    for given in (PRICES, "VAULT/a.py", "vault./a.py"):
        with pytest.raises(InputError):
            palace.file(given)


def test_a_pipe_gets_forward_slashes_and_plain_line_ends(shop):
    done = shop.run("impact", "log_in", "--format", "paths", encoding=None)
    assert done.stdout.endswith(b"tests/test_login.py\n") and b"\r" not in done.stdout


def test_a_file_that_another_program_has_open_is_replaced_once_it_lets_go(tmp_path, monkeypatch):
    pack, replace = tmp_path / "pack.json", os.replace
    pack.write_text("old")

    def as_on_windows(*names):
        if not reader.closed:
            error = PermissionError()
            error.winerror = 5
            raise error
        replace(*names)

    if sys.platform != "win32":
        monkeypatch.setattr(os, "replace", as_on_windows)
    with open(pack) as reader:
        threading.Timer(0.1, reader.close).start()
        files.write_atomic(pack, b"new")
    assert pack.read_text() == "new"


def test_idle_databases_are_closed_and_changes_are_still_noticed(shop, monkeypatch):
    monkeypatch.setattr(idle, "ENABLED", True)
    palace = shop.open(max_wait=60)
    palace.learnings.share(palace.learn("Unsalted", anchors=["make_token"]).id)
    assert palace.symbol("make_token").learnings

    wait_until_idle()
    if sys.platform != "win32":  # there, the deletion below proves it
        assert not [file for file in psutil.Process().open_files() if str(shop.root) in file.path]
    before = palace.sessions.token()
    wait_until_idle()
    assert palace.sessions.token() == before
    shop.open().sessions.start()
    wait_until_idle()
    assert palace.sessions.token() != before
    wait_until_idle()
    shutil.rmtree(shop.root / ".palace/index")
    assert palace.search("make_token").hits


@pytest.mark.parametrize("variable", ["ICASE_PATHSPECS", "LITERAL_PATHSPECS", "NOGLOB_PATHSPECS", "TRACE"])
def test_the_users_variables_for_git_change_no_answer(shop, monkeypatch, variable):
    shop.edit("auth/tokens.py", "sha256", "sha512")
    monkeypatch.setenv(f"GIT_{variable}", "1")
    assert [file.path for file in shop.open().review("HEAD").symbols] == ["auth/tokens.py"]


def test_a_warning_from_git_is_no_failure(repo):
    repo.write({"a.py": "def f():\n    pass\n", "README.md": "See `src/b.py`.\n"})
    repo.git("config", "core.fsyncObjectFiles", "true")
    palace = repo.open()
    palace.learn("Does nothing", anchors=["f"])
    assert palace.history("f") == () and "no commits yet" in palace.verify_docs().notes[0]
