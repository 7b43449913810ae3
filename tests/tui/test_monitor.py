"""What happens behind the workbench's back."""

import asyncio
import threading

import apsw

from palace_core import Palace, ScanProgress
from palace_core.memory.storage import database
from palace_tui import monitor
from tests.support import remove_tree
from tests.tui.scene import DRIFTED, learning


def test_a_save_is_healed_and_a_deleted_file_reported_without_moving_the_cursor(shop, drive):
    shop.write({".palace/palace.jsonc": {"vscode": {"autoSyncDelay": 50}}})

    @drive("password", watches=True)
    async def _(ui):
        await ui.press("down")
        shop.write({"auth/password.py": "def check_password(password):\n    return bool(password)\n"})
        await ui.sees("auth/password.py")
        assert ui.main.view.item.path == "tests/test_login.py"

        shop.write({"tests/test_login.py": None})
        await ui.until(lambda: "tests/test_login.py has been deleted." in ui.notices)
        await ui.sees("2 hits in 1 room")


def test_another_process_is_followed(scene, drive):
    agent = scene.open()

    @drive()
    async def _(ui):
        await ui.press("escape", "4", "[", "down", "down")
        selected = ui.main.view.item
        session = agent.sessions.start("gemini", "Count the cents").id
        agent.learn("Cents are whole numbers.", anchors=["billing/charge.py::charge_card"], session=session)
        await ui.sees("learn  Cents are whole")
        assert ui.main.view.item == selected

        scene.edit("billing/charge.py", "'cents': cents", "'cents': cents / 2")
        agent.scan()
        await ui.sees("3 in doubt")
        await ui.press("3")
        assert "billing/charge.py" in ui.screen


def test_the_first_run_is_searchable_while_it_shows_progress(shop, drive, monkeypatch):
    scan, finish = Palace.scan, threading.Event()

    def lingering(palace, progress):
        report = scan(palace)
        progress(ScanProgress(3, 4))
        finish.wait(60)
        return report

    monkeypatch.setattr(Palace, "scan", lingering)

    @drive("password", settled=False)
    async def _(ui):
        await ui.until(lambda: "scanning 75%" in ui.screen and "auth/login.py" in ui.screen)
        finish.set()
        await ui.sees("9 files · ✓ up to date")


def test_a_deleted_index_is_built_again(shop, drive):
    @drive("password")
    async def _(ui):
        remove_tree(shop.root / ".palace" / "index")
        await ui.until(lambda: (shop.root / ".palace" / "index").exists() and shop.palace.verify().fresh)
        await ui.sees("2 hits in 2 rooms")


def test_a_locked_memory_gives_a_notice_and_the_key_works_afterwards(scene, drive, monkeypatch):
    writing = database.SqliteFile.writing
    monkeypatch.setattr(database.SqliteFile, "writing", lambda self, *_, **options: writing(self, 0.05))

    @drive()
    async def _(ui):
        other = apsw.Connection(str(scene.root / ".palace" / "memory.db"))
        other.execute("BEGIN IMMEDIATE")
        await ui.press("escape", "4", "c")
        assert "memory.db" in ui.notices[0]
        other.close()
        await ui.press("c")
        assert learning(scene, DRIFTED).verdict == "fresh"


def test_a_scan_pauses_after_a_key(shop, drive, monkeypatch):
    monkeypatch.setattr(monitor, "_PAUSE", 3600)

    @drive()
    async def _(ui):
        await ui.press("escape", "3")
        shop.write({f"more/m{n}.py": "x = 1\n" for n in range(40)})
        ui.send("h")
        await ui.until(lambda: "scanning" in ui.screen)
        await asyncio.sleep(0.5)
        assert len(shop.palace.files(refresh=False)) < 40
