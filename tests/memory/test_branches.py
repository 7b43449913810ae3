"""Edits, retirements and forgetting hold when git moves to another branch."""

import json

import pytest

from tests.support import Repo


def said(palace):
    return [found.content for found in palace.recall()]


@pytest.fixture
def file(shop, palace, note):
    """The note is shared on `feat`, which is checked out. `old` is from before that."""
    shop.git("branch", "old")
    shop.git("switch", "-qc", "feat")
    palace.learnings.share(note.id)
    shop.commit()
    return f".palace/learnings/{note.id}.jsonc"


@pytest.fixture
def teammate(shop, file, tmp_path):
    shop.git("branch", "older-file")
    shop.git("clone", "-q", ".", str(tmp_path / "clone"))
    with Repo(tmp_path / "clone", git=False) as made:
        yield made


def pull(shop, teammate):
    shop.git("pull", "-q", "--ff-only", str(teammate.commit().root), "feat")


def test_an_edit_where_the_file_is_not_survives_the_merge(shop, palace, note, file):
    shop.git("switch", "-q", "old")
    palace.learnings.edit(note.id, "Rotate slowly", anchors=["refresh_token", "make_token"])
    shop.git("merge", "-q", "feat")
    shop.git("clean", "-xfdq")
    assert said(palace) == ["Rotate slowly"]
    assert f"palace learnings share {note.id}" in palace.notices()[-1]
    assert len(palace.learnings.confirm(note.id).anchors) == 2
    assert json.loads(shop.read(file))["content"] == "Rotate slowly"
    fresh = shop.open()
    assert (said(fresh), fresh.notices()) == (["Rotate slowly"], ())


@pytest.mark.parametrize("chosen", ["Rotate slowly", "Rotate fast", "Rotate"])
def test_two_edits_are_a_conflict_until_one_is_chosen(shop, palace, note, file, chosen):
    shop.edit(file, "under the lock", "fast").commit().git("switch", "-q", "old")
    palace.learnings.edit(note.id, "Rotate slowly")
    shop.git("switch", "-q", "feat")
    shop.edit(file, "Rotate fast", "Rotate very fast").commit()
    assert palace.learnings.confirm(note.id).content == "Rotate very fast"
    fresh = shop.open()
    fresh.recall()
    assert "conflicts with your edit on another branch: 'Rotate slowly'" in fresh.notices()[0]
    chosen = chosen.replace("fast", "very fast")
    palace.learnings.edit(note.id, chosen)
    fresh = shop.open()
    assert (said(fresh), fresh.notices()) == ([chosen], ())
    shop.commit().git("switch", "-q", "old")
    assert said(fresh) == [chosen]


def test_a_confirmation_on_an_older_file_does_not_undo_an_edit(shop, palace, note, file):
    shop.git("branch", "older-file")
    palace.learnings.edit(note.id, "Rotate slowly")
    shop.commit().git("switch", "-q", "older-file")
    palace.learnings.confirm(note.id)
    shop.commit().git("switch", "-q", "old")
    assert said(palace) == ["Rotate slowly"]


@pytest.mark.parametrize("branch", ["old", "older-file"])
def test_a_pulled_retirement_holds_on_older_branches(shop, palace, note, teammate, branch):
    theirs = teammate.open()
    theirs.learnings.edit(note.id, "Rotate without a lock")
    theirs.learnings.retire(note.id)
    pull(shop, teammate)
    shop.git("switch", "-q", branch)
    assert said(palace) == []
    shop.git("clean", "-xfdq")
    assert shop.open().learnings.get(note.id).retired
    theirs.learnings.restore(note.id)
    shop.git("switch", "-q", "feat")
    pull(shop, teammate)
    shop.git("switch", "-q", branch)
    assert len(said(palace)) == 1


def test_a_pulled_correction_reaches_the_private_copy(shop, palace, note, teammate):
    teammate.open().learnings.edit(note.id, "Rotate without a lock")
    pull(shop, teammate)
    shop.git("switch", "-q", "old")
    assert said(palace) == ["Rotate without a lock"]


def test_a_retirement_holds_for_a_teammate_too_and_is_undone_by_hand(note, file, teammate):
    theirs = teammate.open()
    theirs.learnings.retire(note.id)
    teammate.commit().git("switch", "-q", "older-file")
    assert said(theirs) == []
    teammate.git("switch", "-q", "feat")
    teammate.edit(file, '"retired": true', '"retired": false')
    assert said(theirs) == [note.content]


def test_a_forgotten_learning_does_not_come_back_with_its_file(shop, palace, note, file):
    shop.git("switch", "-q", "old")
    palace.learnings.forget(note.id)
    shop.git("merge", "-q", "feat")
    assert palace.recall(everything=True) == ()
    assert "was forgotten" in palace.notices()[0]
    palace.learnings.import_from(shop.root / file)
    assert said(palace) == [note.content]
