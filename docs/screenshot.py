"""Make the pictures of the workbench, and bring the table of keys in workbench.md up to date.

    python docs/screenshot.py

The workbench is shown on a copy of this project, in which one function has changed under a learning.
It needs the `dev` extra and the DejaVu fonts.
"""

import asyncio
import os
import re
import shutil
import sys
import tempfile
from html import escape
from pathlib import Path

import resvg_py

DOCS = Path(__file__).resolve().parent
SIZE = (136, 34)
QUERY = "atomic write"
FOLDERS = "palace_core/files.py"
LEARNINGS = (
    (
        "claude",
        "write_atomic",
        "The draft is synced before the rename, so a crash leaves the old file or the new.",
    ),
    ("codex", "user_folder", "Looking up the user's folder never creates it; the first write does."),
)
STROKES = {
    "─": ("M0 13H12", 2),
    "│": ("M6 0V26", 2),
    "╭": ("M6 26V19Q6 13 12 13", 2),
    "╮": ("M6 26V19Q6 13 0 13", 2),
    "╰": ("M6 0V7Q6 13 12 13", 2),
    "╯": ("M6 0V7Q6 13 0 13", 2),
    "▎": ("M2 0V26", 4),
    "▌": ("M3 0V26", 6),
    "▐": ("M9 0V26", 6),
}


def furnish(root):
    from palace_core import Palace

    for name in ("palace_core", "palace_tui", "tests"):
        shutil.copytree(
            DOCS.parent / name, root / name, ignore=shutil.ignore_patterns("__pycache__", "__snapshots__")
        )
    palace = Palace.open(root, max_wait=2)
    palace.scan()
    for author, symbol, content in LEARNINGS:
        palace.learn(content, anchors=[f"{FOLDERS}::{symbol}"], author=author)
    code = (root / FOLDERS).read_text(encoding="utf-8")
    synced = "            file.flush()\n            os.fsync(file.fileno())\n"
    assert synced in code, f"write_atomic has changed: make another change to it in {Path(__file__).name}."
    (root / FOLDERS).write_text(
        code.replace(synced, "").replace('"xb")', '"xb", buffering=0)'), encoding="utf-8"
    )
    return palace


def save(driver, name):
    """Cell by cell, as a terminal draws. In Textual's own export the strokes of a border do not join."""
    from palace_tui.themes import theme_of

    grounds, inks = [], []
    for row, strip in enumerate(driver.strips):
        cells = ((letter, segment.style) for segment in strip for letter in segment.text)
        for column, (letter, style) in enumerate(cells):
            at = f'transform="translate({column * 12} {row * 26})"'
            ink = style.color and style.color.get_truecolor().hex
            grounds.append(f'<rect {at} width="12" height="26" fill="{style.bgcolor.get_truecolor().hex}"/>')
            if letter in STROKES:
                path, thickness = STROKES[letter]
                inks.append(f'<path {at} d="{path}" fill="none" stroke="{ink}" stroke-width="{thickness}"/>')
            elif letter != " ":
                face = ' font-weight="bold"' * bool(style.bold) + ' font-style="italic"' * bool(style.italic)
                inks.append(f'<text {at} y="20" fill="{ink}"{face}>{escape(letter)}</text>')
    width, height = 12 * driver.app.size.width + 32, 26 * driver.app.size.height + 32
    background = theme_of(driver.app).roles["background"].color.name
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">'
        f'<rect width="100%" height="100%" rx="14" fill="{background}"/>'
        '<g transform="translate(16 16)" font-family="DejaVu Sans Mono" font-size="20">'
        f"{''.join(grounds + inks)}</g></svg>"
    )
    (DOCS / name).write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))


async def take_pictures(palace):
    from palace_tui.app import Workbench
    from tests.tui.driver import Driver

    async with Workbench(palace, QUERY).run_test(size=SIZE) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        assert pilot.app.main.view.location.path == FOLDERS, "The best hit has changed: choose another query."
        save(driver, "workbench.png")
        await pilot.resize_terminal(SIZE[0], 28)
        await driver.press("escape", "R")
        save(driver, "review.png")


def write_keys():
    from palace_tui.keys import manual_table

    page = DOCS / "workbench.md"
    text = re.sub(
        r"\| Where \|.*\n(\|.*\n)*", lambda _: manual_table() + "\n", page.read_text(encoding="utf-8")
    )
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    sys.path.append(str(DOCS.parent))
    os.environ.pop("NO_COLOR", None)
    os.environ["COLORTERM"] = "truecolor"
    write_keys()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PALACE_HOME"] = str(Path(folder, "home"))
        with furnish(Path(folder, "mind-palace")) as opened:
            asyncio.run(take_pictures(opened))
