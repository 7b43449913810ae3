"""The stored graph equals a fresh one, whatever was edited, asked or killed on the way."""

import marshal
import random
import re
import shutil
import subprocess
import sys
from contextlib import closing

import apsw
import pytest

from palace_core.graph.linking import LOAD_TASK
from tests.frameworks.test_questions import SHOP
from tests.graph.test_uses import CASES
from tests.support import KILLED, Repo

NAMES = """python_package python_alias python_self python_dispatch python_constructor django_querysets
js_commonjs js_default js_hook go java java_constructors"""
FILES = SHOP | {f"{name}/{path}": text for name in NAMES.split() for path, text in CASES[name][1].items()}
TABLES = {
    "edges": """SELECT f.path, line, column, word, symbol, t.path, target, via, certainty, rule, source,
                detail FROM edges LEFT JOIN files f ON f.id = file LEFT JOIN files t ON t.id = target_file""",
    "files": "SELECT path, version, is_test, is_code, pending FROM files",
    "linked": "SELECT path, word, tied, ignored FROM linked LEFT JOIN files ON id = file",
    "requests": "SELECT * FROM requests",
    "consumptions": "SELECT * FROM consumptions",
    "provisions": "SELECT path, key FROM provisions",
}
# Links in its own process, and dies within the transaction of the second batch.
DYING_LINK = """
import os
from palace_core.graph import store, tasks
generation, pending = tasks.update_in_worker(os.getcwd(), 1000)
requests = [(path, frozenset({""})) for path, _ in pending]
assert tasks.link_in_worker(os.getcwd(), generation, requests[:5])
keep = store.Store._keep
store.Store._keep = lambda *arguments: keep(*arguments) or os.kill(os.getpid(), 9)
tasks.link_in_worker(os.getcwd(), generation, requests[5:])
"""


def whole_graph(repo, palace):
    assert not palace.scan(graph=True).unparsed
    [path] = repo.root.glob(".palace/index/*/graph-*.db")
    with closing(apsw.Connection(str(path))) as db:
        graph = {name: sorted(db.execute(sql), key=repr) for name, sql in TABLES.items()}
        composed = db.execute("SELECT key, value FROM application WHERE key IN ('routes', 'providers')")
        graph |= {key: marshal.loads(value) for key, value in composed}
    assert graph["edges"]
    return graph


def fresh_graph(repo, folder):
    shutil.copytree(repo.root, folder, ignore=shutil.ignore_patterns(".palace", ".git"))
    with Repo(folder, git=False) as fresh:
        return whole_graph(fresh, fresh.open())


def edit_at_random(chance, files):
    """Return the new texts of some paths, with None for a path that goes."""
    path = chance.choice(sorted(files))
    lines, words = files[path].splitlines(keepends=True) or [""], re.findall(r"\w{3,}", files[path]) or ["a"]
    line = lines.pop(chance.randrange(len(lines)))
    place = chance.randint(0, len(lines))
    return chance.choice(
        [
            {path: "".join(lines)},
            {path: "".join([*lines[:place], line, *lines[place:]])},
            {path: "\n\n" + files[path]},
            {path: files[path].replace(chance.choice(words), chance.choice(words))},
            {path: files[path].replace(chance.choice(words), chance.choice(words), 1)},
            {path: None, path.replace(".", "_moved."): files[path]},
            {path.replace(".", "_copy."): files[path]},
            {path: None},
            {(lost := chance.choice(sorted(FILES))): FILES[lost]},
        ]
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_after_random_edits_and_questions_the_graph_equals_a_fresh_one(repo, tmp_path, seed):
    chance, files = random.Random(seed), dict(FILES)
    palace = repo.write(files).open()
    for step in range(24):
        if step % 3:  # a question links some files for some words only
            symbol = chance.choice(palace.symbols())
            palace.symbol(f"{symbol.path}:{symbol.line_start}", reasons=False)
        else:
            palace.scan(graph=True)
        edit = edit_at_random(chance, files)
        files = {path: text for path, text in (files | edit).items() if text is not None}
        repo.write(edit)
    assert whole_graph(repo, palace) == fresh_graph(repo, tmp_path / "fresh")


def test_a_link_that_is_killed_is_finished_by_the_next(repo, tmp_path):
    palace = repo.write({path: text for path, text in FILES.items() if path.endswith(".py")}).open()
    palace.scan()
    assert subprocess.run([sys.executable, "-P", "-c", DYING_LINK], cwd=repo.root).returncode == KILLED
    assert len(palace.symbol("compute_levy").uses) == 3
    assert whole_graph(repo, palace) == fresh_graph(repo, tmp_path / "fresh")


@pytest.mark.parametrize("preparation", [LOAD_TASK, "os:abort"])
def test_after_an_edit_a_new_process_answers_rightly_even_if_its_early_worker_dies(
    repo, monkeypatch, preparation
):
    monkeypatch.setattr("palace_core.services.references.LOAD_TASK", preparation)
    repo.write({"tax.py": "def levy(): ...\n", "bill.py": "from tax import levy\n", "old.py": "import tax\n"})
    with repo.open() as palace:
        palace.scan(graph=True)
    repo.write({"bill.py": "from tax import levy\n\nlevy()\n", "old.py": None, "notes.unknown": "text\n"})
    report = repo.open().symbol("levy", reasons=False)
    assert sorted((use.path, use.line) for use in report.uses) == [("bill.py", 1), ("bill.py", 3)]
    assert report.cut == ()
