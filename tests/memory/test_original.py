"""Users of the original tool lose nothing."""

import shutil

import pytest

from tests.memory.originals import NEWEST, OLDEST, THEN, build, said


@pytest.mark.parametrize("tables", [OLDEST, NEWEST], ids=["oldest", "newest"])
def test_ids_and_times_are_kept_and_so_is_the_file(shop, tables):
    path = shop.root / ".palace/memory.db"
    build(path, tables).close()
    theirs = path.read_bytes()
    palace = shop.open()
    found = palace.learnings.get("a2")
    assert (found.id, found.created_at, found.confidence, found.verdict) == ("lrn_a2", THEN, 0.5, "fresh")
    states = {(one.id, one.state, one.started_at) for one in palace.sessions.list()}
    assert states == {("ses_1", "completed", THEN), ("ses_2", "abandoned", THEN)}
    assert [(one.id, one.at, one.outcome) for one in palace.sessions.get("ses_1").activities] == [
        ("act_1", THEN, "success")
    ]
    assert path.with_name("memory.db.original").read_bytes() == theirs
    assert shop.git("status", "--porcelain") == ""


def test_every_kind_of_record_comes_in_and_the_import_says_so_once(shop):
    build(shop.root / ".palace/memory.db", NEWEST, wal=True).close()
    palace = shop.open()
    found = {one.id: one for one in palace.recall(everything=True, limit=None)}
    assert {id for id, one in found.items() if one.retired} == {"lrn_a3", "prop_3"}
    assert {id for id, one in found.items() if one.unreviewed} == {"prop_2"}
    assert [found[id].kind for id in ("d_1", "i_1", "prop_2")] == ["decision", "idea", "decision"]
    assert found["d_1"].content.startswith("Use cents\nRationale: Floats round")
    assert (found["d_1"].anchors[0].path, found["lrn_a4"].content, len(found)) == (
        "billing/charge.py",
        "Café was approved",
        8,
    )
    [notice] = palace.notices()
    assert "1 unconfirmed proposal, 2 sessions" in notice
    assert "Left behind: audit_log (1)" in notice
    assert not palace.learnings.confirm("prop_2").unreviewed
    again = shop.open()
    assert (len(again.recall(everything=True)), again.notices()) == (8, ())


def test_imported_learnings_survive_git_clean(shop):
    build(shop.root / ".palace/memory.db", OLDEST).close()
    with shop.open() as palace:
        before = palace.recall()
    shop.git("clean", "-xfdq")
    assert set(shop.open().recall()) == set(before) != set()


def test_rows_that_are_still_in_the_log_come_too(shop, tmp_path):
    running = build(tmp_path / "theirs/memory.db", OLDEST, wal=True)
    shutil.copytree(tmp_path / "theirs", shop.root / ".palace")
    running.close()
    assert len(shop.open().recall()) == 2


def test_a_committed_database_is_imported_and_left_alone(shop):
    build(shop.root / ".palace/memory.db", NEWEST, wal=True).close()
    shop.commit()
    palace = shop.open()
    palace.learnings.forget("lrn_a1")
    palace.learn("New")
    assert len(shop.open().recall(everything=True)) == 8
    assert shop.git("status", "--porcelain") == ""


def test_the_personal_store(shop, home, tmp_path):
    learnings = [said("lrn_p", "Prefer small commits", confidence=1.0, origin_workspace="old")]
    links = [{"name": "lib", "path": str(tmp_path / "lib"), "added_at": THEN}]
    build(home / ".palace/corridors/personal.db", {"learnings": learnings, "links": links}).close()
    palace = shop.open()
    [found] = palace.recall("commits")
    assert (found.id, found.origin, found.project) == ("lrn_p", "personal", "old")
    assert [link.name for link in palace.corridors.list()] == ["lib"]
    assert (home / ".palace/corridors/personal.db.original").exists()


@pytest.mark.parametrize("wal", [False, True])
def test_a_linked_workspace_of_the_original_is_read_as_it_is(palace, tmp_path, wal):
    path = tmp_path / "old/.palace/memory.db"
    build(path, NEWEST, wal=wal).close()
    theirs = path.read_bytes()
    palace.corridors.link("old", tmp_path / "old")
    assert [found.id for found in palace.recall("pytest")] == ["lrn_a1"]
    assert [file.read_bytes() for file in path.parent.glob("memory*")] == [theirs]
