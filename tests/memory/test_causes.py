"""Why a learning drifted: where its code went, which commits changed it, and whether that matters."""

import pytest

from palace_core import InputError, describe
from tests.support import Repo

TOKENS = "auth/tokens.py"
SHIP = """def ship_order(order, carrier):
    label = carrier.print_label(order.address, order.weight)
    order.tracking = label.number
    warehouse.release(order.items, label)
    return label
"""
EDITED = SHIP.replace("ship_order", "dispatch").replace("label.number", "label.code")


def anchor_of(palace, learning):
    return palace.learnings.get(learning.id).anchors[0]


def causes(palace, learning):
    anchor = anchor_of(palace, learning)
    return [commit.subject for commit in anchor.commits], anchor.uncommitted


@pytest.mark.parametrize(
    ("files", "label"),
    [
        ({"a.py": EDITED}, "a.py::dispatch"),
        ({"b.py": EDITED}, "b.py::dispatch"),
        ({"b.py": "class Dock:\n    " + EDITED.replace("\n", "\n    ")}, "b.py::Dock.dispatch"),
        ({"a.py": EDITED + "def ship_order(order):\n    return queue(order)\n"}, "a.py::dispatch"),
    ],
)
def test_code_that_is_renamed_and_edited_at_once_is_followed(repo, files, label):
    palace = repo.write({"a.py": SHIP}).open()
    learning = palace.learn("Prints first", anchors=["ship_order"])
    repo.write({"a.py": "x = 1\n", **files})
    anchor = anchor_of(palace, learning)
    assert (anchor.verdict, anchor.label, anchor.moved_from) == ("drifted", label, "a.py::ship_order")
    assert "label.code" in anchor.diff
    assert palace.learnings.confirm(learning.id).verdict == "fresh"


def test_a_function_that_is_copied_and_then_edited_stays(repo):
    palace = repo.write({"a.py": SHIP}).open()
    learning = palace.learn("Prints first", anchors=["ship_order"])
    repo.write({"a.py": SHIP.replace("number", "code") + SHIP.replace("ship_order", "ship_later")})
    assert anchor_of(palace, learning).label == "a.py::ship_order"


@pytest.mark.parametrize("other", ["a.py", "b.py"])
def test_similar_code_that_was_always_there_is_offered_but_not_followed(repo, other):
    palace = repo.write({other: EDITED} | {"a.py": SHIP + EDITED * (other == "a.py")}).open()
    learning = palace.learn("Prints first", anchors=["ship_order"])
    repo.edit("a.py", SHIP, "")
    anchor = anchor_of(palace, learning)
    assert (anchor.verdict, anchor.successors) == ("orphaned", (f"{other}::dispatch",))


def test_only_the_commits_that_changed_it_since_it_was_confirmed_are_named(shop, palace, note):
    shop.edit(TOKENS, "self.lock", "self.mutex")
    assert causes(palace, note) == ([], True)
    shop.commit("Use a mutex")
    shop.edit(TOKENS, "sha256", "sha512").commit("Change another function")
    shop.edit(TOKENS, "self.mutex:", "self.mutex:  # why").commit("Add a comment")
    shop.git("mv", TOKENS, "auth/keys.py")
    shop.commit("Move the file").edit("auth/keys.py", "revoked:", "expired:").commit("Check expiry")
    assert causes(palace, note) == (["Check expiry", "Use a mutex"], False)
    assert '"Check expiry" by test on 20' in describe(palace.learnings.get(note.id))
    assert palace.recall("lock")[0].anchors[0].commits == ()

    palace.learnings.confirm(note.id)
    shop.edit("auth/keys.py", "expired:", "stale:").commit("Rename the flag")
    shop.edit("auth/keys.py", "stale:", "old:")
    assert causes(palace, note) == (["Rename the flag"], True)


def test_both_sides_of_a_merge_are_named(shop, palace, note):
    shop.git("checkout", "-qb", "side")
    shop.edit(TOKENS, "session.revoked", "session.ended").commit("Side")
    shop.git("checkout", "-q", "main")
    shop.edit(TOKENS, "return session.token", "return None").commit("Main")
    shop.git("merge", "-q", "--no-edit", "side")
    assert sorted(causes(palace, note)[0]) == ["Main", "Side"]


@pytest.mark.parametrize("at", [f"{TOKENS}::make_token", f"{TOKENS}:12-13", TOKENS, "auth"])
def test_an_orphan_names_the_commit_that_removed_it(shop, palace, at):
    learning = palace.learn("Soon gone", anchors=[at])
    shop.git("rm", "-rq", "auth")
    assert causes(palace, learning) == ([], True)
    shop.commit("Drop auth")
    assert causes(palace, learning) == (["Drop auth"], False)


def test_a_shallow_clone_blames_no_commit(shop, palace, note, tmp_path):
    palace.learnings.share(note.id)
    shop.commit().edit(TOKENS, "self.lock", "self.mutex").commit("Use a mutex").commit("Later")
    assert palace.learnings.verify().learnings[0].anchors[0].commits[0].subject == "Use a mutex"
    shop.git("clone", "-q", "--depth=1", shop.root.as_uri(), str(tmp_path / "shallow"))
    with Repo(tmp_path / "shallow", git=False) as clone:
        assert causes(clone.open(), note) == ([], False)


def test_without_git_the_verdict_stands(tmp_path):
    with Repo(tmp_path / "plain", git=False) as folder:
        palace = folder.write({"a.py": SHIP}).open()
        learning = palace.learn("Prints first", anchors=["ship_order"])
        folder.edit("a.py", "number", "code")
        assert (anchor_of(palace, learning).verdict, causes(palace, learning)) == ("drifted", ([], False))


def test_a_minor_drift_is_quiet_and_cleared_at_once(shop, palace, note):
    minor = palace.learn("Cents only", anchors=["charge_card"])
    mixed = palace.learn("Both take cents", anchors=["charge_card", "refresh_token"])
    shop.edit("billing/charge.py", "(card, cents)", "(card: str, cents: int)")
    shop.edit(TOKENS, "self.lock", "self.mutex")
    found = palace.learnings.get(minor.id)
    assert (found.verdict, found.minor, found.minor_kinds) == ("drifted", True, ("type annotations",))
    assert "minor drift: type annotations" in describe([found])
    assert "review_learning" not in describe([found])

    [cleared] = palace.learnings.confirm_minor()
    assert (cleared.id, cleared.verdict, cleared.confidence) == (minor.id, "fresh", minor.confidence)
    assert {one.id for one in palace.recall(verdict="drifted")} == {note.id, mixed.id}


def test_several_are_changed_together_or_not_at_all(shop, palace, note):
    gone = palace.learn("Cents only", anchors=["charge_card"])
    shop.write({"billing/charge.py": None}).edit(TOKENS, "self.lock", "self.mutex")
    for action, other in (("confirm", gone.id), ("retire", "nothing"), ("delete", gone.id)):
        with pytest.raises(InputError):
            palace.learnings.apply(action, [note.id, other])
    assert palace.recall("lock")[0].verdict == "drifted"
    shared = palace.learnings.apply("share", [note.id, gone.id, note.id[:6]])
    assert [(one.id, one.origin) for one in shared] == [(note.id, "shared"), (gone.id, "shared")]


def test_a_change_under_a_name_that_it_only_had_meanwhile_is_named(repo):
    palace = repo.write({"a.py": SHIP}).commit().open()
    learning = palace.learn("Prints first", anchors=["ship_order"])
    repo.git("mv", "a.py", "b.py")
    repo.commit("Move").edit("b.py", "label.number", "label.code").commit("Track by code")
    repo.git("mv", "b.py", "c.py")
    repo.commit("Move again")
    assert causes(palace, learning) == (["Track by code"], False)
