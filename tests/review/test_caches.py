"""An answer from the caches equals one that is worked out from nothing."""

import random
import subprocess
from contextlib import suppress

import pytest

from palace_core import InputError, Palace
from palace_core.index.workers import pool
from tests.review.test_ranges import clone
from tests.support import remove_tree

GUIDE = """\
Tokens are made by `make_token` in `auth/tokens.py`, and `refund_charge` is in `billing/refund.py`.
See [charges](https://code.example/acme/shop/blob/main/billing/charge.py) and [this](docs/deploying.md).
"""
NAMED = ["auth/tokens.py", "billing/refund.py", "billing/charge.py", "docs/deploying.md"]


@pytest.fixture
def guided(shop):
    return shop.write({"GUIDE.md": GUIDE}).commit()


def broken(repo):
    return [(found.text.rpartition("/")[2], found.status) for found in repo.open().verify_docs().references]


def test_a_shallow_clone_sees_a_deletion_once_it_has_the_history(guided, tmp_path):
    guided.write({"auth/tokens.py": None}).commit()
    with clone(guided, tmp_path / "copy", "--depth", "1") as copy:
        assert broken(copy) == [("tokens.py", "never")]
        copy.git("fetch", "-q", "--unshallow")
        assert broken(copy) == [("make_token", "gone"), ("tokens.py", "gone")]


def test_a_new_remote_makes_its_links_our_own(guided):
    assert broken(guided.write({"billing/charge.py": None}).commit()) == []
    guided.git("remote", "add", "origin", "https://code.example/acme/shop.git")
    assert broken(guided) == [("charge.py", "gone")]


@pytest.mark.parametrize("rules", [".git/info/exclude", "docs/.gitignore", "../home/ignore"])
def test_every_kind_of_ignore_rule_counts_at_once(guided, rules):
    guided.git("config", "core.excludesFile", str(guided.root / "../home/ignore"))
    guided.write({"docs/deploying.md": None}).commit()
    for text, expected in (("", 1), (".gitignore\ndeploying.md\n", 0), (".gitignore\n", 1)):
        palace = guided.write({rules: text}).open()
        assert palace.verify_docs().broken == len(palace.review("HEAD~1..HEAD").docs) == expected


def test_an_answer_without_its_parser_is_not_kept(guided, monkeypatch):
    palace = guided.edit("billing/refund.py", "refund_charge", "give_back").commit().open()
    palace.scan()
    with monkeypatch.context() as patch:
        patch.setattr(pool._Worker, "call", lambda _, task, calls, long=False: [None] * len(calls))
        assert "timed out" in palace.verify_docs().notes[0]
        assert not palace.review("HEAD~1").docs
    assert [found.text for found in palace.verify_docs().references] == ["refund_charge"]
    assert [found.text for found in palace.review("HEAD~1").docs] == ["refund_charge"]


def answers(palace):
    found = [
        palace.verify_docs(),
        [learning.verdict for learning in palace.recall(limit=None, everything=True)],
    ]
    for span in ("HEAD", "HEAD~1"):
        with suppress(InputError):  # a shallow clone has no HEAD~1
            found.append(palace.review(span))
    return found


def take_a_step(repo, chance):
    path = chance.choice(NAMED)
    file, there = repo.root / path, (repo.root / path).exists()
    toggled = repo.root / chance.choice([".git/info/exclude", ".gitignore"])
    attributes = repo.root / chance.choice([".git/info/attributes", ".gitattributes"])
    steps = [
        lambda: file.unlink(missing_ok=True),
        lambda: there and file.rename(file.with_stem("moved")),
        lambda: there and repo.write({path: file.read_text(encoding="utf-8").replace("def ", "def new_")}),
        lambda: repo.git("mv", path, f"{path}.old"),
        lambda: repo.git("rm", "--cached", path),
        lambda: repo.git("add", "-A"),
        lambda: repo.git("reset"),
        lambda: repo.git("reset", "--hard", "HEAD~1"),
        repo.commit,
        lambda: repo.git("fetch", chance.choice(["--deepen=1", "--unshallow", "--depth=1"]), "origin"),
        lambda: repo.git("remote", "add", "host", "https://code.example/acme/shop.git"),
        lambda: repo.git("replace", "--graft", "HEAD"),
        lambda: toggled.write_text(chance.choice(["", path, "moved.*"])),
        lambda: attributes.write_text(chance.choice(["", "*.py -diff"])),
    ]
    with suppress(subprocess.CalledProcessError):  # git refuses a step that makes no sense here
        chance.choice(steps)()


@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk_through_the_tree_and_gits_state(guided, tmp_path, seed):
    guided.edit("auth/tokens.py", "make_token", "mint_token").commit()
    guided.write({"billing/charge.py": None}).commit()
    chance = random.Random(seed)
    with clone(guided, tmp_path / "copy", "--depth", "1") as repo:
        warm = repo.open()
        warm.learn("Refunds are negative.", anchors=["billing/refund.py::refund_charge"])
        index, aside = repo.root / ".palace/index", tmp_path / "aside"
        for step in range(6):
            for _ in range(chance.randint(1, 2)):
                take_a_step(repo, chance)
            kept = answers(warm)
            warm.close()
            index.rename(aside)
            with Palace.open(repo.root) as cold:
                assert answers(cold) == kept, f"after step {step}"
            remove_tree(index)
            aside.rename(index)
            warm = repo.open()
