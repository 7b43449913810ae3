"""Learnings that travel through git, and the gate that keeps them true."""

import codecs
import json
import shutil

import pytest

from palace_core import InputError, PalaceError, jsonc
from tests.support import Repo


@pytest.fixture
def file(shop, palace, note):
    """The note's shared file, committed."""
    palace.learnings.share(note.id)
    shop.commit()
    return f".palace/learnings/{note.id}.jsonc"


@pytest.fixture
def clone(shop, file, tmp_path):
    shop.git("clone", "-q", ".", str(tmp_path / "clone"))
    with Repo(tmp_path / "clone", git=False) as made:
        yield made


def test_the_file_is_small_and_reviewable(shop, palace, note, file):
    written = shop.read(file)
    document = json.loads(written)
    assert document["anchors"][0]["versions"][0].pop("setting").startswith("method ")
    assert document == {
        "format": 1,
        "id": note.id,
        "content": "Rotate under the lock",
        "confidence": 0.8,
        "kind": "learning",
        "scope": "palace",
        "author": "test",
        "createdAt": note.created_at,
        "anchors": [
            {
                "path": "auth/tokens.py",
                "symbol": "TokenStore.refresh_token",
                "versions": [{"text": shop.read("auth/tokens.py").split("\n")[8:14]}],
            }
        ],
    }
    palace.recall("lock")
    palace.learnings.share(note.id)
    assert palace.learn(note.content.upper()).origin == "shared"
    assert shop.git("status", "--porcelain") == ""


def test_a_clone_recalls_it_with_no_import(clone, note):
    [found] = clone.open().recall("lock")
    assert (found.id, found.origin, found.verdict) == (note.id, "shared", "fresh")
    assert not (clone.root / ".palace/memory.db").exists()
    assert clone.git("status", "--porcelain") == ""


def test_the_file_is_the_truth(shop, palace, file):
    for before, after in (("the lock", "the mesh"), ("the mesh", "the moon")):
        shop.edit(file, before, after)
        assert [found.content for found in palace.recall()] == [f"Rotate under {after}"]
    assert palace.recall("lock") == ()


def test_a_deleted_file_is_gone_for_teammates_and_private_again_for_its_author(
    shop, palace, clone, note, file
):
    theirs = clone.open()
    theirs.learnings.confirm(note.id)
    palace.learnings.edit(note.id, "Rotate slowly")
    for repo in (shop, clone):
        repo.write({file: None})
    assert theirs.recall() == ()
    assert [(found.content, found.origin) for found in palace.recall()] == [("Rotate slowly", "local")]


def test_a_change_keeps_comments_and_unknown_keys(shop, palace, note, file):
    shop.edit(file, '"kind"', '// agreed in review\n  "ticket": 7,\n  "kind"')
    palace.learnings.retire(note.id)
    palace.learnings.restore(note.id)
    palace.learnings.confirm(note.id)
    assert '"confidence": 0.85,\n  // agreed in review\n  "ticket": 7,' in shop.read(file)
    assert "retired" not in shop.read(file)


def test_files_as_people_save_them(shop, palace, file):
    text = shop.read(file).replace("auth/tokens.py", ".\\\\auth\\\\tokens.py").replace("\n}", ",\n}")
    for saved in (codecs.BOM_UTF8 + text.encode(), text.encode("utf-16"), text.replace("\n", "\r\n")):
        shop.write({file: saved, ".palace/learnings/by-hand.json": {"content": "Ask first"}})
        assert {found.verdict for found in palace.recall(origin="shared")} == {"fresh", "unanchored"}
    assert palace.learnings.get("by-hand").content == "Ask first"
    assert palace.notices() == ()


def test_the_gate_says_which_learning_which_symbol_and_what_changed(shop, palace, note, file):
    private = palace.learn("Cents only", anchors=["charge_card"])
    shop.write({"billing/charge.py": None})
    assert palace.learnings.verify().fresh
    palace.learnings.share(private.id)
    shop.edit("auth/tokens.py", "self.lock", "self.mutex")
    check = palace.learnings.verify()
    assert (check.fresh, check.checked) == (False, 2)
    assert [(one.id, one.verdict) for one in check.learnings] == [
        (note.id, "drifted"),
        (private.id, "orphaned"),
    ]
    assert "+        with self.mutex:" in check.learnings[0].anchors[0].diff
    palace.learnings.confirm(note.id)
    palace.learnings.retire(private.id)
    assert palace.learnings.verify().fresh


def test_the_gate_over_a_range(shop, palace, file):
    shop.git("mv", "auth/tokens.py", "auth/new tokens.py")
    shop.edit("auth/new tokens.py", "self.lock", "self.mutex").commit()
    shop.write({"billing/charge.py": None}).commit()
    assert (palace.learnings.verify("HEAD~1").checked, palace.learnings.verify("HEAD~2").fresh) == (0, False)
    with pytest.raises(InputError):
        palace.learnings.verify("--output=x")


def test_a_conflict_is_reported_and_the_rest_still_load(shop, palace, note, file):
    other = palace.learnings.share(palace.learn("Cents only").id)
    shop.edit(file, '  "kind"', '<<<<<<< HEAD\n  "a": 1,\n=======\n  "a": 2,\n>>>>>>> theirs\n  "kind"')
    conflicted = shop.read(file)
    assert palace.recall(origin="shared") == (other,)
    [notice] = palace.notices()
    assert notice.startswith(f"{file}:6: holds merge-conflict markers")
    check = palace.learnings.verify()
    assert (check.fresh, check.broken) == (False, (notice,))
    with pytest.raises(InputError, match="repaired first"):
        palace.learnings.share(note.id)
    assert shop.read(file) == conflicted


def test_a_copied_file_does_not_displace_its_original(shop, palace, note, file):
    shop.write({".palace/learnings/0.jsonc": shop.read(file).replace("the lock", "a copy")})
    assert [found.content for found in palace.recall()] == [note.content]
    assert "0.jsonc: another file has the id" in palace.notices()[0]
    shop.write({file: None})
    assert [found.content for found in palace.recall()] == ["Rotate under a copy"]


@pytest.mark.parametrize(
    "fields",
    [
        {"anchors": [{"path": "../secret.py", "symbol": "hidden"}]},
        {"anchors": [{"path": "/secret.py"}]},
        {"anchors": [{"path": "a.py", "versions": [{"path": "C:\\secret.py"}]}]},
        {"anchors": [{"path": "a.py"}] * 51},
        {"id": "../../escape"},
        {"format": 2},
        {"confidence": 9},
        {"content": "x" * 9000},
        {"content": ["x"]},
    ],
)
def test_a_hostile_file_is_reported(shop, palace, fields):
    shop.write({".palace/learnings/bad.jsonc": {"content": "Read this", **fields}})
    assert palace.recall(everything=True) == ()
    assert palace.notices()[0].startswith(".palace/learnings/bad.jsonc: ")


def test_no_anchor_reads_through_a_symlink_or_into_a_secret(shop, palace, tmp_path):
    outside = Repo(tmp_path / "outside", git=False).write(
        {"secret.py": "def hidden():\n    return 'CLASSIFIED'\n"}
    )
    (shop.root / "folder").symlink_to(outside.root)
    (shop.root / "link.py").symlink_to(outside.root / "secret.py")
    passage = [{"line": 1, "text": ["def hidden():", "    return 'x'"]}]
    anchors = [{"path": path, "symbol": "hidden"} for path in ("folder/secret.py", "link.py", "ignored.py")]
    anchors += [{"path": path, "versions": passage} for path in ("link.py", ".env", ".git/note")]
    secret = outside.read("secret.py")
    shop.write({".env": secret, ".git/note": secret, "ignored.py": secret, ".gitignore": "ignored.py\n"})
    shop.write({".palace/learnings/bad.jsonc": {"content": "Read this", "anchors": anchors}})
    for _ in ("before a scan", "after"):
        assert "CLASSIFIED" not in repr(palace.learnings.get("bad"))
        palace.scan()
    with pytest.raises(InputError):
        palace.learn("Mine", anchors=["folder/secret.py::hidden"])


@pytest.mark.parametrize("link", [".palace", ".palace/learnings", ".palace/learnings/theirs.jsonc"])
def test_symlinks_in_the_palace_are_not_followed(shop, tmp_path, link):
    outside = Repo(tmp_path / "outside", git=False).write(
        {".palace/learnings/theirs.jsonc": {"content": "Secret"}}
    )
    before = sorted(outside.root.rglob("*"))
    (shop.root / link).parent.mkdir(parents=True, exist_ok=True)
    (shop.root / link).symlink_to(outside.root / link)
    palace = shop.open()
    mine = palace.learn("Mine")
    assert palace.recall() == (mine,)
    assert "symlink" in palace.notices()[0]
    if not link.endswith(".jsonc"):
        with pytest.raises(PalaceError, match="symlink"):
            palace.learnings.share(mine.id)
    assert sorted(outside.root.rglob("*")) == before


def test_a_damaged_or_ready_made_cache_is_not_believed(shop, palace, clone, note, file):
    shop.edit(file, "the lock", "no lock")
    palace.recall()
    palace.close()
    [ours] = shop.root.glob(".palace/index/*/learnings.db")
    cache = clone.root / ours.relative_to(shop.root)
    cache.parent.mkdir(parents=True)
    shutil.copy(ours, cache)
    for _ in range(2):
        with clone.open() as theirs:
            assert [found.content for found in theirs.recall()] == [note.content]
        cache.write_bytes(b"junk" * 500)


def test_the_old_words_of_an_edited_file_can_be_learned_anew(shop, palace, note, file):
    shop.edit(file, "the lock", "the mutex")
    again = palace.learn(note.content)
    assert (again.content, again.repeated, len(palace.recall())) == (note.content, False, 2)


def test_sharing_into_an_ignored_folder_says_so(shop, palace, note):
    shop.write({".gitignore": ".palace/\n"})
    palace.learnings.share(note.id)
    assert palace.notices()[0].startswith("Git ignores .palace/learnings")


def test_the_oldest_versions_give_way_before_a_file_is_too_large(shop, palace, note, file, monkeypatch):
    monkeypatch.setattr(jsonc, "MAX_BYTES", 3 * len(shop.read(file)))
    for number in range(6):
        shop.edit("auth/tokens.py", "session.revoked", f"session.revoked or {number}")
        assert palace.learnings.confirm(note.id).verdict == "fresh"
        assert palace.learnings.verify().fresh
    assert 1 < len(json.loads(shop.read(file))["anchors"][0]["versions"]) < 7


def test_comments_among_the_anchors_are_kept(shop, palace, note, file):
    palace.learnings.edit(note.id, anchors=["make_token", "refresh_token", "charge_card"])
    comments = ["// the core", "/* as first written */", "// the lock"]
    shop.edit(
        file, '"symbol": "TokenStore.refresh_token",', f'"symbol": "TokenStore.refresh_token", {comments[0]}'
    )
    shop.edit(file, '"versions": [', f'"versions": [ {comments[1]}')
    shop.edit(file, 'with self.lock:",', f'with self.lock:", {comments[2]}')
    shop.edit("auth/tokens.py", "self.lock", "self.mutex").edit("auth/tokens.py", "make_token(user)", "x()")
    shop.git("mv", "auth/tokens.py", "auth/keys.py")
    shop.write({"billing/charge.py": None})
    confirmed = palace.learnings.confirm(note.id)
    assert palace.learnings.get(note.id).anchors == confirmed.anchors
    assert confirmed.verdict == "fresh"
    assert all(comment in shop.read(file) for comment in comments)
