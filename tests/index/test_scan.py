import hashlib
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from palace_core import InputError
from palace_core.index.changes import unified_diff
from palace_core.index.database import Database
from tests.support import Repo, remove_tree, settle


def statuses(checked):
    return [(change.path, change.status) for change in checked.changes]


def test_a_scan_counts_its_changes_and_leaves_git_clean(shop):
    palace = shop.open()
    assert palace.scan().added == len(Repo.SHOP)
    assert shop.git("status", "--porcelain") == ""
    shop.write({"new.py": "n = 1\n", "README.md": None, "auth/login.py": "x = 1\n", "a.bin": b"\0"})
    report = palace.scan()
    assert (report.added, report.modified, report.deleted, report.skipped) == (1, 1, 1, 1)
    again = palace.scan(full=True)
    assert (again.added, again.modified, again.deleted, again.hash) == (0, 0, 0, report.hash)


def test_the_hash_depends_on_paths_and_contents_alone(shop, tmp_path):
    with Repo(tmp_path / "copy", git=False).write(Repo.SHOP) as copy:
        assert copy.open().scan().hash == shop.open().scan().hash
        (copy.root / "README.md").rename(copy.root / "READ.md")
        assert copy.open().scan().hash != shop.open().scan().hash


def test_a_big_scan_reports_progress_up_to_its_total(repo):
    steps = []
    repo.write({f"m{n}.py": f"def f{n}(): ...\n" for n in range(70)}).open().scan(progress=steps.append)
    assert (steps[0].done, steps[-1].done, steps[-1].total) == (0, 70, 70)


def test_large_files_are_analysed_a_few_at_a_time(repo):
    steps = []
    repo.write({f"{n}.txt": "word\n" * 80_000 for n in range(4)}).open().scan(progress=steps.append)
    assert [step.done for step in steps] == [2, 4]


def test_verify_names_each_change_and_heals_none(shop):
    palace = shop.open()
    palace.scan()
    shop.write({"new.py": "n = 1\n", "README.md": None, "auth/login.py": "x = 1\n", "a.bin": b"\0"})
    for strict in (False, True):
        checked = palace.verify(strict=strict)
        assert not checked.fresh
        assert statuses(checked) == [
            ("README.md", "deleted"),
            ("auth/login.py", "modified"),
            ("new.py", "added"),
        ]
    assert checked.changes[1].current == "sha256:" + hashlib.sha256(b"x = 1\n").hexdigest()


@pytest.mark.needs("ctime")
def test_a_touched_file_is_fresh_and_an_edit_that_hides_its_time_is_not(shop):
    settle()
    palace, file = shop.open(), shop.root / "auth/login.py"
    palace.scan()
    before = file.stat()
    file.touch()
    assert palace.verify().fresh
    shop.edit("auth/login.py", "log_in", "log_on")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert statuses(palace.verify()) == [("auth/login.py", "modified")]


def test_edits_faster_than_the_clock_ticks_are_all_seen(repo):
    palace = repo.open()
    for n in range(10, 40):
        repo.write({"a.py": f"value = {n}\n"})
        assert palace.search("value").hits[0].snippet == f"value = {n}"


def test_after_a_branch_switch_only_the_new_name_is_known(repo):
    repo.write({"a.py": "def old_fn(): ...\n"}).commit().git("switch", "-qc", "other")
    repo.write({"a.py": "def new_fn(): ...\n"}).commit().git("switch", "-q", "main")
    repo.open().scan()
    repo.git("switch", "-q", "other")
    assert repo.run("verify").returncode == 1
    assert repo.open().search("new_fn").hits[0].symbol == "new_fn"
    assert repo.open().search("old_fn").unmatched == ("old_fn",)
    assert repo.run("verify").returncode == 0


def test_verify_with_a_range_looks_only_at_its_files(shop):
    palace = shop.open()
    palace.scan()
    shop.git("mv", "billing/refund.py", "billing/pay back.py")
    shop.write({"README.md": None}).commit().write({"auth/login.py": "elsewhere = 1\n"})
    assert statuses(palace.verify(diff="HEAD~1..HEAD")) == [
        ("README.md", "deleted"), ("billing/pay back.py", "added"), ("billing/refund.py", "deleted"),
    ]  # fmt: skip
    assert palace.verify(diff="HEAD..HEAD").fresh
    for refused in ("--output=x", "nope..HEAD", ""):
        with pytest.raises(InputError):
            palace.verify(diff=refused)


def test_healed_changes_keep_their_diffs_until_dismissed(shop):
    palace = shop.open()
    palace.scan()
    assert palace.healed() == ()
    shop.edit("auth/login.py", "empty password", "blank password")
    pending = palace.diff("auth/login.py")
    shop.run("ask", "anything")
    [change] = palace.healed()
    assert (change.path, change.status, change.diff) == ("auth/login.py", "modified", pending)
    assert '\n+        raise ValueError("blank password")\n' in pending
    palace.dismiss([change.id])
    assert palace.healed() == ()


def test_a_diff_is_numbered_from_the_top_of_the_file():
    lines = [f"{n}\n" for n in range(1, 21)]
    changed = [*lines[:9], "ten\n", *lines[10:]]
    assert (
        unified_diff("".join(lines), "".join(changed))
        == "@@ -7,7 +7,7 @@\n 7\n 8\n 9\n-10\n+ten\n 11\n 12\n 13\n"
    )


def test_watch_hears_of_saves_in_old_and_new_folders(shop):
    palace, stop = shop.open(), threading.Event()
    palace.scan()
    give_up = threading.Timer(60, stop.set)
    give_up.start()
    saves = palace.watch(stop, delay=0.01)
    next(saves)
    for path in ("auth/new.py", "brand/new/one.py", "brand/new/two.py"):
        shop.write({path: "x = 1\n"})
        next(saves)
        assert palace.scan().added == 1
    give_up.cancel()
    saves.close()


def test_a_long_lived_process_answers_while_another_scans_and_says_so(shop):
    palace = shop.open(max_wait=0.1)
    palace.scan()
    time.sleep(0.06)  # files written just before a scan stay suspects until a later one
    palace.scan()
    other = Database(shop.root).lock()
    other.acquire()
    shop.edit("auth/login.py", "log_in", "sign_in")
    result = next(found for _ in range(600) if (found := palace.search("password")).index.pending)
    assert result.hits
    assert not result.index.complete
    assert result.index.pending == 1
    other.release()
    assert shop.open(max_wait=60).search("sign_in").hits[0].symbol == "sign_in"


def test_threads_can_share_a_palace(shop):
    palace = shop.open()

    def work(n):
        shop.write({f"t{n}.py": f"def thread_{n}_work(): ...\n"})
        return palace.search(f"thread_{n}_work").hits[0].path

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(18))) == [f"t{n}.py" for n in range(18)]


def test_an_index_deleted_under_a_running_process_comes_back(shop):
    palace = shop.open()
    before = palace.search("token").hits
    remove_tree(shop.root / ".palace")
    assert palace.search("token").hits == before
    assert shop.git("status", "--porcelain") == ""
