"""Processes that are killed, alone and among others."""

import shutil
import subprocess
import sys
from pathlib import Path

import apsw
import pytest

from palace_core import Palace
from palace_core.memory.storage import migrations
from tests.memory.originals import NEWEST, build
from tests.support import WINDOWS


def after_each_death(repo, action, stride):
    """What is remembered in each copy that a killed process left; the last copy's process finished."""
    shutil.rmtree(repo.root / ".git/hooks", ignore_errors=True)
    script = [sys.executable, "-P", Path(__file__).with_name("crashing.py"), repo.root, action, str(stride)]
    copies = subprocess.check_output(script, text=True).splitlines()
    assert len(copies) > 15
    for copy in map(Path, copies):
        with Palace.open(copy) as palace:
            found = {one.content for one in palace.recall(everything=True, limit=None)}
            palace.learn("Afterwards", author="test")
        db = apsw.Connection(str(copy / ".palace/memory.db"))
        assert db.pragma("integrity_check") == "ok"
        db.close()
        yield copy, frozenset(found)
        shutil.rmtree(copy / ".palace")
        with Palace.open(copy) as palace:
            assert {one.content for one in palace.recall(everything=True, limit=None)} == {
                *found,
                "Afterwards",
            }


@pytest.mark.parametrize(
    ("action", "before", "after", "stride"),
    [
        ("learn", [], ["Written while dying"], 5),
        ("learn", ["Kept"], ["Kept", "Written while dying"], 2),
        ("import", ["Kept"], ["Kept", "A", "B", "C"], 4),
        ("forget", ["Kept", "Doomed"], ["Kept"], 4),
        ("migrate", ["Kept"], ["Kept", "Written while dying"], 4),
    ],
    ids=["first write", "write", "import", "forget", "migration"],
)
@pytest.mark.needs("fork")
def test_a_killed_process_leaves_the_old_state_or_the_new(repo, action, before, after, stride, monkeypatch):
    with repo.open() as palace:
        for content in before:
            palace.learn(content)
    if action == "migrate":
        monkeypatch.setattr(
            migrations, "MIGRATIONS", (*migrations.MIGRATIONS, "CREATE TABLE one (a); CREATE TABLE two (a)")
        )
    states = [found for _, found in after_each_death(repo, action, stride)]
    assert set(states) == {frozenset(before), frozenset(after)}
    assert states == sorted(states, key=frozenset(after).__eq__)


@pytest.mark.needs("fork")
def test_a_killed_import_from_the_original_is_done_again_whole(repo):
    build(repo.root / ".palace/memory.db", NEWEST, wal=True).close()
    theirs = (repo.root / ".palace/memory.db").read_bytes()
    for copy, found in after_each_death(repo, "learn", 12):
        assert len(found - {"Written while dying"}) == 8
        assert [file.read_bytes() for file in copy.glob(".palace/memory.db.original*")] == [theirs]


WRITER = """
import sys
from palace_core import Palace
with Palace.open(sys.argv[1]) as palace:
    for number in range(int(sys.argv[3])):
        print(palace.learn(f"Writer {sys.argv[2]} says {number}").id, flush=True)
"""


def test_eight_writers_of_which_some_are_killed_lose_nothing(shop):
    commands = [
        [sys.executable, "-c", WRITER, shop.root, str(n), "9999" if n < 4 else "25"] for n in range(8)
    ]
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for command in commands]
    acknowledged = set()
    try:
        for n, writer in enumerate(writers[:4]):
            acknowledged.update(writer.stdout.readline().strip() for _ in range(1 + 4 * n))
            writer.kill()
        for writer in writers:
            with writer.stdout:
                acknowledged.update(writer.stdout.read().split())
        assert [writer.wait() for writer in writers] == [1 if WINDOWS else -9] * 4 + [0] * 4
    finally:
        for writer in writers:
            writer.kill()
    assert len(acknowledged) >= 128
    for _ in ("from the database", "from the journal"):
        with shop.open() as palace:
            assert {found.id for found in palace.recall(limit=None)} >= acknowledged
        shop.git("clean", "-xfdq")
