"""How quickly the real workbench answers, in a pseudo-terminal.

    python tests/benchmarks/workbench.py REPOSITORY              first paint, typing and idle cost
    python tests/benchmarks/workbench.py REPOSITORY --first-run  stalls while the index is built anew
    python tests/benchmarks/workbench.py REPOSITORY --against PYTHON
        typing, in turns with the release that PYTHON has installed: while the graph is linked, and afterwards

Each figure stands beside a peer from the same run: a bare Textual app, `git grep`, or an idle process.
The workbench runs unchanged, except that it also writes a marker after each key and each frame.
"""

import argparse
import asyncio
import fcntl
import json
import os
import pty
import re
import select
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from itertools import cycle
from pathlib import Path

QUERIES = (
    "parse configuration file",
    "how are sessions expired",
    "retry after a timeout",
    "validate user permissions",
    "cache key for a request",
)
ESC = "\x1b[27u"  # as kitty sends it: Textual waits 100 ms after a bare one, in case a sequence follows
TOUR = [
    *"memory allocation",
    *("\r", "j", "j", "j", "\t", "G", "g", ESC, "r", "j", ESC, "2", "j", "j", "\r", "G", ESC),
    *("3", "4", "]", "]", "?", ESC, "\x10", ESC, "/", "\x7f"),
]
BARE = """
from textual.app import App
from textual.widgets import Input
class Bare(App):
    def compose(self):
        yield Input(placeholder="> Search in")
Bare().run()
"""
IDLER = """
import select, sys, time
worst, began = 0, time.perf_counter()
while not select.select([sys.stdin], [], [], 0.005)[0]:
    worst, began = max(worst, time.perf_counter() - began - 0.005), time.perf_counter()
print(worst)
"""
MARKER = re.compile(rb"\x1b\]777;(.*?)\x07")


class Terminal:
    def __init__(self, command, folder):
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("4H", 36, 120, 0, 0))
        self.began = time.perf_counter()
        self.process = subprocess.Popen(command, cwd=folder, stdin=child, stdout=child, stderr=child)
        os.close(child)
        self.state, self._unread = {}, b""

    def read(self, seconds):
        if not select.select([self.fd], [], [], seconds)[0]:
            return b""
        data = os.read(self.fd, 1 << 16)
        self._unread += data
        for found in MARKER.finditer(self._unread):
            self.state = json.loads(found[1])
        self._unread = self._unread[-4096:]
        return data

    def until(self, condition, patience=900):
        deadline = time.monotonic() + patience
        while not condition():
            if time.monotonic() > deadline:
                sys.exit(f"Gave up waiting. The last state was {self.state}.")
            self.read(0.1)

    def rest(self, seconds):
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.read(left)

    def first_paint(self):
        self.until(lambda: b"Search in" in self._unread or self.state.get("frames", 0) > 1)
        return time.perf_counter() - self.began

    def press(self, key, condition=lambda: True):
        count, began = self.state["keys"] + 1, time.perf_counter()
        os.write(self.fd, key.encode())
        self.until(lambda: self.state["keys"] >= count and condition())
        return time.perf_counter() - began

    def cpu(self):
        """Seconds used so far, with those of its helper processes."""
        own = Path(f"/proc/{self.process.pid}")
        helpers = [pid for task in own.glob("task/*/children") for pid in task.read_text().split()]
        stats = [
            Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in (own.name, *helpers)
        ]
        return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")

    def quit(self):
        began = time.perf_counter()
        os.write(self.fd, b"\x11")
        try:
            while True:
                self.read(1)
        except OSError:
            self.process.wait()
        os.close(self.fd)
        return time.perf_counter() - began


def marked_workbench():
    """`palace open`, reporting on itself. It is patched late, to leave its start as it is."""
    from palace_core.palace import Palace
    from palace_tui.main import main

    original = Palace.settings

    def settings(palace):
        Palace.settings = original
        mark(sys.modules["palace_tui.app"].Workbench)
        return original(palace)

    Palace.settings = settings
    sys.argv[1:] = ["open"]
    main()


def mark(workbench):
    from textual import events

    state = {"keys": 0, "frames": 0, "painted": None, "stall": 0, "pressed_at": 0}
    display, on_event = workbench._display, workbench.on_event

    def report(app):
        now = app.standing if hasattr(app, "standing") else app.monitor.state  # the first release, or a later
        state["ready"] = bool(now.checked) and not now.scanning
        state["linking"] = bool(getattr(now, "linking", None))
        app._driver.write(f"\x1b]777;{json.dumps(state)}\x07")

    async def heartbeat():
        while True:
            began = time.perf_counter()
            await asyncio.sleep(0.005)
            state["stall"] = max(state["stall"], time.perf_counter() - began - 0.005)

    def marked_display(app, screen, renderable):
        display(app, screen, renderable)
        if renderable is not None:
            state["frames"] += 1
            result = getattr(app, "main", app).search.result
            painted = result.query if result else ""
            if painted != state["painted"]:
                state.update(painted=painted, cpu=time.process_time() - state["pressed_at"])
            report(app)

    async def marked_event(app, event):
        pressed = isinstance(event, events.Key) and not event.is_forwarded
        if pressed:
            state["pressed_at"] = time.process_time()
        await on_event(app, event)
        if pressed:
            if not state["keys"] and os.environ.get("HEARTBEAT"):
                app.heartbeat = asyncio.create_task(heartbeat())
            state["keys"] += 1
            report(app)

    workbench._display, workbench.on_event = marked_display, marked_event


def spread(seconds):
    ordered = sorted(1000 * one for one in seconds)
    p95 = ordered[int(0.95 * (len(ordered) - 1))]
    return f"median {ordered[len(ordered) // 2]:.0f} ms, p95 {p95:.0f} ms, worst {ordered[-1]:.0f} ms"


def scan(root, python=sys.executable, *options):
    subprocess.run(
        [python, "-P", "-m", "palace_tui", "scan", *options], cwd=root, check=True, capture_output=True
    )


def opened(root, python=sys.executable):
    terminal = Terminal([python, "-P", str(Path(__file__).resolve()), "--marked"], root)
    terminal.until(lambda: terminal.state.get("ready"))
    terminal.rest(3)
    return terminal


def type_query(terminal, query):
    """Return the seconds from each letter to its results, and the seconds of CPU among them."""
    keystrokes = []
    for end, letter in enumerate(query, 1):
        took = terminal.press(letter, lambda typed=query[:end]: terminal.state["painted"] == typed)
        keystrokes.append((took, terminal.state["cpu"]))
        terminal.rest(max(0.12 - took, 0))  # a hundred words a minute
    terminal.press("\x15")
    terminal.rest(0.3)
    return keystrokes


def against(root, other_root, other_python, *, linked):
    """Type each query into both releases in turn, so that both meet the same load."""
    if linked:
        scan(root, sys.executable, "--graph")
    else:
        scan(root)
        for database in (root / ".palace" / "index").glob("*/graph-*.db*"):
            database.unlink()
    scan(other_root, other_python)
    terminals = {"the other": opened(other_root, other_python), "this": opened(root)}
    keystrokes = {name: [] for name in terminals}
    for query in QUERIES:
        for name, terminal in terminals.items():
            keystrokes[name] += type_query(terminal, query)
    still_linking = terminals["this"].state["linking"]
    print(
        "once linked"
        if linked
        else f"while linking, which {'outlasted' if still_linking else 'ended during'} the typing"
    )
    for name, terminal in terminals.items():
        typing, working = zip(*keystrokes[name], strict=True)
        print(f"  {name + ' release':<18}  {spread(typing)}; CPU {spread(working)}")
        terminal.quit()
    theirs, ours = (statistics.median(took for took, _ in times) for times in keystrokes.values())
    print(f"  ratio of medians    {ours / theirs:.2f}")


def everyday(root):
    scan(root)
    paints = {"workbench": [], "bare": []}
    for _ in range(7):
        for name, command in (
            ("workbench", [sys.executable, "-P", "-m", "palace_tui"]),
            ("bare", [sys.executable, "-c", BARE]),
        ):
            terminal = Terminal(command, root)
            paints[name].append((terminal.first_paint(), terminal.cpu()))
            terminal.quit()
    (ours, cpu), (bare, _) = (map(statistics.median, zip(*runs, strict=True)) for runs in paints.values())
    print(f"first paint           {ours:.2f} s ({cpu:.2f} s of CPU); ratio to a bare app {ours / bare:.2f}")

    terminal = opened(root)
    keystrokes, grepping = [], []
    for query in QUERIES:
        keystrokes += type_query(terminal, query)
        began = time.perf_counter()
        subprocess.run(["git", "grep", "-il", query.split()[-1]], cwd=root, capture_output=True)
        grepping.append(time.perf_counter() - began)
    typing, working = zip(*keystrokes, strict=True)
    ratio = statistics.median(typing) / statistics.median(grepping)
    print(f"keystroke to results  {spread(typing)}; ratio to git grep {ratio:.2f}")
    print(f"  of which CPU        {spread(working)}")
    terminal.rest(2)
    before = terminal.cpu()
    terminal.rest(10)
    print(f"idle                  {(terminal.cpu() - before) / 10:.1%} of a core")
    terminal.quit()


def first_run(root, workbench, seconds):
    shutil.rmtree(root / ".palace" / "index", ignore_errors=True)
    os.environ["HEARTBEAT"] = "1"
    terminal = Terminal(workbench, root)
    print(f"first paint           {terminal.first_paint():.2f} s")
    terminal.until(lambda: terminal.state)
    waits, after = [], 0
    idler = subprocess.Popen([sys.executable, "-c", IDLER], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    for key in cycle(TOUR):
        waits.append(terminal.press(key))
        terminal.rest(0.15)
        after += terminal.state["ready"]
        if after > len(TOUR) or time.perf_counter() - terminal.began > seconds:
            break
    print(f"key to handled        {spread(waits)}, of {len(waits):,} keys")
    stall, idle = 1000 * terminal.state["stall"], 1000 * float(idler.communicate()[0])
    print(f"longest stall         {stall:.0f} ms; that of an idle process beside it {idle:.0f} ms")
    terminal.press(ESC)  # a dialog would take the next key
    print(f"quitting {'after' if after else 'during'} the scan {terminal.quit():.2f} s")


if __name__ == "__main__":
    if sys.argv[1:] == ["--marked"]:
        marked_workbench()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--first-run", action="store_true", help="delete the index first")
    parser.add_argument(
        "--seconds", type=float, default=900, help="when to quit a first run that is not done"
    )
    parser.add_argument("--against", metavar="PYTHON", help="the interpreter of another release")
    parser.add_argument("--copy", type=Path, help="a second checkout for that release (default: a new clone)")
    parser.add_argument("--linking-only", action="store_true", help="with --against, never link everything")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PALACE_HOME=home, TERM="xterm-256color", COLORTERM="truecolor")
        os.environ.pop("NO_COLOR", None)
        marked = [sys.executable, "-P", str(Path(__file__).resolve()), "--marked"]
        if args.first_run:
            first_run(args.repository, marked, args.seconds)
        elif args.against:
            copy = args.copy or Path(home, "copy")
            if not args.copy:
                subprocess.run(["git", "clone", "-q", "--shared", args.repository, copy], check=True)
            for linked in (False,) if args.linking_only else (False, True):
                against(args.repository, copy, args.against, linked=linked)
        else:
            everyday(args.repository)
