"""Times the language server's hovers beside ripgrep, and what it costs while idle.

    python tests/benchmarks/editor.py CHECKOUT

It works on a temporary clone with 200 learnings, and hovers over calls in 40 of its files.
"""

import asyncio
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import psutil
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities
from speed import PALACE, command

from palace_core import Palace
from palace_core.workspace.roles import roles_of

IDLE = 30  # seconds


async def measure(root, paths):
    client = await ClientServerConfig([PALACE, "lsp"], server_env=dict(os.environ)).start()
    await client.initialize_session(
        types.InitializeParams(client_capabilities("neovim"), root_uri=root.as_uri())
    )
    chance, hovers, peers = random.Random(0), [], []
    for path in paths:
        uri, text = (root / path).as_uri(), (root / path).read_text()
        client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "", 0, text))
        )
        await asyncio.sleep(0.5)
        rows = enumerate(text.split("\n"))
        calls = [(row, call.start()) for row, line in rows for call in re.finditer(r"\w+\(", line)]
        for row, column in chance.sample(calls, min(4, len(calls))):
            began = time.perf_counter()
            params = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(row, column))
            await client.text_document_hover_async(params)
            hovers.append(time.perf_counter() - began)
        peers.append(command("rg", "-ci", "queryset", root))
    for name, taken in (("p50", median(hovers)), ("p95", quantiles(hovers, n=20)[-1])):
        print(f"Hover, {name}: {taken * 1000:.0f} ms, {taken / median(peers):.2f} × rg")

    [server] = psutil.Process().children()
    before = sum(server.cpu_times()[:2])
    await asyncio.sleep(IDLE)
    print(f"Idle with {len(paths)} files open: {(sum(server.cpu_times()[:2]) - before) / IDLE:.2%} of a core")
    await client.shutdown_session()
    await client.stop()


def main():
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "clone")
        os.environ["PALACE_HOME"] = str(Path(scratch, "home"))
        subprocess.run(["git", "clone", "--quiet", "--shared", sys.argv[1], root], check=True)
        with Palace.open(root) as palace:
            files = [
                f.path
                for f in palace.files()
                if f.symbols > 5 and f.language != "rst" and not roles_of(f.path)
            ]
            files = random.Random(0).sample(files, min(200, len(files)))
            for path in files:
                palace.learn(
                    f"A fact about {path}", anchors=[f"{path}:{palace.file(path).symbols[-1].line_start}"]
                )
        asyncio.run(measure(root, files[:40]))


if __name__ == "__main__":
    main()
