"""The real command, in a pseudo-terminal."""

import os
import signal
import sys
from pathlib import Path

import pytest

from tests.tui.terminal import ESC, Terminal

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def test_without_a_terminal_it_prints_help_and_loads_no_interface(repo):
    done = repo.run("open", "anything", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    assert "Open the workbench" in done.stdout
    assert "textual" not in done.stderr


def test_every_view_and_dialog_is_laid_out_again_when_the_window_shrinks_and_grows(scene):
    steps = [
        ("", "empty password"),
        (ESC + "2", "is used by"),
        ("5", "Changed"),
        ("4", "╭─ In doubt"),
        ("\x1bOP", "esc close"),
        (ESC + "n", "Note a learning"),
        (ESC, "╭─ In doubt"),
    ]
    with Terminal(scene, "open", "password", size=(160, 48)) as terminal:
        for keys, text in steps:
            terminal.send(keys, text)
            for size in ((80, 24), (160, 48)):
                terminal.resize(*size)
                terminal.until(
                    lambda: terminal.lines[0].endswith("✓ up to date ") and terminal.lines[-2][-1] == "╯"
                )
                terminal.send("", text)
        assert terminal.quit() == 0


def test_all_of_a_pasted_traceback_is_searched(shop):
    traceback = "Traceback (most recent call last):\r  zzz\r  refund_charge"
    with Terminal(shop) as terminal:
        terminal.send("", "✓ up to date")
        terminal.send(f"\x1b[200~{traceback}\x1b[201~", "billing/refund.py")


def test_ctrl_z_gives_the_terminal_back_and_resuming_repaints(shop):
    with Terminal(shop, "open", "password") as terminal:
        terminal.send("", "empty password", "✓ up to date")
        terminal.send("\x1a")
        stat = Path(f"/proc/{terminal.process.pid}/stat")
        terminal.until(lambda: stat.read_text().rpartition(")")[2].split()[0] == "T")
        terminal.until(lambda: b"\x1b[?1049l" in terminal.output)
        assert not terminal.is_raw
        terminal.clear()
        terminal.process.send_signal(signal.SIGCONT)
        terminal.send("", "empty password", "1 Search", "commands")
        terminal.until(lambda: terminal.is_raw)
        terminal.send(ESC + "2", "Map of")
        assert terminal.quit() == 0


def test_keys_in_quick_succession_all_take_effect_in_order(repo):
    def write(value):
        repo.write({"steps.py": "".join(f"def step_{n}():\n    return {n + value}\n" for n in range(4))})

    write(0)
    palace = repo.open()
    for n in range(4):
        palace.learn(f"Step {n} counts.", anchors=[f"steps.py::step_{n}"])
    write(10)
    with Terminal(repo) as terminal:
        terminal.send("", "4 in doubt", "✓ up to date")
        terminal.send(f"stxx\x7f\x7fep{ESC}4cccnNo hurry.\r", "Noted")
        terminal.send("1", "│ step ")
        assert terminal.quit() == 0
    verdicts = {one.content: one.verdict for one in palace.recall(limit=None)}
    assert sorted(verdicts.values()) == ["drifted", "fresh", "fresh", "fresh", "fresh"]
    assert "No hurry." in verdicts


def test_the_editor_borrows_the_terminal_and_gives_it_back(shop, editor):
    with Terminal(shop, "open", "revoked") as terminal:
        terminal.send("", "PermissionError")
        terminal.send("\x0f")
        terminal.until(lambda: editor() and terminal.output.count(b"\x1b[?1004h") > 1 and terminal.is_raw)
        assert editor()[1] == str(shop.root / "auth/tokens.py")
        assert terminal.quit() == 0


def test_quitting_in_mid_scan_leaves_no_process_behind(repo):
    code = "".join(f"def step_{count}(value):\n    return value + {count}\n" for count in range(3000))
    repo.write({f"part{count}.py": f"{code}# {count}\n" for count in range(300)})
    with Terminal(repo) as terminal:
        terminal.send("", "scanning")
        helpers = terminal.helpers()
        assert terminal.quit() == 0
    assert helpers
    assert [pid for pid in helpers if os.path.exists(f"/proc/{pid}")] == []
    assert not repo.open().status().complete
