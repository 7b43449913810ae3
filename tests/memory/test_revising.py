"""Confirming, editing, retiring, undoing, forgetting, exporting and importing."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from palace_core import InputError, NotFoundError, PalaceError
from tests.support import Repo


@pytest.fixture(params=["local", "shared"])
def kept(request, palace, note):
    """The note, in the database and then as a file: both must behave alike."""
    return palace.learnings.share(note.id) if request.param == "shared" else note


def drift(shop):
    shop.edit("auth/tokens.py", "self.lock", "self.mutex")


def test_confirming_raises_confidence_once_for_each_version(shop, palace, kept):
    confirm = palace.learnings.confirm
    assert [confirm(kept.id).confidence, confirm(kept.id).confidence] == [0.85, 0.85]
    drift(shop)
    assert [(one.verdict, one.confidence) for one in (confirm(kept.id), confirm(kept.id))] == [
        ("fresh", 0.887)
    ] * 2
    shop.git("checkout", "auth")
    assert confirm(kept.id).confidence == 0.887


def test_code_that_is_gone_or_unreadable_cannot_be_confirmed(shop, palace, note):
    for content, message in ((b"\0\1" * 9, "Cannot confirm"), (None, "nothing to confirm")):
        shop.write({"auth/tokens.py": content})
        with pytest.raises(InputError, match=message):
            palace.learnings.confirm(note.id)
    assert palace.learnings.get(note.id).confidence == 0.8


def test_confirming_lets_go_of_the_anchors_that_are_gone(shop, palace):
    learning = palace.learn("Mirror images", anchors=["charge_card", "refund_charge"])
    shop.write({"billing/charge.py": None})
    confirmed = palace.learnings.confirm(learning.id)
    assert (confirmed.verdict, [anchor.symbol for anchor in confirmed.anchors]) == (
        "fresh",
        ["refund_charge"],
    )


def test_new_text_describes_the_code_of_today(shop, palace, kept):
    drift(shop)
    assert palace.learnings.edit(kept.id, confidence=0.3, kind="idea").verdict == "drifted"
    edited = palace.learnings.edit(kept.id, "Rotate under the mutex")
    assert (edited.verdict, edited.confidence, edited.kind) == ("fresh", 0.3, "idea")
    assert [found.id for found in palace.recall("mutex")] == [kept.id]
    assert palace.recall("lock") == ()


def test_anchoring_anew(shop, palace, kept):
    shop.write({"auth/tokens.py": None})
    assert palace.learnings.edit(kept.id, anchors=["log_in"]).verdict == "fresh"
    assert [found.id for found in palace.learnings.about("auth/login.py")] == [kept.id]
    assert palace.learnings.edit(kept.id, anchors=[]).verdict == "unanchored"


def test_a_bad_edit_changes_nothing(palace, note):
    palace.learn("Taken")
    for bad in (
        {},
        {"content": ""},
        {"content": "TAKEN"},
        {"confidence": 2},
        {"content": "New", "anchors": ["nope"]},
    ):
        with pytest.raises(InputError):
            palace.learnings.edit(note.id, **bad)
    assert palace.learnings.get(note.id) == note


def test_retiring_hides_until_restored(palace, kept):
    palace.learnings.retire(kept.id)
    assert palace.recall() == palace.learnings.about("auth/tokens.py") == ()
    assert palace.learn(kept.content).retired
    palace.learnings.restore(kept.id)
    assert len(palace.recall()) == 1


def test_undo_walks_back(shop, palace, kept):
    drift(shop)
    learnings = palace.learnings
    learnings.confirm(kept.id)
    learnings.edit(kept.id, "Other words", anchors=["log_in"])
    learnings.retire(kept.id)
    assert not learnings.undo().retired
    assert learnings.undo().content == kept.content
    first = learnings.undo()
    assert (first.verdict, first.confidence, learnings.undo()) == ("drifted", 0.8, None)


def test_undo_does_not_overwrite_another_process(shop, palace, kept):
    palace.learnings.confirm(kept.id)
    shop.open().learnings.edit(kept.id, "Theirs")
    with pytest.raises(InputError, match="changed since"):
        palace.learnings.undo()
    assert palace.learnings.get(kept.id).content == "Theirs"


def test_changes_made_at_once_are_all_kept(shop, palace, kept):
    anchors = ["log_in", "make_token", "charge_card", "refund_charge"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda anchor: shop.open().learn(kept.content, anchors=[anchor]), anchors))
    assert len(palace.learnings.get(kept.id).anchors) == 5


def test_forgetting_leaves_no_text_and_is_for_good(shop, palace, kept):
    palace.learn("Another")
    palace.learnings.forget(kept.id)
    palace.close()
    files = [
        *shop.root.glob(".palace/memory*"),
        *shop.root.glob(".palace/learnings/*"),
        *shop.root.glob(".git/palace/*"),
    ]
    assert [file for file in files if kept.content.encode() in file.read_bytes()] == []
    shop.git("clean", "-xfdq")
    assert [found.content for found in shop.open().recall(everything=True)] == ["Another"]
    with pytest.raises(NotFoundError):
        shop.open().learnings.forget(kept.id)


def test_an_export_carries_everything(shop, palace, note, tmp_path):
    palace.learnings.retire(palace.learn("验证用户", kind="idea", confidence=0.25).id)
    (tmp_path / "out.json").write_text(palace.learnings.export(), encoding="utf-16")
    with Repo(tmp_path / "other") as other:
        there = other.write(Repo.SHOP).open()
        assert there.learnings.import_from(tmp_path / "out.json").added == 2
        again = there.learnings.import_from(shop.root / ".palace/memory.db")
        assert (again.added, again.known) == (0, 2)
        assert there.recall(everything=True) == palace.recall(everything=True)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (json.dumps([{"content": "Good"}, {"content": "Bad", "confidence": 7}]), "learning 2: Confidence"),
        (json.dumps([{"content": "Good"}, {"content": "Bad", "anchors": [{"path": "../x"}]}]), "stay inside"),
        (json.dumps({"format": 2, "learnings": []}), "newer format"),
        ('{"learnings": [{"content": "Good"}', "ends too early"),
        ("7", "holds no learnings"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_import_takes_nothing(palace, data, message):
    with pytest.raises(PalaceError, match=message):
        palace.learnings.import_from(data.encode())
    assert palace.recall(everything=True) == ()


def test_no_word_of_a_forgotten_learning_stays_on_disk(shop):
    with shop.open() as palace:
        palace.learn("Cents only")
        palace.learnings.forget(palace.learn("The door opens to zyxwvutsrq").id)
    files = [*shop.root.glob(".palace/memory.db*"), shop.root / ".git/palace/journal.jsonl"]
    assert not [file for file in files if b"yxwvutsr" in file.read_bytes()]
