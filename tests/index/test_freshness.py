"""A long-lived process never answers from before the question, nor shows a line that is not on disk."""

import os
import random
import shutil
import sys

import pytest

from palace_core.index import service
from palace_core.index.database import Database
from palace_core.index.disk import sweep, tripwire
from tests.support import settle

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems sweep for every question")


@pytest.fixture
def sweeps(monkeypatch):
    """Makes any tree count as large, and gains an item for each sweep."""
    done, real = [], sweep.sweep
    monkeypatch.setattr(service, "_LARGE_TREE", 0)
    monkeypatch.setattr(tripwire, "is_on_local_disks", lambda _: True)
    monkeypatch.setattr(sweep, "sweep", lambda *arguments: done.append(1) or real(*arguments))
    return done


def warmed(repo):
    palace = repo.open(max_wait=60)
    for _ in range(3):
        palace.refresh()
    return palace


def holding(palace, word):
    return sorted(hit.path for hit in palace.search(word, exact=True, limit=99).hits)


@only_linux
def test_an_unchanged_tree_is_not_swept_and_a_new_caller_is_found_at_once(shop, sweeps):
    palace = warmed(shop.write({".gitignore": "build/\n", "build/a/b.o": ""}))
    sweeps.clear()
    shop.write({"build/a/b.o": "compiled"}).read("README.md")
    assert not palace.symbol("charge_card").uses and not sweeps
    shop.write({"pay.py": "from billing.charge import charge_card\n\ncharge_card(1, 2)\n"})
    assert {use.path for use in palace.symbol("charge_card").uses} == {"pay.py"}
    palace.search("card")
    assert len(sweeps) == 1


def test_changes_to_the_rules_of_listing_count_at_once(shop, sweeps, home):
    shop.write({".gitignore": "out/\n", "out/a.py": "giraffe\n", "b.py": "giraffe\n", "c.py": "giraffe\n"})
    palace = warmed(shop)
    shop.git("add", "-f", "out/a.py")
    assert holding(palace, "giraffe") == holding(palace, "giraffe") == ["b.py", "c.py", "out/a.py"]
    shop.write({"out/a.py": "zebra\n"})
    assert holding(palace, "zebra") == ["out/a.py"]
    assert holding(palace, "giraffe") == ["b.py", "c.py"]
    shop.write({".git/info/exclude": "b.py\n"})
    assert holding(palace, "giraffe") == ["c.py"]
    shop.write({home / ".config/git/ignore": "c.py\n"})
    assert holding(palace, "giraffe") == []
    shop.write({".palace/palace.jsonc": {"guardrails": {"doNotTouchGlobs": ["out/**"]}}})
    assert holding(palace, "zebra") == []


def test_a_file_that_is_written_through_a_hard_link_is_not_shown_as_it_was(shop, sweeps, tmp_path):
    os.link(shop.root / "auth/login.py", tmp_path / "link")
    palace = warmed(shop)
    (tmp_path / "link").write_text("password = None\n")
    assert holding(palace, "empty password") == []


def test_a_tree_that_cannot_be_watched_is_swept_each_time(shop, sweeps, monkeypatch):
    monkeypatch.setattr(tripwire, "is_on_local_disks", lambda _: False)
    palace = warmed(shop)
    assert holding(palace, "giraffe") == [] and len(sweeps) == 4


def test_a_random_walk_of_changes_each_asked_about_at_once(shop, sweeps):
    palace, chance = warmed(shop), random.Random(0)
    for _ in range(60):
        folder, other = (shop.root.joinpath("z", *chance.choices("ab", k=chance.randint(1, 3))) for _ in "12")
        match chance.choice(["folder", "write", "write", "empty", "rename", "delete"]):
            case "folder":
                folder.mkdir(parents=True, exist_ok=True)
            case "write" | "empty" as change:
                shop.write({folder / "x.txt": "giraffe\n" if change == "write" else ""})
            case "rename" if folder.exists() and not other.exists() and folder not in other.parents:
                os.renames(folder, other)
            case _:
                shutil.rmtree(folder, ignore_errors=True)
        on_disk = sorted(path for path in shop.root.glob("z/**/x.txt") if path.read_text())
        assert [shop.root / path for path in holding(palace, "giraffe")] == on_disk


def test_no_kind_of_answer_shows_a_line_that_a_checkout_took_away(shop):
    shop.git("switch", "-qc", "far")
    old = {
        "auth/login.py": shop.read("auth/login.py") + "\n\ndef vanished_way():\n    make_token('vanished')\n",
        "auth/extra.py": "from auth.tokens import make_token\n\nmake_token('vanished')\n",
        "AGENTS.md": "Call `make_token` when it has vanished.\n",
    }
    shop.write(old).commit()
    settle()
    palace = shop.open(max_wait=0.05)
    palace.scan()
    questions = [
        lambda **options: palace.search("make_token", exact=True, **options),
        lambda **options: palace.search("make token", **options),
        lambda **options: palace.symbol("make_token", **options),
        lambda **options: palace.symbol("auth/login.py", **options),
        lambda **options: palace.impact("make_token", **options),
        lambda **options: palace.symbols("", **options),
        lambda **options: palace.mentions("auth/tokens.py", "make_token", **options),
        lambda **_: palace.context("make token"),
    ]
    assert all("vanished" in repr(ask(refresh=False)) for ask in questions)
    other_scan = Database(shop.root).lock()
    other_scan.acquire()
    shop.git("switch", "-q", "main")
    for refresh in (True, False):
        assert not [answer for ask in questions if "vanished" in repr(answer := ask(refresh=refresh))]
        result = palace.search("make_token", exact=True, refresh=refresh)
        assert not result.index.complete and [hit.path for hit in result.hits] == ["auth/tokens.py"]
    other_scan.release()
