"""Several installed versions in one repository."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import palace_core
from palace_core.index.database import Database

SCAN = "from palace_core import Palace; print(Palace.open('.').scan().added)"


def other_version(folder, changed):
    """A copy of the package with a comment added to one file."""
    shutil.copytree(Path(palace_core.__file__).parent, folder / "palace_core")
    with open(folder / "palace_core" / changed, "a") as file:
        file.write("# changed\n")
    return folder


def files_added_by(version, repo):
    environment = os.environ | {"PYTHONPATH": str(version)}
    return int(subprocess.check_output([sys.executable, "-P", "-c", SCAN], cwd=repo.root, env=environment))


def test_a_change_to_code_that_does_not_fill_the_index_keeps_it(shop, tmp_path):
    shop.open().scan()
    assert files_added_by(other_version(tmp_path / "other", "index/disk/watch.py"), shop) == 0


def test_two_versions_used_by_turns_each_keep_their_index(shop, tmp_path):
    other = other_version(tmp_path / "other", "index/terms.py")
    assert shop.open().scan().added == files_added_by(other, shop) > 0
    assert shop.open().scan().added == files_added_by(other, shop) == 0


def test_indexes_that_nobody_used_for_weeks_are_cleared(shop, tmp_path):
    folder = Database(shop.root).path(create=True).parents[1]
    old = ["palace.db", "palace.db.seal", "0000aaaa/palace.db", "0000bbbb/palace.db", "learnings.db"]
    shop.write({f".palace/index/{name}": "x" for name in [*old, "0000bbbb/palace.db-shm"]})
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/kept").touch()
    (folder / "0000cccc").symlink_to(tmp_path / "outside")
    then = time.time() - 30 * 86_400
    for name in (*old, "0000aaaa", "0000bbbb", "0000cccc/kept", "0000cccc"):
        os.utime(folder / name, (then, then))
    shop.open().scan()
    left = {path.name for path in folder.iterdir()} - {Database(shop.root).path().parent.name}
    assert left == {"0000bbbb", "0000cccc", "learnings.db"}
    assert (tmp_path / "outside/kept").exists()
