"""How long an agent waits for the server and for the hook, as whole processes.

    python tests/benchmarks/agents.py CHECKOUT [--runs 40]

It works on a temporary clone. Each figure stands beside a peer from the same run: for the server, Python
importing the MCP SDK; for the hook, Python importing apsw. Run it with bytecode compiled.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import apsw

from palace_core import Palace, Symbol

PALACE = str(Path(sys.executable).with_name("palace"))
GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}
LEARNINGS = 1000


def processor_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command, given=b""):
    """Seconds on the clock and on the processor, and what was printed."""
    began, used = time.perf_counter(), processor_time()
    output = subprocess.run(command, input=given, capture_output=True, check=True).stdout
    return time.perf_counter() - began, processor_time() - used, output


def server(root: Path, runs: int) -> None:
    handshakes, exits, peers = [], [], []
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": GREETING}) + "\n"
    for _ in range(runs):
        shutil.rmtree(root / ".palace", ignore_errors=True)
        peers.append(timed([sys.executable, "-c", "import mcp, os; os._exit(0)"])[0])
        began = time.perf_counter()
        with subprocess.Popen(
            [PALACE, "serve"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as process:
            process.stdin.write(request.encode())
            process.stdin.flush()
            assert "result" in json.loads(process.stdout.readline())
            handshakes.append(time.perf_counter() - began)
            time.sleep(1.5)
            began = time.perf_counter()
        exits.append(time.perf_counter() - began)
    ratio = median(handshakes) / median(peers)
    print(f"handshake with no index: median {median(handshakes):.2f} s, {ratio:.2f} times the peer")
    print(f"exit in mid-scan: at most {max(exits):.2f} s")


def used_function(palace: Palace, paths: list[str]) -> Symbol:
    """A function that a few other files call, and whose file first spells its name where it is defined."""
    for file in map(palace.file, paths):
        for symbol in file.symbols:
            line = file.text.count("\n", 0, file.text.find(symbol.name)) + 1
            if symbol.kind == "function" and line == symbol.line_start and "return " in file.text:
                uses = palace.symbol(f"{file.path}:{line}", refresh=False, reasons=False).uses
                if len({use.path for use in uses}) >= 3:
                    return symbol
    raise SystemExit("No function is used in three files.")


def hook(root: Path, runs: int) -> None:
    with Palace.open(root) as palace:
        palace.scan(graph=True)
        sources = [file.path for file in palace.files() if file.symbols and file.language == "python"]
        sources = sources or [file.path for file in palace.files() if file.symbols > 5]
        known, plain = sources[::2][:LEARNINGS], sources[1::2]
        for path in known:
            palace.learn(
                f"A fact about {path}", anchors=[f"{path}:{palace.file(path).symbols[-1].line_start}"]
            )

        called = used_function(palace, plain)
    samples = defaultdict(list)

    def send(label, run, name="PostToolUse", tool="Read", path="", command="", prompt=""):
        fields = {"session_id": f"run-{run}", "cwd": str(root), "hook_event_name": name, "tool_name": tool}
        given = {"command": command} if command else {"file_path": path}
        fields |= {"prompt": prompt} if prompt else {}
        samples[label].append(timed([PALACE, "hook"], json.dumps(fields | {"tool_input": given}).encode()))

    for run in range(runs):
        noted, other = known[run % len(known)], plain[run % len(plain)]
        samples["peer"].append(timed([sys.executable, "-c", "import apsw"]))
        samples["junk"].append(timed([PALACE, "hook"], b"junk"))
        send("session start", run, "SessionStart")
        for _ in range(5):
            send("shell, nothing known", run, tool="Bash", command="git status && ls")
        send("shell, reading a file", run, tool="Bash", command=f"cat {other}")
        send("read", run, path=other)
        send("read, with a learning", run, path=noted)
        for label, path in (("edit", other), ("edit, with a learning", noted)):
            with open(root / path, "a") as file:
                file.write("\n")
            send(label, run, tool="Edit", path=path)
        send("shell, may have written", run, tool="Bash", command="make")
        source = (root / called.path).read_bytes()
        for label, new in (("edit of a body", b"return  "), ("edit that breaks", None)):
            old = b"return " if new else called.name.encode()
            (root / called.path).write_bytes(source.replace(old, new or old + b"_new", 1))
            send(label, run, tool="Edit", path=called.path)
        (root / called.path).write_bytes(source)
        for label, prompt in (
            ("prompt", "Make the pages load faster on phones, and tidy up afterwards"),
            ("prompt, with a learning", f"Is the fact about {noted} still true?"),
            ("prompt, with a URL", "GET /admin/login/ gives a 500"),
        ):
            send(label, run, "UserPromptSubmit", prompt=prompt)
        locker = apsw.Connection(str(root / ".palace/memory.db"))
        locker.execute("BEGIN EXCLUSIVE")
        send("database locked", run, path=noted)
        locker.close()
        send("session end", run, "SessionEnd")

    peer = median(used for _, used, _ in samples["peer"])
    print(f"{'hook':24}{'median ms':>10}{'p95 ms':>8}{'CPU ms':>8}{'CPU/peer':>10}{'spoke':>7}")
    for label, taken in samples.items():
        clock, used = sorted(each[0] for each in taken), median(each[1] for each in taken)
        p95, spoke = clock[round(0.95 * (len(clock) - 1))], sum(bool(each[2]) for each in taken)
        times = f"{1000 * median(clock):10.0f}{1000 * p95:8.0f}{1000 * used:8.0f}"
        print(f"{label:24}{times}{used / peer:10.1f}{spoke:7}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--runs", type=int, default=40)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "clone")
        os.environ["PALACE_HOME"] = str(Path(scratch, "home"))
        subprocess.run(
            ["git", "clone", "--quiet", "--shared", args.checkout, root], check=True, capture_output=True
        )
        server(root, max(3, args.runs // 8))
        hook(root, args.runs)


if __name__ == "__main__":
    main()
