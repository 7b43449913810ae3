"""Make the pictures of the workbench, and bring the table of keys in workbench.md up to date.

    python docs/screenshot.py [--trace-only]

The trace is of `sample_shop`. The other views show a copy of this project, in which a branch has changed a
function under a learning. It needs the `dev` extra and the DejaVu fonts.
"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from html import escape
from pathlib import Path

import resvg_py
import sample_shop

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
OTHER_LEARNINGS = (
    ("palace_tui/recorder.py::Recorder.searched", "The last hundred queries are kept, whoever asks."),
    ("palace_tui/styling/phrases.py::bar", "A bar is always as wide as asked, even for a share above one."),
)
EDITS = (
    ("palace_tui/styling/phrases.py", "def bar(share: float,", "def bar(share: float | int,"),
    (FOLDERS, "            file.flush()\n            os.fsync(file.fileno())\n", ""),
    (FOLDERS, '"xb")', '"xb", buffering=0)'),
    ("palace_tui/recorder.py", "self, query: str)", "self, query: str, kept: int = _MOST_QUERIES)"),
    ("palace_tui/recorder.py", "[:_MOST_QUERIES]", "[:kept]"),
)
STROKES = {
    "─": ("M0 13H12", 2),
    "│": ("M6 0V26", 2),
    "╭": ("M6 26V19Q6 13 12 13", 2),
    "╮": ("M6 26V19Q6 13 0 13", 2),
    "╰": ("M6 0V7Q6 13 12 13", 2),
    "╯": ("M6 0V7Q6 13 0 13", 2),
    "├": ("M6 0V26M6 13H12", 2),
    "┤": ("M6 0V26M6 13H0", 2),
    "┬": ("M0 13H12M6 13V26", 2),
    "┴": ("M0 13H12M6 13V0", 2),
    "┼": ("M0 13H12M6 0V26", 2),
    "━": ("M0 13H12", 5),
    "█": ("M6 0V26", 12),
    "▎": ("M2 0V26", 4),
    "▌": ("M3 0V26", 6),
    "▐": ("M9 0V26", 6),
}


def git(root, *arguments):
    author = ["-c", "user.name=Mind Palace", "-c", "user.email=palace@example.com"]
    subprocess.run(["git", *author, *arguments], cwd=root, check=True, capture_output=True)


def edit(root, path, old, new):
    code = (root / path).read_text(encoding="utf-8")
    assert old in code, f"{path} has changed: make another change to it in {Path(__file__).name}."
    (root / path).write_text(code.replace(old, new, 1), encoding="utf-8")


def furnish_shop(root):
    from palace_core import Palace

    for path, text in sample_shop.FILES.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    message, fix = sample_shop.FIX
    for arguments in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "Open the shop")):
        git(root, *arguments)
    edit(root, *fix)
    git(root, "commit", "-am", message)
    palace = Palace.open(root, max_wait=2)
    anchor, content = sample_shop.LEARNING
    palace.learn(content, anchors=[anchor], author="claude")
    return palace


def furnish(root):
    from palace_core import Palace

    subprocess.run(["git", "clone", "-q", DOCS.parent, root], check=True)
    git(root, "checkout", "-B", "main")
    git(root, "remote", "remove", "origin")
    palace = Palace.open(root, max_wait=2)
    palace.scan(graph=True)  # or the header would show the linking
    for author, symbol, content in LEARNINGS:
        palace.learn(content, anchors=[f"{FOLDERS}::{symbol}"], author=author)
    for anchor, content in OTHER_LEARNINGS:
        palace.learn(content, anchors=[anchor], author="claude")
    git(root, "switch", "-c", "faster-writes")
    for path, old, new in EDITS:
        edit(root, path, old, new)
    git(root, "commit", "-am", "Write without syncing")
    return palace


def save(driver, name):
    (DOCS / name).write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=drawing(driver))))


def drawing(driver):
    """Return the screen as SVG, cell by cell. In Textual's own export the strokes of a border do not join."""
    from palace_tui.themes import theme_of

    grounds, inks = [], []
    for row, strip in enumerate(driver.strips):
        cells = ((letter, segment.style) for segment in strip for letter in segment.text)
        for column, (letter, style) in enumerate(cells):
            at = f'transform="translate({column * 12} {row * 26})"'
            colours = (style.bgcolor, style.color) if style.reverse else (style.color, style.bgcolor)
            ink, ground = (colour and colour.get_truecolor().hex for colour in colours)
            grounds.append(f'<rect {at} width="12" height="26" fill="{ground}"/>')
            if style.underline:
                inks.append(f'<path {at} d="M0 24H12" stroke="{ink}" stroke-width="1.5"/>')
            if letter in STROKES:
                path, thickness = STROKES[letter]
                inks.append(f'<path {at} d="{path}" fill="none" stroke="{ink}" stroke-width="{thickness}"/>')
            elif letter != " ":
                face = ' font-weight="bold"' * bool(style.bold) + ' font-style="italic"' * bool(style.italic)
                inks.append(f'<text {at} y="20" fill="{ink}"{face}>{escape(letter)}</text>')
    width, height = 12 * driver.app.size.width + 32, 26 * driver.app.size.height + 32
    background = theme_of(driver.app).roles["background"].color.name
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">'
        f'<rect width="100%" height="100%" rx="14" fill="{background}"/>'
        '<g transform="translate(16 16)" font-family="DejaVu Sans Mono" font-size="20">'
        f"{''.join(grounds + inks)}</g></svg>"
    )


async def take_trace(palace):
    from palace_tui.app import Workbench
    from tests.tui.driver import Driver

    async with Workbench(palace).run_test(size=(SIZE[0], 29)) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        await driver.paste(sample_shop.LABEL)
        await driver.click("reserve_stock")
        save(driver, "trace.png")


async def take_pictures(palace):
    from palace_tui.app import Workbench
    from tests.tui import driver as driving

    driving.PATIENCE = 300  # the first map and the first review read all the code
    async with Workbench(palace, QUERY).run_test(size=SIZE) as pilot:
        driver = driving.Driver(pilot)
        await driver.settle()
        assert pilot.app.main.view.location.path == FOLDERS, "The best hit has changed: choose another query."
        save(driver, "workbench.png")
        await driver.press("escape", "2")
        await driver.click("│ memory")
        save(driver, "map.png")
        await pilot.resize_terminal(SIZE[0], 28)
        await driver.press("5")
        await driver.click("M write_atomic")
        save(driver, "changes.png")
        await driver.press("R")
        await driver.click("The draft is synced")
        save(driver, "in-doubt.png")


def write_keys():
    from key_table import manual_table

    page = DOCS / "workbench.md"
    text = re.sub(
        r"\| Where \|.*\n(\|.*\n)*", lambda _: manual_table() + "\n", page.read_text(encoding="utf-8")
    )
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    sys.path.append(str(DOCS.parent))
    os.environ.pop("NO_COLOR", None)
    os.environ.update(COLORTERM="truecolor", PALACE_MODEL="off")
    write_keys()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PALACE_HOME"] = str(Path(folder, "home"))
        with furnish_shop(Path(folder, "shop")) as opened:
            asyncio.run(take_trace(opened))
        if "--trace-only" not in sys.argv:
            with furnish(Path(folder, "mind-palace")) as opened:
                asyncio.run(take_pictures(opened))
