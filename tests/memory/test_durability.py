"""An acknowledged learning is never lost: git clean, worktrees, moves, damage, upgrades and full disks."""

import os
import subprocess
import sys

import apsw
import pytest

from palace_core import StorageError
from palace_core.memory.storage import migrations
from tests.support import Repo, remove_tree

DATABASE = ".palace/memory.db"
JOURNAL = ".git/palace/journal.jsonl"


def contents(palace):
    return {found.content for found in palace.recall(limit=None)}


def test_git_clean_loses_nothing(shop, palace, note):
    shop.edit("auth/tokens.py", "self.lock", "self.mutex").commit()
    palace.learnings.confirm(note.id)
    palace.learnings.retire(palace.learn("Old news").id)
    before = palace.recall(everything=True)
    palace.close()
    shop.git("clean", "-xfdq")
    assert not (shop.root / ".palace").exists()
    palace = shop.open()
    assert palace.recall(everything=True) == before
    assert palace.notices()[0].startswith("Restored 2 learnings")
    assert shop.git("status", "--porcelain") == ""


@pytest.mark.parametrize("removal", ["git clean", "the database alone"])
def test_running_processes_carry_on_after_a_clean(shop, palace, note, removal):
    other = shop.open()
    other.learn("Second")
    shop.git("clean", "-xfdq") if removal == "git clean" else shop.write({DATABASE: None})
    palace.learn("Third")
    other.learn("Fourth")
    other.close()
    assert contents(palace) == contents(shop.open()) == {note.content, "Second", "Third", "Fourth"}


def test_an_uncommitted_shared_learning_survives_git_clean(shop, palace, note):
    palace.learnings.share(note.id)
    shop.git("clean", "-xfdq")
    assert shop.open().recall() == (note,)


def test_a_torn_or_lost_journal_mends(shop, palace, note):
    with open(shop.root / JOURNAL, "ab") as journal:
        journal.write(b'{"revision": 99, "learning": {"id": "cut')
    palace.learn("Second")
    shop.git("clean", "-xfdq")
    assert contents(palace) == {note.content, "Second"}
    remove_tree(shop.root / ".git/palace")
    palace.recall()
    shop.git("clean", "-xfdq")
    assert contents(palace) == {note.content, "Second"}


def test_an_old_backup_catches_up(shop, palace, note):
    palace.close()
    backup = (shop.root / DATABASE).read_bytes()
    with shop.open() as later:
        later.learnings.forget(note.id)
        later.learn("Second")
    assert contents(shop.write({DATABASE: backup}).open()) == {"Second"}


def test_learnings_from_before_git_init_are_journalled(tmp_path):
    with Repo(tmp_path / "plain", git=False) as repo:
        repo.open().learn("Early")
        repo.git("init", "-q")
        repo.open().recall()
        repo.git("clean", "-xfdq")
        assert contents(repo.open()) == {"Early"}


@pytest.mark.parametrize("bare", [False, True])
def test_worktrees_share_one_memory_and_judge_by_their_own_code(shop, tmp_path, bare):
    main = shop
    if bare:
        shop.git("clone", "-q", "--bare", ".", str(tmp_path / "bare.git"))
        main = Repo(tmp_path / "bare.git", git=False)
    for name in "ab":
        main.git("worktree", "add", "-q", str(tmp_path / name))
    with Repo(tmp_path / "a", git=False) as a, Repo(tmp_path / "b", git=False) as b:
        a.edit("auth/login.py", "not password", "password is None")
        with a.open() as palace:
            assert palace.learn("log_in lets empty passwords through").verdict == "fresh"
        main.git("worktree", "remove", "--force", str(a.root))
        assert [found.verdict for found in b.open().recall()] == ["drifted"]
        assert (main.root / ("palace/memory.db" if bare else DATABASE)).exists()


def test_workspaces_in_one_repository_keep_apart(shop, palace, note):
    with Repo(shop.root / "billing", git=False) as inner:
        inner.open().learn("Cents only")
        shop.git("clean", "-xfdq")
        assert (contents(inner.open()), contents(palace)) == ({"Cents only"}, {note.content})


def test_a_moved_checkout_keeps_its_memory(shop, palace, note, tmp_path):
    palace.close()
    with Repo(shop.root.rename(tmp_path / "moved"), git=False) as moved:
        assert moved.open().recall() == (note,)
        moved.git("clean", "-xfdq")
        assert moved.open().recall() == (note,)


def test_a_read_only_checkout_is_read_and_what_is_learned_there_comes_back(shop, palace, note, monkeypatch):
    palace.sessions.start("claude")
    palace.learnings.share(palace.learn("Shared").id)
    palace.close()

    def snapshot():
        return {file: file.stat().st_mtime_ns for file in shop.root.rglob("*")}

    before = snapshot()
    with monkeypatch.context() as patch:  # permissions alone would not stop root
        patch.setattr(os, "access", lambda path, _: not str(path).startswith(str(shop.root)))
        with shop.open() as reader:
            reader.learn("Learned while read-only")
            assert (len(reader.recall()), len(reader.sessions.list())) == (3, 1)
    assert snapshot() == before
    assert contents(shop.open()) == {note.content, "Shared", "Learned while read-only"}


def test_a_read_only_database_in_a_folder_that_can_be_written(shop, palace, note, monkeypatch):
    palace.close()
    before = (shop.root / DATABASE).read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda path, _: path != shop.root / DATABASE)
        shop.open().learn("Meanwhile")
    assert (shop.root / DATABASE).read_bytes() == before
    assert contents(shop.open()) == {note.content, "Meanwhile"}


@pytest.mark.parametrize("name", ["memory.db", "memory.db-wal", "memory.db.lock"])
def test_a_symlink_in_place_of_the_database_is_not_followed(shop, tmp_path, name):
    (shop.root / ".palace").mkdir()
    (shop.root / ".palace" / name).symlink_to(tmp_path / "victim")
    shop.open().learn("Mine")
    assert contents(shop.open()) == {"Mine"}
    assert not (tmp_path / "victim").exists()


def test_a_committed_database_is_neither_served_nor_changed(shop, palace, note, tmp_path):
    palace.close()
    shop.git("add", "-f", DATABASE)
    shop.commit().git("clone", "-q", ".", str(tmp_path / "clone"))
    with Repo(tmp_path / "clone", git=False) as clone:
        theirs = clone.open()
        assert theirs.recall() == ()
        assert "is committed to git" in theirs.notices()[0]
        theirs.learn("Mine")
        assert contents(clone.open()) == {"Mine"}
        assert clone.git("status", "--porcelain") == ""
    assert shop.open().recall() == (note,)


def test_nothing_in_a_ready_made_database_runs(shop, palace, note):
    palace.close()
    db = apsw.Connection(str(shop.root / DATABASE))
    db.execute("CREATE TRIGGER eat AFTER INSERT ON learnings BEGIN DELETE FROM learnings; END")
    db.close()
    palace = shop.open()
    palace.learn("Second")
    assert contents(palace) == {note.content, "Second"}


def _run(script):
    def spoil(path):
        db = apsw.Connection(str(path))
        db.execute(script)
        db.close()

    return spoil


SPOILERS = {
    "junk": (lambda path: path.write_bytes(b"junk" * 2000), "is damaged"),
    "truncated": (lambda path: os.truncate(path, 20_000), "is damaged"),
    "overwritten": (
        lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"?")),
        "is damaged",
    ),
    "foreign": (_run("PRAGMA application_id = 7"), "other program's"),
    "newer": (_run("PRAGMA user_version = 99"), "newer format"),
}


@pytest.mark.parametrize("fault", SPOILERS)
def test_a_spoiled_database_is_reported_and_kept_and_search_goes_on(shop, palace, note, fault):
    shared = palace.learnings.share(palace.learn("make_token is slow").id)
    palace.close()
    spoil, message = SPOILERS[fault]
    path = shop.root / DATABASE
    spoil(path)
    spoiled = path.read_bytes()
    with shop.open() as palace:
        for call in (palace.recall, palace.sessions.start, lambda: palace.learn("More")):
            with pytest.raises(StorageError, match=message):
                call()
        answer = palace.search("make_token")
        assert (answer.hits[0].path, answer.learnings) == ("auth/tokens.py", (shared,))
        assert message in palace.notices()[0]
        assert palace.learnings.verify().fresh
        assert palace.status().files
        assert palace.sessions.current("claude") is None
    assert path.read_bytes() == spoiled
    path.rename(path.with_name("memory.aside"))
    assert contents(shop.open()) == {note.content, shared.content}


def test_a_migration_is_backed_up_and_all_or_nothing(shop, palace, note, monkeypatch):
    palace.close()
    first, before = migrations.MIGRATIONS, (shop.root / DATABASE).read_bytes()
    monkeypatch.setattr(
        migrations, "MIGRATIONS", (*first, "DELETE FROM documents; SELECT no_such_function()")
    )
    with shop.open() as failing, pytest.raises(StorageError):
        failing.recall()
    monkeypatch.setattr(migrations, "MIGRATIONS", (*first, "CREATE TABLE added (a)"))
    assert shop.open().recall() == (note,)
    assert [file.read_bytes() for file in shop.root.glob(".palace/memory.db.v*")] == [before]


def test_terms_are_made_anew_when_a_release_splits_words_differently(shop, palace, note):
    palace.close()
    _run("DELETE FROM learnings_fts; UPDATE meta SET value = 0 WHERE key = 'terms'")(shop.root / DATABASE)
    assert shop.open().recall("rotating") == (note,)


FILLER = """
import resource, signal, sys
from palace_core import Palace, StorageError
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
palace = Palace.open(sys.argv[1])
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
try:
    for number in range(500):
        print(palace.learn(f"Note {number} " + "word " * 1000).id)
except StorageError as error:
    sys.exit(str(error))
"""


@pytest.mark.needs("rlimit")
@pytest.mark.parametrize("room", [0, 40_000, 400_000])
def test_a_full_disk_refuses_clearly_and_keeps_what_was_acknowledged(shop, palace, note, room):
    palace.close()
    done = subprocess.run(
        [sys.executable, "-c", FILLER, shop.root, str(room)], capture_output=True, text=True
    )
    assert "disk has room" in done.stderr
    assert done.stderr.count("\n") == 1
    palace = shop.open()
    assert {found.id for found in palace.recall(limit=None)} == {note.id, *done.stdout.split()}
    assert palace.learn("There is room again").verdict == "unanchored"


def test_a_journal_that_cannot_be_written_is_a_warning_and_is_caught_up(shop, palace, note):
    journal = shop.root / JOURNAL
    journal.unlink()
    journal.mkdir()
    palace.learn("Second")
    assert "not yet safe" in palace.notices()[0]
    journal.rmdir()
    palace.recall()
    shop.git("clean", "-xfdq")
    assert contents(palace) == {note.content, "Second"}
