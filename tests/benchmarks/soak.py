"""Five servers, the workbench and a loop of branch switches on one repository, for a while.

    python tests/benchmarks/soak.py CHECKOUT [--minutes 10]

It works in a clone, and checks that no acknowledged learning is lost and that no answer is stale without
saying so. It prints memory and WAL sizes as it goes, which should level off. Linux only.
"""

import argparse
import asyncio
import os
import pty
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

from mcp import Client, StdioServerParameters

from palace_core import Palace

PALACE = str(Path(sys.executable).with_name("palace"))
BRANCHES = ("left", "right")
SAYS_PENDING = re.compile(r"pending|indexing|not complete|incomplete", re.IGNORECASE)


class Soak:
    def __init__(self, root, minutes):
        self.root, self.deadline = root, time.monotonic() + 60 * minutes
        self.branch, self.epoch = BRANCHES[-1], 0  # the epoch is odd during a switch
        self.counts, self.learned = Counter(), []

    def git(self, *args):
        identity = ("-c", "user.name=soak", "-c", "user.email=soak@example.invalid")
        return subprocess.check_output(["git", *identity, *args], cwd=self.root, text=True)

    def running(self):
        return time.monotonic() < self.deadline

    def make_branches(self):
        """Each changes the same hundred files, and defines a function that the other does not."""
        start = self.git("rev-parse", "HEAD").strip()
        files = random.Random(0).sample(self.git("ls-files", "*.py").splitlines(), 100)
        for branch in BRANCHES:
            self.git("switch", "-qc", branch, start)
            for path in files:
                with open(self.root / path, "a") as file:
                    file.write(f"\nON = {branch!r}\n")
            (self.root / "canary.py").write_text(f"def canary():\n    return 'sings_on_{branch}'\n")
            self.git("add", "-A")
            self.git("commit", "-qm", branch)

    async def switch(self):
        while self.running():
            await asyncio.sleep(random.uniform(1, 8))
            self.epoch += 1
            self.branch = BRANCHES[self.branch == BRANCHES[0]]
            await asyncio.to_thread(self.git, "switch", "-q", self.branch)
            self.epoch += 1
            self.counts["switches"] += 1

    async def agent(self, number):
        server = StdioServerParameters(command=PALACE, args=["serve"], cwd=self.root, env=dict(os.environ))
        async with Client(server) as client:
            while self.running():
                epoch, branch = self.epoch, self.branch
                reply = await client.call_tool("search_mind_palace", {"query": "canary sings"})
                text = reply.content[0].text
                if reply.is_error:
                    self.fail("errors", text)
                elif SAYS_PENDING.search(text):
                    self.counts["answers that said pending"] += 1
                elif epoch != self.epoch or epoch % 2:
                    self.counts["answers during a switch"] += 1
                elif f"sings_on_{branch}" in text:
                    self.counts["fresh answers"] += 1
                else:
                    self.fail("silently stale answers", text)
                content = f"Agent {number} saw {os.urandom(8).hex()}"
                reply = await client.call_tool("log_learning", {"content": content})
                if reply.is_error:
                    self.fail("errors", reply.content[0].text)
                else:
                    self.learned.append(content)
                await asyncio.sleep(random.uniform(0.2, 1.5))

    def fail(self, kind, text):
        self.counts[kind] += 1
        print(f"{kind}: {text[:300]!r}", flush=True)

    async def report(self):
        while self.running():
            await asyncio.sleep(min(60, self.deadline - time.monotonic()))
            listed = subprocess.check_output(
                ["ps", "-o", "rss=,args=", "--ppid", str(os.getpid())], text=True
            )
            sizes = [int(line.split()[0]) // 1024 for line in listed.splitlines() if PALACE in line]
            files = {
                file.name: round(file.stat().st_size / 1e6, 1)
                for file in self.root.glob(".palace/**/*.db-wal")
            }
            index = next(self.root.glob(".palace/index/*/palace.db")).stat().st_size / 1e6
            print(f"MB: processes {sizes}, index {index:.0f}, {files}", flush=True)

    def start_workbench(self):
        ours, theirs = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        process = subprocess.Popen([PALACE, "open", "canary"], cwd=self.root, **streams)
        threading.Thread(target=lambda: all(iter(lambda: os.read(ours, 65536), b"")), daemon=True).start()
        return process

    async def run(self):
        workbench = self.start_workbench()
        try:
            await asyncio.gather(self.switch(), self.report(), *map(self.agent, range(5)))
            self.counts["workbench crashes"] = int(workbench.poll() is not None)
        finally:
            workbench.terminate()
            workbench.wait()
        with Palace.open(self.root) as palace:
            kept = {learning.content for learning in palace.recall(limit=None)}
        self.counts.update({"learnings": len(self.learned), "lost learnings": len(set(self.learned) - kept)})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout")
    parser.add_argument("--minutes", type=float, default=10)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PALACE_HOME"] = f"{folder}/home"
        subprocess.run(["git", "clone", "-q", "--shared", args.checkout, f"{folder}/clone"], check=True)
        soak = Soak(Path(folder, "clone"), args.minutes)
        soak.make_branches()
        asyncio.run(soak.run())
    print(*(f"{name}: {count:,}" for name, count in soak.counts.items()), sep="\n")
    failures = ("errors", "silently stale answers", "lost learnings", "workbench crashes")
    sys.exit(any(soak.counts[name] for name in failures))


if __name__ == "__main__":
    main()
