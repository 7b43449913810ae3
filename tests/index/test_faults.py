"""Whatever goes wrong, the index is never silently wrong, and the next scan puts it right."""

import os
import random
import shutil
import signal
import subprocess
import sys

import pytest

from palace_core import PalaceError
from palace_core.index import reading
from palace_core.index.database import Database
from palace_core.index.workers import pool
from tests.support import KILLED, PALACE, Repo, remove_tree, write_program

MANY = {f"pkg/m{n}.py": f"def work_{n}(token):\n    return token + {n}\n" for n in range(60)}

# Scans, committing after every batch, and kills itself at the Nth statement of the given kind.
KILLED_SCAN = """
import os, sys, apsw
from palace_core import Palace
from palace_core.index import scan
scan._COMMIT_SECONDS = -1  # the clock of Windows may not have moved since the last batch
word, left = sys.argv[1], int(sys.argv[2])
def trace(cursor, sql, values):
    global left
    left -= word in sql and bool(cursor.connection.filename)
    if left == 0:
        os.kill(os.getpid(), 9)
    return True
apsw.connection_hooks.append(lambda connection: setattr(connection, "exec_trace", trace))
Palace.open(".").scan()
"""
FIRST_SCAN_KILLS = [
    ("journal_mode", 1),
    ("CREATE TABLE chunks", 1),
    ("user_version =", 1),
    ("REPLACE INTO meta", 2),
    ("COMMIT", 2),
    ("INTO chunks_fts (rowid", 1),
    ("INTO symbols", 30),
    ("INTO files_fts (rowid", 59),
    ("COMMIT", 4),
    ("COMMIT", 6),
]

BRITTLE_WORKER = """
import os, time
from palace_core.syntax import definitions as symbols
from palace_core.index.workers import worker
real = symbols.extract
def extract(language, text):
    if "crash" in text:
        os.abort()
    while "hang" in text:
        time.sleep(1)
    return real(language, text)
symbols.extract = extract
main = worker.main
"""


def answers(repo):
    palace = repo.open()
    return palace.scan().hash, palace.search("work token", limit=99), palace.rooms()


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    with Repo(tmp_path_factory.mktemp("clean"), git=False).write(MANY) as repo:
        return answers(repo)


def kill_scan(repo, word, count):
    done = subprocess.run([sys.executable, "-P", "-c", KILLED_SCAN, word, str(count)], cwd=repo.root)
    assert done.returncode == KILLED


@pytest.mark.parametrize(("word", "count"), FIRST_SCAN_KILLS)
def test_a_killed_scan_is_never_called_complete_and_a_rerun_equals_a_clean_one(repo, clean, word, count):
    kill_scan(repo.write(MANY), word, count)
    palace = repo.open()
    assert not palace.verify().fresh
    assert not palace.search("work", refresh=False).index.complete
    assert all(palace.file(file.path).symbols for file in palace.files(refresh=False))
    assert answers(repo) == clean


@pytest.mark.parametrize("word", ["DELETE FROM chunks_fts", "INTO changes", "INTO profiles", "COMMIT"])
def test_a_killed_update_leaves_the_old_state_which_verify_calls_stale(repo, clean, word):
    palace = repo.write(MANY | {"pkg/m1.py": "before = 1\n"}).open()
    palace.scan()
    kill_scan(repo.write(MANY), word, 1)
    assert palace.search("before", refresh=False).hits[0].path == "pkg/m1.py"
    assert [change.path for change in palace.verify().changes] == ["pkg/m1.py"]
    assert answers(repo) == clean


@pytest.mark.parametrize("damage", ["empty", "truncated", "noise", "middle", "other version", "deleted"])
def test_a_damaged_index_is_rebuilt(repo, clean, damage):
    repo.write(MANY).run("scan")
    file = Database(repo.root).path()
    data, noise = file.read_bytes(), random.Random(1).randbytes
    file.write_bytes(
        {
            "truncated": data[: len(data) // 2],
            "noise": noise(len(data)),
            "middle": data[:40_000] + noise(len(data) - 40_000),
            "other version": data[:60] + b"\0\0\0\7" + data[64:],
        }.get(damage, b"")
    )
    if damage == "deleted":
        file.unlink()
    assert repo.run("verify").returncode == 1
    assert repo.open().search("work token", limit=99) == clean[1]


def test_a_parser_that_crashes_or_hangs_costs_only_that_file_its_symbols(repo, tmp_path, monkeypatch):
    (tmp_path / "brittle.py").write_text(BRITTLE_WORKER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(pool, "WORKER", "brittle")
    monkeypatch.setattr(pool, "DEADLINE", 2.0)
    palace = repo.write(MANY | {"pkg/m1.py": "def crash(): ...\n", "pkg/m2.py": "def hang(): ...\n"}).open()
    assert [file.path for file in palace.files() if not file.symbols] == ["pkg/m1.py", "pkg/m2.py"]
    assert palace.search("hang").hits[0].path == "pkg/m2.py"
    assert "parser failed" in palace.why("pkg/m1.py").reason

    palace.close()
    palace = repo.write({"pkg/m2.py": None}).open()
    assert palace.scan().unparsed == ("pkg/m1.py",)
    assert repo.run("scan").returncode == 0  # with the real parser
    assert [symbol.name for symbol in palace.file("pkg/m1.py").symbols] == ["crash"]


def test_a_parser_process_that_cannot_start_is_an_error_not_an_empty_index(shop, monkeypatch):
    monkeypatch.setattr(pool, "WORKER", "no_such_module")
    with pytest.raises(PalaceError, match="does not start"):
        shop.open().scan()
    assert not shop.open().verify().fresh


def test_files_that_change_or_vanish_during_a_scan_are_put_right_by_the_next(repo, clean):
    def meddle(step):
        if step.done == 0:
            repo.write({"pkg/extra.py": None})
        if step.done == step.total:
            repo.write(MANY)

    palace = repo.write(MANY | {"pkg/m5.py": "before = 1\n", "pkg/extra.py": "x = 1\n"}).open()
    palace.scan(progress=meddle)
    assert not palace.verify().fresh
    assert answers(repo) == clean


def test_a_file_written_while_it_is_read_gets_no_trusted_stamp(repo, monkeypatch):
    repo.write({"a.py": "one\n"})
    real = os.open
    monkeypatch.setattr(reading.time, "time_ns", lambda: 2**62)
    assert reading.read(str(repo.root), "a.py").stamp is not None
    monkeypatch.setattr(os, "open", lambda *args: (repo.write({"a.py": "longer\n"}), real(*args))[1])
    assert reading.read(str(repo.root), "a.py").stamp is None


@pytest.mark.needs("rlimit")
def test_a_full_disk_is_one_clear_error_and_the_next_scan_works(repo, clean):
    import resource

    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = repo.write(MANY).run("scan", preexec_fn=little_room)
    assert done.returncode == 2
    assert "space" in done.stderr
    assert done.stderr.count("\n") == 1
    assert answers(repo) == clean


def without_privileges(repo, *args):
    """Run a command that file permissions apply to, even when the tests run as root."""
    prefix = []
    if os.geteuid() == 0:
        prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
        if not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode:
            pytest.skip("root cannot give up its privileges here")
    return subprocess.run([*prefix, *PALACE, *args], cwd=repo.root, capture_output=True, text=True)


@pytest.mark.needs("permissions")
def test_a_read_only_checkout_is_indexed_in_the_users_folder(shop, home):
    shop.root.chmod(0o555)
    done = without_privileges(shop, "ask", "refresh", "token")
    shop.root.chmod(0o755)
    assert "auth/tokens.py" in done.stdout
    assert not (shop.root / ".palace").exists()
    assert list(home.glob(".palace/workspaces/project-*/index/*/palace.db"))


@pytest.mark.needs("permissions")
def test_an_unreadable_file_is_skipped_with_the_reason_until_it_is_readable(shop):
    (shop.root / "auth/login.py").chmod(0)
    assert "unreadable: Permission denied" in without_privileges(shop, "why", "auth/login.py").stdout
    (shop.root / "auth/login.py").chmod(0o644)
    assert shop.open().why("auth/login.py").indexed


@pytest.mark.parametrize("git", [None, "raise SystemExit('fatal: detected dubious ownership')"])
def test_git_missing_or_refusing_gives_the_same_index(shop, tmp_path, monkeypatch, git):
    shop.write({".gitignore": "*.log\n", "x.log": "ignored"})
    expected = shop.open().scan().hash
    if git:
        write_program(tmp_path / "git", git)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert shop.open().scan(full=True).hash == expected
    with pytest.raises(PalaceError, match="git"):
        shop.open().verify(diff="HEAD")


def test_a_moved_checkout_keeps_its_index_and_the_old_handle_says_what_happened(shop, tmp_path):
    old = shop.open()
    old.scan()
    shop.root.rename(tmp_path / "moved")
    with pytest.raises(PalaceError, match="moved or deleted"):
        old.search("token")
    assert not shop.root.exists()
    with Repo(tmp_path / "moved", git=False) as moved:
        assert moved.open().verify().fresh


def test_several_first_scans_at_once_do_the_work_once(repo):
    repo.write(MANY)
    scans = [
        subprocess.Popen([*PALACE, "scan"], cwd=repo.root, stdout=subprocess.PIPE, text=True)
        for _ in range(3)
    ]
    assert sorted("60 added" in scan.communicate()[0] for scan in scans) == [False, False, True]
    assert [scan.returncode for scan in scans] == [0, 0, 0]


def test_after_ctrl_c_a_parsers_unread_answer_is_not_taken_for_the_next(repo, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    palace = repo.write({"old.py": "old = 1\n"}).open()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pool.pickle, "load", interrupted)
        palace.scan()
    repo.write({"old.py": None, "new.py": "new = 1\n"})
    assert [file.path for file in palace.files()] == ["new.py"]


@pytest.mark.needs("deleting open files")
def test_an_index_deleted_during_its_first_scan_is_built_again(repo):
    deletions = [repo.root / ".palace"]
    palace = repo.write(MANY).open(progress=lambda _: deletions and remove_tree(deletions.pop()))
    assert palace.search("work_7").hits[0].path == "pkg/m7.py"
