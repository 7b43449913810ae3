"""Memory is found again after its folders move, and leaves nothing behind that it should not."""

import shutil

import pytest

from palace_core import mounts
from palace_core.files import user_folder
from tests.support import Repo


def said(root):
    with Repo(root, git=False) as repo:
        return {found.content for found in repo.open().recall(limit=None)}


def learn(root, text):
    with Repo(root, git=False) as repo:
        palace = repo.open()
        palace.learn(text)
        return palace.notices()


def holders(word, *folders):
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return [file for file in files if word in file.read_bytes()]


@pytest.mark.parametrize(
    ("moved", "to", "main", "worktree"),
    [
        ("a/wt", "a/wt2", "a/main", "a/wt2"),
        ("a/main", "a/renamed", "a/renamed", "a/wt"),
        ("a", "b", "b/main", "b/wt"),
        ("a/main", "far", "far", "a/wt"),
    ],
)
def test_one_memory_while_checkouts_move(shop, tmp_path, moved, to, main, worktree):
    start = Repo(shutil.copytree(shop.root, tmp_path / "a/main"), git=False)
    start.git("worktree", "add", "-q", "../wt")
    learn(start.root, "Before")
    (tmp_path / moved).rename(tmp_path / to)
    main, worktree = Repo(tmp_path / main, git=False), tmp_path / worktree
    notices = learn(worktree, "Meanwhile")
    if to == "far":
        assert "git worktree repair" in notices[0]
    else:
        assert said(worktree) == {"Before", "Meanwhile"}
    main.git("worktree", "repair", str(worktree))
    main.git("worktree", "remove", "--force", str(worktree))
    assert said(main.root) == {"Before", "Meanwhile"}


def test_a_database_that_a_worktree_kept_to_itself_is_taken_in(shop, tmp_path):
    learn(tmp_path / "alone", "Stranded")
    shop.git("worktree", "add", "-q", "../wt")
    (tmp_path / "alone/.palace").rename(tmp_path / "wt/.palace")
    assert said(tmp_path / "wt") == said(shop.root) == {"Stranded"}


@pytest.mark.parametrize("commits", [0, 1, 2])
def test_a_nested_workspace_that_was_moved_is_restored(shop, commits):
    learn(shop.root / "auth", "Mine")
    learn(shop.root / "billing", "Theirs")
    shop.git("mv", "auth", "identity" if commits < 2 else "between")
    if commits == 2:
        shop.commit().git("mv", "between", "identity")
    if commits:
        shop.commit()
    shop.git("clean", "-xfdq")
    learn(shop.root / "identity", "Later")
    assert said(shop.root / "identity") == {"Mine", "Later"}
    assert said(shop.write({"new/a.py": "a = 1\n"}).root / "new") == set()


def test_a_stash_of_everything_can_be_popped(shop, palace, note):
    palace.close()
    shop.git("stash", "-aq")
    learn(shop.root, "Meanwhile")
    assert shop.open().search("lock").learnings == (note,)
    shop.git("stash", "pop", "-q")
    assert said(shop.root) == {note.content, "Meanwhile"}
    shop.open().learnings.forget(note.id)
    assert holders(b"Rotate under", user_folder()) == []


def test_forgetting_leaves_no_text_on_disk(shop, palace, note, tmp_path):
    palace.learnings.share(palace.learnings.edit(note.id, "Zebrafish is the code name").id)
    palace.learnings.share(palace.learn("Another").id)
    other = shop.open()
    assert len(other.recall()) == 2
    palace.learnings.forget(note.id)
    assert len(other.recall()) == 1
    assert holders(b"ebrafish", shop.root, user_folder()) == []


def test_the_journal_stays_in_proportion(shop, palace):
    body = "".join(f"    total += weigh(parcel, {number})\n" for number in range(80))
    shop.write({"big.py": f"def big():\n{body}"})
    note = palace.learn("It is long", anchors=["big.py::big"])
    for number in range(20):
        shop.write({"big.py": f"def big():\n{body}    return {number}\n"})
        palace.learnings.edit(note.id, anchors=["big.py::big"])
    before = palace.learnings.export()
    assert (shop.root / ".git/palace/journal.jsonl").stat().st_size < 2 * len(before)
    shop.git("clean", "-xfdq")
    assert shop.open().learnings.export() == before


def test_what_killed_writers_left_is_ignored_and_cleared(shop, palace, note, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("os.replace", lambda *_: 1 / 0)
        patch.setattr("pathlib.Path.unlink", lambda *_, **__: None)
        for action in (palace.learnings.share, palace.learnings.forget):
            with pytest.raises(ZeroDivisionError):
                action(note.id)
    assert len(list(shop.root.rglob("*.tmp"))) > 1
    assert shop.git("status", "--porcelain") == ""
    shop.write({".palace/learnings/.old.jsonc.0123456789ab.tmp": "{", ".palace/learnings/mine.tmp": ""})
    said(shop.root)
    assert [file.name for file in shop.root.rglob("*.tmp")] == ["mine.tmp"]


@pytest.fixture
def mount(tmp_path, monkeypatch):
    """Makes a folder count as mounted from a server."""

    def mount(folder):
        monkeypatch.setattr(mounts, "_mounts", lambda _: [("/", "ext4"), (str(folder), "nfs4")])
        mounts.network_type.cache_clear()

    yield mount
    mounts.network_type.cache_clear()


def test_on_a_network_file_system_the_databases_are_in_the_users_folder(shop, palace, note, mount):
    palace.sessions.start("claude")
    palace.close()
    before = {file: file.read_bytes() for file in shop.root.rglob("*.db*")}
    mount(shop.root)
    with shop.open() as palace:
        palace.learnings.share(palace.learn("Second").id)
        assert "network file system (nfs4)" in palace.notices()[0]
        assert (len(palace.recall()), len(palace.sessions.list())) == (2, 1)
        assert palace.search("refresh_token").hits
    assert {file: file.read_bytes() for file in shop.root.rglob("*.db*")} == before
    assert {"memory.db", "palace.db", "learnings.db"} <= {file.name for file in user_folder().rglob("*.db")}


def test_a_users_folder_on_the_network_is_no_better(shop, mount):
    mount(shop.root.anchor)
    assert "Set PALACE_HOME" in learn(shop.root, "Mine")[0]
    assert (shop.root / ".palace/memory.db").exists()
